//! The car model that every driver drives: a rigid body on four sprung, ray-cast wheels.
//!
//! [`Car::drive`] turns one tick's controls into a force and a torque, which Rapier then applies.

mod drivetrain;
mod tyre;
mod wheel;

use std::sync::Arc;

use bevy::math::{Vec3, ops};

use super::{Controls, VehicleState};
use crate::{
    level::{
        Level, SpatialQuery, SpawnPoint,
        spec::{Beams, CarSpec},
    },
    units::{GRAVITY, Seed, Tick, approach, smoothstep},
};
use drivetrain::Drivetrain;
use wheel::{Chassis, Wheel};
pub use wheel::{surface_grip, wheel_rays};

/// Seconds that a car lies on its side or roof before it is rocked back onto its wheels.
const RIGHTING_DELAY: f32 = 2.0;
/// A car is overturned when its up vector's height is under this and it is slower than this, in m/s.
const OVERTURNED_UP: f32 = 0.6;
const OVERTURNED_SPEED: f32 = 2.0;
/// It is rocked until that height is this.
const UPRIGHT_UP: f32 = 0.85;
/// It is rocked at this many radians a second, by its weight acting at this share of its width.
const RIGHTING_RATE: f32 = 1.6;
const RIGHTING_LEVER: f32 = 0.6;
/// Drift is sideways speed over forward speed. The castor leaves this much alone, since ordinary
/// cornering has a few degrees of it.
const ORDINARY_DRIFT: f32 = 0.06;
/// The castor comes in between these speeds, and drift is measured at no less than the last, in m/s.
const CASTOR_FROM: f32 = 3.0;
const CASTOR_FULL: f32 = 8.0;
const SLOWEST_DRIFT: f32 = 5.0;

/// The share of full steering by which a car pulls, for each unit of damage to one flank.
const STEERING_PULL: f32 = 0.12;
/// The boot slams after this share of the brake for this many seconds, at over this many m/s.
const SLAMMING_BRAKE: f32 = 0.8;
const SLAMMING_SECONDS: f32 = 0.4;
const SLAMMING_SPEED: f32 = 3.0;

/// What the tyres, springs and air do to the body in one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wrench {
    pub force: Vec3,
    /// About the centre of mass.
    pub torque: Vec3,
}

pub struct Car {
    spec: Arc<CarSpec>,
    drivetrain: Drivetrain,
    /// Front left, front right, rear left, rear right.
    wheels: [Wheel; 4],
    /// The steering wheel, from -1 to 1.
    steering: f32,
    overturned_seconds: f32,
    /// How long it has been braking hard.
    braking_seconds: f32,
}

/// The front wheels' angle at full steering, in radians: less at speed, so that it asks for a turn
/// that the tyres can nearly give.
pub fn steering_lock(car: &CarSpec, speed: f32) -> f32 {
    let understeer = (car.tyres.peak_slip[0] - car.tyres.peak_slip[1]).max(0.0).to_radians();
    let geometric = car.wheels.base * car.steering.full_turn * GRAVITY / (speed * speed).max(1.0);
    (geometric + understeer).min(car.steering.lock.to_radians())
}

impl Car {
    pub fn new(spawn: &SpawnPoint, seed: Seed) -> Self {
        let spec = spawn.car.clone();
        Self {
            wheels: std::array::from_fn(|index| Wheel::new(&spec, index / 2)),
            spec,
            drivetrain: Drivetrain::new(seed.rng("starter", spawn.id.index())),
            steering: 0.0,
            overturned_seconds: 0.0,
            braking_seconds: 0.0,
        }
    }

    /// Applies one tick's controls to a body whose angular velocity is `spin`.
    pub fn drive(
        &mut self,
        controls: Controls,
        state: &mut VehicleState,
        spin: Vec3,
        level: &Level,
        query: SpatialQuery,
        rain: f32,
    ) -> Wrench {
        self.steer(controls.steer(), state);
        self.slam_boot(controls, state);
        let car = &*self.spec;
        let output = self.drivetrain.step(car, controls, state);
        state.beams = match (controls.lights, controls.main_beam) {
            (false, _) => Beams::Dark,
            (true, false) => Beams::Dipped,
            (true, true) => Beams::Main,
        };
        state.handbrake = controls.handbrake;
        state.horn = controls.horn;
        state.skid = 0.0;
        state.rolled += state.forward_speed() * Tick::SECONDS;

        let up = state.rotation * Vec3::Y;
        let forward = state.forward();
        let (sin, cos) = ops::sin_cos(state.steer);
        let chassis = Chassis {
            car,
            level,
            query,
            rain,
            output,
            handbrake: controls.handbrake,
            centre_of_mass: state.position + up * car.body.mass_height,
            velocity: state.velocity,
            spin,
            axle_directions: [forward * cos + forward.cross(up) * sin, forward],
        };
        let contacts = wheel::contacts(car, state, query);
        let air_drag = -state.velocity * state.speed() * car.body.drag;
        let mut wrench = Wrench { force: air_drag, torque: Vec3::ZERO };
        for (index, wheel) in self.wheels.iter_mut().enumerate() {
            let Some(contact) = contacts[index] else {
                wheel.lift();
                continue;
            };
            let (force, skid) = wheel.force(&chassis, contact, contacts[index ^ 1]);
            wrench.force += force;
            wrench.torque += (contact.point - chassis.centre_of_mass).cross(force);
            state.surface = wheel.surface;
            state.skid = state.skid.max(skid);
        }
        wrench.torque += self.righting_torque(state, spin);
        wrench
    }

    /// Turns the front wheels. As on a real car, the castor turns them into a slide.
    fn steer(&mut self, wanted: f32, state: &mut VehicleState) {
        let steering = &self.spec.steering;
        self.steering = approach(self.steering, wanted, Tick::SECONDS / steering.response);
        let speed = state.forward_speed();
        let drift = state.velocity.dot(state.rotation * Vec3::X) / speed.max(SLOWEST_DRIFT);
        let slide = (drift - drift.clamp(-ORDINARY_DRIFT, ORDINARY_DRIFT))
            * smoothstep(CASTOR_FROM, CASTOR_FULL, speed);
        let pull = state.damage.pull * STEERING_PULL;
        let angle =
            (self.steering + pull) * steering_lock(&self.spec, speed) + slide * steering.castor;
        let lock = steering.lock.to_radians();
        state.steer = angle.clamp(-lock, lock);
    }

    /// Hard braking throws an open boot lid shut.
    fn slam_boot(&mut self, controls: Controls, state: &mut VehicleState) {
        let is_braking =
            controls.brake() > SLAMMING_BRAKE && state.forward_speed() > SLAMMING_SPEED;
        self.braking_seconds = if is_braking { self.braking_seconds + Tick::SECONDS } else { 0.0 };
        state.damage.is_boot_open &= self.braking_seconds < SLAMMING_SECONDS;
    }

    /// The torque that rocks an overturned car back onto its wheels.
    fn righting_torque(&mut self, state: &VehicleState, spin: Vec3) -> Vec3 {
        let up = state.rotation * Vec3::Y;
        let is_righting = self.overturned_seconds > RIGHTING_DELAY;
        let is_overturned = if is_righting {
            up.y < UPRIGHT_UP
        } else {
            up.y < OVERTURNED_UP && state.speed() < OVERTURNED_SPEED
        };
        self.overturned_seconds =
            if is_overturned { self.overturned_seconds + Tick::SECONDS } else { 0.0 };
        if !is_righting || state.damage.is_wrecked() {
            return Vec3::ZERO;
        }
        let tipping = up.cross(Vec3::Y);
        // From its roof it rolls sideways, and never end over end.
        let axis = if up.y < -0.5 {
            state.forward() * tipping.dot(state.forward()).signum()
        } else {
            tipping.normalize_or_zero()
        };
        let body = &self.spec.body;
        let missing_spin = (axis * RIGHTING_RATE - spin).clamp_length_max(RIGHTING_RATE);
        missing_spin * body.mass * GRAVITY * body.width * RIGHTING_LEVER
    }
}
