//! The level file's tables for what is set on the land: pursuers, props, triggers and mirrors.

use bevy::math::Vec2;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Area, Circle, Paint, Pair, level::usual_radius};
use crate::units::{Heading, Place};

/// What a trigger's line may name in braces, to have the player's key for it shown.
pub const ACTIONS: [&str; 14] = [
    "throttle",
    "brake",
    "left",
    "right",
    "handbrake",
    "lights",
    "main_beam",
    "engine",
    "dip",
    "horn",
    "recover",
    "glance_left",
    "glance_centre",
    "glance_right",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum StartMode {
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
    pub start: Option<StartMode>,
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
    #[schemars(length(max = 64))]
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
    /// The names of props that appear.
    #[serde(default)]
    #[schemars(length(max = 64))]
    pub show: Vec<String>,
    /// The names of props that vanish.
    #[serde(default)]
    #[schemars(length(max = 64))]
    pub hide: Vec<String>,
}

impl Trigger {
    pub fn circle(&self) -> Option<Circle> {
        self.at.map(|at| Circle { at, radius: self.radius })
    }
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
