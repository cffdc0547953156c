//! Runs a simulation with a given driver, and keeps every snapshot and event for a test to examine.

use std::sync::Arc;

use rearview::{
    level::VehicleId,
    sim::{
        AiState, Controls, Difficulty, Event, EventKind, Outcome, PreparedLevel, Sim, Snapshot,
        VehicleState,
    },
    units::{Place, Tick},
};

/// A pursuer that stays within this many metres of one spot counts as not having moved.
const STUCK_RADIUS: f32 = 5.0;

/// All that happened in a run.
pub struct RunLog {
    /// Indexed by tick, from the start of the run.
    pub snapshots: Vec<Snapshot>,
    pub events: Vec<Event>,
}

impl RunLog {
    /// Runs a level at normal difficulty until the run ends, or for `seconds` at most.
    pub fn run(
        level: &Arc<PreparedLevel>,
        seconds: f32,
        driver: impl FnMut(&Sim) -> Controls,
    ) -> Self {
        Self::run_sim(Sim::new(level.clone(), Difficulty::Normal), seconds, driver)
    }

    /// As [`Self::run`], for a simulation that the test has configured itself.
    pub fn run_sim(mut sim: Sim, seconds: f32, mut driver: impl FnMut(&Sim) -> Controls) -> Self {
        let mut log = Self { snapshots: vec![sim.snapshot().clone()], events: Vec::new() };
        while log.outcome() == Outcome::Driving && log.last().tick < Tick::nearest(seconds) {
            sim.step(driver(&sim));
            log.snapshots.push(sim.snapshot().clone());
            log.events.extend(sim.events());
        }
        log
    }

    pub fn last(&self) -> &Snapshot {
        self.snapshots.last().unwrap()
    }

    pub fn outcome(&self) -> Outcome {
        self.last().outcome
    }

    pub fn events_of(&self, kind: EventKind) -> Vec<Event> {
        self.events.iter().copied().filter(|event| event.kind() == kind).collect()
    }

    pub fn count(&self, kind: EventKind) -> usize {
        self.events_of(kind).len()
    }

    /// A vehicle's state at every tick for which it is in the run.
    pub fn history(&self, vehicle: VehicleId) -> impl Iterator<Item = &VehicleState> {
        self.snapshots.iter().filter_map(move |snapshot| snapshot.vehicles.get(vehicle))
    }

    /// The states that a pursuer's AI went through, in order.
    pub fn ai_states(&self, pursuer: VehicleId) -> Vec<AiState> {
        let mut ai_states: Vec<_> = self.history(pursuer).map(|car| car.ai_state).collect();
        ai_states.dedup();
        ai_states
    }

    /// The nearest that a vehicle came to a place, in metres.
    pub fn closest_approach(&self, vehicle: VehicleId, place: [f32; 2]) -> f32 {
        let distances = self.history(vehicle).map(|car| car.place().distance(Place::from(place)));
        distances.fold(f32::MAX, f32::min)
    }

    /// The longest that any pursuer stayed near one spot while it was trying to move.
    pub fn longest_stuck_seconds(&self) -> f32 {
        self.last().pursuers().map(|pursuer| self.stuck_seconds(pursuer.id)).fold(0.0, f32::max)
    }

    fn stuck_seconds(&self, pursuer: VehicleId) -> f32 {
        let mut spot = Place::MAX;
        let mut arrived = 0;
        let mut longest_ticks = 0;
        for (tick, car) in self.history(pursuer).enumerate() {
            // A pursuer with its handbrake on is standing still on purpose.
            if car.handbrake || car.place().distance(spot) > STUCK_RADIUS {
                spot = car.place();
                arrived = tick;
            }
            longest_ticks = longest_ticks.max(tick - arrived);
        }
        longest_ticks as f32 * Tick::SECONDS
    }
}
