//! Measures frames, mirrors and ticks, each beside its baseline and in turn with it, so that a
//! busy machine slows both alike.

mod frames;
pub mod reflections;
mod stock;
pub mod tick;

use std::{fmt, path::Path};

use anyhow::Result;
use bevy::math::UVec2;
use serde::Serialize;

use crate::files::Source;
use crate::{
    level::Level,
    replay::Run,
    sim::{BotMode, PreparedLevel},
    units::Tick,
    view::{Quality, engine::Adapter},
};

/// How many times [`measure`] reports progress.
pub const STEPS: u64 = frames::SPOTS as u64 + 1;

/// Times come from medians.
#[derive(Debug, Serialize)]
pub struct Report {
    adapter: String,
    quality: Quality,
    size: UVec2,
    frame_ms: f64,
    no_mirrors_ms: f64,
    full_size_mirrors_ms: f64,
    stock_ms: f64,
    tick_us: f64,
    bare_rapier_us: f64,
    frame_vs_stock: f64,
    mirror_share: f64,
    mirrors_vs_full_size: f64,
    tick_vs_bare_rapier: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    p99_vs_median: Option<f64>,
}

/// The bot's drive through the built-in level of this name, unless a file has that name.
pub fn built_in(name: &Path) -> Option<Result<Run>> {
    let mut source = Source::built_in(name.to_str()?).filter(|_| !name.is_file())?;
    Some(
        Level::load(&mut source, None)
            .map(|level| {
                Run::of_bot(PreparedLevel::new(level), BotMode::Watchful, Tick::nearest(600.0))
            })
            .map_err(Into::into),
    )
}

pub fn measure(
    run: &Run,
    quality: Quality,
    size: UVec2,
    whole: bool,
    mut progress: impl FnMut(),
) -> Result<Report> {
    let adapter = Adapter::find()?.name;
    let tick = tick::measure(run);
    progress();
    let [ours, none, full, stock] =
        frames::compare(run, quality, size, progress)?.map(|time| time.as_secs_f64() * 1e3);
    // Mirrors that cost too little to tell from the noise are taken to cost a hundredth of the frame.
    let mirrors = (ours - none).max(ours / 100.0);
    Ok(Report {
        adapter,
        quality,
        size,
        frame_ms: ours,
        no_mirrors_ms: none,
        full_size_mirrors_ms: full,
        stock_ms: stock,
        tick_us: tick.ours.as_secs_f64() * 1e6,
        bare_rapier_us: tick.bare.as_secs_f64() * 1e6,
        frame_vs_stock: stock / ours,
        mirror_share: mirrors / ours,
        mirrors_vs_full_size: (full - none) / mirrors,
        tick_vs_bare_rapier: tick.ratio(),
        p99_vs_median: whole.then(|| frames::hitches(run, quality, size)).transpose()?,
    })
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { adapter, quality, size, frame_ms: ours, no_mirrors_ms: none, .. } = self;
        writeln!(
            out,
            "{adapter}, {}, {}x{}",
            format!("{quality:?}").to_lowercase(),
            size.x,
            size.y
        )?;
        writeln!(
            out,
            "frame_vs_stock        {:7.2}   {ours:.2} ms against {:.1} ms",
            self.frame_vs_stock, self.stock_ms
        )?;
        writeln!(
            out,
            "mirror_share          {:7.2}   {none:.2} ms without mirrors",
            self.mirror_share
        )?;
        writeln!(
            out,
            "mirrors_vs_full_size  {:7.2}   {:.2} ms against {:.2} ms",
            self.mirrors_vs_full_size,
            ours - none,
            self.full_size_mirrors_ms - none
        )?;
        write!(
            out,
            "tick_vs_bare_rapier   {:7.2}   {:.1} µs against {:.1} µs",
            self.tick_vs_bare_rapier, self.tick_us, self.bare_rapier_us
        )?;
        self.p99_vs_median
            .map_or(Ok(()), |ratio| write!(out, "\np99_vs_median         {ratio:7.2}"))
    }
}
