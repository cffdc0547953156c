//! Models the fence at the edge of the level: tall posts with red and white boards.

use bevy::prelude::*;

use super::chunk_id::ChunkId;
use crate::{
    level::Level,
    units::{Place, world},
    view::mesh_builder::{GlowChannel, MeshBuilder, SurfaceStyle},
};

/// The greatest distance between posts, in metres.
const POST_SPACING: f32 = 2.5;

/// The part of the fence whose posts stand in this chunk, relative to `origin`.
pub fn boundary_fence(level: &Level, id: ChunkId, origin: Vec3) -> MeshBuilder {
    let Rect { min, max } = level.ground.bounds;
    let corners = [min, vec2(max.x, min.y), max, vec2(min.x, max.y)];
    let mut mesh = MeshBuilder::default();
    for side in 0..4 {
        let from = corners[side];
        let to = corners[(side + 1) % 4];
        if Rect::from_corners(from, to).inflate(0.1).intersect(id.bounds()).is_empty() {
            continue;
        }
        let bays = (from.distance(to) / POST_SPACING).ceil() as u32;
        for bay in 0..bays {
            let posts = [bay, bay + 1].map(|post| from.lerp(to, post as f32 / bays as f32));
            if ChunkId::containing(posts[0]) == id {
                add_bay(&mut mesh, level, posts, bay, origin);
            }
        }
    }
    mesh
}

/// Adds a post, and three boards from it to the next post. The middle board is a reflector.
fn add_bay(
    mesh: &mut MeshBuilder,
    level: &Level,
    [post, next]: [Place; 2],
    bay: u32,
    origin: Vec3,
) {
    let above = |at: Place, height: f32| world(at, level.ground.height(at) + height) - origin;
    mesh.rod(
        [above(post, -0.3), above(post, 2.3)],
        [0.16; 2],
        4,
        SurfaceStyle::matt(Vec3::splat(0.15)),
    );
    for (row, bottom) in [0.5, 1.1, 1.7].into_iter().enumerate() {
        let is_red = (bay as usize + row).is_multiple_of(2);
        let color = if is_red { vec3(0.6, 0.04, 0.02) } else { Vec3::splat(0.45) };
        let channel = if row == 1 { GlowChannel::Reflector } else { GlowChannel::Always };
        let top = bottom + 0.3;
        let board = [above(next, bottom), above(post, bottom), above(post, top), above(next, top)];
        mesh.face(&board, SurfaceStyle::lamp(color, 0.0, channel));
    }
}
