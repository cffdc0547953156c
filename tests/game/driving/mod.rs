//! The car, the pursuers, the bot and the levels that they drive.

mod any_controls;
mod attacks;
mod crashes;
mod handling;
mod hunting;
mod junctions;
mod networks;
mod nights;
mod recovery;
mod speed_and_size;

use std::sync::Arc;

use rearview::{
    level::{Level, VehicleId},
    sim::{
        AiState, Bot, Controls, Difficulty, Event, EventKind, Outcome, PreparedLevel, Sim,
        Snapshot, VehicleState,
    },
    units::{Place, Tick},
};

/// A level from its tables.
fn prepared(tables: &str) -> Arc<PreparedLevel> {
    PreparedLevel::new(parse(&format!("format = 1\nname = \"Test\"\n{tables}")))
}

fn parse(text: &str) -> Level {
    Level::parse("test.toml", text).unwrap_or_else(|problems| panic!("{problems}"))
}

/// A level that passes `check` with no warnings.
fn sound_level(text: &str) -> Level {
    let level = parse(text);
    assert!(level.warnings.0.is_empty(), "{}", level.warnings);
    level
}

fn parked(_: &Sim) -> Controls {
    let mut controls = Controls::default();
    controls.handbrake = true;
    controls
}

fn hidden(sim: &Sim) -> Controls {
    let mut controls = parked(sim);
    (controls.lights, controls.engine) = (false, false);
    controls
}

fn driven_by(mut bot: Bot) -> impl FnMut(&Sim) -> Controls {
    move |sim| bot.drive(sim.level(), sim.snapshot())
}

/// All that happened in a run.
struct RunLog {
    snapshots: Vec<Snapshot>,
    events: Vec<Event>,
}

impl RunLog {
    fn of(
        prepared: &Arc<PreparedLevel>,
        seconds: f32,
        driver: impl FnMut(&Sim) -> Controls,
    ) -> Self {
        Self::on(Sim::new(prepared.clone(), Difficulty::Normal), seconds, driver)
    }

    fn on(mut sim: Sim, seconds: f32, mut driver: impl FnMut(&Sim) -> Controls) -> Self {
        let mut log = Self { snapshots: vec![sim.snapshot().clone()], events: Vec::new() };
        while log.outcome() == Outcome::Driving && log.last().tick < Tick::nearest(seconds) {
            sim.step(driver(&sim));
            log.snapshots.push(sim.snapshot().clone());
            log.events.extend(sim.events());
        }
        log
    }

    fn last(&self) -> &Snapshot {
        self.snapshots.last().unwrap()
    }

    fn outcome(&self) -> Outcome {
        self.last().outcome
    }

    fn events(&self, kind: EventKind) -> Vec<Event> {
        self.events.iter().copied().filter(|event| event.kind() == kind).collect()
    }

    fn count(&self, kind: EventKind) -> usize {
        self.events(kind).len()
    }

    /// One car at every tick: 0 is the player's.
    fn car(&self, car: usize) -> impl Iterator<Item = &VehicleState> {
        self.snapshots.iter().map(move |snapshot| &snapshot.vehicles[VehicleId(car as u16)])
    }

    fn ai_states(&self, car: usize) -> Vec<AiState> {
        let mut ai_states: Vec<_> = self.car(car).map(|state| state.ai_state).collect();
        ai_states.dedup();
        ai_states
    }

    fn nearest(&self, car: usize, to: [f32; 2]) -> f32 {
        self.car(car).map(|state| state.place().distance(Place::from(to))).fold(f32::MAX, f32::min)
    }

    /// The most seconds that any pursuer that was trying to move stayed within five metres of one spot.
    fn longest_stuck(&self) -> f32 {
        let of = |car| {
            let (mut spot, mut since, mut longest) = (Place::MAX, 0, 0);
            for (tick, state) in self.car(car).enumerate() {
                if state.handbrake || state.place().distance(spot) > 5.0 {
                    (spot, since) = (state.place(), tick);
                }
                longest = longest.max(tick - since);
            }
            longest as f32 * Tick::SECONDS
        };
        (1..self.last().vehicles.iter().len()).map(of).fold(0.0, f32::max)
    }
}
