use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::say;
use crate::{
    disk::{Output, OutputFormat, Overwrite},
    tools::import::import,
};

/// Turns a GPX, GeoJSON or OpenStreetMap XML file into a level, at true scale
#[derive(Args)]
#[command(after_help = "Example:\n  rearview import way-home.gpx --out way-home.toml")]
pub struct Import {
    /// The tracks or roads; the format is told from the contents
    file: PathBuf,
    /// The level to write (*.toml)
    #[arg(long, value_name = "LEVEL")]
    out: PathBuf,
    /// Keeps only the first part of roads that are too far-flung for one level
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
        imported.warnings.0.iter().for_each(say);
        imported.notes.iter().for_each(|note| say(format!("note: {note}")));
        say(format!("wrote {}: {:.2} km of road", self.out.display(), imported.metres / 1000.0));
        Ok(())
    }
}
