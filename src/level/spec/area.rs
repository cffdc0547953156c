//! A polygon on the map. Its geometry methods are in `level/outline.rs`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::common::Pair;
use crate::units::Place;

/// The corners of an outline, in order round it, each as [east, north].
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Area(#[schemars(with = "Vec<Pair>", length(min = 3, max = 1000))] pub Vec<Place>);
