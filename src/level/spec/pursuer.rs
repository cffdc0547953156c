//! The pursuer kind file, `pursuers/*.toml`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::common::Pair;
use crate::files::Format;

/// A kind of pursuer: its car, its senses and how it attacks.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PursuerSpec {
    pub format: Format,
    /// The name or file of another pursuer kind, which supplies every key that this file leaves
    /// out.
    pub base: Option<String>,
    /// The car that it drives: a car's name or file.
    pub car: String,
    /// The headlights that it uses while it hunts.
    pub beams: Beams,
    /// The distance at which it sees a car with its lights on, as a fraction of the visibility.
    #[schemars(range(min = 0, max = 2))]
    pub sight: f32,
    /// The distance at which it hears an engine at full revs, in metres.
    #[schemars(range(min = 0, max = 1000))]
    pub hearing: f32,
    /// The least distance, in metres, that it keeps following the road after losing the player,
    /// before it starts to search.
    #[serde(default)]
    #[schemars(range(min = 0, max = 5000))]
    pub overrun: f32,
    /// How long it searches before giving up, in seconds.
    #[schemars(range(min = 0, max = 3600))]
    pub patience: f32,
    /// The fraction of its tyres' grip that it uses in bends.
    #[schemars(range(min = 0.2, max = 1))]
    pub daring: f32,
    /// The gap that it keeps between attacks, in metres from bumper to bumper.
    #[schemars(range(min = 1, max = 40))]
    pub gap: f32,
    /// The chance, from 0 to 1, that it follows a sudden turn off its road without slowing, or
    /// charges with a bend coming. Either may wreck it.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1))]
    pub mistakes: f32,
    /// Whether it keeps attacking when the rest of the pack hangs back.
    #[serde(default)]
    pub relentless: bool,
    /// Whether it follows like ordinary traffic, and hunts only once the player has tested it by
    /// slowing down or turning off.
    #[serde(default)]
    pub disguised: bool,
    pub attack: AttackSpec,
}

/// A headlight setting: dipped beams, main beams, or lights off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Beams {
    #[default]
    Dipped,
    Main,
    Dark,
}

/// A way of attacking the player.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum AttackMove {
    /// Lines up on one rear corner, flashes and charges. The player escapes it by moving away.
    Ram,
    /// Pulls out, draws level and turns in. The player escapes it by blocking or braking.
    Swipe,
}

/// How and how often the pursuer attacks.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AttackSpec {
    /// The moves that it picks from for each attack.
    #[schemars(length(min = 1, max = 8))]
    pub moves: Vec<AttackMove>,
    /// How long it signals before it strikes, in seconds.
    #[schemars(range(min = 0.3, max = 5))]
    pub warning: f32,
    /// The [shortest, longest] pause between attacks, in seconds.
    #[schemars(inner(range(min = 0.5, max = 600)))]
    pub rest: Pair,
    /// How far it drops back while it rests, in metres.
    #[serde(default)]
    #[schemars(range(min = 0, max = 60))]
    pub fall_back: f32,
    /// How fast a ram that has begun still follows the player sideways, in metres per second.
    #[serde(default)]
    #[schemars(range(min = 0, max = 10))]
    pub aim: f32,
    /// The chance, from 0 to 1, that it changes sides once the player has answered its signal.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1))]
    pub feints: f32,
    /// Whether its ram is one to learn on: it sounds its horn and comes from straight behind, so
    /// that a dodge to either side works.
    #[serde(default)]
    pub teaches: bool,
    /// The damage done by its usual blow, where 1 wrecks the player's car. A harder or softer blow
    /// does more or less.
    #[schemars(range(min = 0, max = 1))]
    pub harm: f32,
}
