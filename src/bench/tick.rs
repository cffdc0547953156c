//! The cost of a simulation tick, beside that of Rapier alone.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use crate::{
    replay::Run,
    sim::{BareRapier, Controls, Sim},
};

/// Ticks that one side takes before it is the other's turn: long enough to hold every periodic job
/// of ours, such as planning a route, and short enough that both sides meet the same load.
const BATCH: usize = 120;
/// A short run is played again until there are this many batches.
const FEWEST_BATCHES: usize = 60;

/// The time of one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct TickCost {
    pub ours: Duration,
    pub bare: Duration,
}

impl TickCost {
    pub fn ratio(&self) -> f64 {
        self.ours.as_secs_f64() / self.bare.as_secs_f64()
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

pub(super) fn median(mut times: Vec<Duration>) -> Duration {
    times.sort_unstable();
    times.get(times.len() / 2).copied().unwrap_or_default()
}

/// Steps the run's controls through our simulation, and bare Rapier through the same motion, in
/// batches taken in turn. Gives each side's median batch, for each tick.
pub fn measure(run: &Run) -> TickCost {
    let mut playback = run.play();
    let mut controls: Vec<_> =
        std::iter::from_fn(|| playback.advance().then(|| playback.controls())).collect();
    if controls.is_empty() {
        controls.push(Controls::default());
    }
    let (mut ours, mut bare) = (Vec::new(), Vec::new());
    while ours.len() < FEWEST_BATCHES {
        let (mut sim, mut baseline) =
            (Sim::new(run.prepared.clone(), run.config), BareRapier::new(&run.prepared));
        for batch in controls.chunks(BATCH) {
            let mut motion = Vec::with_capacity(BATCH);
            let step = |controls: &Controls| {
                motion.push(sim.snapshot().clone());
                timed(|| sim.step(*controls))
            };
            ours.push(batch.iter().map(step).sum::<Duration>() / batch.len() as u32);
            let follow = |snapshot| {
                baseline.follow(snapshot);
                timed(|| baseline.step())
            };
            bare.push(motion.iter().map(follow).sum::<Duration>() / batch.len() as u32);
        }
    }
    TickCost { ours: median(ours), bare: median(bare) }
}
