use std::{collections::HashSet, path::PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use super::say;
use crate::{console::print, files::printable, tools::check::check};

/// Finds the mistakes in levels, scenarios, recordings, cars and other assets
#[derive(Args)]
#[command(after_help = "Example:\n  rearview check my-road.toml cars/ --drive")]
pub struct Check {
    /// Files, folders, or built-in levels' names
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also has the bot drive each level, without pursuers, to prove its goal reachable
    #[arg(long)]
    drive: bool,
}

impl Check {
    pub fn run(self) -> Result<()> {
        // A faulty car is met again in each level that uses it.
        let (mut told, mut files, mut faulty) = (HashSet::new(), 0, 0);
        for report in self.paths.iter().flat_map(|path| check(path, self.drive)) {
            report.problems.0.iter().filter(|it| told.insert(it.summary())).for_each(say);
            let failed = report.problems.has_errors();
            (files, faulty) = (files + 1, faulty + usize::from(failed));
            let line = format!("{} ({})", report.path.display(), report.about);
            print(format!("{} {}", if failed { "FAILED" } else { "ok" }, printable(&line)))?;
        }
        ensure!(faulty == 0, "{faulty} of {files} failed the check");
        Ok(())
    }
}
