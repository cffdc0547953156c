//! The file formats, as types. Their comments and ranges become the JSON Schema, which is also
//! what `check` holds a file against.

mod car;
mod land;
mod level;
mod prop;
mod pursuer;
mod staging;

use std::borrow::Cow;

use bevy::{
    color::{ColorToComponents, HexColorError, LinearRgba, Srgba},
    math::Vec3,
};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

pub use car::*;
pub use land::*;
pub use level::*;
pub use prop::*;
pub use pursuer::*;
pub use staging::*;

use crate::files::Format;

type Pair = [f32; 2];
type Triple = [f32; 3];

/// A colour in linear light.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Paint(pub Vec3);

impl Default for Paint {
    fn default() -> Self {
        Self(Vec3::ONE)
    }
}

impl TryFrom<String> for Paint {
    type Error = HexColorError;

    fn try_from(hex: String) -> Result<Self, Self::Error> {
        Ok(Self(LinearRgba::from(Srgba::hex(hex.trim())?).to_vec3()))
    }
}

impl JsonSchema for Paint {
    fn schema_name() -> Cow<'static, str> {
        "Paint".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "format": "color" })
    }
}

fn one() -> f32 {
    1.0
}

fn yes() -> bool {
    true
}

/// What a road or the ground is made of.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Surface {
    pub format: Format,
    /// The share of the tyres' grip that it gives when dry.
    #[schemars(range(min = 0.05, max = 2))]
    pub grip: f32,
    /// The same in full rain.
    #[schemars(range(min = 0.05, max = 2))]
    pub wet_grip: f32,
    /// Rolling resistance, as a share of the car's weight.
    #[schemars(range(min = 0, max = 0.5))]
    pub drag: f32,
    pub color: Paint,
    /// 0 for a sealed surface, 1 for a loose one: how rutted it looks and how it crunches.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1))]
    pub loose: f32,
    /// Small props that grow on it away from roads. They are never solid.
    #[serde(default)]
    #[schemars(length(max = 16))]
    pub undergrowth: Vec<String>,
}
