//! Builds a chunk's ground: a mesh in full detail, and a coarser one to draw from a distance.

use bevy::prelude::*;

use super::chunk_id::{CHUNK_CELLS, ChunkId};
use crate::{
    level::{GROUND_CELL_SIZE, Level},
    units::{smoothstep, world},
    view::{
        mesh_builder::{MeshBuilder, SurfaceStyle},
        night::Vertex,
    },
};

/// How far the drawn ground lies below the true ground at roads and pools, in metres. This keeps
/// its flat triangles from showing through their smooth surfaces.
pub const GROUND_DROP: f32 = 0.07;
/// How far the low-detail mesh may lie below the full one, in metres. It is never above it.
const MAX_LOW_DETAIL_ERROR: f32 = 0.35;
/// How far the low-detail mesh's rim hangs down, in metres, to close the gaps to its neighbours.
const SKIRT_DEPTH: f32 = 1.0;

/// The height at which a point of the ground's grid is drawn.
fn drawn_height(level: &Level, cell: IVec2) -> f32 {
    let point = level.ground.point(cell);
    let at = cell.as_vec2() * GROUND_CELL_SIZE;
    let is_by_pool =
        level.pools.iter().any(|pool| pool.bounds.inflate(GROUND_CELL_SIZE * 1.5).contains(at));
    point.height - GROUND_DROP * if is_by_pool { 1.0 } else { smoothstep(10.0, 6.0, point.verge) }
}

/// A grid over the chunk with a vertex at every `step`th point, lowered by `drop` metres.
fn grid(level: &Level, id: ChunkId, origin: Vec3, step: i32, drop: f32) -> MeshBuilder {
    let columns = CHUNK_CELLS / step + 1;
    let mut mesh = MeshBuilder::default();
    for index in 0..columns * columns {
        let cell = id.0 * CHUNK_CELLS + ivec2(index % columns, index / columns) * step;
        let at = cell.as_vec2() * GROUND_CELL_SIZE;
        let surface = &level.surface(level.ground.off_road_surface(at)).spec;
        let (_, normal) = level.ground.sample(at);
        mesh.vertex(
            world(at, drawn_height(level, cell) - drop) - origin,
            normal,
            SurfaceStyle::glossy(surface.color.0, surface.loose),
        );
    }
    let quad_corners = (0..columns * (columns - 1)).filter(|index| index % columns < columns - 1);
    mesh.indices = quad_corners
        .flat_map(|i| [i, i + 1, i + columns + 1, i, i + columns + 1, i + columns])
        .map(|index| index as u32)
        .collect();
    mesh
}

pub fn full_detail(level: &Level, id: ChunkId, origin: Vec3) -> MeshBuilder {
    grid(level, id, origin, 1, 0.0)
}

/// The least and the greatest height by which a grid with this step lies above the full one.
fn error_range(level: &Level, id: ChunkId, step: i32) -> (f32, f32) {
    const COLUMNS: i32 = CHUNK_CELLS + 1;
    let errors = (0..COLUMNS * COLUMNS).map(|index| {
        let cell = ivec2(index % COLUMNS, index / COLUMNS);
        // Interpolate over the coarse triangle that holds this point.
        let quad = (cell / step * step).min(IVec2::splat(CHUNK_CELLS - step));
        let corner = |offset: IVec2| drawn_height(level, id.0 * CHUNK_CELLS + quad + offset * step);
        let fraction = (cell - quad).as_vec2() / step as f32;
        let off_diagonal = corner(if fraction.x > fraction.y { IVec2::X } else { IVec2::Y });
        let coarse = corner(IVec2::ZERO)
            + (off_diagonal - corner(IVec2::ZERO)) * fraction.max_element()
            + (corner(IVec2::ONE) - off_diagonal) * fraction.min_element();
        coarse - drawn_height(level, id.0 * CHUNK_CELLS + cell)
    });
    errors.fold((0.0, 0.0), |(least, greatest), error| (error.min(least), error.max(greatest)))
}

/// The coarsest grid that keeps within [`MAX_LOW_DETAIL_ERROR`], lowered until it is nowhere too
/// high. So it can never hide a road, or leave a car visibly hanging in the air.
pub fn low_detail(level: &Level, id: ChunkId, origin: Vec3) -> MeshBuilder {
    let try_step = |step: i32| {
        let (least, greatest) = error_range(level, id, step);
        (greatest - least <= MAX_LOW_DETAIL_ERROR).then_some((step, greatest))
    };
    let steps = [CHUNK_CELLS, CHUNK_CELLS / 2, 2];
    let (step, drop) = steps.into_iter().find_map(try_step).unwrap_or((1, 0.0));
    let mut mesh = grid(level, id, origin, step, drop);
    add_skirt(&mut mesh, (CHUNK_CELLS / step) as u32);
    mesh
}

/// Hangs a vertical strip from the rim of a grid that has this many quads along each side.
fn add_skirt(mesh: &mut MeshBuilder, quads: u32) {
    let index = |column: u32, row: u32| row * (quads + 1) + column;
    let rim_edges = (0..quads).flat_map(|i| {
        [
            [index(i, 0), index(i + 1, 0)],
            [index(quads, i), index(quads, i + 1)],
            [index(i + 1, quads), index(i, quads)],
            [index(0, i + 1), index(0, i)],
        ]
    });
    for [from, to] in rim_edges {
        let below = mesh.vertices.len() as u32;
        let lowered = [from, to]
            .map(|index| mesh.vertices[index as usize])
            .map(|top| Vertex { at: top.at - Vec3::Y * SKIRT_DEPTH, ..top });
        mesh.vertices.extend(lowered);
        mesh.indices.extend([below, below + 1, to, below, to, from]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::{Place, place};

    /// The height at which a vertical line meets a mesh, found from its triangles.
    fn height_on(mesh: &MeshBuilder, at: Place) -> f32 {
        let hit = |triangle: &[u32]| {
            let [a, b, c] = [0, 1, 2].map(|corner| mesh.vertices[triangle[corner] as usize].at);
            let weights = Mat2::from_cols(place(b - a), place(c - a)).inverse() * (at - place(a));
            (weights.min_element() >= -1e-4 && weights.element_sum() <= 1.0001)
                .then_some(a.y + (b.y - a.y) * weights.x + (c.y - a.y) * weights.y)
        };
        mesh.indices.chunks(3).find_map(hit).unwrap()
    }

    #[test]
    fn low_detail_ground_never_hides_the_road_or_lets_a_car_float() {
        let level = Level::open("chase".as_ref()).unwrap();
        let samples =
            level.roads.nodes.iter().flat_map(|node| {
                [-1.0, 0.0, 1.0, 4.0].map(|side| node.beside(side * node.half_width))
            });
        let mut full_indices = 0;
        let mut coarse_indices = 0;
        for at in samples {
            let full = full_detail(&level, ChunkId::containing(at), Vec3::ZERO);
            let coarse = low_detail(&level, ChunkId::containing(at), Vec3::ZERO);
            let below = level.ground.height(at) - height_on(&coarse, at);
            assert!(below < 0.6, "a car would float {below} m at {at}");
            if level.ground.verge(&level.roads, at) < 0.1 {
                assert!(
                    below > 0.0 && height_on(&full, at) < level.ground.height(at),
                    "the road is hidden at {at}"
                );
            }
            full_indices += full.indices.len();
            coarse_indices += coarse.indices.len();
        }
        assert!(coarse_indices < full_indices * 3 / 4, "{coarse_indices} of {full_indices}");
    }
}
