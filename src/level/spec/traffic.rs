//! The level file's `[[traffic]]` tables.

use schemars::JsonSchema;
use serde::Deserialize;

use super::common::Pair;
use crate::units::Place;

/// An ordinary car, which keeps to the right and never hunts.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TrafficEntry {
    /// A name by which a scenario or `rearview trace --car` can refer to it.
    pub name: Option<String>,
    /// A car's name or file. The default is "saloon".
    pub car: Option<String>,
    /// Places, each as [east, north]. It starts at the first, follows the roads through the rest,
    /// and parks at the last.
    #[schemars(with = "Vec<Pair>", length(min = 2, max = 256))]
    pub route: Vec<Place>,
    /// Its speed on an open road, in kilometres an hour. It slows for bends.
    #[serde(default = "default_speed")]
    #[schemars(range(min = 5, max = 180))]
    pub speed_kmh: f32,
}

fn default_speed() -> f32 {
    60.0
}
