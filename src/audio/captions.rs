//! Describes the important sounds in words, for the HUD's "Captions" setting.

use super::bearing::{Bearing, audible_cars};
use crate::{
    level::Level,
    sim::{Ignition, Outcome, Snapshot},
};

/// A pursuer's horn is captioned within this many metres.
const HORN_RANGE: f32 = 200.0;
/// A pursuer's engine is captioned within this many metres.
const ENGINE_RANGE: f32 = 90.0;
/// Within this many metres, the engine is called "close".
const CLOSE_RANGE: f32 = 20.0;
/// A wreck is captioned while it moves at over this many metres a second.
const TUMBLING_SPEED: f32 = 0.5;
/// The player's tyres are captioned above this `skid`, which runs from 0 to 1.
const SKID_THRESHOLD: f32 = 0.5;
/// On a surface whose `loose` is above this, tyres slide rather than squeal.
const LOOSE_THRESHOLD: f32 = 0.5;

/// Captions such as "horn, behind left", with the most urgent first and no repeats.
pub fn captions(level: &Level, snapshot: &Snapshot) -> Vec<String> {
    if snapshot.outcome != Outcome::Driving {
        return Vec::new();
    }
    let mut unique = Vec::new();
    for caption in other_car_captions(snapshot).into_iter().chain(player_captions(level, snapshot))
    {
        if !unique.contains(&caption) {
            unique.push(caption);
        }
    }
    unique
}

/// The other cars' crashes, horns and engines, in that order.
fn other_car_captions(snapshot: &Snapshot) -> Vec<String> {
    let mut horns = Vec::new();
    let mut engines = Vec::new();
    for car in audible_cars(snapshot) {
        let bearing = Bearing::of(car, snapshot.player());
        if car.horn && bearing.distance < HORN_RANGE {
            horns.push(format!("horn, {}", bearing.direction_name()));
        } else if car.ignition != Ignition::Off && bearing.distance < ENGINE_RANGE {
            let sound = match car.ignition {
                Ignition::Cranking => "engine starting",
                _ if bearing.distance < CLOSE_RANGE => "engine close",
                _ => "engine",
            };
            engines.push(format!("{sound}, {}", bearing.direction_name()));
        }
    }
    // A wreck's engine is dead, so it is heard for as long as it tumbles.
    let tumbling =
        snapshot.others().filter(|car| car.damage.is_wrecked() && car.speed() > TUMBLING_SPEED);
    let crashes = tumbling
        .map(|car| Bearing::of(car, snapshot.player()))
        .filter(|bearing| bearing.distance < HORN_RANGE);
    let crashes = crashes.map(|bearing| format!("crash, {}", bearing.direction_name()));
    crashes.chain(horns).chain(engines).collect()
}

/// The starter and the tyres of the player's own car.
fn player_captions(level: &Level, snapshot: &Snapshot) -> Vec<String> {
    let player = snapshot.player();
    let mut sounds = Vec::new();
    if player.ignition == Ignition::Cranking {
        sounds.push("starter turning".to_owned());
    }
    if player.damage.is_flooded {
        sounds.push("water rushing in".to_owned());
    }
    if player.skid > SKID_THRESHOLD {
        let loose = level.surface(player.surface).spec.loose > LOOSE_THRESHOLD;
        sounds.push(if loose { "tyres sliding" } else { "tyres squealing" }.to_owned());
    }
    sounds
}
