//! The view's render layers. Layers 0 to 2 belong to the mirror plugin.

use bevy::camera::visibility::{Layer, RenderLayers};

use crate::{level::spec::PropVisibility, mirror::Reflect};

/// Holds what only a camera outside the player's car sees, such as its driver.
pub const OUTSIDE_LAYER: Layer = 3;
/// Holds what casts headlight shadows.
pub const SHADOW_LAYER: Layer = 4;

/// The layers for something that is seen directly, in mirrors, or both.
pub fn layers(seen: PropVisibility) -> RenderLayers {
    match seen {
        PropVisibility::Both => Reflect::Also.layers(),
        PropVisibility::Direct => RenderLayers::default(),
        PropVisibility::Mirror => Reflect::Only.layers(),
    }
}
