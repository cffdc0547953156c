//! Each shader's per-entity parameters, and the one place where they are packed for the GPU.

use bevy::prelude::*;

/// The parameters of a [`NightMaterial`](super::NightMaterial)'s shader.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShaderParams {
    /// The shader reads zeros, so all switchable glow channels are off.
    None,
    GlowLevels(GlowLevels),
    Glass(GlassParams),
    Pool(PoolParams),
    Glow(GlowParams),
    Windscreen(WindscreenParams),
}

/// What controls a vertex's glow. The shaders read the discriminant, so the order matters.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum GlowChannel {
    #[default]
    Always,
    /// `X` to `W` are switched by the entity's [`GlowLevels`]. Each mesh gives them its own
    /// meanings.
    X,
    Y,
    Z,
    W,
    /// A retroreflector, which shines when a beam falls on it.
    Reflector,
}

/// How brightly each of the four switchable [`GlowChannel`]s is lit. Read by `vertex_glow` in
/// `night.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GlowLevels(Vec4);

impl GlowLevels {
    pub const OFF: Self = Self(Vec4::ZERO);

    /// Sets one channel's level. This has no effect on a channel that is not switchable.
    pub fn with(mut self, channel: GlowChannel, level: f32) -> Self {
        match channel {
            GlowChannel::X => self.0.x = level,
            GlowChannel::Y => self.0.y = level,
            GlowChannel::Z => self.0.z = level,
            GlowChannel::W => self.0.w = level,
            GlowChannel::Always | GlowChannel::Reflector => {}
        }
        self
    }
}

/// Unpacked by `glass_params` in `glass.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GlassParams {
    pub is_cracked: bool,
    /// The glass's width and height, in metres.
    pub size: Vec2,
}

/// Unpacked by `pool_params` in `surface.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PoolParams {
    /// How much of the ground the reflection hides, from 0 to 1.
    pub strength: f32,
    /// How much of the reflection texture to use, from 0 to 1. The rest is a fallback that shows
    /// only the sky and streaks of lamplight.
    pub reflection_blend: f32,
    /// The part of the screen that the texture covers, from -1 to 1: least x and y, then greatest.
    pub crop: Vec4,
}

/// Unpacked by `glow_params` in `glow.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GlowParams {
    /// The radius of the bright core, in metres.
    pub lamp_radius: f32,
    /// How narrowly the lamp shines along its -z axis. At 0 it shines equally in all directions.
    pub narrowness: f32,
    /// The lamp's height above the ground, in metres. The halo fades out at the ground.
    pub height: f32,
    /// The radius of the halo, in metres.
    pub halo_radius: f32,
    /// The halo's brightness relative to the core.
    pub halo_strength: f32,
}

impl GlowParams {
    /// The `halo_strength` of an ordinary lamp.
    pub const LAMP_HALO_STRENGTH: f32 = 0.07;
}

/// Unpacked by `windscreen_params` in `rain.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WindscreenParams {
    /// The distance from a wiper's pivot to its tip, in metres.
    pub wiper_length: f32,
    /// The angle that a wiper sweeps, in radians.
    pub wiper_sweep: f32,
    /// The time for one sweep there and back, in seconds.
    pub wiper_period: f32,
    /// How far left of centre the left wiper's pivot is, in metres. The right wiper's pivot is a
    /// quarter of that distance right of centre.
    pub pivot_offset: f32,
}

/// The `tint` and `params` slots of `Instance` in `night.wgsl`.
#[derive(Clone, Copy)]
pub(super) struct PackedParams {
    pub tint: Vec4,
    pub params: Vec4,
}

impl ShaderParams {
    /// Packs these parameters and the material's tint. Those that do not fit in the `params` slot
    /// use parts of the `tint` slot that their shader does not otherwise need.
    pub(super) fn pack(self, tint: Vec4) -> PackedParams {
        let tint = tint.truncate();
        let beside_tint = |params| PackedParams { tint: tint.extend(1.0), params };
        match self {
            Self::None => beside_tint(Vec4::ZERO),
            Self::GlowLevels(levels) => beside_tint(levels.0),
            Self::Glass(GlassParams { is_cracked, size }) => {
                beside_tint(vec4(f32::from(is_cracked), 0.0, size.x, size.y))
            }
            Self::Pool(PoolParams { strength, reflection_blend, crop }) => {
                PackedParams { tint: vec4(strength, reflection_blend, 0.0, 0.0), params: crop }
            }
            Self::Glow(glow) => PackedParams {
                tint: tint.extend(glow.lamp_radius),
                params: vec4(glow.narrowness, glow.height, glow.halo_radius, glow.halo_strength),
            },
            Self::Windscreen(it) => {
                beside_tint(vec4(it.wiper_length, it.wiper_sweep, it.wiper_period, it.pivot_offset))
            }
        }
    }
}
