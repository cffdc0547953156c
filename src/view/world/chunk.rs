//! Builds one chunk: its ground, roads, boundary fence, debris, scenery and fixtures, in that order.

use super::{
    builder::{ChunkBuilder, DrawRule},
    chunk_id::ChunkId,
    debris, fence,
    fixtures::Fixtures,
    props::PropMeshes,
    roads, scenery, terrain,
};
use crate::{
    level::spec::PropVisibility,
    sim::BrokenProps,
    view::{glow::GlowQuad, night::ShaderKind, render_layers::layers},
};

/// The ground keeps its full detail this many times as far away as scenery does.
const GROUND_DETAIL_FACTOR: f32 = 1.7;

/// The meshes that chunks share.
#[derive(Default)]
pub struct SharedMeshes {
    props: PropMeshes,
    pub fixtures: Fixtures,
}

/// `scenery` holds the indices, in order, of the level's trees and props that belong to the chunk.
pub fn build_chunk(
    mut chunk: ChunkBuilder,
    id: ChunkId,
    scenery: &[u32],
    broken: &BrokenProps,
    shared: &mut SharedMeshes,
    glows: &GlowQuad,
) {
    let ChunkBuilder { level, origin, quality, .. } = chunk;
    let direct = DrawRule::on(layers(PropVisibility::Direct));
    let mirrored = DrawRule::on(layers(PropVisibility::Mirror));
    let direct_detail = quality.detail_distance() * GROUND_DETAIL_FACTOR;
    let mirror_detail = quality.mirror_detail_distance();
    let near = [
        direct.clone().within(direct_detail).with_twin(true),
        mirrored.clone().within(mirror_detail),
    ];
    let far = [direct.beyond(direct_detail), mirrored.beyond(mirror_detail)];
    let everywhere = [DrawRule::on(layers(PropVisibility::Both)).with_twin(true)];
    chunk.spawn_mesh(&terrain::full_detail(level, id, origin), ShaderKind::Ground, &near);
    chunk.spawn_mesh(&terrain::low_detail(level, id, origin), ShaderKind::Ground, &far);
    chunk.spawn_mesh(&roads::ribbons(level, id, origin), ShaderKind::Road, &everywhere);
    chunk.spawn_mesh(&fence::boundary_fence(level, id, origin), ShaderKind::Solid, &everywhere);
    let mut standing = scenery.to_vec();
    for prop in broken.all() {
        if let Ok(position) = standing.binary_search(&prop.index) {
            standing.remove(position);
            debris::spawn_debris(&mut chunk, prop);
        }
    }
    scenery::spawn_scenery(&mut chunk, id, &standing, &mut shared.props);
    shared.fixtures.spawn(&mut chunk, &standing, glows);
    chunk.commands.entity(chunk.root).insert(chunk.in_use);
}
