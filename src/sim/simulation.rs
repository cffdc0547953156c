//! Holds one run's state, and advances it a tick at a time. [`Sim::step`] lists a tick's phases.

use std::sync::Arc;

use bevy::math::Vec3;

use super::{
    AiState, Controls, Event, EventData, EventLog, MirrorCondition, Outcome, PreparedLevel,
    RunConfig, Snapshot, StateHash, VehicleState,
    breakage::break_props,
    car::Car,
    damage::{self, Impacts, MirrorScrapes},
    drivers::{Pack, TrafficDriver},
    look_ahead,
    physics::Physics,
    recovery::Recovery,
    rules::{self, Rules},
    state_hash::StateHasher,
};
use crate::{
    level::{Level, Role, SpawnPoint, VehicleId},
    units::{Heading, Place},
};

/// Goes up whenever the same files and controls would give another run. Recordings carry it, so
/// that a test can tell a change of physics from a fault.
pub const VERSION: u32 = 3;

pub struct Sim {
    prepared: Arc<PreparedLevel>,
    config: RunConfig,
    physics: Physics,
    // Each of these four has an entry for every vehicle of the level, by id.
    cars: Vec<Car>,
    controls: Vec<Controls>,
    /// Angular velocities.
    spins: Vec<Vec3>,
    /// The velocities before the last step.
    earlier_velocities: Vec<Vec3>,
    pack: Pack,
    rules: Rules,
    recovery: Recovery,
    traffic: Vec<TrafficDriver>,
    impacts: Impacts,
    scrapes: MirrorScrapes,
    snapshot: Snapshot,
    events: EventLog,
    hasher: StateHasher,
}

/// A vehicle at rest with its engine idling, before its body has said where it is.
fn idling(spawn: &SpawnPoint) -> VehicleState {
    let rpm = spawn.car.engine.idle();
    VehicleState { id: spawn.id, role: spawn.role, gear: 1, rpm, ..VehicleState::default() }
}

impl Sim {
    pub fn new(prepared: Arc<PreparedLevel>, config: impl Into<RunConfig>) -> Self {
        let level = &prepared.level;
        let config = config.into();
        let cars: Vec<_> = level.spawns().map(|spawn| Car::new(spawn, level.seed)).collect();
        let pack = Pack::new(level, config.difficulty);
        let mut snapshot = Snapshot {
            vehicles: level.spawns().map(idling).collect(),
            mirrors: vec![MirrorCondition::Sound; level.player.car.mirror.len()],
            weather: level.file.weather,
            hidden: level.hidden,
            ..Snapshot::default()
        };
        for pursuer in &level.pursuers {
            pack.set_initial_state(level, &mut snapshot.vehicles[pursuer.spawn.id]);
        }
        let mut sim = Self {
            physics: Physics::new(&prepared),
            controls: vec![Controls::default(); cars.len()],
            spins: vec![Vec3::ZERO; cars.len()],
            earlier_velocities: vec![Vec3::ZERO; cars.len()],
            rules: Rules::new(level),
            recovery: Recovery::new(config.start_override.map_or(level.player.at, |(at, _)| at)),
            traffic: level.traffic.iter().map(TrafficDriver::new).collect(),
            impacts: Impacts::default(),
            scrapes: MirrorScrapes::default(),
            events: EventLog::default(),
            hasher: StateHasher::default(),
            config,
            cars,
            pack,
            snapshot,
            prepared,
        };
        sim.read_bodies();
        if let Some((at, heading)) = config.start_override {
            sim.set_down(VehicleId::PLAYER, at, heading);
        }
        sim
    }

    pub fn prepared(&self) -> &Arc<PreparedLevel> {
        &self.prepared
    }

    pub fn level(&self) -> &Level {
        &self.prepared.level
    }

    pub fn config(&self) -> RunConfig {
        self.config
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &[Event] {
        self.events.events()
    }

    pub fn hash(&self) -> StateHash {
        self.hasher.finish()
    }

    /// The places that each pursuer means to drive through, for a modder's overlay.
    pub fn routes(&self) -> impl Iterator<Item = Vec<Place>> {
        self.pack.routes()
    }

    /// Advances one tick, unless the run is over.
    pub fn step(&mut self, controls: Controls) {
        self.events.begin(self.snapshot.tick.next());
        if self.snapshot.outcome != Outcome::Driving {
            return;
        }
        self.recover_if_asked(controls);
        let player_start = self.snapshot.player().place();
        self.choose_controls(controls);
        self.apply_forces();
        self.step_physics(controls);
        self.take_damage();
        self.retire_vehicles();
        self.fire_triggers(player_start);
        self.apply_rules(controls, player_start);
        self.hasher.add(controls, &self.snapshot, &self.spins);
    }

    fn recover_if_asked(&mut self, controls: Controls) {
        if controls.recover
            && let Some((at, heading)) = self.recovery.request(&self.prepared.level, &self.snapshot)
        {
            self.set_down(VehicleId::PLAYER, at, heading);
            self.events.add(EventData::Recovered);
        }
    }

    /// Takes the player's controls, and has the other drivers decide on theirs.
    fn choose_controls(&mut self, player: Controls) {
        self.controls[VehicleId::PLAYER.index()] = player;
        let level = &self.prepared.level;
        self.pack.drive(level, &mut self.snapshot, &mut self.events, &mut self.controls);
        for driver in &mut self.traffic {
            self.controls[driver.id.index()] = driver.drive(level, &mut self.snapshot);
        }
    }

    /// Turns each vehicle's controls into the forces on its body.
    fn apply_forces(&mut self) {
        let level = &self.prepared.level;
        let query = level.query(self.snapshot.hidden);
        let rain = self.snapshot.weather.rain;

        for id in level.spawns().map(|spawn| spawn.id) {
            let Some(state) = self.snapshot.vehicles.get(id) else { continue };
            let look_ahead = look_ahead::metres(level, &self.snapshot, state);
            let state = &mut self.snapshot.vehicles[id];
            let controls = self.controls[id.index()];
            let spin = self.spins[id.index()];
            let mut wrench = self.cars[id.index()].drive(controls, state, spin, level, query, rain);
            wrench.force += damage::water_drag(query, state) * level.car(id).body.mass;
            if state.role == Role::Player {
                wrench.force += rules::edge_cushion(level, state);
            }
            self.physics.set_forces(id, wrench, look_ahead);
        }
    }

    /// Moves the bodies, and brings the snapshot to the new tick.
    fn step_physics(&mut self, controls: Controls) {
        for state in self.snapshot.vehicles.iter() {
            self.earlier_velocities[state.id.index()] = state.velocity;
        }
        self.physics.step();
        self.read_bodies();
        self.snapshot.tick = self.snapshot.tick.next();
        self.snapshot.dip = controls.dip;
    }

    /// Harms every car for what it has hit and for deep water, and breaks props and mirrors.
    fn take_damage(&mut self) {
        let Self { prepared, physics, snapshot, events, .. } = self;
        let level = &prepared.level;
        self.impacts.update(
            level,
            self.config.difficulty,
            physics,
            &self.earlier_velocities,
            snapshot,
            events,
        );
        let query = level.query(snapshot.hidden);
        for state in snapshot.vehicles.iter_mut() {
            damage::flood(query, state);
        }
        self.scrapes.update(level, snapshot, events);
        break_props(prepared, physics, snapshot, events);
        self.pack.land_blows(|id| self.impacts.is_striking_player(id), snapshot.tick, events);
    }

    /// Takes the driver out of each car that is newly wrecked, and traffic that has finished its
    /// route out of the run.
    fn retire_vehicles(&mut self) {
        for state in self.snapshot.vehicles.iter_mut().filter(|it| it.role != Role::Player) {
            if !state.damage.is_wrecked() || state.ai_state == AiState::Wrecked {
                continue;
            }
            state.ai_state = AiState::Wrecked;
            state.signal = None;
            state.spotlight = None;
            self.controls[state.id.index()] = Controls::of_wreck();
            self.traffic.retain(|driver| driver.id != state.id);
            if state.role == Role::Pursuer {
                self.pack.lose_to_wreck(state.id, self.snapshot.tick);
                self.events.add(EventData::PursuerWrecked { pursuer: state.id });
            }
        }
        if let Some(driver) = self.traffic.iter().find(|driver| driver.is_gone(&self.snapshot)) {
            self.leave(driver.id);
        }
    }

    fn fire_triggers(&mut self, player_start: Place) {
        let level = &self.prepared.level;
        let hidden_before = self.snapshot.hidden;
        for id in
            self.rules.fire_triggers(level, player_start, &mut self.snapshot, &mut self.events)
        {
            self.pack.wake(id, &self.snapshot);
        }
        self.rules.update_weather(&mut self.snapshot.weather);
        if self.snapshot.hidden != hidden_before {
            self.physics.set_hidden(self.snapshot.hidden);
        }
    }

    /// Passes checkpoints, notices a car that is held or stuck, and decides the outcome.
    fn apply_rules(&mut self, controls: Controls, player_start: Place) {
        let level = &self.prepared.level;
        let difficulty = self.config.difficulty;
        self.rules.update(level, difficulty, player_start, &mut self.snapshot, &mut self.events);
        self.recovery.update(level, controls, &mut self.snapshot);
    }

    /// Takes a vehicle out of the run. The player's stays.
    ///
    /// This and [`Self::enter`] are for the run's own rules to call. A recording holds only the
    /// controls, so it would not repeat a call from outside.
    pub fn leave(&mut self, id: VehicleId) {
        if id != VehicleId::PLAYER && self.snapshot.vehicles.contains(id) {
            self.snapshot.vehicles.remove(id);
            self.physics.set_enabled(id, false);
            self.pack.remove(id);
            self.traffic.retain(|driver| driver.id != id);
        }
    }

    /// Brings one of the level's vehicles back into the run, at rest and as new.
    pub fn enter(&mut self, id: VehicleId, at: Place, heading: Heading) {
        let level = &self.prepared.level;
        let spawn = level.spawns().find(|spawn| spawn.id == id);
        let Some(spawn) = spawn.filter(|_| !self.snapshot.vehicles.contains(id)) else { return };
        let mut state = idling(spawn);
        self.cars[id.index()] = Car::new(spawn, level.seed);
        match level.traffic.iter().find(|traffic| traffic.spawn.id == id) {
            Some(traffic) => self.traffic.push(TrafficDriver::new(traffic)),
            None => self.pack.add(level, id, self.config.difficulty),
        }
        self.pack.set_initial_state(level, &mut state);
        self.snapshot.vehicles.insert(state);
        self.physics.set_enabled(id, true);
        self.set_down(id, at, heading);
    }

    /// Puts a vehicle on its wheels at a place, at rest.
    fn set_down(&mut self, id: VehicleId, at: Place, heading: Heading) {
        let level = &self.prepared.level;
        let pose = level.query(self.snapshot.hidden).resting_pose(level.car(id), at, heading);
        self.physics.teleport(id, pose);
        self.read_bodies();
    }

    /// Copies each body's pose and velocity from Rapier to the snapshot.
    fn read_bodies(&mut self) {
        for state in self.snapshot.vehicles.iter_mut() {
            let body = self.physics.body(state.id);
            state.position = body.translation();
            state.rotation = *body.rotation();
            state.velocity = body.linvel();
            state.yaw_rate = -body.angvel().y;
            self.spins[state.id.index()] = body.angvel();
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::Quat;

    use super::*;
    use crate::sim::Difficulty;
    use crate::units::Tick;

    #[test]
    fn a_car_on_its_side_or_roof_gets_back_on_its_wheels() {
        let level = "format = 1\nname = \"x\"\nplayer = { at = [0, 0] }\ngoal = { at = [0, 99] }\n\
                     road = [{ points = [[0, 0], [0, 99]] }]";
        let prepared = PreparedLevel::new(Level::parse("x", level).unwrap());
        for degrees in [90.0_f32, 180.0, -90.0] {
            let mut sim = Sim::new(prepared.clone(), Difficulty::Normal);
            sim.physics.teleport(
                VehicleId::PLAYER,
                (Vec3::Y * 1.6, Quat::from_rotation_z(degrees.to_radians())),
            );
            let mut upright_after = |seconds: f32| {
                for _ in 0..Tick::nearest(seconds).0 {
                    sim.step(Controls::default());
                }
                (sim.snapshot().player().rotation * Vec3::Y).y
            };
            assert!(upright_after(1.5) < 0.3, "{degrees}");
            assert!(upright_after(6.0) > 0.99, "{degrees}");
        }
    }
}
