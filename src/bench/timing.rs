//! Timing helpers that all of the benchmarks share.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use anyhow::Result;

use crate::view::{HeadlessRenderer, RenderState};

/// How long `work` takes. Its result is kept from being optimised away.
pub fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

/// How long `renderer` takes to draw one frame, including the wait for the GPU to finish.
pub fn time_frame(renderer: &mut HeadlessRenderer, render_state: &RenderState) -> Result<Duration> {
    let start = Instant::now();
    renderer.draw(render_state.clone())?;
    Ok(start.elapsed())
}

/// The median of `times`, or zero if there are none.
pub fn median(mut times: Vec<Duration>) -> Duration {
    times.sort_unstable();
    times.get(times.len() / 2).copied().unwrap_or_default()
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

pub fn microseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e6
}
