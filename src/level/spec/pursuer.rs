//! The pursuer kind file.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Format, Pair};

/// A kind of pursuer: its car, its senses and how it attacks.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PursuerSpec {
    pub format: Format,
    /// Another kind, which supplies every key that this file leaves out.
    pub base: Option<String>,
    /// A car's name or file.
    pub car: String,
    /// What it shows while it hunts.
    pub beams: Beams,
    /// The share of the visibility at which it sees a lit car.
    #[schemars(range(min = 0, max = 2))]
    pub sight: f32,
    /// How far it hears an engine at full revs.
    #[schemars(range(min = 0, max = 1000))]
    pub hearing: f32,
    /// The least metres that it drives on along the road on losing the player, before it searches.
    #[serde(default)]
    #[schemars(range(min = 0, max = 5000))]
    pub overrun: f32,
    /// Seconds that it searches before giving up.
    #[schemars(range(min = 0, max = 3600))]
    pub patience: f32,
    /// The share of its tyres' grip that it dares to use in bends.
    #[schemars(range(min = 0.2, max = 1))]
    pub daring: f32,
    /// The gap that it keeps between attacks, bumper to bumper.
    #[schemars(range(min = 1, max = 40))]
    pub gap: f32,
    pub attack: AttackSpec,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Beams {
    #[default]
    Dipped,
    Main,
    Dark,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Move {
    /// Charges down the player's line. Dodge it.
    Ram,
    /// Pulls out, draws level and turns in. Block it, or brake.
    Swipe,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AttackSpec {
    /// It picks one of these each time.
    #[schemars(length(min = 1, max = 8))]
    pub moves: Vec<Move>,
    /// Seconds of signal before it strikes.
    #[schemars(range(min = 0.3, max = 5))]
    pub warning: f32,
    /// The [least, most] seconds between attacks.
    #[schemars(inner(range(min = 0.5, max = 600)))]
    pub rest: Pair,
    /// Metres that it drops back while it rests.
    #[serde(default)]
    #[schemars(range(min = 0, max = 60))]
    pub fall_back: f32,
    /// Metres a second by which a ram under way still follows the player sideways.
    #[serde(default)]
    #[schemars(range(min = 0, max = 10))]
    pub aim: f32,
    /// The damage of a blow that lands, where 1 wrecks the player.
    #[schemars(range(min = 0, max = 1))]
    pub harm: f32,
}
