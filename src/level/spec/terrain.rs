//! The level file's `[terrain]` table, and the tables that cover areas of it: `[[patch]]`,
//! `[[forest]]` and `[[pool]]`.

use bevy::math::Vec2;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Area,
    common::{Pair, default_one},
};

/// The longest that a side of the terrain may be, in metres.
pub const MAX_TERRAIN_SIZE: f32 = 10_000.0;

/// The size, shape and surface of the ground.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Terrain {
    /// The map's extent in metres, as [east, north], centred on [0, 0]. By default it fits the
    /// roads.
    #[schemars(with = "Option<Pair>", inner(range(min = 20, max = MAX_TERRAIN_SIZE)))]
    pub size: Option<Vec2>,
    /// The height of the hills, in metres. 0 is flat ground at height 0.
    #[schemars(range(min = 0, max = 1000))]
    pub relief: f32,
    /// The path of a grey PNG that is stretched over the terrain, with north at the top. Black is
    /// height 0 and white is `relief`.
    pub heightmap: Option<String>,
    /// Makes the land rise and fall with the heights given in the roads' points. The hills of
    /// `relief` then lie half above and half below that level.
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

/// An area with a different surface, which covers both the ground and any roads.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Patch {
    pub area: Area,
    /// What the patch is made of: a surface's name or file.
    pub surface: String,
}

/// An area planted with solid trees, which keep clear of roads.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Forest {
    pub area: Area,
    /// The number of trees per hectare.
    #[serde(default = "default_density")]
    #[schemars(range(min = 0, max = 2000))]
    pub density: f32,
    /// The props to plant, by name or file. A prop that is listed twice is twice as common.
    #[serde(default = "default_trees")]
    #[schemars(length(min = 1, max = 32))]
    pub trees: Vec<String>,
}

fn default_density() -> f32 {
    120.0
}

fn default_trees() -> Vec<String> {
    ["spruce", "spruce", "spruce", "spruce", "fir", "fir", "pine", "birch", "snag"]
        .map(String::from)
        .into()
}

/// A puddle, ford or lake: flat ground that reflects.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PoolEntry {
    pub area: Area,
    /// The height of the water at its middle, in metres. By default the water lies on the ground
    /// and tilts with it.
    #[schemars(range(min = -1000, max = 2000))]
    pub height: Option<f32>,
    /// How many metres the water rises for each metre [east, north].
    #[serde(default)]
    #[schemars(with = "Option<Pair>", inner(range(min = -1, max = 1)))]
    pub slope: Option<Vec2>,
    /// How many metres the bed lies below the water, away from roads.
    #[serde(default)]
    #[schemars(range(min = 0, max = 10))]
    pub depth: f32,
    /// How strongly the water reflects, from 0 to 1.
    #[serde(default = "default_one")]
    #[schemars(range(min = 0, max = 1))]
    pub strength: f32,
}
