//! Builds a chunk's roads, as ribbons that lie on the ground, with shoulders that slope into it.
//!
//! No seam shows where two roads overlap: their texture depends only on the position in the world,
//! and ruts and markings fade out before a junction. A loose surface lies slightly lower than a
//! sealed one.

use bevy::prelude::*;

use super::chunk_id::ChunkId;
use crate::{
    level::{Level, NODE_SPACING, Node, spec::Markings},
    units::{smoothstep, world},
    view::{
        mesh_builder::{GlowChannel, MeshBuilder},
        night::{RoadVertex, Vertex},
    },
};

/// How far a shoulder reaches out from the road's edge, in metres.
const SHOULDER_WIDTH: f32 = 1.3;
/// How far a shoulder's outer edge lies below the road, in metres.
const SHOULDER_DROP: f32 = 0.16;
/// How much lower a fully loose surface lies, in metres.
const LOOSE_DROP: f32 = 0.03;
/// The greatest distance between vertices across a road, in metres.
const COLUMN_WIDTH: f32 = 3.0;
/// Ruts and markings fade in between these distances from a junction, in metres.
const JUNCTION_FADE: [f32; 2] = [0.5, 7.0];

/// A row of vertices across a road, from left to right.
type CrossSection = Vec<(Vertex, RoadVertex)>;

/// The roads whose nodes lie in this chunk, relative to `origin`.
pub fn ribbons(level: &Level, id: ChunkId, origin: Vec3) -> MeshBuilder {
    let roads = &level.roads;
    let bounds = id.bounds();
    let mut nodes: Vec<_> = roads
        .within(bounds.min, bounds.max)
        .filter(|node| ChunkId::containing(roads[*node].at) == id)
        .collect();
    nodes.sort();
    let mut mesh = MeshBuilder::default();
    for node in nodes.into_iter().map(|id| &roads[id]) {
        let here = |overhang: f32| cross_section(level, node, node.along, overhang, origin);
        let onward = match node.next.map(|next| &roads[next]) {
            Some(next) => {
                // Where a loop closes, the next node's distance along the road starts again from
                // zero.
                let along =
                    if next.along > node.along { next.along } else { node.along + NODE_SPACING };
                cross_section(level, next, along, 0.0, origin)
            }
            None => here(SHOULDER_WIDTH),
        };
        add_strip(&mut mesh, here(0.0), onward);
        if node.previous.is_none() {
            add_strip(&mut mesh, here(-SHOULDER_WIDTH), here(0.0));
        }
    }
    mesh
}

/// Joins two cross-sections with triangles.
fn add_strip(mesh: &mut MeshBuilder, near: CrossSection, far: CrossSection) {
    let columns = near.len() as u32;
    // The previous strip's far edge is usually this one's near edge, and is not added again.
    let has_near_edge = mesh
        .vertices
        .last()
        .zip(near.last())
        .is_some_and(|(added, (new, _))| added.at == new.at && added.uv == new.uv);
    for (vertex, road_vertex) in near.into_iter().filter(|_| !has_near_edge).chain(far) {
        mesh.vertices.push(vertex);
        mesh.road_vertices.push(road_vertex);
    }
    let first = mesh.vertices.len() as u32 - 2 * columns;
    for i in first..first + columns - 1 {
        mesh.indices.extend([i, i + 1, i + columns + 1, i, i + columns + 1, i + columns]);
    }
}

/// The cross-section at a node that is `along` metres along its road. A non-zero `overhang` moves
/// it that many metres past the road's end, and sinks it into the ground like a shoulder.
fn cross_section(
    level: &Level,
    node: &Node,
    along: f32,
    overhang: f32,
    origin: Vec3,
) -> CrossSection {
    let road = &level.roads.roads[node.road];
    let road_surface = &level.surface(road.surface).spec;
    let markings = markings_code(road.markings);
    let half_width = rounded_half_width(node.half_width, markings);
    let edge_column = ((node.half_width / COLUMN_WIDTH).ceil() as i32).max(2);
    let vertex_at = |column: i32| {
        let is_shoulder = column.abs() > edge_column;
        let right = node.half_width * column.clamp(-edge_column, edge_column) as f32
            / edge_column as f32
            + if is_shoulder { SHOULDER_WIDTH * column.signum() as f32 } else { 0.0 };
        let at = node.beside(right) + node.direction * overhang;
        let (height, normal) = level.ground.sample(at);
        let drop = road_surface.loose * LOOSE_DROP
            + if is_shoulder || overhang != 0.0 { SHOULDER_DROP } else { 0.0 };
        let patch = level.ground.patch_at(at).map(|patch| &level.surface(patch).spec);
        let surface = patch.unwrap_or(road_surface);
        // A patch covers ruts and markings, except that an unmarked road's ruts run on over a loose
        // one.
        let is_uncovered = patch.is_none_or(|it| it.loose > 0.0 && markings == 0.0);
        let detail = smoothstep(JUNCTION_FADE[0], JUNCTION_FADE[1], node.to_junction)
            * f32::from(is_uncovered);
        let vertex = Vertex {
            at: world(at, height - drop) - origin,
            normal,
            uv: vec2(right, along + overhang),
            glow: 0.0,
            channel: GlowChannel::Always,
            color: surface.color.0.extend(surface.loose),
        };
        (vertex, RoadVertex { half_width, markings, detail })
    };
    (-edge_column - 1..=edge_column + 1).map(vertex_at).collect()
}

/// The value of [`RoadVertex::markings`].
fn markings_code(markings: Markings) -> f32 {
    match markings {
        Markings::None => 0.0,
        Markings::Dashed => 1.0,
        Markings::Solid => 2.0,
        Markings::Edges => 3.0,
    }
}

/// Rounds a marked road's half width, by at most an eighth of a millimetre. This serves only to
/// keep screenshots the same bit for bit.
fn rounded_half_width(half_width: f32, markings: f32) -> f32 {
    let offset = 1000.0 * markings;
    (half_width + offset) - offset
}
