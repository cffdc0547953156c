//! One chunk's ground, roads and boundary fence, and the order in which a chunk is built.

use super::{
    ChunkId,
    builder::{ChunkBuilder, Showing},
    fixtures::Fixtures,
    props::Props,
    roads, scenery, terrain,
};
use crate::{
    level::spec::Seen,
    view::{lamps::GlowQuad, layers, night::ShaderKind},
};

/// The ground has all its detail this many times as far off as scenery does.
const GROUND_DETAIL: f32 = 1.7;

/// The meshes that chunks share.
#[derive(Default)]
pub struct SharedMeshes {
    props: Props,
    pub fixtures: Fixtures,
}

/// `scenery` are the indices of the level's trees and props that stand in the chunk.
pub fn build(
    mut chunk: ChunkBuilder,
    id: ChunkId,
    scenery: &[u32],
    shared: &mut SharedMeshes,
    glows: &GlowQuad,
) {
    let (level, origin) = (chunk.level, chunk.origin);
    let direct = Showing::on(layers(Seen::Direct));
    let mirrored = Showing::on(layers(Seen::Mirror));
    let direct_detail = chunk.quality.detail() * GROUND_DETAIL;
    let mirror_detail = chunk.quality.mirror_detail();
    let near = [
        direct.clone().within(direct_detail).twinned(true),
        mirrored.clone().within(mirror_detail),
    ];
    let far = [direct.beyond(direct_detail), mirrored.beyond(mirror_detail)];
    let everywhere = [Showing::on(layers(Seen::Both)).twinned(true)];
    chunk.show(&terrain::surface(level, id, origin), ShaderKind::Ground, &near);
    chunk.show(&terrain::stand_in(level, id, origin), ShaderKind::Ground, &far);
    chunk.show(&roads::ribbons(level, id, origin), ShaderKind::Road, &everywhere);
    chunk.show(&terrain::boundary(level, id, origin), ShaderKind::Solid, &everywhere);
    scenery::build(&mut chunk, id, scenery, &mut shared.props);
    shared.fixtures.build(&mut chunk, scenery, glows);
    chunk.commands.entity(chunk.root).insert(chunk.in_use);
}
