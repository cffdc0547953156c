//! `rearview new`: writes a starter level and a scenario that tests it, from the templates beside
//! this file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::toml_text::quoted;
use crate::{
    disk::{Output, OutputFormat, Overwrite},
    files::portable_path,
    level::folder::ends_with,
};

/// Writes `NAME.toml` and `NAME.scenario.toml`, and returns their paths.
pub fn write(name: &Path, overwrite: Overwrite) -> Result<[PathBuf; 2]> {
    let title = if ends_with(name, ".toml") { name.file_stem() } else { name.file_name() };
    let title = title.and_then(|title| title.to_str()).context("give the level a name")?;
    let file = format!("{title}.toml");
    ensure!(
        !ends_with(Path::new(&file), ".scenario.toml") && portable_path(&file) == file,
        "`{title}` cannot name a level: leave out backslashes, leading spaces and `.scenario`"
    );
    let paths = [name.with_file_name(&file), name.with_file_name(format!("{title}.scenario.toml"))];
    let texts = [
        include_str!("starter.toml").replace("\"Starter\"", &quoted(title)),
        include_str!("starter.scenario.toml").replace("\"starter.toml\"", &quoted(&file)),
    ];
    // Both paths are checked before either file is written.
    let outputs = paths
        .iter()
        .map(|path| Output::new(path, OutputFormat::Toml, overwrite))
        .collect::<Result<Vec<_>>>()?;
    for (output, text) in outputs.iter().zip(texts) {
        output.write(text.as_bytes())?;
    }
    Ok(paths)
}
