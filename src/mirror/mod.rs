//! Three kinds of mirror for any Bevy game. Nothing here knows of cars or pursuers.
//!
//! | Component | Technique | Costs |
//! |---|---|---|
//! | [`Mirror`] | An offscreen camera behind flat or convex glass, cropped to it | a small camera |
//! | [`GroundMirror`] | The reflected layer, flipped in a plane and blended over it | a camera, while it matters |
//! | [`RoomMirror`] | A mirrored twin of each mesh in front of it | no camera |
//!
//! Add [`MirrorPlugin`], put [`Viewer`] on the main camera, and tag what the cameras should draw
//! with [`Reflect`]. That keeps cameras, targets, meshes and twins up to date, and leaves shading to
//! the game: [`StandardMirrorPlugin`] does it for `StandardMaterial`, and a game with a material of
//! its own reads [`Picture`], [`GroundPicture`] and [`Twin`] and imports the WGSL module
//! `rearview::mirror`.
//!
//! Every mirror's surface is its entity's z = 0 plane, and faces +z. Do not scale these entities.

#![warn(missing_docs)]

mod camera;
mod glass;
mod ground;
mod layer;
pub mod optics;
mod pane;
mod room;
mod standard;

use bevy::{
    app::{AnimationSystems, HierarchyPropagatePlugin, PropagateSet},
    camera::{
        CameraUpdateSystems,
        visibility::{RenderLayers, VisibilitySystems},
    },
    prelude::*,
    shader::load_shader_library,
};

pub use camera::{MirrorCamera, Picture, Viewer};
pub use glass::{Eye, Mirror, Target};
pub use ground::{GroundBudget, GroundMirror, GroundPicture};
pub use layer::{DIRECT_LAYER, REFLECTED_LAYER, Reflect, SURFACE_LAYER};
pub use room::{NoTwin, Opening, RoomMirror, Twin};
pub use standard::StandardMirrorPlugin;

/// When, in `PostUpdate`, the mirrors do their work. Whatever moves before then is reflected in
/// the same frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MirrorSystems {
    /// Aims the cameras and sizes their targets.
    Cameras,
    /// Makes, moves and removes twins.
    Twins,
}

/// Runs all three kinds of mirror.
pub struct MirrorPlugin;

impl Plugin for MirrorPlugin {
    fn build(&self, app: &mut App) {
        load_shader_library!(app, "mirror.wgsl");
        let cameras = MirrorSystems::Cameras
            .after(AnimationSystems)
            .before(CameraUpdateSystems)
            .before(TransformSystems::Propagate);
        let twins = MirrorSystems::Twins
            .after(VisibilitySystems::CalculateBounds)
            .after(VisibilitySystems::VisibilityPropagate);
        app.add_plugins(HierarchyPropagatePlugin::<RenderLayers>::new(PostUpdate))
            .init_resource::<GroundBudget>()
            .configure_sets(PostUpdate, (cameras, twins.before(VisibilitySystems::CheckVisibility)))
            .configure_sets(
                PostUpdate,
                PropagateSet::<RenderLayers>::default().before(MirrorSystems::Cameras),
            )
            .add_systems(
                PostUpdate,
                (glass::aim, ground::cut, ground::aim).chain().in_set(MirrorSystems::Cameras),
            )
            .add_systems(
                PostUpdate,
                (room::gather, room::pose).chain().in_set(MirrorSystems::Twins),
            );
    }
}
