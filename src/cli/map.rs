//! `rearview map`: draws a level from above, with the paths of any runs on it.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::{
    console::say,
    disk::Overwrite,
    level::Level,
    replay::{Run, Trail},
    tools::map_file,
};

/// Draws a level from above, as SVG or PNG
#[derive(Args)]
#[command(after_help = "Example:\n  rearview map chase --out chase.png --run escape.replay")]
pub struct Map {
    /// A level file, or a built-in level's name
    level: PathBuf,
    /// The image to write (*.svg or *.png)
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// A scenario or recording whose paths are drawn; may be given more than once
    #[arg(long)]
    run: Vec<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl Map {
    pub fn run(self) -> Result<()> {
        let level = Level::open(&self.level)?;
        let mut trails = Vec::new();
        for path in &self.run {
            let run = Run::open(path, None)?;
            if run.level().bundle.fingerprint() != level.bundle.fingerprint() {
                say(format!(
                    "note: {} is of another level, or another version of this one",
                    path.display()
                ));
            }
            trails.push(Trail::from_run(
                &path.file_name().unwrap_or_default().to_string_lossy(),
                &run,
            ));
        }
        map_file::write(&level, &trails, &self.out, self.overwrite)?;
        say(format!("wrote {}", self.out.display()));
        Ok(())
    }
}
