//! Value types and serde defaults that several file formats share.

use std::borrow::Cow;

use bevy::{
    color::{ColorToComponents, HexColorError, LinearRgba, Srgba},
    math::Vec3,
};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

/// Two numbers. It also stands in for `Vec2` in schemas, since that has no `JsonSchema`.
pub(super) type Pair = [f32; 2];
/// Three numbers. It stands in for `Vec3` in schemas.
pub(super) type Triple = [f32; 3];

/// A colour, written in files as sRGB hex (`"#rrggbb"`) and held as linear RGB.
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

pub(super) fn default_one() -> f32 {
    1.0
}

pub(super) fn default_true() -> bool {
    true
}
