//! The level and the scenario that a modder starts from.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::writing::quoted;
use crate::files::portable;
use crate::{
    disk::{Output, OutputFormat, Overwrite},
    level::folder::ends_with,
};

/// Writes `NAME.toml` and `NAME.scenario.toml`, and gives their paths.
pub fn write(name: &Path, overwrite: Overwrite) -> Result<[PathBuf; 2]> {
    let title = if ends_with(name, ".toml") { name.file_stem() } else { name.file_name() };
    let title = title.and_then(|title| title.to_str()).context("give the level a name")?;
    let file = format!("{title}.toml");
    ensure!(
        !ends_with(Path::new(&file), ".scenario.toml") && portable(&file) == file,
        "`{title}` cannot name a level: leave out backslashes, leading spaces and `.scenario`"
    );
    let paths = [name.with_file_name(&file), name.with_file_name(format!("{title}.scenario.toml"))];
    let texts = [
        include_str!("starter.toml").replace("\"Starter\"", &quoted(title)),
        include_str!("starter.scenario.toml").replace("\"starter.toml\"", &quoted(&file)),
    ];
    let outputs = paths.iter().map(|path| Output::new(path, OutputFormat::Toml, overwrite));
    for (output, text) in outputs.collect::<Result<Vec<_>>>()?.iter().zip(texts) {
        output.write(text.as_bytes())?;
    }
    Ok(paths)
}
