//! Runs the frame and tick benchmarks, and reports their results as a table or as JSON.

use std::fmt;

use anyhow::Result;
use bevy::math::UVec2;
use serde::Serialize;

use super::{
    frames, tick,
    timing::{microseconds, milliseconds},
};
use crate::{
    replay::Run,
    view::{Adapter, Quality},
};

/// How many times [`measure`] reports progress.
pub const PROGRESS_STEPS: u64 = frames::SAMPLE_POINTS as u64 + 1;

/// Mirrors whose cost is lost in the noise are taken to cost the frame's time divided by this.
const MIRROR_NOISE_DIVISOR: f64 = 100.0;

/// The benchmark's results. The times come from medians, and the field names are the JSON keys.
#[derive(Debug, Serialize)]
pub struct Report {
    /// The name of the graphics adapter.
    adapter: String,
    quality: Quality,
    size: UVec2,
    /// A frame as the game draws it.
    frame_ms: f64,
    no_mirrors_ms: f64,
    /// A frame in which each mirror is rendered at the size of the window.
    full_size_mirrors_ms: f64,
    /// A frame as stock Bevy draws it.
    stock_ms: f64,
    tick_us: f64,
    bare_rapier_us: f64,
    /// How many times faster a frame is than stock Bevy's.
    frame_vs_stock: f64,
    /// The fraction of a frame's time that the mirrors take.
    mirror_share: f64,
    /// How many times cheaper the mirrors are than window-sized ones.
    mirrors_vs_full_size: f64,
    /// How many times longer a tick takes than a step of Rapier alone.
    tick_vs_bare_rapier: f64,
    /// The 99th-percentile frame time divided by the median, if the whole run was drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    p99_vs_median: Option<f64>,
}

/// Benchmarks `run`. With `whole_run`, also draws all of it to look for hitches.
pub fn measure(
    run: &Run,
    quality: Quality,
    size: UVec2,
    whole_run: bool,
    mut progress: impl FnMut(),
) -> Result<Report> {
    let adapter = Adapter::find()?.name;
    let tick_cost = tick::measure(run);
    progress();
    let frame_cost = frames::measure(run, quality, size, progress)?;
    let p99_vs_median = whole_run.then(|| frames::p99_vs_median(run, quality, size)).transpose()?;

    let frame_ms = milliseconds(frame_cost.normal);
    let no_mirrors_ms = milliseconds(frame_cost.no_mirrors);
    let full_size_mirrors_ms = milliseconds(frame_cost.full_size_mirrors);
    let stock_ms = milliseconds(frame_cost.stock);
    let mirrors_ms = (frame_ms - no_mirrors_ms).max(frame_ms / MIRROR_NOISE_DIVISOR);
    Ok(Report {
        adapter,
        quality,
        size,
        frame_ms,
        no_mirrors_ms,
        full_size_mirrors_ms,
        stock_ms,
        tick_us: microseconds(tick_cost.simulation),
        bare_rapier_us: microseconds(tick_cost.bare_rapier),
        frame_vs_stock: stock_ms / frame_ms,
        mirror_share: mirrors_ms / frame_ms,
        mirrors_vs_full_size: (full_size_mirrors_ms - no_mirrors_ms) / mirrors_ms,
        tick_vs_bare_rapier: tick_cost.ratio(),
        p99_vs_median,
    })
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let quality = format!("{:?}", self.quality).to_lowercase();
        writeln!(out, "{}, {quality}, {}x{}", self.adapter, self.size.x, self.size.y)?;
        writeln!(
            out,
            "frame_vs_stock        {:7.2}   {:.2} ms against {:.1} ms",
            self.frame_vs_stock, self.frame_ms, self.stock_ms
        )?;
        writeln!(
            out,
            "mirror_share          {:7.2}   {:.2} ms without mirrors",
            self.mirror_share, self.no_mirrors_ms
        )?;
        writeln!(
            out,
            "mirrors_vs_full_size  {:7.2}   {:.2} ms against {:.2} ms",
            self.mirrors_vs_full_size,
            self.frame_ms - self.no_mirrors_ms,
            self.full_size_mirrors_ms - self.no_mirrors_ms
        )?;
        write!(
            out,
            "tick_vs_bare_rapier   {:7.2}   {:.1} µs against {:.1} µs",
            self.tick_vs_bare_rapier, self.tick_us, self.bare_rapier_us
        )?;
        if let Some(ratio) = self.p99_vs_median {
            write!(out, "\np99_vs_median         {ratio:7.2}")?;
        }
        Ok(())
    }
}
