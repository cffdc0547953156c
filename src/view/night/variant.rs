//! What decides which compiled version of a shader a draw uses.

use bevy::prelude::*;

use super::{NightMaterial, ShaderKind, ShaderParams};

/// What a camera's output is for. Its name in capitals is a shader def.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CameraRole {
    /// The final, tone-mapped image.
    Screen,
    /// A linear HDR image for a mirror to show.
    Reflection,
    /// A shadow map, which holds distances from a lamp.
    Shadow,
}

/// One of the material's compiled shaders, at a given quality.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ShaderVariant {
    pub kind: ShaderKind,
    pub role: CameraRole,
    /// Whether the costly part of the shader is compiled out: the cracks of an intact mirror, or
    /// the fallback of a pool that has all of its reflection. A run-time branch would save nothing,
    /// because a software renderer runs both sides.
    pub fast_path: bool,
    /// Whether it draws a twin in a duplicate room.
    pub twin: bool,
}

impl ShaderVariant {
    pub fn new(material: &NightMaterial, role: CameraRole, twin: bool) -> Self {
        let fast_path = match material.params {
            ShaderParams::Glass(glass) => !glass.is_cracked,
            ShaderParams::Pool(pool) => role == CameraRole::Screen && pool.reflection_blend == 1.0,
            _ => material.kind == ShaderKind::Glass,
        };
        Self { kind: material.kind, role, fast_path, twin }
    }

    /// Every variant, including those that are never used.
    pub fn all() -> impl Iterator<Item = Self> {
        let flags = [(false, false), (true, false), (false, true)];
        [CameraRole::Shadow, CameraRole::Reflection, CameraRole::Screen].into_iter().flat_map(
            move |role| {
                ShaderKind::ALL.into_iter().flat_map(move |kind| {
                    flags.map(|(fast_path, twin)| Self { kind, role, fast_path, twin })
                })
            },
        )
    }
}

/// A draw that covers no pixels, made only to compile a variant early. See `shader_warmup.rs`.
#[derive(Clone, Debug)]
pub struct WarmupDraw {
    pub variant: ShaderVariant,
    pub mesh: Handle<Mesh>,
}
