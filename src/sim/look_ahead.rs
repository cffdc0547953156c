//! Decides how far ahead Rapier looks for a car's contacts (its "soft CCD"), so that a fast car
//! passes through nothing.
//!
//! Rapier itself sweeps a fast body against the ground and against boxes, but not against other cars
//! or the posts in a compound shape. Looking ahead finds the ground as well, which is most of a step's
//! cost, so it is done only for a car that is about to meet something.

use bevy::math::{Vec2, Vec3};
use bevy_rapier3d::{
    parry::{
        query::{ShapeCastOptions, cast_shapes},
        shape::Cuboid,
    },
    rapier::math::Pose,
};

use super::{
    Snapshot, VehicleState,
    colliders::{Hull, obstacle_shape},
};
use crate::{
    level::{HiddenGroups, Level, Obstacle, spec::CarSpec},
    units::{Tick, place},
};

/// Closing at less than this many m/s, one tick's overlap is too slight to matter.
const GENTLE_SPEED: f32 = 12.0;
/// Seconds: two ticks, since Rapier chooses the pairs that may touch at the end of the tick before.
const HORIZON: f32 = 2.0 * Tick::SECONDS;
/// Metres added to one tick's travel, for what the forces of that tick may change.
const MARGIN: f32 = 1.0;

/// The distance for one vehicle: 0 unless it may hit something hard very soon.
pub(super) fn metres(level: &Level, snapshot: &Snapshot, state: &VehicleState) -> f32 {
    let spec = level.car(state.id);
    let closes_on = |other: &VehicleState| {
        let closing = other.velocity.distance(state.velocity);
        closing > GENTLE_SPEED
            && other.position.distance(state.position)
                < radius(spec) + radius(level.car(other.id)) + closing * HORIZON + MARGIN
    };
    let at_risk = snapshot.vehicles.iter().any(closes_on)
        || (state.speed() > GENTLE_SPEED && meets_post(level, spec, state, snapshot.hidden));
    if at_risk { state.speed() * Tick::SECONDS + MARGIN } else { 0.0 }
}

/// Metres from a car's middle to its corners, seen from above.
fn radius(car: &CarSpec) -> f32 {
    Vec2::new(car.body.width, car.body.length).length() / 2.0
}

/// Whether the car's body, going straight on, touches a round obstacle within [`HORIZON`].
fn meets_post(level: &Level, car: &CarSpec, state: &VehicleState, hidden: HiddenGroups) -> bool {
    let travel = place(state.velocity) * HORIZON;
    let reach = radius(car) + travel.length() / 2.0;
    let hull = Hull::of(car);
    let pose = Pose::from_parts(state.to_world(hull.centre), state.rotation);
    let meets = |obstacle: &Obstacle| {
        let (post_pose, post) = obstacle_shape(obstacle);
        let options = ShapeCastOptions::with_max_time_of_impact(HORIZON);
        let body = Cuboid::new(hull.half_size);
        cast_shapes(&pose, state.velocity, &body, &post_pose, Vec3::ZERO, &*post, options)
            .is_ok_and(|hit| hit.is_some())
    };
    let near = level.query(hidden).obstacles_near(state.place() + travel / 2.0, reach);
    near.filter(|obstacle| obstacle.round).any(meets)
}
