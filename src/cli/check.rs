//! `rearview check`: prints the problems that `tools::check` finds, and a line for each file.

use std::{collections::HashSet, path::PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use crate::{
    console::{print, say},
    files::printable,
    tools::check::check,
};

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
        // A problem in a shared file, such as a car, is found again in each level that uses it.
        let mut printed = HashSet::new();
        let mut checked = 0;
        let mut failed = 0;
        for report in self.paths.iter().flat_map(|path| check(path, self.drive)) {
            for problem in &report.problems.0 {
                if printed.insert(problem.summary()) {
                    say(problem);
                }
            }
            let has_errors = report.problems.has_errors();
            checked += 1;
            failed += usize::from(has_errors);
            let status = if has_errors { "FAILED" } else { "ok" };
            let line = format!("{} ({})", report.path.display(), report.description);
            print(format!("{status} {}", printable(&line)))?;
        }
        ensure!(failed == 0, "{failed} of {checked} failed the check");
        Ok(())
    }
}
