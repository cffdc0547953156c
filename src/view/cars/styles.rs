//! The surface styles and glow channels that several parts of a car share.

use bevy::prelude::*;

use crate::view::mesh_builder::{GlowChannel, SurfaceStyle};

pub const CHROME: SurfaceStyle = SurfaceStyle::glossy(Vec3::splat(0.3), 1.0);
pub const RUBBER: SurfaceStyle = SurfaceStyle::matt(Vec3::splat(0.014));
pub const VINYL: SurfaceStyle = SurfaceStyle::glossy(vec3(0.062, 0.056, 0.052), 0.3);
pub const BLACK: SurfaceStyle = SurfaceStyle::matt(Vec3::splat(0.02));
/// The colour of the indicators.
pub const AMBER: Vec3 = vec3(1.0, 0.3, 0.01);

// The glow channels of a car's shell.
pub const LEFT_HEADLAMPS: GlowChannel = GlowChannel::X;
pub const RIGHT_HEADLAMPS: GlowChannel = GlowChannel::W;
pub const TAIL_LAMPS: GlowChannel = GlowChannel::Y;
pub const REVERSING_LAMPS: GlowChannel = GlowChannel::Z;

/// The glow channel that lights the dials and the radio.
pub const BACKLIGHT: GlowChannel = GlowChannel::X;
