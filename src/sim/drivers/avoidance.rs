//! Keeping off other cars: follows one that is going the same way, and goes round one that is not.

use super::{
    course::{Course, PathProjection},
    path_follower::{CRAWL, DriveTarget, closing_speed},
    spacing::Spacing,
};
use crate::{
    level::{Level, Role, VehicleId},
    sim::Snapshot,
    units::place,
};

/// The most, in m/s, by which one car overtakes another.
const OVERTAKING: f32 = 7.0;
/// Metres past its bumper within which a driver who stands still minds other cars.
const LOOKOUT: f32 = 9.5;

/// What the other cars leave a driver.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    /// The lane to take instead of the one that it wishes for.
    pub swerve: Option<f32>,
    pub speed: f32,
}

/// Looks round car `me`, which is at `own` on its course.
pub fn room(
    level: &Level,
    course: &Course,
    own: &PathProjection,
    snapshot: &Snapshot,
    me: VehicleId,
    drive_target: DriveTarget,
) -> Room {
    let state = &snapshot.vehicles[me];
    let lookout = LOOKOUT + state.speed() * 3.0;
    let (mut room, mut nearest) = (Room { swerve: None, speed: f32::MAX }, f32::MAX);
    for other in snapshot.vehicles.iter() {
        let spacing = Spacing::between(level.car(me), level.car(other.id));
        let range = spacing.length + lookout;
        let near = other.position.distance_squared(state.position) < range * range;
        if other.id == me || !near || (drive_target.ignore)(&other.id) {
            continue;
        }
        let there = course.fix(other.place(), own);
        let (gap, speed) = (there.along - own.along, place(other.velocity).dot(there.direction));
        let apart = (there.lane - own.lane).abs();
        // A car that lies across the road takes more of it.
        let width = spacing.passing() + 1.3 * other.facing().perp_dot(there.direction).abs();
        let gaining = if apart > 1.0 { (speed - state.speed()).max(0.0) } else { 0.0 };
        if gap < -spacing.length - gaining * 2.0 || gap > range {
            continue;
        }
        let alongside =
            gap < spacing.length + if apart > 1.5 { (state.speed() - speed).max(0.0) } else { 0.0 };
        if (there.lane - drive_target.lane).abs() < width
            && (speed < CRAWL || alongside)
            && gap.abs() < nearest
        {
            let side = if (alongside || gap < 2.0 * spacing.length) && apart > 1.0 {
                own.lane - there.lane
            } else if there.lane.abs() + width > there.leeway {
                // Two who meet head on both keep right.
                0.3 - there.lane
            } else {
                drive_target.lane - there.lane + 0.3
            };
            (room.swerve, nearest) = (Some(there.lane + width.copysign(side)), gap.abs());
        }
        let onward = speed.max(0.0);
        if gap > 1.0 && apart < width - 0.5 {
            let following = closing_speed(onward, gap - spacing.length - 1.5 - onward * 0.3);
            room.speed =
                room.speed.min(following.max(if speed < CRAWL { CRAWL * 0.7 } else { 0.1 }));
        } else if gap > 1.0
            && other.role == Role::Pursuer
            && state.role == Role::Pursuer
            && apart < 2.0 * width
        {
            room.speed = room
                .speed
                .min(closing_speed(onward + OVERTAKING, (gap - 2.0 * spacing.length).max(0.0)));
        }
    }
    room
}
