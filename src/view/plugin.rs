//! The view's plugin: orders the system sets and adds the plugins of the view's parts.

use bevy::prelude::*;

use super::{
    RenderState, ViewOptions, ViewSystems, camera, cars, lamps,
    night::NightLighting,
    scene::{BuiltScene, despawn_if_stale},
    world,
};
use crate::mirror::MirrorPlugin;

/// Adds everything except the shading, which [`night::plugin`](super::night::plugin) adds.
pub fn plugin(app: &mut App) {
    use ViewSystems::*;
    app.init_resource::<ViewOptions>()
        .init_resource::<NightLighting>()
        .configure_sets(
            Update,
            (Despawn, Build.run_if(resource_exists_and_changed::<BuiltScene>), Pose, Stream, Light)
                .chain()
                .run_if(resource_exists::<RenderState>),
        )
        .add_systems(Update, despawn_if_stale.in_set(Despawn))
        .add_plugins((MirrorPlugin, camera::plugin, world::plugin, cars::plugin, lamps::plugin));
}
