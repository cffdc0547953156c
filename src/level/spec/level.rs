//! The level file.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Forest, Format, Pair, Patch, PoolEntry, PropEntry, PursuerEntry, RoadEntry, Terrain, Trigger,
    WallMirror,
};
use crate::{
    level::outline::nearest_on_segment,
    units::{Heading, Place, Seed},
};

/// A Rearview level. Metres, seconds and degrees; a place is [east, north].
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LevelFile {
    pub format: Format,
    /// What the menu calls the level.
    #[schemars(length(max = 200))]
    pub name: String,
    /// A line about it for the menu.
    #[serde(default)]
    #[schemars(length(max = 400))]
    pub about: String,
    /// Decides hills, trees and every other random choice.
    #[serde(default)]
    pub seed: Seed,
    #[serde(default)]
    pub terrain: Terrain,
    #[serde(default)]
    pub weather: Weather,
    /// Where the player starts: a [player] table with `at`.
    pub player: Start,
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
    #[schemars(length(max = 20_000))]
    pub prop: Vec<PropEntry>,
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

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Weather {
    /// How far a headlight shows.
    #[schemars(range(min = 10, max = 100_000))]
    pub visibility: f32,
    #[schemars(range(min = 0, max = 1))]
    pub rain: f32,
}

impl Default for Weather {
    fn default() -> Self {
        Self { visibility: 400.0, rain: 0.0 }
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Start {
    /// A place, as [east, north].
    #[schemars(with = "Pair")]
    pub at: Place,
    /// Left out, the car faces along the road to the goal.
    pub heading: Option<Heading>,
    /// A car's name or file. Left out, the saloon.
    pub car: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Circle {
    /// A place, as [east, north].
    #[schemars(with = "Pair")]
    pub at: Place,
    #[serde(default = "usual_radius")]
    #[schemars(range(min = 0.5, max = 1000))]
    pub radius: f32,
}

pub(super) fn usual_radius() -> f32 {
    10.0
}

impl Circle {
    pub fn contains(&self, place: Place) -> bool {
        self.at.distance_squared(place) <= self.radius * self.radius
    }

    /// Whether any of the straight way between two places is inside.
    pub fn meets(&self, from: Place, to: Place) -> bool {
        self.contains(nearest_on_segment(from, to, self.at))
    }
}
