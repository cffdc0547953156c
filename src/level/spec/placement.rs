//! The level file's tables that place things on the map: `[[pursuer]]`, `[[prop]]` and
//! `[[mirror]]`.

use bevy::math::Vec2;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Area, Paint, common::Pair};
use crate::units::{Heading, Place};

/// What a pursuer does at the start of the level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum StartMode {
    /// Knows where the player starts, and goes there.
    #[default]
    Hunt,
    /// Waits with its lights off until it sees or hears the player.
    Wait,
    /// Drives its `patrol` until it sees or hears the player.
    Patrol,
    /// Waits with its lights off until a trigger wakes it.
    Sleep,
}

/// A car that chases the player.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PursuerEntry {
    /// A name for a trigger's `wake` to refer to. Several pursuers may share one.
    pub name: Option<String>,
    /// A pursuer kind's name or file. The default is "rammer".
    pub kind: Option<String>,
    /// Where it starts, as [east, north].
    #[schemars(with = "Pair")]
    pub at: Place,
    /// The way that it faces, in degrees clockwise from north. By default it faces along the road
    /// to its patrol or, if it has none, to the player.
    pub heading: Option<Heading>,
    /// What it does at first. The default is "patrol" if it has a `patrol`, and otherwise "hunt".
    pub start: Option<StartMode>,
    /// The places that it drives round, in order, each as [east, north].
    #[serde(default)]
    #[schemars(with = "Vec<Pair>", length(max = 256))]
    pub patrol: Vec<Place>,
}

/// Whether a prop is visible directly, in mirrors, or both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PropVisibility {
    /// Visible directly and in mirrors.
    #[default]
    Both,
    /// Visible directly, but not in mirrors.
    Direct,
    /// Visible only in mirrors.
    Mirror,
}

/// Places one prop (`at`), a scatter of them (`area` and `count`) or a row of them (`road`).
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PropEntry {
    /// A prop's name or file, or the path of a glTF model.
    pub kind: String,
    /// A name for a trigger's `show` and `hide` to refer to. Props that share a name appear and
    /// vanish together.
    pub name: Option<String>,
    /// Where a single prop stands, as [east, north].
    #[serde(default)]
    #[schemars(with = "Option<Pair>")]
    pub at: Option<Place>,
    /// The outline that a scatter covers: its corners in order, each as [east, north].
    pub area: Option<Area>,
    /// The number of props in a scatter.
    #[schemars(range(max = 1_000_000))]
    pub count: Option<u32>,
    /// The name of the road that the row follows.
    pub road: Option<String>,
    /// The distance between the props of a row, in metres. By default the prop's own file decides.
    #[schemars(range(min = 0.5, max = 10_000))]
    pub spacing: Option<f32>,
    /// The distance from the road's edge to the row, in metres: positive on the road's right,
    /// negative on its left.
    #[schemars(range(min = -200, max = 200))]
    pub offset: Option<f32>,
    /// The stretch that the row covers, as [from, to] in metres along the road.
    pub along: Option<Pair>,
    /// The way that the prop's front faces, in degrees clockwise from north or, in a row, from the
    /// road's direction.
    pub heading: Option<Heading>,
    /// The height of the prop's foot (or a beacon's middle) above the ground, in metres.
    #[serde(default)]
    #[schemars(range(min = -100, max = 1000))]
    pub height: f32,
    /// Multiplies the prop's size. A beacon is this many metres across.
    #[schemars(range(min = 0.01, max = 100))]
    pub size: Option<f32>,
    /// A colour, as "#rrggbb", for the parts that the prop's file marks as `painted`.
    pub color: Option<Paint>,
    /// The text on a sign.
    #[schemars(length(max = 200))]
    pub text: Option<String>,
    #[serde(default)]
    pub seen: PropVisibility,
    /// Whether the prop is absent until a trigger shows it.
    #[serde(default)]
    pub hidden: bool,
}

/// A flat mirror that stands in the world, and shows a duplicate of what is in front of it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WallMirror {
    /// Where its middle is, as [east, north].
    #[schemars(with = "Pair")]
    pub at: Place,
    /// The way that it faces, in degrees clockwise from north.
    #[serde(default)]
    pub heading: Heading,
    /// How far it leans back, in degrees: 0 is upright like a wall, and 90 is flat like a floor.
    #[serde(default)]
    #[schemars(range(min = -90, max = 90))]
    pub tilt: f32,
    /// Its [width, height], in metres.
    #[schemars(with = "Pair", inner(range(min = 0.1, max = 200)))]
    pub size: Vec2,
    /// The height of its middle above the ground, in metres. By default it stands on the ground.
    #[schemars(range(min = -100, max = 1000))]
    pub height: Option<f32>,
    /// How far in front of it and to each side things are reflected, in metres.
    #[serde(default = "default_reach")]
    #[schemars(range(min = 1, max = 100))]
    pub reach: f32,
}

fn default_reach() -> f32 {
    25.0
}
