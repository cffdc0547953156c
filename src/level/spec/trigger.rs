//! The level file's `[[trigger]]` tables.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Area, Circle, circle::default_radius, common::Pair};
use crate::units::Place;

/// The actions that a trigger's `say` may name in braces. Each is shown as the player's key for it.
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

/// An event that fires once: when the player enters a circle (`at`) or an `area`, or at a `time`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Trigger {
    /// The centre of the circle that fires the trigger, as [east, north].
    #[serde(default)]
    #[schemars(with = "Option<Pair>")]
    pub at: Option<Place>,
    /// The radius of the circle round `at`, in metres.
    #[serde(default = "default_radius")]
    #[schemars(range(min = 0.5, max = 1000))]
    pub radius: f32,
    /// The outline that fires the trigger: its corners in order, each as [east, north].
    pub area: Option<Area>,
    /// When the trigger fires, in seconds from the start.
    #[schemars(range(min = 0))]
    pub time: Option<f32>,
    /// The names of pursuers that learn where the player is.
    #[serde(default)]
    #[schemars(length(max = 64))]
    pub wake: Vec<String>,
    /// A line of text for the player. An action in braces, such as {dip}, is replaced by its key.
    #[schemars(length(max = 400))]
    pub say: Option<String>,
    /// The visibility that the weather changes to, in metres.
    #[schemars(range(min = 10, max = 100_000))]
    pub visibility: Option<f32>,
    /// The rain that the weather changes to, from 0 (dry) to 1.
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
    /// The circle that fires the trigger, if it has one.
    pub fn circle(&self) -> Option<Circle> {
        self.at.map(|at| Circle { at, radius: self.radius })
    }
}
