//! `rearview generate`: writes a random level from `crate::generate` to a file.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::{
    console::say,
    disk::{Output, OutputFormat, Overwrite},
    generate,
    units::Seed,
};

/// Writes a new level, made from a seed
#[derive(Args)]
#[command(after_help = "Example:\n  rearview generate --seed 7 --out road.toml")]
pub struct Generate {
    /// The same seed always gives the same level
    #[arg(long)]
    seed: u64,
    /// The level to write (*.toml)
    #[arg(long)]
    out: PathBuf,
    /// From 0 to 12: a longer road, worse weather, more and nastier pursuers
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=i64::from(generate::MAX_HARDNESS)))]
    hardness: u32,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl Generate {
    pub fn run(self) -> Result<()> {
        let output = Output::new(&self.out, OutputFormat::Toml, self.overwrite)?;
        output.write(generate::level(Seed(self.seed), self.hardness).as_bytes())?;
        say(format!("wrote {}", self.out.display()));
        Ok(())
    }
}
