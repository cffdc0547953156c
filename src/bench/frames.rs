//! The cost of a frame: all the work from the snapshot to the finished picture.

use std::time::{Duration, Instant};

use anyhow::Result;
use bevy::math::UVec2;

use super::{stock, tick::median};
use crate::{
    replay::Run,
    units::Tick,
    view::{HeadlessRenderer, MirrorMode, Quality, RenderState, ViewOptions},
};

/// Evenly spaced places in the run at which frames are timed.
pub const SPOTS: u32 = 7;
/// Frames timed at each. Stock Bevy, which takes seconds with no GPU, gets one.
const FRAMES: usize = 15;

pub(super) fn timed(
    renderer: &mut HeadlessRenderer,
    render_state: &RenderState,
) -> Result<Duration> {
    let start = Instant::now();
    renderer.draw(render_state.clone())?;
    Ok(start.elapsed())
}

/// The frame: ours, with no mirrors, with window-sized ones, and stock Bevy's. Each is the mean of
/// the places' medians.
pub fn compare(
    run: &Run,
    quality: Quality,
    size: UVec2,
    mut progress: impl FnMut(),
) -> Result<[Duration; 4]> {
    let options = |mirrors| ViewOptions { quality, mirrors, ..ViewOptions::default() };
    let ours = |mirrors| HeadlessRenderer::new(size, options(mirrors));
    // One renderer draws with mirrors and without: two can differ by as much as the mirrors cost.
    let (mut cropped, mut whole) = (ours(MirrorMode::Dumb)?, ours(MirrorMode::WindowSized)?);
    let mut stock = stock::renderer(size, options(MirrorMode::WindowSized))?;
    let (end, mut playback, mut means) = (run.at(run.end).tick, run.play(), [Duration::ZERO; 4]);
    for spot in 0..SPOTS {
        while playback.snapshot().tick < Tick(end.0 * (2 * spot + 1) / (2 * SPOTS))
            && playback.advance()
        {}
        let mut render_state = RenderState::new(run.prepared.clone(), playback.snapshot().clone());
        cropped.settle(&render_state)?;
        whole.settle(&render_state)?;
        if spot == 0 { stock.settle(&render_state) } else { stock.draw(render_state.clone()) }?;
        let mut times = [vec![], vec![], vec![], vec![timed(&mut stock, &render_state)?]];
        for _ in 0..FRAMES {
            playback.advance();
            let next = RenderState::new(run.prepared.clone(), playback.snapshot().clone());
            let before = std::mem::replace(&mut render_state, next);
            for (times, mirrors) in times.iter_mut().zip([MirrorMode::Dumb, MirrorMode::Off]) {
                // The frame before takes the cost of the switch, and of caches that others have emptied.
                cropped.options().mirrors = mirrors;
                cropped.draw(before.clone())?;
                times.push(timed(&mut cropped, &render_state)?);
            }
            times[2].push(timed(&mut whole, &render_state)?);
        }
        means.iter_mut().zip(times).for_each(|(mean, times)| *mean += median(times) / SPOTS);
        progress();
    }
    Ok(means)
}

/// The 99th-percentile frame over the median, with the whole run drawn at 30 frames a second.
pub fn hitches(run: &Run, quality: Quality, size: UVec2) -> Result<f64> {
    let (mut renderer, mut playback, mut times) = (
        HeadlessRenderer::new(size, ViewOptions { quality, ..ViewOptions::default() })?,
        run.play(),
        Vec::new(),
    );
    renderer.settle(&RenderState::new(run.prepared.clone(), playback.snapshot().clone()))?;
    while (playback.advance() && playback.advance()) || times.is_empty() {
        times.push(timed(
            &mut renderer,
            &RenderState::new(run.prepared.clone(), playback.snapshot().clone()),
        )?);
    }
    times.sort_unstable();
    Ok(times[times.len() * 99 / 100].as_secs_f64() / median(times).as_secs_f64())
}
