//! The ground's mesh, its low-poly stand-in, and the fence at the edge of the world.

use bevy::prelude::*;

use super::{CELLS, ChunkId};
use crate::{
    level::{CELL, Level},
    units::{Place, smoothstep, world},
    view::mesh_builder::{GlowChannel, MeshBuilder, SurfaceStyle},
};

/// Metres by which the drawn ground lies below the true one at roads and pools, which keeps its
/// flat triangles from showing through their smooth surfaces.
pub const SUNK: f32 = 0.07;
/// The most metres by which the stand-in lies below the drawn ground. It is never above it.
const STAND_IN_ERROR: f32 = 0.35;
/// Metres that a stand-in's rim hangs down, to close the gaps to its neighbours.
const SKIRT: f32 = 1.0;

fn height(level: &Level, cell: IVec2) -> f32 {
    let (point, at) = (level.ground.point(cell), cell.as_vec2() * CELL);
    let by_pool = level.pools.iter().any(|pool| pool.bounds.inflate(CELL * 1.5).contains(at));
    point.height - SUNK * if by_pool { 1.0 } else { smoothstep(10.0, 6.0, point.verge) }
}

/// A grid over the chunk with a vertex at every `step`th point, lowered by `drop`.
fn grid(level: &Level, id: ChunkId, origin: Vec3, step: i32, drop: f32) -> MeshBuilder {
    let (mut sculpt, across) = (MeshBuilder::default(), CELLS / step + 1);
    for index in 0..across * across {
        let cell = id.0 * CELLS + ivec2(index % across, index / across) * step;
        let at = cell.as_vec2() * CELL;
        let soil = &level.surface(level.ground.soil(at)).spec;
        sculpt.vertex(
            world(at, height(level, cell) - drop) - origin,
            level.ground.sample(at).1,
            SurfaceStyle::glossy(soil.color.0, soil.loose),
        );
    }
    let corners = (0..across * (across - 1)).filter(|index| index % across < across - 1);
    sculpt.indices = corners
        .flat_map(|i| [i, i + 1, i + across + 1, i, i + across + 1, i + across])
        .map(|index| index as u32)
        .collect();
    sculpt
}

pub fn surface(level: &Level, id: ChunkId, origin: Vec3) -> MeshBuilder {
    grid(level, id, origin, 1, 0.0)
}

/// The least and the most by which a grid of this step lies above the full one.
fn error(level: &Level, id: ChunkId, step: i32) -> (f32, f32) {
    let each = (0..(CELLS + 1) * (CELLS + 1)).map(|index| {
        let cell = ivec2(index % (CELLS + 1), index / (CELLS + 1));
        let corner = (cell / step * step).min(IVec2::splat(CELLS - step));
        let (at, share) = (
            |offset: IVec2| height(level, id.0 * CELLS + corner + offset * step),
            (cell - corner).as_vec2() / step as f32,
        );
        let bend = at(if share.x > share.y { IVec2::X } else { IVec2::Y });
        let coarse = at(IVec2::ZERO)
            + (bend - at(IVec2::ZERO)) * share.max_element()
            + (at(IVec2::ONE) - bend) * share.min_element();
        coarse - height(level, id.0 * CELLS + cell)
    });
    each.fold((0.0, 0.0), |(least, most), error| (error.min(least), error.max(most)))
}

/// The coarsest grid that keeps within [`STAND_IN_ERROR`], lowered until it is nowhere too high:
/// so it can never hide a road, or leave a car hanging visibly in the air.
pub fn stand_in(level: &Level, id: ChunkId, origin: Vec3) -> MeshBuilder {
    let fits = |step: i32| {
        Some((step, error(level, id, step)))
            .filter(|(_, (least, most))| most - least <= STAND_IN_ERROR)
    };
    let (step, (_, drop)) =
        [CELLS, CELLS / 2, 2].into_iter().find_map(fits).unwrap_or((1, (0.0, 0.0)));
    let mut sculpt = grid(level, id, origin, step, drop);
    let last = (CELLS / step) as u32;
    let rim = (0..last).flat_map(|i| {
        [
            [i, i + 1],
            [last + i * (last + 1), last + (i + 1) * (last + 1)],
            [last * (last + 1) + i + 1, last * (last + 1) + i],
            [(i + 1) * (last + 1), i * (last + 1)],
        ]
    });
    for [from, to] in rim {
        let below = sculpt.vertices.len() as u32;
        let hung = [from, to]
            .map(|index| sculpt.vertices[index as usize])
            .map(|top| crate::view::mesh_builder::Vertex { at: top.at - Vec3::Y * SKIRT, ..top });
        sculpt.vertices.extend(hung);
        sculpt.indices.extend([below, below + 1, to, below, to, from]);
    }
    sculpt
}

/// A tall fence with striped boards, wherever the edge of the terrain crosses this chunk.
pub fn boundary(level: &Level, id: ChunkId, origin: Vec3) -> MeshBuilder {
    let (bounds, mut sculpt) = (level.ground.bounds, MeshBuilder::default());
    let corners = [
        bounds.min,
        vec2(bounds.max.x, bounds.min.y),
        bounds.max,
        vec2(bounds.min.x, bounds.max.y),
    ];
    let on_ground = |at: Place, up: f32| world(at, level.ground.height(at) + up) - origin;
    for (from, to) in (0..4).map(|side| (corners[side], corners[(side + 1) % 4])) {
        if Rect::from_corners(from, to).inflate(0.1).intersect(id.bounds()).is_empty() {
            continue;
        }
        let bays = (from.distance(to) / 2.5).ceil() as u32;
        for bay in 0..bays {
            let [a, b] = [bay, bay + 1].map(|post| from.lerp(to, post as f32 / bays as f32));
            if ChunkId::of(a) != id {
                continue;
            }
            sculpt.rod(
                [on_ground(a, -0.3), on_ground(a, 2.3)],
                [0.16; 2],
                4,
                SurfaceStyle::matt(Vec3::splat(0.15)),
            );
            for (row, low) in [0.5, 1.1, 1.7].into_iter().enumerate() {
                let color = if (bay as usize + row).is_multiple_of(2) {
                    vec3(0.6, 0.04, 0.02)
                } else {
                    Vec3::splat(0.45)
                };
                let board = [
                    on_ground(b, low),
                    on_ground(a, low),
                    on_ground(a, low + 0.3),
                    on_ground(b, low + 0.3),
                ];
                sculpt.face(
                    &board,
                    SurfaceStyle::lamp(
                        color,
                        0.0,
                        if row == 1 { GlowChannel::Reflector } else { GlowChannel::Always },
                    ),
                );
            }
        }
    }
    sculpt
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::place;

    /// The height at which a vertical line meets a mesh, found from its triangles.
    fn height_on(sculpt: &MeshBuilder, at: Place) -> f32 {
        let hit = |triangle: &[u32]| {
            let [a, b, c] = [0, 1, 2].map(|corner| sculpt.vertices[triangle[corner] as usize].at);
            let shares = Mat2::from_cols(place(b - a), place(c - a)).inverse() * (at - place(a));
            (shares.min_element() >= -1e-4 && shares.element_sum() <= 1.0001)
                .then_some(a.y + (b.y - a.y) * shares.x + (c.y - a.y) * shares.y)
        };
        sculpt.indices.chunks(3).find_map(hit).unwrap()
    }

    #[test]
    fn the_stand_in_never_hides_the_road_or_lets_a_car_float() {
        let level = Level::open("chase".as_ref()).unwrap();
        let (mut fine, mut coarse) = (0, 0);
        for at in
            level.roads.nodes.iter().flat_map(|node| {
                [-1.0, 0.0, 1.0, 4.0].map(|side| node.beside(side * node.half_width))
            })
        {
            let (full, standing) = (
                surface(&level, ChunkId::of(at), Vec3::ZERO),
                stand_in(&level, ChunkId::of(at), Vec3::ZERO),
            );
            let below = level.ground.height(at) - height_on(&standing, at);
            assert!(below < 0.6, "a car would float {below} m at {at}");
            if level.ground.verge(&level.roads, at) < 0.1 {
                assert!(
                    below > 0.0 && height_on(&full, at) < level.ground.height(at),
                    "the road is hidden at {at}"
                );
            }
            (fine, coarse) = (fine + full.indices.len(), coarse + standing.indices.len());
        }
        assert!(coarse < fine * 3 / 4, "{coarse} of {fine}");
    }
}
