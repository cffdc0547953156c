//! [`MirrorPlugin`], and the order in which its systems run.

use bevy::{
    app::{AnimationSystems, HierarchyPropagatePlugin, PropagateSet},
    camera::{
        CameraUpdateSystems,
        visibility::{RenderLayers, VisibilitySystems},
    },
    prelude::*,
    shader::load_shader_library,
};

use super::{
    glass::update_glass_cameras,
    ground::{GroundBudget, build_ground_meshes, update_ground_cameras},
    room::{sync_twins, update_twin_transforms},
};

/// The plugin's system sets in `PostUpdate`. Whatever moves before they run is reflected in the
/// same frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MirrorSystems {
    /// Aims the cameras and sizes their targets.
    Cameras,
    /// Spawns, moves and despawns twins.
    Twins,
}

/// Keeps the cameras, targets, meshes and twins of all mirrors up to date. It adds no materials.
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
                (update_glass_cameras, build_ground_meshes, update_ground_cameras)
                    .chain()
                    .in_set(MirrorSystems::Cameras),
            )
            .add_systems(
                PostUpdate,
                (sync_twins, update_twin_transforms).chain().in_set(MirrorSystems::Twins),
            );
    }
}
