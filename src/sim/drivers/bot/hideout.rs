//! Picks a place off the road in which the bot can hide, and gets it there unnoticed.

use crate::{
    level::Level,
    sim::{
        Controls, Ignition, Snapshot, VehicleState,
        drivers::{
            course::{Course, PathProjection},
            drive_target::stopping_distance,
        },
    },
    units::{Place, right_of},
};

/// Metres to the right of the course at which a dark car is out of passing beams.
const DEPTHS: [f32; 4] = [-22.0, -17.0, 17.0, 22.0];
/// Metres that the car needs all round when parked, and on each side on the way in.
const PARKING_ROOM: f32 = 3.0;
const DRIVING_ROOM: f32 = 1.8;
/// The first spot is this many metres past where braking at this many m/s² would stop the car.
const FIRST_SPOT: f32 = 15.0;
const BRAKING: f32 = 5.5;
/// How many places along the course are tried, and the metres between them.
const STEPS: u8 = 8;
const STEP_LENGTH: f32 = 6.0;
/// Metres before a spot at which the car leaves the road.
const TURN_OFF_BEFORE: f32 = 18.0;
/// A spot scores a point for each metre from a road, up to this many.
const DEEP_ENOUGH: f32 = 14.0;
/// Points for a straight way in, and points lost for each metre further on.
const STRAIGHT_IN_SCORE: f32 = 14.0;
const DISTANCE_COST: f32 = 0.1;

/// It has reached a spot within this many metres, plus what the handbrake takes at this many m/s².
const REACHED: f32 = 3.0;
const HANDBRAKING: f32 = 5.0;
/// It does not pull the handbrake within this many metres of the road.
const WELL_OFF_ROAD: f32 = 6.0;
/// The deceleration, in m/s², that it expects when it coasts with the engine off.
const COASTING: f32 = 1.5;

/// Whether the car should pull the handbrake now, to stop at this hideout. `verge` is its
/// distance from the road.
pub fn has_reached(hideout: Place, car: &VehicleState, verge: f32) -> bool {
    let stopping =
        if verge > WELL_OFF_ROAD { stopping_distance(car.speed(), HANDBRAKING) } else { 0.0 };
    hideout.distance(car.place()) < REACHED + stopping
}

/// These controls, changed so as to show no brake lamps and to make as little noise as it can. It
/// never restarts the engine, since the starter is loud.
pub fn creep(controls: Controls, hideout: Place, car: &VehicleState) -> Controls {
    let coasting_range = stopping_distance(car.speed(), COASTING);
    let can_coast = car.forward_speed() > 0.0 && coasting_range > hideout.distance(car.place());
    if can_coast || car.ignition == Ignition::Off {
        return Controls { engine: false, ..controls.with_brake(0.0) };
    }
    controls
}

struct Spot {
    at: Place,
    /// Where the car would leave the road.
    turn_off: Place,
    /// Metres along the course.
    distance: f32,
}

/// A clear spot that the player's car can stop for: the furthest from any road, and if possible one
/// that it can drive straight into.
pub fn find(
    level: &Level,
    snapshot: &Snapshot,
    course: &Course,
    position: &PathProjection,
) -> Option<Place> {
    let query = level.query(snapshot.hidden);
    let speed = snapshot.player().speed();
    let spots = (0..STEPS).flat_map(|step| {
        let distance =
            FIRST_SPOT + stopping_distance(speed, BRAKING) + f32::from(step) * STEP_LENGTH;
        let on_course = |further: f32| course.place_ahead(position, distance + further, 0.0, 0.0);
        let turn_off = on_course(-TURN_OFF_BEFORE);
        let level_with = on_course(0.0);
        let right = right_of((on_course(1.0) - level_with).normalize_or_zero());
        DEPTHS.map(|depth| Spot { at: level_with + right * depth, turn_off, distance })
    });
    let score = |spot: &Spot| {
        let is_straight_in = query.is_passable(spot.turn_off, spot.at, DRIVING_ROOM);
        query.verge(spot.at).min(DEEP_ENOUGH) + f32::from(is_straight_in) * STRAIGHT_IN_SCORE
            - spot.distance * DISTANCE_COST
    };
    spots
        .filter(|spot| {
            level.bounds().contains(spot.at)
                && query.is_clear(spot.at, PARKING_ROOM)
                && !query.is_deep_water(spot.at)
        })
        .max_by(|a, b| score(a).total_cmp(&score(b)))
        .map(|spot| spot.at)
}
