use anyhow::Result;
use clap::Args;

use super::RunArgs;
use crate::replay::trace;

/// Prints a run as CSV, a row a tick
#[derive(Args)]
#[command(after_help = "Example:\n  rearview trace bend.scenario.toml > bend.csv")]
pub struct Trace {
    #[command(flatten)]
    run: RunArgs,
}

impl Trace {
    pub fn run(self) -> Result<()> {
        Ok(trace::write(self.run.open()?.play(), std::io::stdout().lock())?)
    }
}
