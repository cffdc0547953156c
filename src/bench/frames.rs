//! Measures the time of a frame, which is all the work from a snapshot to the finished image, with
//! the game's own renderer and with the baselines that it is compared to.

use std::time::Duration;

use anyhow::Result;
use bevy::math::UVec2;

use super::{
    stock,
    timing::{median, time_frame},
};
use crate::{
    replay::{Playback, Run},
    units::Tick,
    view::{HeadlessRenderer, MirrorMode, Quality, RenderState, ViewOptions},
};

/// The number of evenly spaced points in the run at which frames are timed.
pub const SAMPLE_POINTS: u32 = 7;
/// The frames that are timed at each point. Stock Bevy is timed for only one, because with no GPU
/// its frame takes seconds.
const FRAMES_PER_POINT: usize = 15;

/// The time of a frame, for each way of drawing it.
#[derive(Default)]
pub struct FrameCost {
    /// As the game draws it.
    pub normal: Duration,
    pub no_mirrors: Duration,
    /// With each mirror rendered at the size of the window.
    pub full_size_mirrors: Duration,
    /// As stock Bevy draws it, with mirrors of that size.
    pub stock: Duration,
}

struct Renderers {
    /// Draws both with and without mirrors. Two renderers would not do for that, because their
    /// speeds can differ by as much as the mirrors cost.
    normal: HeadlessRenderer,
    full_size_mirrors: HeadlessRenderer,
    stock: HeadlessRenderer,
}

impl Renderers {
    fn new(quality: Quality, size: UVec2) -> Result<Self> {
        let options = |mirrors| ViewOptions { quality, mirrors, ..ViewOptions::default() };
        Ok(Self {
            normal: HeadlessRenderer::new(size, options(MirrorMode::Dumb))?,
            full_size_mirrors: HeadlessRenderer::new(size, options(MirrorMode::WindowSized))?,
            stock: stock::renderer(size, options(MirrorMode::WindowSized))?,
        })
    }

    /// Draws untimed frames, so that loading the scene is not measured. Stock Bevy is so slow that
    /// it gets a full warm-up only at the first point.
    fn warm_up(&mut self, render_state: &RenderState, is_first_point: bool) -> Result<()> {
        self.normal.settle(render_state)?;
        self.full_size_mirrors.settle(render_state)?;
        if is_first_point {
            self.stock.settle(render_state)
        } else {
            self.stock.draw(render_state.clone())
        }
    }

    /// Times the next few frames of `playback`, and returns the medians.
    fn time_frames(&mut self, run: &Run, playback: &mut Playback) -> Result<FrameCost> {
        let mut previous = current_state(run, playback);
        let stock = time_frame(&mut self.stock, &previous)?;
        let mut normal = Vec::new();
        let mut no_mirrors = Vec::new();
        let mut full_size_mirrors = Vec::new();
        for _ in 0..FRAMES_PER_POINT {
            playback.advance();
            let current = current_state(run, playback);
            normal.push(self.time_with_mirrors(MirrorMode::Dumb, &previous, &current)?);
            no_mirrors.push(self.time_with_mirrors(MirrorMode::Off, &previous, &current)?);
            full_size_mirrors.push(time_frame(&mut self.full_size_mirrors, &current)?);
            previous = current;
        }
        Ok(FrameCost {
            normal: median(normal),
            no_mirrors: median(no_mirrors),
            full_size_mirrors: median(full_size_mirrors),
            stock,
        })
    }

    /// Switches the normal renderer's mirrors, and times `current`. `previous` is drawn first, to
    /// absorb the cost of the switch and to refill the caches that other renderers have emptied.
    fn time_with_mirrors(
        &mut self,
        mirrors: MirrorMode,
        previous: &RenderState,
        current: &RenderState,
    ) -> Result<Duration> {
        self.normal.options().mirrors = mirrors;
        self.normal.draw(previous.clone())?;
        time_frame(&mut self.normal, current)
    }
}

fn current_state(run: &Run, playback: &Playback) -> RenderState {
    RenderState::new(run.prepared.clone(), playback.snapshot().clone())
}

/// Times frames at each sample point, and returns the mean of the points' medians.
pub fn measure(
    run: &Run,
    quality: Quality,
    size: UVec2,
    mut progress: impl FnMut(),
) -> Result<FrameCost> {
    let mut renderers = Renderers::new(quality, size)?;
    let last_tick = run.at(run.end).tick;
    let mut playback = run.play();
    let mut mean = FrameCost::default();
    for point in 0..SAMPLE_POINTS {
        // Each point is in the middle of an equal share of the run.
        let start = Tick(last_tick.0 * (2 * point + 1) / (2 * SAMPLE_POINTS));
        while playback.snapshot().tick < start && playback.advance() {}
        renderers.warm_up(&current_state(run, &playback), point == 0)?;
        let cost = renderers.time_frames(run, &mut playback)?;
        mean.normal += cost.normal / SAMPLE_POINTS;
        mean.no_mirrors += cost.no_mirrors / SAMPLE_POINTS;
        mean.full_size_mirrors += cost.full_size_mirrors / SAMPLE_POINTS;
        mean.stock += cost.stock / SAMPLE_POINTS;
        progress();
    }
    Ok(mean)
}

/// Draws the whole run at 30 frames a second, and returns the 99th-percentile frame time divided by
/// the median. A high ratio means that the game hitches.
pub fn p99_vs_median(run: &Run, quality: Quality, size: UVec2) -> Result<f64> {
    let mut renderer =
        HeadlessRenderer::new(size, ViewOptions { quality, ..ViewOptions::default() })?;
    let mut playback = run.play();
    let mut times = Vec::new();
    renderer.settle(&current_state(run, &playback))?;
    // Each frame is two ticks. However short the run, at least one frame is timed.
    while (playback.advance() && playback.advance()) || times.is_empty() {
        times.push(time_frame(&mut renderer, &current_state(run, &playback))?);
    }
    times.sort_unstable();
    let p99 = times[times.len() * 99 / 100];
    Ok(p99.as_secs_f64() / median(times).as_secs_f64())
}
