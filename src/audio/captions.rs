//! The sounds that matter, in words.

use super::{bearing::Bearing, score::nearest_heard};
use crate::{
    level::Level,
    sim::{Ignition, Outcome, Snapshot},
};

/// Metres within which a pursuer's horn and its engine are captioned, and its engine is "close".
const HORN_WITHIN: f32 = 200.0;
const ENGINE_WITHIN: f32 = 90.0;
const CLOSE: f32 = 20.0;
/// The skid from which the player's tyres are captioned.
const SLIDING: f32 = 0.5;

/// The most urgent first, such as "horn, behind left".
pub fn captions(level: &Level, snapshot: &Snapshot) -> Vec<String> {
    if snapshot.outcome != Outcome::Driving {
        return Vec::new();
    }
    let (player, mut horns, mut engines) = (snapshot.player(), Vec::new(), Vec::new());
    for car in nearest_heard(snapshot) {
        let bearing = Bearing::of(car, player);
        if car.horn && bearing.metres < HORN_WITHIN {
            horns.push(format!("horn, {}", bearing.words()));
        } else if car.ignition != Ignition::Off && bearing.metres < ENGINE_WITHIN {
            let what = match car.ignition {
                Ignition::Cranking => "engine starting",
                _ if bearing.metres < CLOSE => "engine close",
                _ => "engine",
            };
            engines.push(format!("{what}, {}", bearing.words()));
        }
    }
    let loose = level.surface(player.surface).spec.loose > 0.5;
    let own = [
        (player.ignition == Ignition::Cranking, "starter turning"),
        (player.skid > SLIDING, if loose { "tyres sliding" } else { "tyres squealing" }),
    ];
    let own = own.into_iter().filter(|(heard, _)| *heard).map(|(_, words)| words.to_owned());
    let mut captions = Vec::new();
    for caption in horns.into_iter().chain(engines).chain(own) {
        if !captions.contains(&caption) {
            captions.push(caption);
        }
    }
    captions
}
