//! Picks a place off the road in which a car can hide.

use super::course::{Course, PathProjection};
use crate::{level::Level, sim::Snapshot, units::Place};

/// Metres from the course at which a dark car is out of passing beams.
const DEPTHS: [f32; 4] = [-22.0, -17.0, 17.0, 22.0];
/// Metres that the car needs all round.
const ROOM: f32 = 3.0;

/// A clear spot that the player's car can stop for: the furthest from any road, and if possible one
/// that it can drive straight into.
pub fn find(
    level: &Level,
    snapshot: &Snapshot,
    course: &Course,
    fix: &PathProjection,
) -> Option<Place> {
    let speed = snapshot.player().speed();
    let spots = (0..8_u8).flat_map(|step| {
        let metres = 25.0 + speed * speed / 8.0 + f32::from(step) * 6.0;
        let [turn_off, level_with, past] =
            [-18.0, 0.0, 1.0].map(|on| course.ahead(fix, metres + on, 0.0).0);
        let right = crate::units::right_of((past - level_with).normalize_or_zero());
        DEPTHS.map(|depth| (turn_off, level_with + right * depth, metres))
    });
    let appeal = |&(turn_off, at, metres): &(Place, Place, f32)| {
        let straight = level.query(snapshot.hidden).is_passable(turn_off, at, 1.8);
        level.query(snapshot.hidden).verge(at).min(14.0) + f32::from(straight) * 8.0 - metres * 0.05
    };
    let clear =
        |at: Place| level.bounds().contains(at) && level.query(snapshot.hidden).is_clear(at, ROOM);
    spots
        .filter(|spot| clear(spot.1))
        .max_by(|a, b| appeal(a).total_cmp(&appeal(b)))
        .map(|spot| spot.1)
}
