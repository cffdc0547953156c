//! Roads, as ribbons laid on the ground with shoulders that dive into it.
//!
//! Where two overlap, nothing shows: the grain comes from the place, not from the road, and ruts
//! and markings fade out before a junction. A looser surface lies a little lower than a sealed one.

use bevy::prelude::*;

use super::ChunkId;
use crate::{
    level::{Level, NODE_SPACING, Node, spec::Markings},
    units::{smoothstep, world},
    view::mesh_builder::{MeshBuilder, Vertex},
};

/// Metres that a shoulder reaches out and down.
const SHOULDER: Vec2 = vec2(1.3, 0.16);
/// Metres by which a fully loose surface lies lower.
const LOOSE_DROP: f32 = 0.03;

/// One cross-section, from left to right. `beyond` moves it past the road's end and tucks it in.
fn section(level: &Level, node: &Node, along: f32, beyond: f32, origin: Vec3) -> Vec<Vertex> {
    let road = &level.roads.roads[node.road];
    let paving = &level.surface(road.surface).spec;
    let markings = match road.markings {
        Markings::None => 0.0,
        Markings::Dashed => 1.0,
        Markings::Solid => 2.0,
        Markings::Edges => 3.0,
    };
    let lanes = ((node.half_width / 3.0).ceil() as i32).max(2);
    let columns = (-lanes - 1..=lanes + 1).map(|column| {
        let outer = column.abs() > lanes;
        let right = node.half_width * column.clamp(-lanes, lanes) as f32 / lanes as f32
            + if outer { SHOULDER.x * column.signum() as f32 } else { 0.0 };
        let at = node.beside(right) + node.direction * beyond;
        let (height, normal) = level.ground.sample(at);
        let drop =
            paving.loose * LOOSE_DROP + if outer || beyond != 0.0 { SHOULDER.y } else { 0.0 };
        let patch = level.ground.patch_at(at).map(|patch| &level.surface(patch).spec);
        let (surface, clear) = (
            patch.unwrap_or(paving),
            smoothstep(0.5, 7.0, node.to_junction)
                * f32::from(patch.is_none_or(|it| it.loose > 0.0 && markings == 0.0)),
        );
        // `surface.wgsl` takes the markings' code from the thousands.
        let marks = vec2(node.half_width + 1000.0 * markings, clear);
        Vertex {
            at: world(at, height - drop) - origin,
            normal,
            uv: vec2(right, along + beyond),
            marks,
            color: surface.color.0.extend(surface.loose),
        }
    });
    columns.collect()
}

pub fn ribbons(level: &Level, id: ChunkId, origin: Vec3) -> MeshBuilder {
    let (roads, bounds, mut sculpt) = (&level.roads, id.bounds(), MeshBuilder::default());
    let mut nodes: Vec<_> = roads
        .within(bounds.min, bounds.max)
        .filter(|node| ChunkId::of(roads[*node].at) == id)
        .collect();
    nodes.sort();
    for node in nodes.into_iter().map(|id| &roads[id]) {
        let here = |beyond: f32| section(level, node, node.along, beyond, origin);
        let onward = node.next.map(|next| &roads[next]).map_or_else(
            || here(SHOULDER.x),
            |next| {
                section(
                    level,
                    next,
                    if next.along > node.along { next.along } else { node.along + NODE_SPACING },
                    0.0,
                    origin,
                )
            },
        );
        let strips = [
            Some([here(0.0), onward]),
            node.previous.is_none().then(|| [here(-SHOULDER.x), here(0.0)]),
        ];
        for [near, far] in strips.into_iter().flatten() {
            let across = near.len() as u32;
            // The last strip's far edge is usually this one's near edge.
            let shared = sculpt
                .vertices
                .last()
                .zip(near.last())
                .is_some_and(|(a, b)| a.at == b.at && a.uv == b.uv);
            sculpt.vertices.extend(near.into_iter().filter(|_| !shared).chain(far));
            let first = sculpt.vertices.len() as u32 - 2 * across;
            sculpt.indices.extend(
                (first..first + across - 1)
                    .flat_map(|i| [i, i + 1, i + across + 1, i, i + across + 1, i + across]),
            );
        }
    }
    sculpt
}
