//! `rearview trace`: prints a run to standard output with `replay::trace`.

use anyhow::{Result, anyhow};
use clap::Args;

use super::args::RunArgs;
use crate::{console::ignore_closed_pipe, level::VehicleId, replay::trace};

/// Prints a run as CSV, a row a tick
#[derive(Args)]
#[command(after_help = "Example:\n  rearview trace bend.scenario.toml > bend.csv")]
pub struct Trace {
    #[command(flatten)]
    run: RunArgs,
    /// Follows the pursuer or traffic car with this name or number, and not the player
    #[arg(long, value_name = "NAME")]
    car: Option<String>,
}

impl Trace {
    pub fn run(self) -> Result<()> {
        let run = self.run.open()?;
        let car = match &self.car {
            None => VehicleId::PLAYER,
            Some(name) => run
                .level()
                .find_vehicle(name)
                .map_err(|error| anyhow!("{error}\n  help: {}", error.help))?,
        };
        Ok(ignore_closed_pipe(trace::write(run.play(), car, std::io::stdout().lock()))?)
    }
}
