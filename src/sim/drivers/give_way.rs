//! Whether a driver must wait for another car before it pulls out.

use super::{
    drive_target::stopping_distance,
    pursuit::Sighting,
    route::{entry_node, road_ahead},
};
use crate::{level::Level, sim::VehicleState};

/// It gives way to a car faster than this, in m/s, that is this many seconds off.
const MIN_SPEED: f32 = 8.0;
const WITHIN_SECONDS: f32 = 4.0;
/// The sine of the angle at which it counts as crossing that car's path.
const CROSSING: f32 = 0.4;
/// The cosine of the angle under which it is going the opposite way, and not crossing.
const ONCOMING_COSINE: f32 = -0.6;
/// The cosine over which it is going the same way.
const FOLLOWING: f32 = 0.95;
/// Metres from that path within which it is too late to stop.
const COMMITTED: f32 = 4.0;
/// The same at a junction, in metres from the edge of the other road.
const AT_THE_EDGE: f32 = 1.5;
/// It stops within this many metres, plus what braking at this many m/s² takes.
const STOPPING_MARGIN: f32 = 9.0;
const BRAKING: f32 = 4.0;

pub fn must_give_way(level: &Level, state: &VehicleState, other: Sighting) -> bool {
    let speed = other.velocity.length();
    let offset = state.place() - other.at;
    let stopping = STOPPING_MARGIN + stopping_distance(state.speed(), BRAKING);
    if speed < MIN_SPEED
        || offset.length() > speed * WITHIN_SECONDS + stopping
        || offset.dot(other.velocity) < 0.0
    {
        return false;
    }
    // One that is going the same way is following it.
    if state.facing().dot(other.velocity) > FOLLOWING * speed && state.speed() > MIN_SPEED {
        return false;
    }
    let roads = &level.roads;
    let own_id = entry_node(level, state.place(), state.facing());
    let own = &roads[own_id];
    let theirs = &roads[entry_node(level, other.at, other.velocity)];
    let is_on_a_road = level.query(level.hidden).verge(state.place()) < 0.0;
    if !is_on_a_road {
        return is_about_to_cross(state, other, stopping);
    }
    // The narrower road gives way, and of two alike the later in the file.
    let is_minor = (own.half_width, theirs.road) < (theirs.half_width, own.road);
    let mut ahead = road_ahead(level, own_id, state.facing(), stopping);
    is_minor
        && own.to_junction > AT_THE_EDGE
        && ahead.any(|(id, _)| roads[id].to_junction <= AT_THE_EDGE)
}

/// Whether it will come to the other car's straight path within `stopping` metres.
fn is_about_to_cross(state: &VehicleState, other: Sighting, stopping: f32) -> bool {
    let direction = other.velocity.normalize();
    let aside = (state.place() - other.at).perp_dot(direction);
    let crossing = -state.facing().perp_dot(direction) * aside.signum();
    crossing > CROSSING
        && state.facing().dot(direction) > ONCOMING_COSINE
        && (COMMITTED..COMMITTED + stopping * crossing).contains(&aside.abs())
}
