use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::{RunArgs, say};
use crate::{disk, replay::Scenario};

/// Runs a scenario and writes its recording
#[derive(Args)]
#[command(after_help = "Example:\n  rearview record bend.scenario.toml --out bend.replay")]
pub struct Record {
    #[command(flatten)]
    run: RunArgs,
    /// The recording to write (*.replay)
    #[arg(long)]
    out: PathBuf,
}

impl Record {
    pub fn run(self) -> Result<()> {
        ensure!(
            !Scenario::is_named_by(&self.out),
            "{} would be a level or a scenario; name a recording *.replay",
            self.out.display()
        );
        ensure!(
            !self.out.canonicalize().is_ok_and(|out| self.run.run.canonicalize().ok() == Some(out)),
            "that would replace the recording itself; `rearview test --bless` does so and keeps a copy"
        );
        let (text, last) = self.run.open()?.record();
        disk::replace(&self.out, text.as_bytes())?;
        say(format!(
            "wrote {}: {:.2} s, {}",
            self.out.display(),
            last.tick.seconds(),
            last.outcome.name()
        ));
        Ok(())
    }
}
