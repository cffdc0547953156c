use std::{io::Write, path::PathBuf};

use anyhow::Result;
use bevy::math::UVec2;
use clap::Args;

use super::{RunArgs, progress, size};
use crate::{bench, view::Quality};

/// Measures frame, mirror and tick cost beside their baselines
#[derive(Args)]
#[command(after_help = "Examples:\n  rearview bench\n  rearview bench night-3 --whole --json")]
pub struct Bench {
    /// A scenario or a recording, or a built-in level for the bot to drive
    #[arg(default_value = "chase")]
    run: PathBuf,
    #[arg(long, default_value = "low")]
    quality: Quality,
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    size: UVec2,
    /// Also draws the whole run at 30 frames a second, to find hitches
    #[arg(long)]
    whole: bool,
    #[arg(long)]
    json: bool,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let run = bench::built_in(&self.run)
            .unwrap_or_else(|| RunArgs { run: self.run, seed: None }.open())?;
        let bar = progress(bench::STEPS);
        let report = bench::measure(&run, self.quality, self.size, self.whole, || bar.inc(1))?;
        bar.finish_and_clear();
        let text =
            if self.json { serde_json::to_string_pretty(&report)? } else { report.to_string() };
        Ok(writeln!(std::io::stdout(), "{text}")?)
    }
}
