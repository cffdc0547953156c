//! The car model that every driver drives: a rigid body on four sprung ray-cast wheels.

mod drivetrain;
mod tyre;

use std::{f32::consts::TAU, sync::Arc};

use bevy::math::{FloatExt, Vec2, Vec3, ops, vec2};

use super::{Controls, VehicleState};
use crate::{
    level::{
        Level, SpatialQuery, SurfaceId, WheelContact,
        spec::{Beams, CarSpec},
    },
    units::{GRAVITY, Tick, approach, place, smoothstep},
};
use drivetrain::Drivetrain;
use tyre::{Demand, Tyre};

/// Metres above the hub from which a wheel's ray is cast.
const RAY_HEADROOM: f32 = 0.35;
/// Metres of compression at which the bump stop, this many times stiffer, takes over.
const BUMP_TRAVEL: f32 = 0.13;
const BUMP_STIFFNESS: f32 = 6.0;
/// No spring pushes harder than this many times its load at rest.
const HARDEST_PUSH: f32 = 7.0;
/// The grip that a tyre loses for each further resting load on it. This is why weight transfer matters.
const LOAD_SENSITIVITY: f32 = 0.07;
/// Metres that a wheel rolls before it looks up the surface again.
const FOOTING: f32 = 1.5;
/// Seconds that a car lies on its side or roof before it is rocked back onto its wheels.
const RIGHTING_DELAY: f32 = 2.0;

/// What the tyres, springs and air do to the body in one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wrench {
    pub force: Vec3,
    /// About the centre of mass.
    pub torque: Vec3,
}

pub struct Car {
    pub spec: Arc<CarSpec>,
    drivetrain: Drivetrain,
    treads: [Vec2; 4],
    /// What each wheel last found itself on, and where.
    footings: [(SurfaceId, Vec3); 4],
    /// The steering wheel, from -1 to 1.
    steering: f32,
    peak_slip: [f32; 2],
    overturned: f32,
}

/// The share of its dry-asphalt grip that a tyre has on a surface.
pub fn surface_grip(level: &Level, surface: SurfaceId, rain: f32) -> f32 {
    let surface = &level.surface(surface).spec;
    surface.grip.lerp(surface.wet_grip, rain)
}

/// The front wheels' angle at full steering, in radians: less at speed, so that it asks for a turn
/// that the tyres can nearly give.
pub fn steering_lock(car: &CarSpec, speed: f32) -> f32 {
    let understeer = (car.tyres.peak_slip[0] - car.tyres.peak_slip[1]).max(0.0).to_radians();
    let geometric = car.wheels.base * car.steering.full_turn * GRAVITY / (speed * speed).max(1.0);
    (geometric + understeer).min(car.steering.lock.to_radians())
}

/// Each wheel's ray in the car's own space: where it starts, and how long it is at rest.
pub fn wheel_rays(car: &CarSpec) -> ([Vec3; 4], f32) {
    (car.hubs().map(|hub| hub + Vec3::Y * RAY_HEADROOM), car.wheels.radius + RAY_HEADROOM)
}

impl Car {
    pub fn new(spec: Arc<CarSpec>) -> Self {
        let peak_slip = spec.tyres.peak_slip.map(|degrees| ops::tan(degrees.to_radians()));
        Self {
            spec,
            drivetrain: Drivetrain::default(),
            treads: [Vec2::ZERO; 4],
            footings: [(SurfaceId::default(), Vec3::MAX); 4],
            steering: 0.0,
            peak_slip,
            overturned: 0.0,
        }
    }

    /// Applies one tick's controls to a body that spins at `spin`.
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
        let car = &*self.spec;
        let output = self.drivetrain.step(car, controls, state);
        state.beams = match (controls.lights, controls.main_beam) {
            (false, _) => Beams::Dark,
            (true, false) => Beams::Dipped,
            (true, true) => Beams::Main,
        };
        (state.handbrake, state.horn, state.skid) = (controls.handbrake, controls.horn, 0.0);
        state.rolled += state.onward_speed() * Tick::SECONDS;

        let (up, forward) = (state.rotation * Vec3::Y, state.forward());
        let (sin, cos) = ops::sin_cos(state.steer);
        let steered = forward * cos + forward.cross(up) * sin;
        let centre = state.position + up * car.body.mass_height;
        let (mass, rate) = (car.body.mass / 4.0, TAU * car.wheels.spring);
        let (resting, stiffness) = (mass * GRAVITY, mass * rate * rate);
        let (starts, length) = wheel_rays(car);
        let hits = starts.map(|start| {
            let start = state.to_world(start);
            let WheelContact { distance, normal } = query.cast_wheel(start, -up, length)?;
            Some((length - distance, start - up * distance, normal))
                .filter(|hit| hit.0 > -resting / stiffness)
        });

        let mut wrench =
            Wrench { force: -state.velocity * state.speed() * car.body.drag, torque: Vec3::ZERO };
        for (wheel, hit) in hits.iter().enumerate() {
            let Some((squash, point, normal)) = *hit else {
                self.treads[wheel] = Vec2::ZERO;
                continue;
            };
            let (axle, arm) = (wheel / 2, point - centre);
            let velocity = state.velocity + spin.cross(arm);
            let twist =
                hits[wheel ^ 1].map_or(0.0, |other| squash - other.0) * car.wheels.anti_roll;
            let spring =
                stiffness * (squash + twist + (squash - BUMP_TRAVEL).max(0.0) * BUMP_STIFFNESS);
            let load = (resting + spring
                - velocity.dot(normal) * 2.0 * car.wheels.damping * mass * rate)
                .clamp(0.0, resting * HARDEST_PUSH);

            if self.footings[wheel].1.distance_squared(point) > FOOTING * FOOTING {
                self.footings[wheel] = (query.surface(place(point)), point);
            }
            state.surface = self.footings[wheel].0;
            let friction = car.tyres.grip[axle] * surface_grip(level, state.surface, rain);
            let grip = friction * load * (1.0 - LOAD_SENSITIVITY * (load / resting - 1.0));
            let tyre = Tyre { grip, peak_slip: self.peak_slip[axle], slide: car.tyres.slide, mass };
            let (rear, brake_share) =
                [(0.0, car.brakes.front), (0.5, 1.0 - car.brakes.front)][axle];
            let pedal = output.brake * car.brakes.strength * 2.0 * resting * brake_share;
            let brake = pedal + output.drag * rear + level.surface(state.surface).spec.drag * load;
            let demand = Demand {
                drive: output.drive * rear,
                brake,
                locked: controls.handbrake && axle == 1,
            };

            let rightward = [steered, forward][axle].cross(normal).normalize_or_zero();
            let onward = normal.cross(rightward);
            let (force, skid) = tyre.force(
                vec2(velocity.dot(onward), velocity.dot(rightward)),
                demand,
                &mut self.treads[wheel],
            );
            let force = normal * load + onward * force.x + rightward * force.y;
            wrench.force += force;
            wrench.torque += arm.cross(force);
            state.skid = state.skid.max(skid);
        }
        wrench.torque += self.righting(state, spin);
        wrench
    }

    fn steer(&mut self, wanted: f32, state: &mut VehicleState) {
        let steering = &self.spec.steering;
        self.steering = approach(self.steering, wanted, Tick::SECONDS / steering.response);
        let (onward, rightward) =
            (state.onward_speed(), state.velocity.dot(state.rotation * Vec3::X));
        // Ordinary cornering has a few degrees of drift, which the castor must leave alone.
        let drift = rightward / onward.max(5.0);
        let slide = (drift - drift.clamp(-0.06, 0.06)) * smoothstep(3.0, 8.0, onward);
        let lock = steering.lock.to_radians();
        state.steer = (self.steering * steering_lock(&self.spec, onward) + slide * steering.castor)
            .clamp(-lock, lock);
    }

    /// The torque that rocks an overturned car back onto its wheels.
    fn righting(&mut self, state: &VehicleState, spin: Vec3) -> Vec3 {
        let (up, body) = (state.rotation * Vec3::Y, &self.spec.body);
        let under_way = self.overturned > RIGHTING_DELAY;
        let lying = if under_way { up.y < 0.85 } else { up.y < 0.6 && state.speed() < 2.0 };
        self.overturned = if lying { self.overturned + Tick::SECONDS } else { 0.0 };
        if !under_way {
            return Vec3::ZERO;
        }
        let tipping = up.cross(Vec3::Y);
        let axis = if up.y < -0.5 {
            state.forward() * tipping.dot(state.forward()).signum()
        } else {
            tipping.normalize_or_zero()
        };
        (axis * 1.6 - spin).clamp_length_max(1.6) * body.mass * GRAVITY * body.width * 0.6
    }
}
