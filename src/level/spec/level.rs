//! The top level of the level file, with its `[weather]` and `[player]` tables.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Circle, Forest, Patch, PoolEntry, PropEntry, PursuerEntry, RoadEntry, Terrain, TrafficEntry,
    Trigger, WallMirror, common::Pair,
};
use crate::{
    files::Format,
    units::{Heading, Place, Seed},
};

/// A Rearview level. Units are metres, seconds and degrees, and a place is [east, north].
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LevelFile {
    pub format: Format,
    /// The level's name in the menu.
    #[schemars(length(max = 200))]
    pub name: String,
    /// A one-line description for the menu.
    #[serde(default)]
    #[schemars(length(max = 400))]
    pub about: String,
    /// Decides the hills, the trees and every other random choice.
    #[serde(default)]
    pub seed: Seed,
    #[serde(default)]
    pub terrain: Terrain,
    #[serde(default)]
    pub weather: Weather,
    /// Where the player starts: a [player] table with `at`.
    pub player: PlayerStart,
    /// Where the player escapes: a [goal] table with `at`.
    pub goal: Circle,
    /// At least one [[road]] with `points`.
    #[schemars(length(min = 1, max = 10_000))]
    pub road: Vec<RoadEntry>,
    #[serde(default)]
    #[schemars(length(max = 2000))]
    pub patch: Vec<Patch>,
    #[serde(default)]
    #[schemars(length(max = 2000))]
    pub forest: Vec<Forest>,
    #[serde(default)]
    #[schemars(length(max = 64))]
    pub pursuer: Vec<PursuerEntry>,
    #[serde(default)]
    #[schemars(length(max = 64))]
    pub traffic: Vec<TrafficEntry>,
    #[serde(default)]
    #[schemars(length(max = 20_000))]
    pub prop: Vec<PropEntry>,
    /// Places that the player can retry from after passing them.
    #[serde(default)]
    #[schemars(length(max = 64))]
    pub checkpoint: Vec<Circle>,
    #[serde(default)]
    #[schemars(length(max = 256))]
    pub trigger: Vec<Trigger>,
    #[serde(default)]
    #[schemars(length(max = 256))]
    pub pool: Vec<PoolEntry>,
    #[serde(default)]
    #[schemars(length(max = 32))]
    pub mirror: Vec<WallMirror>,
}

/// The weather at the start of the level. Triggers can change it.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Weather {
    /// The distance at which a headlight can be seen, in metres.
    #[schemars(range(min = 10, max = 100_000))]
    pub visibility: f32,
    /// How hard it rains, from 0 (dry) to 1.
    #[schemars(range(min = 0, max = 1))]
    pub rain: f32,
}

impl Default for Weather {
    fn default() -> Self {
        Self { visibility: 400.0, rain: 0.0 }
    }
}

/// Where the player starts, and in which car.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlayerStart {
    /// A place, as [east, north].
    #[schemars(with = "Pair")]
    pub at: Place,
    /// The way that the car faces, in degrees clockwise from north. By default it faces along the
    /// road to the goal.
    pub heading: Option<Heading>,
    /// A car's name or file. The default is "saloon".
    pub car: Option<String>,
}
