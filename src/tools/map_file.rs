//! Writes a level's map to a file, for `rearview map` and for failed tests.

use std::path::Path;

use anyhow::{Result, bail};

use crate::{
    disk::{Output, OutputFormat, Overwrite},
    level::Level,
    map,
    replay::Trail,
};

/// Writes the map with the trails drawn on it. The extension of `out` chooses SVG or PNG.
pub fn write(level: &Level, trails: &[Trail], out: &Path, overwrite: Overwrite) -> Result<()> {
    let format = match out.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("svg") => OutputFormat::Svg,
        Some("png") => OutputFormat::Png,
        _ => bail!("{} must end in .svg or .png", out.display()),
    };
    let output = Output::new(out, format, overwrite)?;
    let encode = if format == OutputFormat::Svg { map::svg } else { map::png };
    output.write(encode(level, trails)?.as_slice())
}
