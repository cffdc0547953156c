//! The level file's `[[road]]` tables.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::units::Place;

/// A point on a road: [east, north], or [east, north, height] to fix the road's height there.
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

/// The lines that are painted on a road.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Markings {
    None,
    Dashed,
    Solid,
    Edges,
}

/// A road. Roads join wherever they meet or cross.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RoadEntry {
    /// A name by which rows of props can refer to this road.
    pub name: Option<String>,
    /// The road is a smooth curve through these points.
    #[schemars(length(min = 2, max = 100_000))]
    pub points: Vec<RoadPoint>,
    /// The road's width, in metres.
    #[serde(default = "default_width")]
    #[schemars(range(min = 2, max = 200))]
    pub width: f32,
    /// What the road is made of: a surface's name or file.
    #[serde(default = "default_surface")]
    pub surface: String,
    /// The painted lines. By default a sealed road of two lanes is dashed, and others have none.
    pub markings: Option<Markings>,
    /// Joins the last point to the first.
    #[serde(default, rename = "loop")]
    pub closed: bool,
}

fn default_width() -> f32 {
    8.0
}

fn default_surface() -> String {
    "asphalt".into()
}
