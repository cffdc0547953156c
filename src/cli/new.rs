use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::say;
use crate::workshop::{Overwrite, starter};

/// Writes a commented starter level, and a scenario that tests it
#[derive(Args)]
#[command(after_help = "Example:\n  rearview new my-road\n  rearview play my-road.toml")]
pub struct New {
    /// The files are NAME.toml and NAME.scenario.toml; it may begin with a folder
    name: PathBuf,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl New {
    pub fn run(self) -> Result<()> {
        let [level, scenario] = starter::write(&self.name, self.overwrite)?;
        say(format!("wrote {0}: drive it with `rearview play {0:?}`", level.display()));
        say(format!("wrote {0}: run it with `rearview test {0:?}`", scenario.display()));
        Ok(())
    }
}
