//! The level file.

use bevy::math::Vec2;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Format, Paint, Pair};
use crate::units::{Heading, Place, Seed};

/// Metres along each side of the largest terrain.
pub const LARGEST_TERRAIN: f32 = 10_000.0;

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

fn usual_radius() -> f32 {
    10.0
}

impl Circle {
    pub fn contains(&self, place: Place) -> bool {
        self.at.distance_squared(place) <= self.radius * self.radius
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Opening {
    /// Knows where the player starts, and goes there.
    #[default]
    Hunt,
    /// Sits dark until it sees or hears the player.
    Wait,
    /// Drives its `patrol` until it sees or hears the player.
    Patrol,
    /// Sits dark until a trigger wakes it.
    Sleep,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PursuerEntry {
    /// For triggers to name.
    pub name: Option<String>,
    /// A pursuer kind's name or file. Left out, the rammer.
    pub kind: Option<String>,
    /// A place, as [east, north].
    #[schemars(with = "Pair")]
    pub at: Place,
    /// Left out, it faces along the road to the player.
    pub heading: Option<Heading>,
    /// Left out, "patrol" if it has one, and otherwise "hunt".
    pub start: Option<Opening>,
    /// Places that it drives round, in order.
    #[serde(default)]
    #[schemars(with = "Vec<Pair>", length(max = 256))]
    pub patrol: Vec<Place>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Seen {
    #[default]
    Both,
    /// Left out of the reflected layer.
    Direct,
    /// Only in the reflected layer.
    Mirror,
}

/// One prop (`at`), a scatter (`area` and `count`) or a row (`road`).
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PropEntry {
    /// A prop's name or file, or a glTF model.
    pub kind: String,
    /// For triggers to show or hide.
    pub name: Option<String>,
    #[serde(default)]
    #[schemars(with = "Option<Pair>")]
    pub at: Option<Place>,
    pub area: Option<Area>,
    #[schemars(range(max = 1_000_000))]
    pub count: Option<u32>,
    /// The name of the road that the row follows.
    pub road: Option<String>,
    /// Between the props of a row. Left out, what suits the prop.
    #[schemars(range(min = 0.5, max = 10_000))]
    pub spacing: Option<f32>,
    /// From the road's edge to the row: positive on its right, negative on its left.
    #[schemars(range(min = -200, max = 200))]
    pub offset: Option<f32>,
    /// The stretch that the row covers, in metres along the road.
    pub along: Option<Pair>,
    /// The way that its front faces; in a row, from the road's direction.
    pub heading: Option<Heading>,
    /// Of its foot (a beacon's middle), above the ground.
    #[serde(default)]
    #[schemars(range(min = -100, max = 1000))]
    pub height: f32,
    /// Multiplies its size. A beacon is this many metres across.
    #[schemars(range(min = 0.01, max = 100))]
    pub size: Option<f32>,
    /// Repaints the parts that take paint.
    pub color: Option<Paint>,
    /// What a sign says.
    #[schemars(length(max = 200))]
    pub text: Option<String>,
    #[serde(default)]
    pub seen: Seen,
    /// Absent until a trigger shows it.
    #[serde(default)]
    pub hidden: bool,
}

/// Fires once: on entering a circle (`at`) or an `area`, or at a `time`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Trigger {
    #[serde(default)]
    #[schemars(with = "Option<Pair>")]
    pub at: Option<Place>,
    #[serde(default = "usual_radius")]
    #[schemars(range(min = 0.5, max = 1000))]
    pub radius: f32,
    pub area: Option<Area>,
    #[schemars(range(min = 0))]
    pub time: Option<f32>,
    /// Pursuers that learn where the player is.
    #[serde(default)]
    pub wake: Vec<String>,
    /// A line for the player. An action in braces, such as {dip}, becomes its key.
    #[schemars(length(max = 400))]
    pub say: Option<String>,
    /// The visibility that the weather turns to.
    #[schemars(range(min = 10, max = 100_000))]
    pub visibility: Option<f32>,
    /// The rain that the weather turns to.
    #[schemars(range(min = 0, max = 1))]
    pub rain: Option<f32>,
    #[serde(default)]
    pub show: Vec<String>,
    #[serde(default)]
    pub hide: Vec<String>,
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

/// A flat mirror that shows a duplicate of the room before it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WallMirror {
    /// The place of its middle.
    #[schemars(with = "Pair")]
    pub at: Place,
    /// The way that it faces.
    #[serde(default)]
    pub heading: Heading,
    /// Leans it back: 0 is a wall, 90 a floor.
    #[serde(default)]
    #[schemars(range(min = -90, max = 90))]
    pub tilt: f32,
    /// Width and height.
    #[schemars(with = "Pair", inner(range(min = 0.1, max = 200)))]
    pub size: Vec2,
    /// Of its middle, above the ground. Left out, it stands on the ground.
    #[schemars(range(min = -100, max = 1000))]
    pub height: Option<f32>,
    /// How far the room reaches in front of it and to each side.
    #[serde(default = "usual_reach")]
    #[schemars(range(min = 1, max = 100))]
    pub reach: f32,
}

fn usual_reach() -> f32 {
    25.0
}
