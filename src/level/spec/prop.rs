//! The prop file. A prop stands at the origin with its front towards -z.

use bevy::math::{EulerRot, Quat, UVec2, Vec2, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Format, Paint, Pair, Triple, one, yes};

/// Anything that stands in the world, trees too: simple parts, a glTF model, or both.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PropSpec {
    pub format: Format,
    #[serde(default)]
    #[schemars(length(max = 200))]
    pub part: Vec<Part>,
    /// A glTF file (.gltf or .glb). Its first animation loops.
    pub model: Option<String>,
    /// Whether cars hit the model's meshes.
    #[serde(default = "yes")]
    pub solid: bool,
    /// A car's name or file: the prop is that car, parked and dark.
    pub car: Option<String>,
    /// How much planted copies differ in size, lean and tint, from 0 to 1.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1))]
    pub variety: f32,
    /// The usual distance between copies in a row.
    #[schemars(range(min = 0.5, max = 1000))]
    pub spacing: Option<f32>,
    /// Points from which wires hang to the next copy in a row.
    #[serde(default)]
    #[schemars(with = "Vec<Triple>", length(max = 8))]
    pub wires: Vec<Vec3>,
    pub lamp: Option<Lamp>,
    pub sign: Option<Sign>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    Box,
    /// Upright, with its top narrowed by `taper`.
    Cylinder,
    Ball,
    /// A lumpy ball.
    Rock,
    /// A prism with its ridge along z.
    Roof,
    /// Tiers of drooping conifer branches.
    Boughs,
    /// Bare branches that reach up and out.
    Twigs,
    /// Blades that spread from one root.
    Tuft,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Part {
    pub shape: Shape,
    /// Its middle, as [x, y, z].
    #[serde(default)]
    #[schemars(with = "Triple", inner(range(min = -100, max = 100)))]
    pub at: Vec3,
    /// Its extent, as [x, y, z].
    #[schemars(with = "Triple", inner(range(min = 0.001, max = 100)))]
    pub size: Vec3,
    /// Degrees about [x, y, z].
    #[serde(default)]
    #[schemars(with = "Triple")]
    pub turn: Vec3,
    #[serde(default)]
    pub color: Paint,
    /// Whether a level's `color` repaints it.
    #[serde(default)]
    pub painted: bool,
    /// The width of a cylinder's top, as a share of its foot.
    #[serde(default = "one")]
    #[schemars(range(min = 0, max = 4))]
    pub taper: f32,
    /// How many tiers, twigs or blades it has.
    #[schemars(range(min = 1, max = 40))]
    pub count: Option<u32>,
    /// Makes it self-lit; at 1 it shows its own colour.
    #[serde(default)]
    #[schemars(range(min = 0, max = 100))]
    pub glow: f32,
    /// Whether it flashes headlights back.
    #[serde(default)]
    pub reflector: bool,
    /// Whether cars hit it, and it blocks the view.
    #[serde(default)]
    pub solid: bool,
}

impl Part {
    pub fn rotation(&self) -> Quat {
        let turn = self.turn.map(f32::to_radians);
        Quat::from_euler(EulerRot::YXZ, turn.y, turn.x, turn.z)
    }
}

/// A lamp that shines down.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Lamp {
    #[schemars(with = "Triple", inner(range(min = -100, max = 100)))]
    pub at: Vec3,
    #[serde(default)]
    pub color: Paint,
    /// 1 is a street lamp.
    #[serde(default = "one")]
    #[schemars(range(min = 0, max = 20))]
    pub power: f32,
}

/// Where a level's `text` is written, facing -z.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sign {
    #[schemars(with = "Triple", inner(range(min = -100, max = 100)))]
    pub at: Vec3,
    #[schemars(with = "Pair", inner(range(min = 0.05, max = 50)))]
    pub size: Vec2,
    /// Of the lettering.
    #[serde(default)]
    pub color: Paint,
    /// Makes the lettering self-lit.
    #[serde(default)]
    #[schemars(range(min = 0, max = 100))]
    pub glow: f32,
}

impl Sign {
    /// The size of the texture that its lettering is drawn into.
    pub fn pixels(&self) -> UVec2 {
        const LONGER_SIDE: f32 = 256.0;
        (self.size / self.size.max_element() * LONGER_SIDE).as_uvec2().max(UVec2::splat(8))
    }
}
