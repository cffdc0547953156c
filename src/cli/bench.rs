//! `rearview bench`: runs the benchmarks in `crate::bench`, and prints their report.

use std::{fmt::Display, path::PathBuf};

use anyhow::Result;
use bevy::math::UVec2;
use clap::Args;
use indicatif::ProgressBar;
use serde::Serialize;

use super::args::{RunArgs, parse_size};
use crate::{bench, console, view::Quality};

/// Measures frame, mirror and tick cost beside their baselines
#[derive(Args)]
#[command(after_help = "Examples:\n  rearview bench\n  rearview bench night-3 --whole --json")]
pub struct Bench {
    /// A scenario or a recording, or a built-in level for the bot to drive
    #[arg(default_value = "chase")]
    run: PathBuf,
    #[arg(long, default_value = "low")]
    quality: Quality,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: UVec2,
    /// Also draws the whole run at 30 frames a second, to find hitches
    #[arg(long)]
    whole: bool,
    /// Measures instead what each pool and mirror wall adds to the frame (try "showcase")
    #[arg(long, conflicts_with = "whole")]
    reflections: bool,
    /// Prints the figures as JSON
    #[arg(long)]
    json: bool,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let run = bench::built_in_run(&self.run)
            .unwrap_or_else(|| RunArgs { run: self.run, seed: None }.open())?;
        if self.reflections {
            let bar = ProgressBar::new(bench::reflections::progress_steps(&run));
            let report = bench::reflections::measure(&run, self.quality, self.size, || bar.inc(1))?;
            bar.finish_and_clear();
            return print_report(&report, self.json);
        }
        let bar = ProgressBar::new(bench::PROGRESS_STEPS);
        let report = bench::measure(&run, self.quality, self.size, self.whole, || bar.inc(1))?;
        bar.finish_and_clear();
        print_report(&report, self.json)
    }
}

fn print_report(report: &(impl Serialize + Display), json: bool) -> Result<()> {
    let text = if json { serde_json::to_string_pretty(report)? } else { report.to_string() };
    Ok(console::print(text)?)
}
