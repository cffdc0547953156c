//! The surface file, `surfaces/*.toml`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Paint;
use crate::files::Format;

/// What a road or the ground is made of.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Surface {
    pub format: Format,
    /// The fraction of the tyres' grip that the surface gives when dry.
    #[schemars(range(min = 0.05, max = 2))]
    pub grip: f32,
    /// The fraction of the tyres' grip that the surface gives in full rain.
    #[schemars(range(min = 0.05, max = 2))]
    pub wet_grip: f32,
    /// Rolling resistance, as a fraction of the car's weight.
    #[schemars(range(min = 0, max = 0.5))]
    pub drag: f32,
    /// The surface's colour, as "#rrggbb".
    pub color: Paint,
    /// How rutted it looks and how much it crunches: 0 is a sealed surface and 1 a loose one.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1))]
    pub loose: f32,
    /// Small props that grow on it away from roads, by name or file. They are never solid.
    #[serde(default)]
    #[schemars(length(max = 16))]
    pub undergrowth: Vec<String>,
}
