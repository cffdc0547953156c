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
    level::Level,
    sim::{
        Arena, Bot, CarState, Controls, Difficulty, Event, EventKind, Mood, Outcome, Sim, Snapshot,
    },
    units::{Place, Tick},
};

/// A level from its tables.
fn arena(tables: &str) -> Arc<Arena> {
    Arena::new(parse(&format!("format = 1\nname = \"Test\"\n{tables}")))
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
struct Story {
    snapshots: Vec<Snapshot>,
    events: Vec<Event>,
}

impl Story {
    fn of(arena: &Arc<Arena>, seconds: f32, driver: impl FnMut(&Sim) -> Controls) -> Self {
        Self::on(Sim::new(arena.clone(), Difficulty::Normal), seconds, driver)
    }

    fn on(mut sim: Sim, seconds: f32, mut driver: impl FnMut(&Sim) -> Controls) -> Self {
        let mut story = Self { snapshots: vec![sim.snapshot().clone()], events: Vec::new() };
        while story.outcome() == Outcome::Driving && story.last().tick < Tick::nearest(seconds) {
            sim.step(driver(&sim));
            story.snapshots.push(sim.snapshot().clone());
            story.events.extend(sim.events());
        }
        story
    }

    fn last(&self) -> &Snapshot {
        self.snapshots.last().unwrap()
    }

    fn outcome(&self) -> Outcome {
        self.last().outcome
    }

    fn events(&self, kind: EventKind) -> Vec<Event> {
        self.events.iter().copied().filter(|event| event.kind == kind).collect()
    }

    fn count(&self, kind: EventKind) -> usize {
        self.events(kind).len()
    }

    /// One car at every tick: 0 is the player's.
    fn car(&self, car: usize) -> impl Iterator<Item = &CarState> {
        self.snapshots.iter().map(move |snapshot| &snapshot.cars[car])
    }

    fn moods(&self, car: usize) -> Vec<Mood> {
        let mut moods: Vec<_> = self.car(car).map(|state| state.mood).collect();
        moods.dedup();
        moods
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
        (1..self.last().cars.len()).map(of).fold(0.0, f32::max)
    }
}
