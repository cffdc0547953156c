//! `rearview trace`: prints a run to standard output with `replay::trace`.

use anyhow::Result;
use clap::Args;

use super::args::RunArgs;
use crate::{console::ignore_closed_pipe, replay::trace};

/// Prints a run as CSV, a row a tick
#[derive(Args)]
#[command(after_help = "Example:\n  rearview trace bend.scenario.toml > bend.csv")]
pub struct Trace {
    #[command(flatten)]
    run: RunArgs,
}

impl Trace {
    pub fn run(self) -> Result<()> {
        let playback = self.run.open()?.play();
        Ok(ignore_closed_pipe(trace::write(playback, std::io::stdout().lock()))?)
    }
}
