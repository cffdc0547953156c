//! The ground: one grid of heights, with the roads cut into it. Wheels, bodies and the picture
//! all take their heights from here, so roads have no seams.

use bevy::math::{FloatExt, IVec2, Rect, Vec2, Vec3, Vec4, ivec2, vec2, vec3, vec4};
use rayon::prelude::*;

use super::{NodeId, Pool, Roads, SurfaceId, spec::Area};
use crate::units::{Place, ease, place};

/// Metres between grid points.
pub const CELL: f32 = 4.0;
/// Level ground beside a road. A cell's diagonal, so that no slope reaches under the road.
const SHOULDER: f32 = 5.7;
/// Metres from a road's edge at which its cutting or bank meets the hills.
const BANK: f32 = 24.0;
/// Metres over which the ground round a pool levels out.
pub(super) const SHORE: f32 = 16.0;

#[derive(Clone, Copy, Debug)]
pub struct GridPoint {
    pub height: f32,
    /// Metres to the nearest road's edge, up to [`BANK`]: negative on it.
    pub verge: f32,
    nearest: NodeId,
    patch: Option<SurfaceId>,
}

#[derive(Debug)]
pub struct Ground {
    /// The part that can be driven on.
    pub bounds: Rect,
    /// The grid runs from `-reach` to `reach`, in cells.
    pub reach: IVec2,
    surface: SurfaceId,
    points: Vec<GridPoint>,
}

/// Catmull-Rom weights, and their derivatives.
fn weights(t: f32) -> (Vec4, Vec4) {
    let (cubic, square, linear) =
        (vec4(-0.5, 1.5, -1.5, 0.5), vec4(1.0, -2.5, 2.0, -0.5), vec4(-0.5, 0.0, 0.5, 0.0));
    (
        ((cubic * t + square) * t + linear) * t + Vec4::Y,
        (cubic * 3.0 * t + square * 2.0) * t + linear,
    )
}

fn cells_in(rect: Rect, reach: IVec2) -> impl Iterator<Item = IVec2> {
    let min = (rect.min / CELL).ceil().as_ivec2().max(-reach);
    let max = (rect.max / CELL).floor().as_ivec2().min(reach);
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| ivec2(x, y)))
}

impl Ground {
    pub(super) fn raise(
        size: Vec2,
        surface: SurfaceId,
        hills: impl Fn(Place) -> f32 + Sync,
    ) -> Self {
        let reach = (size / 2.0 / CELL).ceil().as_ivec2() + 4;
        let across = reach * 2 + 1;
        let point = |index: i32| GridPoint {
            height: hills((ivec2(index % across.x, index / across.x) - reach).as_vec2() * CELL),
            verge: BANK,
            nearest: NodeId(0),
            patch: None,
        };
        let points = (0..across.x * across.y).into_par_iter().map(point).collect();
        Self { bounds: Rect::from_center_size(Vec2::ZERO, size), reach, surface, points }
    }

    /// Near a road the ground takes a weighted mean of the nearby nodes' heights. That is level
    /// across a road, smooth along it, and blends two roads where they meet.
    pub(super) fn cut(&mut self, roads: &Roads) {
        let mut sums = vec![[0.0_f32; 2]; self.points.len()];
        for id in roads.ids() {
            let node = &roads[id];
            let radius = node.half_width + BANK + CELL;
            let softness = (node.half_width + 3.0) * (node.half_width + 3.0);
            for cell in
                cells_in(Rect::from_center_half_size(node.at, Vec2::splat(radius)), self.reach)
            {
                let at = cell.as_vec2() * CELL;
                let squared = at.distance_squared(node.at);
                if squared >= radius * radius {
                    continue;
                }
                let near = (1.0 - squared / (radius * radius)) * softness / (softness + squared);
                let weight = near * near * near * near;
                let index = self.index(cell);
                sums[index] = [sums[index][0] + weight * node.height, sums[index][1] + weight];
                let point = &mut self.points[index];
                if squared.sqrt() - node.half_width < point.verge + CELL / 2.0 {
                    let verge = roads.verge(id, at);
                    if verge < point.verge {
                        (point.verge, point.nearest) = (verge, id);
                    }
                }
            }
        }
        for (point, [sum, weight]) in self.points.iter_mut().zip(sums) {
            if weight > 0.0 {
                point.height = point.height.lerp(sum / weight, ease(BANK, SHOULDER, point.verge));
            }
        }
    }

    /// Levels the ground to a pool's plane, and sinks its bed except under roads.
    pub(super) fn flood(&mut self, pool: &Pool, depth: f32) {
        for cell in cells_in(pool.area.bounds().inflate(SHORE + CELL), self.reach) {
            let (at, index) = (cell.as_vec2() * CELL, self.index(cell));
            let (outside, point) = (pool.area.distance(at), &mut self.points[index]);
            let sunk = depth * ease(0.0, -SHORE, outside) * ease(SHOULDER, SHORE, point.verge);
            point.height =
                point.height.lerp(pool.height_at(at) - sunk, ease(SHORE + CELL, CELL, outside));
        }
    }

    pub(super) fn patch(&mut self, area: &Area, surface: SurfaceId) {
        area.fill(CELL, self.bounds, |at| {
            let index = self.index((at / CELL).round().as_ivec2());
            self.points[index].patch = Some(surface);
        });
    }

    fn index(&self, cell: IVec2) -> usize {
        let from_corner = cell.clamp(-self.reach, self.reach) + self.reach;
        (from_corner.y * (self.reach.x * 2 + 1) + from_corner.x) as usize
    }

    /// Past the grid, its edge goes on for ever.
    pub fn point(&self, cell: IVec2) -> &GridPoint {
        &self.points[self.index(cell)]
    }

    fn split(&self, at: Place) -> (IVec2, Vec2) {
        let limit = (self.reach + 2).as_vec2();
        let cells = (at / CELL).max(-limit).min(limit);
        (cells.floor().as_ivec2(), cells - cells.floor())
    }

    /// The height and the normal of the smooth surface through the grid.
    pub fn sample(&self, at: Place) -> (f32, Vec3) {
        let (cell, within) = self.split(at);
        let ((east, east_slope), (north, north_slope)) = (weights(within.x), weights(within.y));
        let row = |y: i32| Vec4::from([-1, 0, 1, 2].map(|x| self.point(cell + ivec2(x, y)).height));
        let rows = [-1, 0, 1, 2].map(row);
        let across = |weights: Vec4| Vec4::from(rows.map(|row| row.dot(weights)));
        let heights = across(east);
        let slope = vec2(across(east_slope).dot(north), heights.dot(north_slope)) / CELL;
        (heights.dot(north), vec3(-slope.x, 1.0, slope.y).normalize())
    }

    pub fn height(&self, at: Place) -> f32 {
        self.sample(at).0
    }

    fn blend(&self, at: Place, value: impl Fn(&GridPoint) -> f32) -> f32 {
        let (cell, within) = self.split(at);
        let row = |y: i32| {
            value(self.point(cell + ivec2(0, y)))
                .lerp(value(self.point(cell + ivec2(1, y))), within.x)
        };
        row(0).lerp(row(1), within.y)
    }

    /// Where a ray from `from` along the unit vector `down` meets the ground: how far, and the
    /// normal there. It is meant for rays as short as a wheel's.
    pub fn cast(&self, from: Vec3, down: Vec3, usual: f32) -> Option<(f32, Vec3)> {
        let guess = from + down * usual;
        let (height, normal) = self.sample(place(guess));
        let closing = -down.dot(normal);
        (closing > 0.3).then(|| (usual + (guess.y - height) * normal.y / closing, normal))
    }

    /// Whether no hill stands between two points.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let steps = (from.distance(to) / (1.5 * CELL)).ceil().min(200.0) as u32;
        (1..steps)
            .map(|step| from.lerp(to, step as f32 / steps as f32))
            .all(|point| point.y > self.blend(place(point), |it| it.height))
    }

    /// The nearest road's node and the metres to its edge, if one is near.
    pub fn road_at(&self, roads: &Roads, at: Place) -> Option<(NodeId, f32)> {
        let (cell, _) = self.split(at);
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
            .map(|corner| self.point(cell + corner))
            .into_iter()
            .filter(|point| point.verge < BANK)
            .map(|point| (point.nearest, roads.verge(point.nearest, at)))
            .min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Metres to the nearest road's edge, up to a bank's width: negative on it.
    pub fn verge(&self, roads: &Roads, at: Place) -> f32 {
        self.road_at(roads, at).map_or(BANK, |(_, verge)| verge)
    }

    pub fn patch_at(&self, at: Place) -> Option<SurfaceId> {
        self.point(self.split(at + CELL / 2.0).0).patch
    }

    /// The surface here, leaving roads aside.
    pub fn soil(&self, at: Place) -> SurfaceId {
        self.patch_at(at).unwrap_or(self.surface)
    }

    /// What a tyre meets here.
    pub fn surface(&self, roads: &Roads, at: Place) -> SurfaceId {
        self.patch_at(at).unwrap_or_else(|| match self.road_at(roads, at) {
            Some((node, verge)) if verge <= 0.0 => roads.roads[roads[node].road].surface,
            _ => self.surface,
        })
    }
}
