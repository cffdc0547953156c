use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::{Reported, say};
use crate::level::Level;

/// Checks level files
#[derive(Args)]
pub struct Check {
    /// Files, or built-in levels' names
    #[arg(required = true)]
    paths: Vec<PathBuf>,
}

impl Check {
    pub fn run(self) -> Result<()> {
        let mut sound = true;
        for path in &self.paths {
            let problems =
                Level::open(path).map_or_else(|problems| problems, |level| level.warnings);
            sound &= !problems.has_errors();
            problems.0.iter().for_each(say);
        }
        if sound { Ok(()) } else { Err(Reported.into()) }
    }
}
