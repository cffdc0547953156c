//! The structs that are uploaded to the GPU byte for byte. Their layouts must match `night.wgsl`.
//!
//! WGSL aligns a `vec3` to 16 bytes, so each `Vec3` here is followed by an `f32`, and a vector with
//! no such partner is a `Vec4` whose w is unused.

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};

use super::params::PackedParams;

/// The greatest number of lamps that light the scene at once.
pub const MAX_LAMPS: usize = 8;

/// A spotlight. `Lamp` in `night.wgsl`, which gives each w a name of its own.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Lamp {
    /// xyz is its position, and w how narrow its beam is horizontally.
    pub at: Vec4,
    /// xyz is its direction, and w how narrow its beam is vertically.
    pub direction: Vec4,
    /// xyz is its up axis, and w the fraction of light that passes above a dipped beam's cut-off.
    pub up: Vec4,
    /// xyz is its light, and w the fraction of that which shows in the fog.
    pub color: Vec4,
}

/// The uniforms that all cameras share in a frame: the fields of `Night` in `night.wgsl` from
/// `lamps` onwards. Positions in the cabin are in the car's local space.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct SceneUniforms {
    /// The first two cast shadows, if the quality has shadows.
    pub lamps: [Lamp; MAX_LAMPS],
    /// Metres.
    pub visibility: f32,
    pub draw_distance: f32,
    /// From 0 to 1.
    pub rain: f32,
    /// The run's time.
    pub seconds: f32,
    /// Slants the rain.
    pub player_velocity: Vec3,
    pub exposure: f32,
    /// The position of the pursuer's headlamps that shine in through the rear window.
    pub rear_light_position: Vec3,
    /// The brightness of the bar of light that the dipping mirror reflects onto the roof.
    pub roof_light_strength: f32,
    pub rear_light_color: Vec4,
    /// The rear window's bottom right and top right corners.
    pub rear_window: [Vec4; 2],
    /// The centre of the mirror that reflects the bar of light.
    pub roof_light_source: Vec3,
    pub roof_light_half_width: f32,
    /// The centre of the dials, which light the cabin.
    pub dials_position: Vec3,
    /// The brightness of the player's own headlamps: 0 when off, and 1 when dipped.
    pub headlamp_level: f32,
    /// The light that falls into the cabin from street lamps.
    pub overhead_light: Vec4,
    /// The transform of the player's car.
    pub car: Mat4,
}

/// One camera's uniform block. `Night` in `night.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ViewUniforms {
    pub clip_from_world: Mat4,
    /// The camera's position.
    pub eye: Vec3,
    /// The angle that one pixel spans, in radians.
    pub pixel_angle: f32,
    /// The ray through screen point (x, y) is `rays[0] * x + rays[1] * y + rays[2]`.
    pub rays: [Vec4; 3],
    pub scene: SceneUniforms,
}

/// One element of the instance buffer. `Instance` in `night.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// The first three rows of its transform. A twin has its original's, and the shader flips it.
    rows: [Vec4; 3],
    tint: Vec4,
    params: Vec4,
    /// For a twin, the mirror that it is reflected in. `MirrorPlane` in `mirror.wgsl`.
    reflector: [Vec4; 3],
}

impl Instance {
    pub(super) fn new(world_from_local: Mat4, packed: PackedParams, reflector: [Vec4; 3]) -> Self {
        let rows = world_from_local.transpose();
        let PackedParams { tint, params } = packed;
        Self { rows: [rows.x_axis, rows.y_axis, rows.z_axis], tint, params, reflector }
    }
}
