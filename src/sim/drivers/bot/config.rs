//! How the bot drives: a scenario's `[bot]` table. Doc comments here are shown in its JSON Schema.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{sim::Stop, units::Place};

/// A way in which the bot knows what is behind it.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Sense {
    Mirrors,
    Ears,
}

/// A place as [east, north], or { at = [east, north], wait = seconds }.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Via {
    Through(#[schemars(with = "[f32; 2]")] Place),
    Stop(Stop),
}

impl From<Via> for Stop {
    fn from(via: Via) -> Self {
        match via {
            Via::Through(at) => at.into(),
            Via::Stop(stop) => stop,
        }
    }
}

/// How the bot drives.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BotConfig {
    /// How it knows what is behind it. The default is both "mirrors" and "ears".
    #[schemars(length(max = 8))]
    pub senses: Vec<Sense>,
    /// The most that it drives, in kilometres an hour. It still slows for bends.
    #[schemars(range(min = 1, max = 1000))]
    pub speed_kmh: f32,
    /// Metres right of the road's middle that it keeps to; negative is left.
    #[schemars(range(min = -500, max = 500))]
    pub offset: f32,
    /// Places that it drives through, in order, before the goal.
    #[schemars(length(max = 256))]
    pub via: Vec<Via>,
    /// The fraction of its tyres' grip that it uses in bends.
    #[schemars(range(min = 0.2, max = 1))]
    pub daring: f32,
    /// Seconds from seeing or hearing an attack to steering.
    #[schemars(range(min = 0, max = 5))]
    pub reaction: f32,
    /// Seconds between looks in the mirrors.
    #[schemars(range(min = 0, max = 10))]
    pub glance: f32,
    /// Metres that it weaves to each side, all the time.
    #[schemars(range(min = 0, max = 10))]
    pub weave: f32,
    /// Whether it heads straight across country, and ignores the roads.
    pub cross_country: bool,
    /// Whether it pulls off the road and hides while an [[input]] has its lights off. If not, it
    /// drives on in the dark.
    pub hides: bool,
}

impl Default for BotConfig {
    fn default() -> Self {
        Self {
            senses: vec![Sense::Mirrors, Sense::Ears],
            speed_kmh: 100.0,
            offset: 0.0,
            via: Vec::new(),
            daring: 0.68,
            reaction: 0.3,
            glance: 0.1,
            weave: 0.0,
            cross_country: false,
            hides: true,
        }
    }
}

impl BotConfig {
    /// The usual bot, with no sense of what is behind it.
    pub fn blind() -> Self {
        Self { senses: Vec::new(), ..Self::default() }
    }
}
