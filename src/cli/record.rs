//! `rearview record`: simulates a run and writes its recording, backing up any that it replaces.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::args::RunArgs;
use crate::{
    console::say,
    disk::{Output, OutputFormat, Overwrite},
    replay::Scenario,
    tools::suite::{FAILURES_FOLDER, back_up},
};

/// Runs a scenario and writes its recording
#[derive(Args)]
#[command(after_help = "Example:\n  rearview record bend.scenario.toml --out bend.replay")]
pub struct Record {
    #[command(flatten)]
    run: RunArgs,
    /// The recording to write (*.replay)
    #[arg(long)]
    out: PathBuf,
    /// The folder for a copy of the recording that this one replaces
    #[arg(long, value_name = "FOLDER", default_value = FAILURES_FOLDER)]
    failures: PathBuf,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl Record {
    pub fn run(self) -> Result<()> {
        ensure!(
            !Scenario::matches_extension(&self.out),
            "{} would be a level or a scenario; name a recording *.replay",
            self.out.display()
        );
        let run = self.run.open()?;
        let output = Output::new(&self.out, OutputFormat::Recording, self.overwrite)?;
        let (text, last) = run.record();
        if let Some(copy) = back_up(&self.out, text.as_bytes(), &self.failures)? {
            say(format!("the old recording: {}", copy.display()));
        }
        output.write(text.as_bytes())?;
        say(format!(
            "wrote {}: {:.2} s, {}",
            self.out.display(),
            last.tick.seconds(),
            last.outcome.name()
        ));
        Ok(())
    }
}
