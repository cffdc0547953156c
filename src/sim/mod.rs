//! One run: cars, pursuers and rules. [`Controls`] go in and a [`Snapshot`] and events come out,
//! 60 times a second. Nothing here knows of frames, windows, files or the clock.

mod bare;
mod car;
mod controls;
mod damage;
mod drivers;
mod look_ahead;
mod physics;
pub mod rear_view;
mod recovery;
mod rules;
mod snapshot;

use std::sync::Arc;

use bevy::math::Vec3;

pub use bare::BareRapier;
pub use car::wheel_rays;
use car::{Car, Wrench};
pub use controls::Controls;
use damage::Damage;
use drivers::Pack;
pub use drivers::{Bot, Reflexes, Temper, hearing_range, sight_range};
use physics::Physics;
pub use physics::{Arena, standing};
use recovery::Recovery;
pub use recovery::{free_road, has_room};
use rules::Rules;
pub use rules::{Difficulty, EDGE_WARNING};
pub use snapshot::{CarState, Event, EventKind, Ignition, Mood, Outcome, Signal, Snapshot, Wear};

use crate::{
    level::Level,
    units::{GRAVITY, Heading, Place, Tick},
};

/// Goes up whenever the same files and controls would give another run. Recordings carry it, so
/// that a test can tell a change of physics from a fault.
pub const VERSION: u32 = 2;

/// A digest of every tick so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StateHash(pub u64);

/// All that decides how a run of a level begins.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outset {
    pub difficulty: Difficulty,
    /// Where the player's car stands instead of at the level's start, as after a hot reload.
    pub moved: Option<(Place, Heading)>,
}

impl Outset {
    /// Whether the player's car starts inside this level's bounds.
    pub fn is_on_map(&self, level: &Level) -> bool {
        self.moved
            .is_none_or(|(at, heading)| level.ground.bounds.contains(at) && heading.0.is_finite())
    }
}

impl From<Difficulty> for Outset {
    fn from(difficulty: Difficulty) -> Self {
        Self { difficulty, moved: None }
    }
}

/// The events of the tick that is under way.
#[derive(Default)]
struct Events {
    tick: Tick,
    list: Vec<Event>,
}

impl Events {
    fn add(&mut self, kind: EventKind, detail: usize) {
        self.list.push(Event { tick: self.tick, kind, detail: detail as u16 });
    }
}

pub struct Sim {
    arena: Arc<Arena>,
    outset: Outset,
    physics: Physics,
    cars: Vec<Car>,
    /// Each body's angular velocity.
    spins: Vec<Vec3>,
    wrenches: Vec<Wrench>,
    pack: Pack,
    rules: Rules,
    recovery: Recovery,
    damage: Damage,
    snapshot: Snapshot,
    events: Events,
    hasher: blake3::Hasher,
}

impl Sim {
    pub fn new(arena: Arc<Arena>, outset: impl Into<Outset>) -> Self {
        let (level, outset) = (&arena.level, outset.into());
        let cars: Vec<_> = level.berths().map(|berth| Car::new(berth.car.clone())).collect();
        let pack = Pack::new(level, outset.difficulty);
        let mut snapshot = Snapshot {
            cars: cars
                .iter()
                .map(|car| CarState { gear: 1, rpm: car.spec.engine.idle(), ..CarState::default() })
                .collect(),
            mirrors: vec![Wear::Sound; level.player.car.mirror.len()],
            weather: level.file.weather,
            hidden: level.hidden,
            ..Snapshot::default()
        };
        pack.open(level, &mut snapshot);
        let mut sim = Self {
            physics: Physics::new(&arena),
            spins: vec![Vec3::ZERO; cars.len()],
            wrenches: vec![Wrench::default(); cars.len()],
            rules: Rules::new(level),
            recovery: Recovery::new(outset.moved.map_or(level.player.at, |(at, _)| at)),
            damage: Damage::default(),
            events: Events::default(),
            hasher: blake3::Hasher::new(),
            outset,
            cars,
            pack,
            snapshot,
            arena,
        };
        sim.read_bodies();
        outset.moved.into_iter().for_each(|(at, heading)| sim.put_player(at, heading));
        sim
    }

    pub fn arena(&self) -> &Arc<Arena> {
        &self.arena
    }

    pub fn level(&self) -> &Level {
        &self.arena.level
    }

    pub fn outset(&self) -> Outset {
        self.outset
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &[Event] {
        &self.events.list
    }

    pub fn hash(&self) -> StateHash {
        let mut bytes = [0; 8];
        self.hasher.finalize_xof().fill(&mut bytes);
        StateHash(u64::from_le_bytes(bytes))
    }

    /// The places that each pursuer means to drive through, for a modder's overlay.
    pub fn routes(&self) -> impl Iterator<Item = Vec<Place>> {
        self.pack.routes()
    }

    fn put_player(&mut self, at: Place, heading: Heading) {
        let level = &self.arena.level;
        self.physics.put_player(standing(&level.ground, &level.player.car, at, heading));
        self.read_bodies();
    }

    /// Advances one tick, unless the run is over.
    pub fn step(&mut self, controls: Controls) {
        self.events.list.clear();
        if self.snapshot.outcome != Outcome::Driving {
            return;
        }
        self.events.tick = self.snapshot.tick.next();
        if controls.recover
            && let Some((at, heading)) = self.recovery.request(&self.arena.level, &self.snapshot)
        {
            self.put_player(at, heading);
            self.events.add(EventKind::Recovered, 0);
        }
        let (level, snapshot) = (&self.arena.level, &mut self.snapshot);
        let from = snapshot.player().place();
        let theirs = self.pack.drive(level, snapshot, &mut self.events);
        for (index, controls) in [&controls].into_iter().chain(theirs).enumerate() {
            let rain = snapshot.weather.rain;
            self.wrenches[index] = self.cars[index].drive(
                *controls,
                &mut snapshot.cars[index],
                self.spins[index],
                level,
                rain,
            );
        }
        self.wrenches[0].force += rules::edge_cushion(level, snapshot.player());
        let pushed = self.wrenches[0].force / level.player.car.body.mass + Vec3::NEG_Y * GRAVITY;
        let untouched = snapshot.player().velocity + pushed * Tick::SECONDS;
        self.physics.step(&self.wrenches, |car| look_ahead::metres(level, snapshot, car));
        self.read_bodies();

        let (level, snapshot, events) = (&self.arena.level, &mut self.snapshot, &mut self.events);
        (snapshot.tick, snapshot.dip) = (events.tick, controls.dip);
        let jolt = snapshot.player().velocity - untouched;
        let shoved = jolt.length() > damage::SLIGHTEST_JOLT
            && (1..self.cars.len()).any(|car| {
                self.physics.touches_player(car) && !damage::drove_into(untouched, snapshot, car)
            });
        self.damage.take(jolt.length(), shoved, level, snapshot, events);
        self.damage.scrape(level, snapshot, events);
        self.pack.land_blows(level, |car| self.physics.touches_player(car), snapshot, events);
        let hidden = snapshot.hidden;
        for pursuer in self.rules.triggers(level, from, snapshot, events) {
            self.pack.wake(pursuer, snapshot);
        }
        if snapshot.hidden != hidden {
            self.physics.hide(snapshot.hidden);
        }
        self.rules.judge(level, self.outset.difficulty, from, snapshot, events);
        self.recovery.update(level, controls, snapshot);
        self.digest(controls);
    }

    fn read_bodies(&mut self) {
        for ((body, state), spin) in
            self.physics.bodies().zip(&mut self.snapshot.cars).zip(&mut self.spins)
        {
            (state.position, state.rotation) = (body.translation(), *body.rotation());
            (state.velocity, *spin) = (body.linvel(), body.angvel());
            state.turning = -spin.y;
        }
    }

    fn digest(&mut self, controls: Controls) {
        let Snapshot { damage, held, outcome, hidden, weather, ref mirrors, ref cars, .. } =
            self.snapshot;
        let wear = mirrors.iter().fold(0, |bits, wear| bits << 2 | *wear as u32);
        let whole = [
            controls.bits(),
            damage.to_bits(),
            held.to_bits(),
            outcome as u32 | wear << 8,
            hidden.0 as u32,
            (hidden.0 >> 32) as u32,
            weather.rain.to_bits(),
            weather.visibility.to_bits(),
        ];
        self.hasher.update(whole.map(u32::to_le_bytes).as_flattened());
        for (car, spin) in cars.iter().zip(&self.spins) {
            let rows = [
                car.position.extend(car.steer),
                car.velocity.extend(car.rpm),
                spin.extend(f32::from(car.mood as u8)),
                car.rotation.into(),
            ];
            self.hasher.update(
                rows.map(|row| row.to_array().map(f32::to_le_bytes)).as_flattened().as_flattened(),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::Quat;

    use super::*;

    #[test]
    fn a_car_on_its_side_or_roof_gets_back_on_its_wheels() {
        let level = "format = 1\nname = \"x\"\nplayer = { at = [0, 0] }\ngoal = { at = [0, 99] }\n\
                     road = [{ points = [[0, 0], [0, 99]] }]";
        let arena = Arena::new(Level::parse("x", level).unwrap());
        for degrees in [90.0_f32, 180.0, -90.0] {
            let mut sim = Sim::new(arena.clone(), Difficulty::Normal);
            sim.physics.put_player((Vec3::Y * 1.6, Quat::from_rotation_z(degrees.to_radians())));
            let mut upright_after = |seconds: f32| {
                (0..Tick::nearest(seconds).0).for_each(|_| sim.step(Controls::default()));
                (sim.snapshot().player().rotation * Vec3::Y).y
            };
            assert!(upright_after(1.5) < 0.3, "{degrees}");
            assert!(upright_after(6.0) > 0.99, "{degrees}");
        }
    }
}
