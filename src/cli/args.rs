//! The arguments and value parsers that several commands share.

use std::path::PathBuf;

use anyhow::Result;
use bevy::math::UVec2;
use clap::Args;

use crate::{console::say, replay::Run, units::Seed, view::HeadlessRenderer};

/// A time on the command line must be less than this many seconds.
const MAX_SECONDS: f32 = 1e6;

/// The scenario or recording that a command works on.
#[derive(Args)]
pub struct RunArgs {
    /// A scenario (*.scenario.toml) or a recording (*.replay)
    pub run: PathBuf,
    /// Plays a scenario with this seed
    #[arg(long)]
    pub seed: Option<u64>,
}

impl RunArgs {
    /// Opens the run, and prints any notes about it.
    pub fn open(&self) -> Result<Run> {
        let run = Run::open(&self.run, self.seed.map(Seed))?;
        for note in &run.notes {
            say(format!("note: {}: {note}", self.run.display()));
        }
        Ok(run)
    }
}

/// Parses a size in pixels, such as `1280x720`.
pub fn parse_size(text: &str) -> Result<UVec2, String> {
    let parse_side = |side: &str| {
        side.trim().parse().ok().filter(|side| (1..=HeadlessRenderer::MAX_SIDE).contains(side))
    };
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(UVec2::new(parse_side(width)?, parse_side(height)?)));
    size.ok_or(format!(
        "write a size such as 1280x720, with each side from 1 to {}",
        HeadlessRenderer::MAX_SIDE
    ))
}

/// Parses a time in seconds from the start of a run.
pub fn parse_seconds(text: &str) -> Result<f32, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|seconds| (0.0..MAX_SECONDS).contains(seconds))
        .ok_or("write seconds from the start, such as 4.5".into())
}
