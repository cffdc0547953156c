//! One wheel: the ray that finds the ground, the spring that carries the load, and the force that
//! results. `tyre` has the friction model.

use std::f32::consts::TAU;

use bevy::math::{FloatExt, Vec2, Vec3, ops, vec2};

use super::{
    drivetrain::DrivetrainOutput,
    tyre::{Demand, Tyre},
};
use crate::{
    level::{Level, SpatialQuery, SurfaceId, WheelContact, spec::CarSpec},
    sim::VehicleState,
    units::{GRAVITY, place},
};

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
const SURFACE_INTERVAL: f32 = 1.5;
const REAR_AXLE: usize = 1;

/// The share of its dry-asphalt grip that a tyre has on a surface.
pub fn surface_grip(level: &Level, surface: SurfaceId, rain: f32) -> f32 {
    let surface = &level.surface(surface).spec;
    surface.grip.lerp(surface.wet_grip, rain)
}

/// Each wheel's ray in the car's own space: where it starts, and how long it is at rest.
pub fn wheel_rays(car: &CarSpec) -> ([Vec3; 4], f32) {
    (car.hubs().map(|hub| hub + Vec3::Y * RAY_HEADROOM), car.wheels.radius + RAY_HEADROOM)
}

/// One corner's spring. All four are alike.
struct Spring {
    /// The kilograms that it carries.
    mass: f32,
    /// Its natural frequency, in radians a second.
    frequency: f32,
    /// Newtons.
    resting_load: f32,
    /// Newtons a metre.
    stiffness: f32,
}

impl Spring {
    fn of(car: &CarSpec) -> Self {
        let mass = car.body.mass / 4.0;
        let frequency = TAU * car.wheels.spring;
        Self {
            mass,
            frequency,
            resting_load: mass * GRAVITY,
            stiffness: mass * frequency * frequency,
        }
    }
}

/// Where a wheel is on the ground.
#[derive(Clone, Copy)]
pub struct GroundContact {
    /// Metres by which its spring is shorter than at rest.
    compression: f32,
    pub point: Vec3,
    normal: Vec3,
}

/// Casts the four wheels' rays. A wheel that is in the air has no contact.
pub fn contacts(
    car: &CarSpec,
    state: &VehicleState,
    query: SpatialQuery,
) -> [Option<GroundContact>; 4] {
    let up = state.rotation * Vec3::Y;
    let spring = Spring::of(car);
    let full_droop = -spring.resting_load / spring.stiffness;
    let (starts, length) = wheel_rays(car);
    starts.map(|start| {
        let start = state.to_world(start);
        let WheelContact { distance, normal } = query.cast_wheel(start, -up, length)?;
        let compression = length - distance;
        (compression > full_droop).then_some(GroundContact {
            compression,
            point: start - up * distance,
            normal,
        })
    })
}

/// What all four wheels share in one tick.
pub struct Chassis<'a> {
    pub car: &'a CarSpec,
    pub level: &'a Level,
    pub query: SpatialQuery<'a>,
    pub rain: f32,
    pub output: DrivetrainOutput,
    pub handbrake: bool,
    pub centre_of_mass: Vec3,
    pub velocity: Vec3,
    /// Angular velocity.
    pub spin: Vec3,
    /// The way that the front wheels point, and the rear ones.
    pub axle_directions: [Vec3; 2],
}

pub struct Wheel {
    /// 0 at the front, and 1 at the rear.
    axle: usize,
    /// The tangent of the slip angle at which its tyre grips most.
    peak_slip: f32,
    /// How far its tread is stretched.
    tread: Vec2,
    /// What it last found itself on, and where it looked.
    pub surface: SurfaceId,
    surface_point: Vec3,
}

impl Wheel {
    pub fn new(car: &CarSpec, axle: usize) -> Self {
        Self {
            axle,
            peak_slip: ops::tan(car.tyres.peak_slip[axle].to_radians()),
            tread: Vec2::ZERO,
            surface: SurfaceId::default(),
            surface_point: Vec3::MAX,
        }
    }

    /// It has left the ground.
    pub fn lift(&mut self) {
        self.tread = Vec2::ZERO;
    }

    /// The force on the body, and how hard the tyre slides from 0 to 1. `opposite` is the contact of
    /// the other wheel on the same axle, which the anti-roll bar ties to this one.
    pub fn force(
        &mut self,
        chassis: &Chassis,
        contact: GroundContact,
        opposite: Option<GroundContact>,
    ) -> (Vec3, f32) {
        let GroundContact { compression, point, normal } = contact;
        let car = chassis.car;
        let spring = Spring::of(car);
        let velocity = chassis.velocity + chassis.spin.cross(point - chassis.centre_of_mass);

        let anti_roll =
            opposite.map_or(0.0, |other| compression - other.compression) * car.wheels.anti_roll;
        let bump_stop = (compression - BUMP_TRAVEL).max(0.0) * BUMP_STIFFNESS;
        let push = spring.stiffness * (compression + anti_roll + bump_stop);
        let damping =
            velocity.dot(normal) * 2.0 * car.wheels.damping * spring.mass * spring.frequency;
        let load =
            (spring.resting_load + push - damping).clamp(0.0, spring.resting_load * HARDEST_PUSH);

        if self.surface_point.distance_squared(point) > SURFACE_INTERVAL * SURFACE_INTERVAL {
            self.surface = chassis.query.surface(place(point));
            self.surface_point = point;
        }
        let friction =
            car.tyres.grip[self.axle] * surface_grip(chassis.level, self.surface, chassis.rain);
        let grip = friction * load * (1.0 - LOAD_SENSITIVITY * (load / spring.resting_load - 1.0));
        let tyre =
            Tyre { grip, peak_slip: self.peak_slip, slide: car.tyres.slide, mass: spring.mass };

        let right = chassis.axle_directions[self.axle].cross(normal).normalize_or_zero();
        let forward = normal.cross(right);
        let over_ground = vec2(velocity.dot(forward), velocity.dot(right));
        let demand = self.demand(chassis, spring.resting_load, load);
        let (force, skid) = tyre.force(over_ground, demand, &mut self.tread);
        (normal * load + forward * force.x + right * force.y, skid)
    }

    /// What the engine, the brakes and the surface's drag ask of this wheel.
    fn demand(&self, chassis: &Chassis, resting_load: f32, load: f32) -> Demand {
        let brakes = &chassis.car.brakes;
        let is_rear = self.axle == REAR_AXLE;
        let engine_share = if is_rear { 0.5 } else { 0.0 };
        let brake_share = if is_rear { 1.0 - brakes.front } else { brakes.front };
        let pedal = chassis.output.brake * brakes.strength * 2.0 * resting_load * brake_share;
        let rolling = chassis.level.surface(self.surface).spec.drag * load;
        Demand {
            drive: chassis.output.drive * engine_share,
            brake: pedal + chassis.output.engine_braking * engine_share + rolling,
            locked: chassis.handbrake && is_rear,
        }
    }
}
