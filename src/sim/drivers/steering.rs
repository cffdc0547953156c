//! Turns a wanted curve and speed into steering and pedals, for every computer driver.
//!
//! A *curvature* is one over the turn's radius, positive to the right.

use bevy::math::{Vec2, Vec3};

use crate::{
    level::{SpatialQuery, spec::CarSpec},
    sim::{Controls, VehicleState, car::steering_lock},
    units::Place,
};

/// Radians of steering added for each radian a second of missing yaw, and for each m/s² of turn.
const YAW_GAIN: f32 = 0.1;
const UNDERSTEER_GAIN: f32 = 0.003;
/// Below this speed, in m/s, the car simply follows its wheels.
const UNDERSTEERS_FROM: f32 = 3.0;

/// The changes of curvature that are tried, in order, to get past an obstacle.
const SWERVES: [f32; 6] = [0.05, -0.05, 0.1, -0.1, 0.17, -0.17];
/// The path that must be free runs this many metres and seconds past the bumper.
const PROBE_METRES: f32 = 0.3;
const PROBE_SECONDS: f32 = 0.7;
/// Metres by which the probe's round end is pushed on, to cover the bumper's corners.
const PROBE_CORNERS: f32 = 0.6;
/// It starts this share of the car's length ahead of its middle.
const PROBE_START: f32 = 0.3;
/// Metres of room that it needs on each side.
const PROBE_MARGIN: f32 = 0.15;

/// A wanted speed below this, in m/s, means stop.
pub const STOP: f32 = 0.5;
/// Metres a second too fast at which it brakes.
const BRAKES_FROM: f32 = 0.4;
/// The share of each pedal for a metre a second too fast or too slow.
const BRAKE_GAIN: f32 = 0.35;
const THROTTLE_GAIN: f32 = 0.45;
/// The throttle at the right speed, and the least.
const CRUISE_THROTTLE: f32 = 0.2;
const LEAST_THROTTLE: f32 = 0.02;

/// The steering, from -1 to 1 when it is within reach, that turns the car at this curvature.
pub fn steer_for(car: &CarSpec, state: &VehicleState, curvature: f32) -> f32 {
    let speed = state.forward_speed();
    let understeer = if speed > UNDERSTEERS_FROM {
        (curvature * speed - state.yaw_rate) * YAW_GAIN
            + curvature * speed * speed * UNDERSTEER_GAIN
    } else {
        0.0
    };
    (curvature * car.wheels.base + understeer) / steering_lock(car, speed)
}

/// The curvature nearest to `wanted` along which the next few metres are free of anything solid.
pub fn free_curvature(
    query: SpatialQuery,
    car: &CarSpec,
    state: &VehicleState,
    wanted: f32,
) -> Option<f32> {
    let body = &car.body;
    let tightest = car.steering.lock.to_radians() / car.wheels.base;
    let reach = body.length / 2.0 + PROBE_METRES + state.forward_speed().max(0.0) * PROBE_SECONDS;
    let place_on_arc = |curvature: f32, metres: f32| -> Place {
        let angle = -curvature.clamp(-tightest, tightest) * (metres + car.wheels.base) / 2.0;
        state.place() + Vec2::from_angle(angle).rotate(state.facing()) * metres
    };
    let is_free = |curvature: &f32| {
        let start = place_on_arc(*curvature, body.length * PROBE_START);
        let end = place_on_arc(*curvature, reach - body.width / 2.0 + PROBE_CORNERS);
        query.is_passable(start, end, body.width / 2.0 + PROBE_MARGIN)
    };
    let nearest = wanted.clamp(-tightest, tightest);
    let swerves = SWERVES.map(|change| nearest + change).into_iter();
    [wanted].into_iter().chain(swerves.filter(|it| it.abs() <= tightest)).find(is_free)
}

/// The pedals that bring the car to the wanted speed.
pub fn pedals_for(state: &VehicleState, wanted: f32) -> Controls {
    let speed = state.forward_speed();
    if wanted < STOP && speed.abs() < 1.0 {
        return Controls { handbrake: true, ..Controls::default() };
    }
    let shortfall = wanted - speed;
    if shortfall < -BRAKES_FROM && state.gear > 0 {
        return Controls::default().with_brake((-shortfall * BRAKE_GAIN).min(1.0));
    }
    let throttle = (CRUISE_THROTTLE + shortfall * THROTTLE_GAIN).clamp(LEAST_THROTTLE, 1.0);
    Controls::default().with_throttle(throttle * traction_control(state))
}

/// The share of the throttle to keep as the tail steps out, so that a powerful car does not spin.
fn traction_control(state: &VehicleState) -> f32 {
    /// Drift is sideways speed over forward speed, taken as at least this many m/s.
    const SLOWEST: f32 = 8.0;
    /// The share is this, less this for each unit of drift, and never under this.
    const AT_NO_DRIFT: f32 = 1.6;
    const PER_DRIFT: f32 = 9.0;
    const LEAST: f32 = 0.15;

    let sideways = state.velocity.dot(state.rotation * Vec3::X).abs();
    let drift = sideways / state.forward_speed().abs().max(SLOWEST);
    (AT_NO_DRIFT - drift * PER_DRIFT).clamp(LEAST, 1.0)
}
