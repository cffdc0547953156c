//! `rearview new`: writes the files of `tools::starter`, and says how to use them.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::{
    console::{say, shell_word},
    disk::Overwrite,
    tools::starter,
};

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
        say(format!(
            "wrote {}; to drive it: rearview play {}",
            level.display(),
            shell_word(&level)
        ));
        say(format!(
            "wrote {}; to run it: rearview test {}",
            scenario.display(),
            shell_word(&scenario)
        ));
        Ok(())
    }
}
