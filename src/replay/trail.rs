//! The paths that the cars took during a run, which `map` draws over a level.

use super::Run;
use crate::{sim::Snapshot, units::Place};

/// Ticks between the points of a path.
const SAMPLE_INTERVAL: usize = 15;

/// The path of every car in one run.
#[derive(Clone, Debug)]
pub struct Trail {
    /// The run's name in the map's legend.
    pub label: String,
    /// Each car's positions, indexed by vehicle id. The player's car is first.
    pub cars: Vec<Vec<Place>>,
}

impl Trail {
    pub fn from_snapshots(label: &str, snapshots: impl Iterator<Item = Snapshot>) -> Self {
        let mut cars = Vec::new();
        for snapshot in snapshots {
            for vehicle in snapshot.vehicles.iter() {
                cars.resize(cars.len().max(vehicle.id.index() + 1), Vec::new());
                cars[vehicle.id.index()].push(vehicle.place());
            }
        }
        Self { label: label.to_owned(), cars }
    }

    /// Plays the run to its end, sampling the cars' positions.
    pub fn from_run(label: &str, run: &Run) -> Self {
        let mut playback = run.play();
        let start = playback.snapshot().clone();
        let samples = std::iter::from_fn(|| {
            let mut has_advanced = false;
            for _ in 0..SAMPLE_INTERVAL {
                has_advanced |= playback.advance();
            }
            has_advanced.then(|| playback.snapshot().clone())
        });
        Self::from_snapshots(label, [start].into_iter().chain(samples))
    }
}
