//! A circle on the map: the level file's `[goal]` and `[[checkpoint]]` tables.

use schemars::JsonSchema;
use serde::Deserialize;

use super::common::Pair;
use crate::{level::outline::nearest_on_segment, units::Place};

/// A circle on the map that the player drives into.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Circle {
    /// The centre of the circle, as [east, north].
    #[schemars(with = "Pair")]
    pub at: Place,
    /// The circle's radius, in metres.
    #[serde(default = "default_radius")]
    #[schemars(range(min = 0.5, max = 1000))]
    pub radius: f32,
}

pub(super) fn default_radius() -> f32 {
    10.0
}

impl Circle {
    pub fn contains(&self, place: Place) -> bool {
        self.at.distance_squared(place) <= self.radius * self.radius
    }

    /// Whether any part of the line segment between two places is inside the circle.
    pub fn intersects_segment(&self, from: Place, to: Place) -> bool {
        self.contains(nearest_on_segment(from, to, self.at))
    }
}
