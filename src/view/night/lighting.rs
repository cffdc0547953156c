//! The resource through which the main world passes a frame's lighting to the night material.

use bevy::prelude::*;

use super::{SceneUniforms, variant::WarmupDraw};
use crate::view::Quality;

/// The inputs that all of a frame's draws share. It is cloned into the render world every frame.
#[derive(Resource, Clone, Default)]
pub struct NightLighting {
    pub scene: SceneUniforms,
    pub quality: Quality,
    /// The shadow maps of the first two lamps, if the quality has shadows.
    pub shadow_maps: [Option<Handle<Image>>; 2],
    pub(super) warmup_draw: Option<WarmupDraw>,
}
