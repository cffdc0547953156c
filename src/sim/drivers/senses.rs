//! What a pursuer can see and hear of the player.

use bevy::math::{FloatExt, Vec3};

use crate::{
    level::{
        Level, Pursuer,
        spec::{Beams, PursuerSpec},
    },
    sim::{Ignition, Snapshot, VehicleState},
    units::place,
};

/// Metres at which a dark car shows in a pursuer's dipped beams, and outside them.
const IN_BEAMS: f32 = 32.0;
const IN_DARKNESS: f32 = 8.0;
/// The cosine of half the beams' spread.
const BEAM_SPREAD: f32 = 0.965;
/// The share of its range that sight keeps to the rear: pursuers have only mirrors there too.
const IN_MIRRORS: f32 = 0.5;
/// The share of its range that sight keeps for each tree or prop that the line brushes past.
const THROUGH_COVER: f32 = 0.72;
/// Metres from a trunk within which its branches count as cover.
const COVER: f32 = 1.6;
/// However clear the air, a pursuer sees no further than in this visibility.
const CLEAREST: f32 = 700.0;

/// Metres at which this kind sees the player with nothing in between, unless its beams fall on them.
pub fn sight_range(kind: &PursuerSpec, snapshot: &Snapshot) -> f32 {
    let player = snapshot.player();
    let shown = match player.beams {
        Beams::Main => 1.3,
        Beams::Dipped => 1.0,
        Beams::Dark if player.braking || player.is_reversing() => 0.6,
        Beams::Dark => 0.0,
    };
    (snapshot.weather.visibility.min(CLEAREST) * kind.sight * shown)
        .max(IN_DARKNESS * kind.sight.min(0.5) * 2.0)
}

/// Metres at which this kind hears the player.
pub fn hearing_range(level: &Level, kind: &PursuerSpec, snapshot: &Snapshot) -> f32 {
    let player = snapshot.player();
    let loudness = match player.ignition {
        _ if player.horn => 2.0,
        Ignition::Running => 0.2_f32.lerp(1.0, player.rpm / level.player.car.engine.limit()),
        Ignition::Cranking => 0.6,
        Ignition::Off => 0.0,
    };
    kind.hearing * loudness * (1.0 - 0.3 * snapshot.weather.rain)
}

pub fn notices(
    level: &Level,
    pursuer: &Pursuer,
    state: &VehicleState,
    snapshot: &Snapshot,
) -> bool {
    let (from, to) = (state.position + Vec3::Y * 1.3, snapshot.player().position + Vec3::Y * 1.1);
    let distance = from.distance(to);
    if distance < hearing_range(level, &pursuer.kind, snapshot) {
        return true;
    }
    let lit =
        state.beams != Beams::Dark && (to - from).dot(state.forward()) > BEAM_SPREAD * distance;
    let in_beams = IN_BEAMS
        * if state.beams == Beams::Main { 1.6 } else { 1.0 }
        * pursuer.kind.sight.min(0.5)
        * 2.0;
    let mut range = sight_range(&pursuer.kind, snapshot).max(if lit {
        in_beams.min(snapshot.weather.visibility / 3.0)
    } else {
        0.0
    });
    if (to - from).dot(state.forward()) < -0.5 * distance {
        range *= IN_MIRRORS;
    }
    if distance > range || !level.query(snapshot.hidden).is_above_land(from, to) {
        return false;
    }
    let mut counted = Vec::new();
    for obstacle in level.query(snapshot.hidden).obstacles_along(place(from), place(to)) {
        if obstacle.blocks(from, to, if obstacle.round { COVER } else { 0.0 })
            && !counted.contains(&obstacle.at)
        {
            counted.push(obstacle.at);
            range *= if obstacle.round { THROUGH_COVER } else { 0.0 };
            if distance > range {
                return false;
            }
        }
    }
    true
}
