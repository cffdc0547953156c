//! The level file's tables for the land: terrain, roads, patches, forests and pools.

use bevy::math::Vec2;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Pair;
use crate::units::Place;

/// Metres along each side of the largest terrain.
pub const LARGEST_TERRAIN: f32 = 10_000.0;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Terrain {
    /// East by north, centred on [0, 0]. Left out, it fits the roads.
    #[schemars(with = "Option<Pair>", inner(range(min = 20, max = LARGEST_TERRAIN)))]
    pub size: Option<Vec2>,
    /// The height of the hills; 0 is flat ground at height 0.
    #[schemars(range(min = 0, max = 1000))]
    pub relief: f32,
    /// A grey PNG, north at the top, stretched over the terrain: black is 0 and white is `relief`.
    pub heightmap: Option<String>,
    /// Makes the land rise and fall with the heights that the roads' points give. The hills of
    /// `relief` then lie half above and half below it.
    pub follow_roads: bool,
    /// What the ground is made of: a surface's name or file.
    pub surface: String,
}

impl Default for Terrain {
    fn default() -> Self {
        Self {
            size: None,
            relief: 0.0,
            heightmap: None,
            follow_roads: false,
            surface: "grass".into(),
        }
    }
}

/// [east, north], or [east, north, height] to fix the road's height there.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct RoadPoint(
    #[schemars(length(min = 2, max = 3), inner(range(min = -20_000, max = 20_000)))] Vec<f32>,
);

impl RoadPoint {
    pub fn place(&self) -> Place {
        Place::from_slice(&self.0)
    }

    pub fn height(&self) -> Option<f32> {
        self.0.get(2).copied()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Markings {
    None,
    Dashed,
    Solid,
    Edges,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RoadEntry {
    /// For rows of props to name.
    pub name: Option<String>,
    /// The road is a smooth curve through these places.
    #[schemars(length(min = 2, max = 100_000))]
    pub points: Vec<RoadPoint>,
    #[serde(default = "usual_width")]
    #[schemars(range(min = 2, max = 200))]
    pub width: f32,
    #[serde(default = "usual_surface")]
    pub surface: String,
    /// Left out, dashed on a sealed road of two lanes, and none on others.
    pub markings: Option<Markings>,
    /// Joins the last point to the first.
    #[serde(default, rename = "loop")]
    pub closed: bool,
}

fn usual_width() -> f32 {
    8.0
}

fn usual_surface() -> String {
    "asphalt".into()
}

/// The corners of an outline, in order.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Area(#[schemars(with = "Vec<Pair>", length(min = 3, max = 1000))] pub Vec<Place>);

/// Another surface, over ground and roads alike.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Patch {
    pub area: Area,
    pub surface: String,
}

/// Solid trees, kept clear of roads.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Forest {
    pub area: Area,
    /// Trees a hectare.
    #[serde(default = "usual_density")]
    #[schemars(range(min = 0, max = 2000))]
    pub density: f32,
    /// The props to plant. One that is named twice is twice as common.
    #[serde(default = "usual_trees")]
    #[schemars(length(min = 1, max = 32))]
    pub trees: Vec<String>,
}

fn usual_density() -> f32 {
    120.0
}

fn usual_trees() -> Vec<String> {
    ["spruce", "spruce", "spruce", "spruce", "fir", "fir", "pine", "birch", "snag"]
        .map(String::from)
        .into()
}

/// A puddle, ford or lake: flat ground that reflects.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PoolEntry {
    pub area: Area,
    /// Of the surface, at its middle. Left out, it lies on the ground and tilts with it.
    #[schemars(range(min = -1000, max = 2000))]
    pub height: Option<f32>,
    /// Its rise for each metre [east, north].
    #[serde(default)]
    #[schemars(with = "Option<Pair>", inner(range(min = -1, max = 1)))]
    pub slope: Option<Vec2>,
    /// How far the bed lies below the surface, away from roads.
    #[serde(default)]
    #[schemars(range(min = 0, max = 10))]
    pub depth: f32,
    #[serde(default = "super::one")]
    #[schemars(range(min = 0, max = 1))]
    pub strength: f32,
}
