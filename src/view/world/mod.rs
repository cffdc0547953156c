//! Draws the level: ground, roads, scenery, sky and reflecting surfaces.
//!
//! The land is built in square chunks around the camera, and chunks are despawned again behind it,
//! so a frame's cost does not grow with the level. `streaming.rs` decides which chunks exist, and
//! `chunk.rs` builds one. The sky, pools and wall mirrors are spawned once for the whole level.

mod builder;
mod cache;
mod chunk;
mod chunk_id;
mod debris;
mod fence;
mod fixtures;
mod model;
mod props;
mod reflectors;
mod roads;
mod scenery;
mod shapes;
mod sky;
mod streaming;
mod terrain;
mod undergrowth;

use bevy::prelude::*;

pub use sky::RainOnly;

use super::ViewSystems;
use crate::mirror::MirrorSystems;

pub fn plugin(app: &mut App) {
    let build = (streaming::init_chunks, sky::spawn_sky_and_rain, reflectors::spawn_reflectors);
    let stream = (
        streaming::despawn_changed_chunks,
        streaming::stream_chunks,
        debris::move_debris,
        streaming::distance_cull,
        streaming::show_and_hide_groups,
        streaming::animate_models,
        sky::show_and_hide_rain,
    );
    app.add_systems(Update, build.in_set(ViewSystems::Build))
        .add_systems(Update, stream.chain().in_set(ViewSystems::Stream))
        .add_systems(PostUpdate, reflectors::update_pool_material.after(MirrorSystems::Cameras));
}
