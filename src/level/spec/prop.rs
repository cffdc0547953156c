//! The prop file, `props/*.toml`. A prop stands at the origin with its front towards -z.

use bevy::math::{EulerRot, Quat, UVec2, Vec2, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Paint,
    common::{Pair, Triple, default_one, default_true},
};
use crate::files::Format;

/// Anything that stands in the world, including trees. It is made of simple parts, a glTF model, or
/// both.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PropSpec {
    pub format: Format,
    #[serde(default)]
    #[schemars(length(max = 200))]
    pub part: Vec<PropPart>,
    /// The path of a glTF file (.gltf or .glb). Its first animation plays in a loop.
    pub model: Option<String>,
    /// Whether cars collide with the model's meshes.
    #[serde(default = "default_true")]
    pub solid: bool,
    /// A car's name or file. The prop is then that car, parked with its lights off.
    pub car: Option<String>,
    /// How much planted copies differ in size, lean and tint, from 0 to 1.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1))]
    pub variety: f32,
    /// The default distance between copies in a row, in metres.
    #[schemars(range(min = 0.5, max = 1000))]
    pub spacing: Option<f32>,
    /// The points, each as [x, y, z], from which wires hang to the next copy in a row.
    #[serde(default)]
    #[schemars(with = "Vec<Triple>", length(max = 8))]
    pub wires: Vec<Vec3>,
    /// Its mass in kilograms, if a car breaks it. Its parts then fly, and none of them is solid.
    #[schemars(range(min = 0.1, max = 500))]
    pub breaks: Option<f32>,
    pub lamp: Option<Lamp>,
    pub sign: Option<Sign>,
}

/// The shape of one part of a prop.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    Box,
    /// An upright cylinder, with its top narrowed by `taper`.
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

/// One simple shape in a prop.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PropPart {
    pub shape: Shape,
    /// The position of its middle, as [x, y, z] in metres.
    #[serde(default)]
    #[schemars(with = "Triple", inner(range(min = -100, max = 100)))]
    pub at: Vec3,
    /// Its extent, as [x, y, z] in metres.
    #[schemars(with = "Triple", inner(range(min = 0.001, max = 100)))]
    pub size: Vec3,
    /// Its rotation, in degrees about [x, y, z].
    #[serde(default)]
    #[schemars(with = "Triple")]
    pub turn: Vec3,
    /// Its colour, as "#rrggbb". The default is white.
    #[serde(default)]
    pub color: Paint,
    /// Whether the `color` of a level's [[prop]] replaces this part's own.
    #[serde(default)]
    pub painted: bool,
    /// The width of a cylinder's top, as a fraction of the width of its foot.
    #[serde(default = "default_one")]
    #[schemars(range(min = 0, max = 4))]
    pub taper: f32,
    /// The number of tiers, twigs or blades, for the shapes that have them.
    #[schemars(range(min = 1, max = 40))]
    pub count: Option<u32>,
    /// Makes the part self-lit. At 1 it shows its own colour.
    #[serde(default)]
    #[schemars(range(min = 0, max = 100))]
    pub glow: f32,
    /// Whether it shines back brightly in headlights.
    #[serde(default)]
    pub reflector: bool,
    /// Whether cars collide with it, and it blocks a pursuer's view.
    #[serde(default)]
    pub solid: bool,
}

impl PropPart {
    pub fn rotation(&self) -> Quat {
        let turn = self.turn.map(f32::to_radians);
        Quat::from_euler(EulerRot::YXZ, turn.y, turn.x, turn.z)
    }
}

/// A lamp on the prop that shines downwards.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Lamp {
    /// The lamp's position, as [x, y, z] in metres.
    #[schemars(with = "Triple", inner(range(min = -100, max = 100)))]
    pub at: Vec3,
    /// The light's colour, as "#rrggbb". The default is white.
    #[serde(default)]
    pub color: Paint,
    /// The lamp's brightness, where 1 is a street lamp.
    #[serde(default = "default_one")]
    #[schemars(range(min = 0, max = 20))]
    pub power: f32,
}

/// The panel on which the `text` of a level's [[prop]] is written. It faces -z.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sign {
    /// The position of the panel's middle, as [x, y, z] in metres.
    #[schemars(with = "Triple", inner(range(min = -100, max = 100)))]
    pub at: Vec3,
    /// The panel's [width, height], in metres.
    #[schemars(with = "Pair", inner(range(min = 0.05, max = 50)))]
    pub size: Vec2,
    /// The lettering's colour, as "#rrggbb". The default is white.
    #[serde(default)]
    pub color: Paint,
    /// Makes the lettering self-lit.
    #[serde(default)]
    #[schemars(range(min = 0, max = 100))]
    pub glow: f32,
}

impl Sign {
    /// The size, in pixels, of the texture that the lettering is drawn into.
    pub fn pixels(&self) -> UVec2 {
        const LONGER_SIDE: f32 = 256.0;
        const SHORTEST_SIDE: u32 = 8;
        (self.size / self.size.max_element() * LONGER_SIDE)
            .as_uvec2()
            .max(UVec2::splat(SHORTEST_SIDE))
    }
}
