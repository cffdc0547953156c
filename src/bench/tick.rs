//! Measures the time of a simulation tick. The baseline is a step of Rapier alone, with the same
//! bodies going through the same motion.

use std::time::Duration;

use super::timing::{median, time};
use crate::{
    replay::Run,
    sim::{BareRapier, Controls, Sim},
};

/// The simulation and the baseline take turns of this many ticks. That is long enough to include
/// every periodic job, such as planning a route, and short enough for both to meet the same load.
const BATCH_TICKS: usize = 120;
/// A short run is repeated until this many batches have been timed.
const MIN_BATCHES: usize = 60;

/// The time of one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct TickCost {
    pub simulation: Duration,
    pub bare_rapier: Duration,
}

impl TickCost {
    /// How many times longer the simulation takes than Rapier alone.
    pub fn ratio(&self) -> f64 {
        self.simulation.as_secs_f64() / self.bare_rapier.as_secs_f64()
    }
}

/// Times the run in batches, and returns the median of the batches' mean tick times.
pub fn measure(run: &Run) -> TickCost {
    let controls = controls_of(run);
    let mut simulation_times = Vec::new();
    let mut baseline_times = Vec::new();
    while simulation_times.len() < MIN_BATCHES {
        let mut sim = Sim::new(run.prepared.clone(), run.config);
        let mut baseline = BareRapier::new(&run.prepared);
        for batch in controls.chunks(BATCH_TICKS) {
            let cost = time_batch(&mut sim, &mut baseline, batch);
            simulation_times.push(cost.simulation);
            baseline_times.push(cost.bare_rapier);
        }
    }
    TickCost { simulation: median(simulation_times), bare_rapier: median(baseline_times) }
}

/// The player's controls at each tick of the run. The list is never empty.
fn controls_of(run: &Run) -> Vec<Controls> {
    let mut playback = run.play();
    let mut controls = Vec::new();
    while playback.advance() {
        controls.push(playback.controls());
    }
    if controls.is_empty() {
        controls.push(Controls::default());
    }
    controls
}

/// Steps `sim` through `batch`, and then `baseline` through the same motion. Returns mean times.
fn time_batch(sim: &mut Sim, baseline: &mut BareRapier, batch: &[Controls]) -> TickCost {
    let mut snapshots = Vec::with_capacity(BATCH_TICKS);
    let mut total = TickCost::default();
    for controls in batch {
        snapshots.push(sim.snapshot().clone());
        total.simulation += time(|| sim.step(*controls));
    }
    for snapshot in &snapshots {
        baseline.follow(snapshot);
        total.bare_rapier += time(|| baseline.step());
    }
    let ticks = batch.len() as u32;
    TickCost { simulation: total.simulation / ticks, bare_rapier: total.bare_rapier / ticks }
}
