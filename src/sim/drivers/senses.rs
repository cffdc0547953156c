//! What a pursuer can see and hear of the player.

use bevy::math::{FloatExt, Vec3};

use crate::{
    level::{
        Level, Pursuer, SpatialQuery,
        spec::{Beams, PursuerSpec},
    },
    sim::{Ignition, Snapshot, VehicleState},
    units::place,
};

/// Metres at which a dark car shows in a pursuer's dipped beams, and outside them.
const IN_BEAMS: f32 = 32.0;
const IN_DARKNESS: f32 = 8.0;
/// A kind whose `sight` is under this sees a dark car from less far, in proportion.
const USUAL_SIGHT: f32 = 0.5;
/// How much further main beams reach than dipped ones.
const MAIN_BEAM_REACH: f32 = 1.6;
/// The cosine of half the beams' spread.
const BEAM_SPREAD: f32 = 0.965;
/// How far the player shows on main beam, and by brake or reversing lamps, if dipped beams are 1.
const SHOWN_BY_MAIN_BEAM: f32 = 1.3;
const SHOWN_BY_REAR_LAMPS: f32 = 0.6;
/// A pursuer has only mirrors for bearings whose cosine is under this, with this share of its range.
const BEHIND: f32 = -0.5;
const IN_MIRRORS: f32 = 0.5;
/// The share of its range that sight keeps for each tree or prop that the line brushes past.
const THROUGH_COVER: f32 = 0.72;
/// Metres from a trunk within which its branches count as cover.
const COVER: f32 = 1.6;
/// However clear the air, a pursuer sees no further than in this visibility.
const CLEAREST: f32 = 700.0;
/// Metres above the ground of a pursuer's eyes, and of the point of the player's car that it sees.
const EYE_HEIGHT: f32 = 1.3;
const TARGET_HEIGHT: f32 = 1.1;

/// How far each sound carries, if an engine at full revs is 1.
const HORN: f32 = 2.0;
const STARTER: f32 = 0.6;
const QUIETEST_ENGINE: f32 = 0.2;
/// The share of hearing that the heaviest rain takes away.
const RAIN_MASKING: f32 = 0.3;

/// The share of its hearing that a pursuer keeps, over its own noise, at this many m/s and above.
const HEARING_AT_SPEED: f32 = 0.4;
const DEAFENING_SPEED: f32 = 25.0;
/// Metres at which a dark car shows in a spotlight, and the cosine of half the spotlight's spread.
const IN_SPOTLIGHT: f32 = 26.0;
const SPOTLIGHT_SPREAD: f32 = 0.99;

/// Metres at which this kind sees the player with nothing in between, unless its beams fall on them.
pub fn sight_range(kind: &PursuerSpec, snapshot: &Snapshot) -> f32 {
    let player = snapshot.player();
    let shown = match player.beams {
        Beams::Main => SHOWN_BY_MAIN_BEAM,
        Beams::Dipped => 1.0,
        Beams::Dark if player.braking || player.is_reversing() => SHOWN_BY_REAR_LAMPS,
        Beams::Dark => 0.0,
    };
    let by_lamps = snapshot.weather.visibility.min(CLEAREST) * kind.sight * shown;
    by_lamps.max(IN_DARKNESS * night_vision(kind))
}

/// How well a kind sees a dark car, from 0 to 1.
fn night_vision(kind: &PursuerSpec) -> f32 {
    kind.sight.min(USUAL_SIGHT) / USUAL_SIGHT
}

/// Metres at which a pursuer, whose car is `state`, hears the player.
pub fn hearing_range(level: &Level, state: &VehicleState, snapshot: &Snapshot) -> f32 {
    let player = snapshot.player();
    let loudness = match player.ignition {
        _ if player.horn => HORN,
        Ignition::Running => {
            QUIETEST_ENGINE.lerp(1.0, player.rpm / level.player.car.engine.limit())
        }
        Ignition::Cranking => STARTER,
        Ignition::Off => 0.0,
    };
    let own_noise = (state.speed() / DEAFENING_SPEED).min(1.0);
    level.pursuer(state.id).kind.hearing
        * 1.0.lerp(HEARING_AT_SPEED, own_noise)
        * loudness
        * (1.0 - RAIN_MASKING * snapshot.weather.rain)
}

/// Whether a pursuer, whose car is `state`, sees or hears the player now.
pub fn notices(
    level: &Level,
    pursuer: &Pursuer,
    state: &VehicleState,
    snapshot: &Snapshot,
) -> bool {
    let eye = state.position + Vec3::Y * EYE_HEIGHT;
    let target = snapshot.player().position + Vec3::Y * TARGET_HEIGHT;
    let distance = eye.distance(target);
    if distance < hearing_range(level, state, snapshot) {
        return true;
    }
    let ahead = (target - eye).dot(state.forward());
    let mut range = sight_range(&pursuer.kind, snapshot);
    if state.beams != Beams::Dark && ahead > BEAM_SPREAD * distance {
        let reach = IN_BEAMS * if state.beams == Beams::Main { MAIN_BEAM_REACH } else { 1.0 };
        let in_fog = snapshot.weather.visibility / 3.0;
        range = range.max((reach * night_vision(&pursuer.kind)).min(in_fog));
    }
    if ahead < BEHIND * distance {
        range *= IN_MIRRORS;
    }
    let bearing = place(target - eye).normalize_or_zero();
    if state.spotlight_direction().is_some_and(|beam| place(beam).dot(bearing) > SPOTLIGHT_SPREAD) {
        range = range.max(IN_SPOTLIGHT * night_vision(&pursuer.kind));
    }
    sees_through_cover(level.query(snapshot.hidden), eye, target, range)
}

/// Whether `target` is within `range` metres, after each tree on the way has shortened that.
fn sees_through_cover(query: SpatialQuery, eye: Vec3, target: Vec3, mut range: f32) -> bool {
    let distance = eye.distance(target);
    if distance > range || !query.is_above_land(eye, target) {
        return false;
    }
    let mut counted = Vec::new();
    for obstacle in query.obstacles_along(place(eye), place(target)) {
        let margin = if obstacle.round { COVER } else { 0.0 };
        if !obstacle.blocks(eye, target, margin) || counted.contains(&obstacle.at) {
            continue;
        }
        counted.push(obstacle.at);
        range *= if obstacle.round { THROUGH_COVER } else { 0.0 };
        if distance > range {
            return false;
        }
    }
    true
}
