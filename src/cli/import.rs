//! `rearview import`: writes the level that `tools::import` makes from a file of real roads.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::{
    console::say,
    disk::{Output, OutputFormat, Overwrite},
    tools::import::import,
};

/// Turns a GPX, GeoJSON or OpenStreetMap XML file into a level, at true scale
#[derive(Args)]
#[command(after_help = "Example:\n  rearview import way-home.gpx --out way-home.toml")]
pub struct Import {
    /// The tracks or roads; the format is detected from the contents
    file: PathBuf,
    /// The level to write (*.toml)
    #[arg(long, value_name = "LEVEL")]
    out: PathBuf,
    /// Keeps only the first part of roads that cover too large an area for one level
    #[arg(long)]
    crop: bool,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl Import {
    pub fn run(self) -> Result<()> {
        let output = Output::new(&self.out, OutputFormat::Toml, self.overwrite)?;
        let imported = import(&self.file, &self.out, self.crop)?;
        output.write(imported.text.as_bytes())?;
        for warning in &imported.warnings.0 {
            say(warning);
        }
        for note in &imported.notes {
            say(format!("note: {note}"));
        }
        say(format!("wrote {}: {:.2} km of road", self.out.display(), imported.metres / 1000.0));
        Ok(())
    }
}
