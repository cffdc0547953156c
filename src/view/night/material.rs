//! The component that makes an entity draw with the night material, and its choice of shaders.

use bevy::prelude::*;

use super::ShaderParams;

/// Selects the shader and render state that draw a mesh.
///
/// Kinds are drawn in this order. Cheap and near surfaces go first, so that the depth test rejects
/// most fragments of the costly ones. The methods below and `pipeline.rs` rely on the order too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ShaderKind {
    /// The inside of the player's car. Takes [`ShaderParams::GlowLevels`].
    Cabin,
    /// A car mirror's glass. Takes [`ShaderParams::Glass`].
    Glass,
    /// Trees, props and cars. Takes [`ShaderParams::GlowLevels`].
    Solid,
    /// Like `Solid`, with an alpha-tested texture.
    Textured,
    Road,
    Ground,
    Sky,
    /// Reflective water. Takes [`ShaderParams::Pool`].
    Pool,
    /// Like `Solid`, with an alpha-blended texture, which keeps small letters smooth.
    Lettering,
    /// A lamp's glow, which faces each camera. Takes [`ShaderParams::Glow`].
    Glow,
    Rain,
    /// Raindrops on the windscreen. Takes [`ShaderParams::Windscreen`].
    Windscreen,
    /// Dazzle in the driver's eye: a glow with no depth test. Takes [`ShaderParams::Glow`].
    Glare,
}

impl ShaderKind {
    pub(super) const ALL: [Self; Self::Glare as usize + 1] = {
        use ShaderKind::*;
        [
            Cabin, Glass, Solid, Textured, Road, Ground, Sky, Pool, Lettering, Glow, Rain,
            Windscreen, Glare,
        ]
    };

    pub fn is_opaque(self) -> bool {
        self < Self::Sky
    }

    /// Whether its triangles can be culled on the CPU. They cannot if they are animated, or if the
    /// shader positions them.
    pub(super) fn can_cull_on_cpu(self) -> bool {
        matches!(self, Self::Cabin | Self::Solid | Self::Road | Self::Ground)
    }

    /// Whether its shader can draw a twin in a duplicate room.
    pub(super) fn has_twin(self) -> bool {
        (Self::Solid..=Self::Sky).contains(&self) || matches!(self, Self::Lettering | Self::Glow)
    }
}

/// Draws an entity's mesh with the night material.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct NightMaterial {
    pub kind: ShaderKind,
    /// Multiplies the mesh's colours. For glass it is the reflectance, and for a glow the light.
    /// Its w is ignored.
    pub tint: Vec4,
    /// Each [`ShaderKind`] says which variant it takes.
    pub params: ShaderParams,
    /// The texture. For glass and pools, it is the reflection.
    pub texture: Option<Handle<Image>>,
}

impl From<ShaderKind> for NightMaterial {
    fn from(kind: ShaderKind) -> Self {
        Self { kind, tint: Vec4::ONE, params: ShaderParams::None, texture: None }
    }
}
