//! Tracks which level and options the spawned scene was built for, and despawns it when they
//! change.

use std::sync::Arc;

use bevy::prelude::*;

use super::{Quality, RenderState, ViewOptions};
use crate::sim::PreparedLevel;

/// Marks a root entity that is despawned, with its children, when the scene is rebuilt.
#[derive(Component, Default)]
#[require(Transform, Visibility)]
pub struct DespawnWithScene;

/// What the current scene was built for. Replacing it makes `ViewSystems::Build` run.
#[derive(Resource)]
pub struct BuiltScene {
    prepared: Arc<PreparedLevel>,
    pub options: BakedOptions,
}

/// The options that are baked into the scene's meshes, so that changing one needs a rebuild.
#[derive(Clone, Copy, PartialEq)]
pub struct BakedOptions {
    pub quality: Quality,
    right_hand_drive: bool,
    mph: bool,
}

pub fn despawn_if_stale(
    mut commands: Commands,
    render_state: Res<RenderState>,
    options: Res<ViewOptions>,
    built: Option<Res<BuiltScene>>,
    roots: Query<Entity, With<DespawnWithScene>>,
) {
    let ViewOptions { quality, right_hand_drive, mph, .. } = *options;
    let options = BakedOptions { quality, right_hand_drive, mph };
    let is_current = built.is_some_and(|built| {
        Arc::ptr_eq(&built.prepared, &render_state.prepared) && built.options == options
    });
    if is_current {
        return;
    }
    for root in &roots {
        commands.entity(root).despawn();
    }
    commands.insert_resource(BuiltScene { prepared: render_state.prepared.clone(), options });
}

/// `Inherited` if `is_shown`, and otherwise `Hidden`.
pub fn visible_if(is_shown: bool) -> Visibility {
    if is_shown { Visibility::Inherited } else { Visibility::Hidden }
}
