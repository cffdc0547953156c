//! The ground: one grid of heights, with the roads cut into it. Wheels, colliders and the renderer
//! all take their heights from here, so roads have no seams.
//!
//! This file holds the grid and samples it. `shaping` fits it to the roads and pools.

mod shaping;

use bevy::math::{FloatExt, IVec2, Rect, Vec2, Vec3, Vec4, ivec2, vec2, vec3, vec4};
use rayon::prelude::*;

pub(super) use shaping::SHORE_WIDTH;

use super::{NodeId, Roads, SurfaceId, portable_math::dot, spec::Area};
use crate::units::{Place, place};

/// Metres between grid points.
pub const GROUND_CELL_SIZE: f32 = 4.0;
/// Metres from a road's edge at which its cutting or bank meets the hills.
const BANK_WIDTH: f32 = 24.0;
/// Cells by which the grid extends past the drivable bounds on each side.
const BORDER_CELLS: i32 = 4;
/// A ray hits the ground only if the cosine of its angle from straight into it is above this.
const MIN_RAY_COSINE: f32 = 0.3;
/// Metres between the points at which a line of sight is tested, and the most steps in one line.
const SIGHT_STEP: f32 = 1.5 * GROUND_CELL_SIZE;
const MAX_SIGHT_STEPS: f32 = 200.0;

#[derive(Clone, Copy, Debug)]
pub struct GridPoint {
    pub height: f32,
    /// Metres to the nearest road's edge, up to [`BANK_WIDTH`]: negative on the road.
    pub verge: f32,
    /// The node from which `verge` was measured. It means nothing if no road is that near.
    nearest_node: NodeId,
    /// The surface of the `[[patch]]` that covers this point, if one does.
    patch: Option<SurfaceId>,
}

#[derive(Debug)]
pub struct Ground {
    /// The part that can be driven on.
    pub bounds: Rect,
    /// Cells from the origin to the grid's edge, east and north. It extends as far the other way.
    pub half_cells: IVec2,
    /// The terrain's surface, wherever there is no road or patch.
    default_surface: SurfaceId,
    /// Row by row, from the south-west corner.
    points: Vec<GridPoint>,
}

/// The weights of four consecutive points at `t` between the middle two, and their derivatives.
fn catmull_rom_weights(t: f32) -> (Vec4, Vec4) {
    let cubic = vec4(-0.5, 1.5, -1.5, 0.5);
    let square = vec4(1.0, -2.5, 2.0, -0.5);
    let linear = vec4(-0.5, 0.0, 0.5, 0.0);
    let weights = ((cubic * t + square) * t + linear) * t + Vec4::Y;
    let derivatives = (cubic * 3.0 * t + square * 2.0) * t + linear;
    (weights, derivatives)
}

impl Ground {
    /// Ground of this size in metres, centred on the origin, with no roads, patches or pools yet.
    pub(super) fn new(
        size: Vec2,
        default_surface: SurfaceId,
        height: impl Fn(Place) -> f32 + Sync,
    ) -> Self {
        let half_size = (size / 2.0 / GROUND_CELL_SIZE).ceil().as_ivec2() + BORDER_CELLS;
        let count = half_size * 2 + 1;
        let point = |index: i32| GridPoint {
            height: height(
                (ivec2(index % count.x, index / count.x) - half_size).as_vec2() * GROUND_CELL_SIZE,
            ),
            verge: BANK_WIDTH,
            nearest_node: NodeId(0),
            patch: None,
        };
        let points = (0..count.x * count.y).into_par_iter().map(point).collect();
        Self {
            bounds: Rect::from_center_size(Vec2::ZERO, size),
            half_cells: half_size,
            default_surface,
            points,
        }
    }

    fn index(&self, cell: IVec2) -> usize {
        let from_corner = cell.clamp(-self.half_cells, self.half_cells) + self.half_cells;
        (from_corner.y * (self.half_cells.x * 2 + 1) + from_corner.x) as usize
    }

    /// The grid point at `cell * GROUND_CELL_SIZE`. Outside the grid, it is the nearest point of the edge.
    pub fn point(&self, cell: IVec2) -> &GridPoint {
        &self.points[self.index(cell)]
    }

    /// The cell that a place is in, and its position within that cell from 0 to 1.
    fn locate(&self, at: Place) -> (IVec2, Vec2) {
        let limit = (self.half_cells + 2).as_vec2();
        let cells = (at / GROUND_CELL_SIZE).max(-limit).min(limit);
        (cells.floor().as_ivec2(), cells - cells.floor())
    }

    /// The height and the normal of the smooth (bicubic) surface through the grid.
    pub fn sample(&self, at: Place) -> (f32, Vec3) {
        let (cell, within) = self.locate(at);
        let (east, east_slope) = catmull_rom_weights(within.x);
        let (north, north_slope) = catmull_rom_weights(within.y);
        let row = |y: i32| Vec4::from([-1, 0, 1, 2].map(|x| self.point(cell + ivec2(x, y)).height));
        let rows = [-1, 0, 1, 2].map(row);
        let blend_rows = |weights: Vec4| Vec4::from(rows.map(|row| dot(row, weights)));
        let heights = blend_rows(east);
        let slope =
            vec2(dot(blend_rows(east_slope), north), dot(heights, north_slope)) / GROUND_CELL_SIZE;
        (dot(heights, north), vec3(-slope.x, 1.0, slope.y).normalize())
    }

    /// The height of the smooth surface.
    pub fn height(&self, at: Place) -> f32 {
        self.sample(at).0
    }

    /// A cheaper and rougher estimate of [`Self::height`].
    fn bilinear_height(&self, at: Place) -> f32 {
        let (cell, within) = self.locate(at);
        let corner = |x: i32, y: i32| self.point(cell + ivec2(x, y)).height;
        let row = |y: i32| corner(0, y).lerp(corner(1, y), within.x);
        row(0).lerp(row(1), within.y)
    }

    /// The distance at which a ray along the unit vector `down` meets the ground, and the normal
    /// there. It takes the ground to be flat round the point at `expected_distance`, so it suits
    /// only rays as short as a wheel's.
    pub fn cast_ray(&self, from: Vec3, down: Vec3, expected_distance: f32) -> Option<(f32, Vec3)> {
        let guess = from + down * expected_distance;
        let (height, normal) = self.sample(place(guess));
        let cosine = -down.dot(normal);
        (cosine > MIN_RAY_COSINE)
            .then(|| (expected_distance + (guess.y - height) * normal.y / cosine, normal))
    }

    /// Whether no hill stands between two points.
    pub fn has_line_of_sight(&self, from: Vec3, to: Vec3) -> bool {
        let steps = (from.distance(to) / SIGHT_STEP).ceil().min(MAX_SIGHT_STEPS) as u32;
        (1..steps)
            .map(|step| from.lerp(to, step as f32 / steps as f32))
            .all(|point| point.y > self.bilinear_height(place(point)))
    }

    /// The nearest road's node and the metres to its edge, if a road is within [`BANK_WIDTH`].
    pub fn road_at(&self, roads: &Roads, at: Place) -> Option<(NodeId, f32)> {
        let (cell, _) = self.locate(at);
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
            .map(|corner| self.point(cell + corner))
            .into_iter()
            .filter(|point| point.verge < BANK_WIDTH)
            .map(|point| (point.nearest_node, roads.verge(point.nearest_node, at)))
            .min_by(|(_, a), (_, b)| a.total_cmp(b))
    }

    /// Metres to the nearest road's edge, up to about [`BANK_WIDTH`]: negative on the road.
    pub fn verge(&self, roads: &Roads, at: Place) -> f32 {
        self.road_at(roads, at).map_or(BANK_WIDTH, |(_, verge)| verge)
    }

    /// The surface of the `[[patch]]` that covers the nearest grid point, if one does.
    pub fn patch_at(&self, at: Place) -> Option<SurfaceId> {
        let (nearest, _) = self.locate(at + GROUND_CELL_SIZE / 2.0);
        self.point(nearest).patch
    }

    /// The surface here, ignoring roads.
    pub fn off_road_surface(&self, at: Place) -> SurfaceId {
        self.patch_at(at).unwrap_or(self.default_surface)
    }

    /// The surface under a tyre here: a patch's, or else a road's, or else the terrain's.
    pub fn surface(&self, roads: &Roads, at: Place) -> SurfaceId {
        self.patch_at(at).unwrap_or_else(|| match self.road_at(roads, at) {
            Some((node, verge)) if verge <= 0.0 => roads.roads[roads[node].road].surface,
            _ => self.default_surface,
        })
    }
}

impl Area {
    /// Square metres inside both this area and `within`, counted in whole cells of the ground.
    pub fn area_within(&self, within: Rect) -> f32 {
        self.count_lattice_points(GROUND_CELL_SIZE, within) as f32
            * GROUND_CELL_SIZE
            * GROUND_CELL_SIZE
    }
}
