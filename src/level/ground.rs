//! The ground: one grid of heights, with the roads cut into it. Wheels, bodies and the picture
//! all take their heights from here, so roads have no seams.

use std::{collections::HashMap, iter::successors};

use bevy::math::{FloatExt, IVec2, Rect, Vec2, Vec3, Vec4, ivec2, vec2, vec3, vec4};
use rayon::prelude::*;

use super::{Node, NodeId, Pool, Roads, SurfaceId, spec::Area};
use crate::units::{Place, place, smoothstep};

/// Metres between grid points.
pub const CELL: f32 = 4.0;
/// Level ground beside a road. A cell's diagonal, so that no slope reaches under the road.
const SHOULDER: f32 = 5.7;
/// Metres from a road's edge at which its cutting or bank meets the hills.
const BANK: f32 = 24.0;
/// Metres from a through road's edge over which its surface gives way to a side road's.
const MOUTH: [f32; 2] = [3.0, 20.0];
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

/// Metres within which a node shapes the ground.
fn radius(node: &Node) -> f32 {
    node.half_width + BANK + CELL
}

/// How much a node's height counts at a place: nothing beyond its [`radius`].
fn pull(roads: &Roads, node: &Node, at: Place) -> f32 {
    let (squared, radius) = (at.distance_squared(node.at), radius(node));
    let softness = (node.half_width + 3.0) * (node.half_width + 3.0);
    let near = (1.0 - squared / (radius * radius)).max(0.0) * softness / (softness + squared);
    near * near * near * near * roads.span(node)
}

fn cells_near(node: &Node, reach: IVec2) -> impl Iterator<Item = IVec2> {
    cells_in(Rect::from_center_half_size(node.at, Vec2::splat(radius(node))), reach)
}

/// The height that the road through this node would give a place if there were no other.
fn height_alone(roads: &Roads, id: NodeId, at: Place) -> Option<f32> {
    let share = |id: NodeId| vec2(roads[id].height, 1.0) * pull(roads, &roads[id], at);
    let sum: Vec2 = roads.stretch(id, radius(&roads[id])).map(share).sum();
    (sum.y > 0.0).then(|| sum.x / sum.y)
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
    /// across a road, smooth along it, and blends two roads where they come close.
    pub(super) fn cut(&mut self, roads: &Roads) {
        let mut sums = vec![[0.0_f32; 2]; self.points.len()];
        for id in roads.ids() {
            let node = &roads[id];
            for cell in cells_near(node, self.reach) {
                let at = cell.as_vec2() * CELL;
                let weight = pull(roads, node, at);
                if weight == 0.0 {
                    continue;
                }
                let index = self.index(cell);
                sums[index] = [sums[index][0] + weight * node.height, sums[index][1] + weight];
                let point = &mut self.points[index];
                if at.distance(node.at) - node.half_width < point.verge + CELL / 2.0 {
                    let verge = roads.verge(id, at);
                    if verge < point.verge {
                        (point.verge, point.nearest) = (verge, id);
                    }
                }
            }
        }
        self.carry_through(roads, &mut sums);
        for (point, [sum, weight]) in self.points.iter_mut().zip(sums) {
            if weight > 0.0 {
                point.height =
                    point.height.lerp(sum / weight, smoothstep(BANK, SHOULDER, point.verge));
            }
        }
    }

    /// A side road is level across, so in the mean it would flatten a step into a sloping through
    /// road. Round each junction this puts back the through road's own surface.
    fn carry_through(&self, roads: &Roads, sums: &mut [[f32; 2]]) {
        /// A through road may itself give way here, and so on.
        const DEEPEST: usize = 3;
        let mut mouths = HashMap::new();
        for (node, leader) in roads.nodes.iter().filter_map(|node| Some((node, node.leader?))) {
            for cell in cells_near(node, self.reach) {
                let away = (cell.as_vec2() * CELL).distance(node.at) - node.half_width;
                let nearest = mouths.entry(cell).or_insert((away, leader));
                if away < nearest.0 {
                    *nearest = (away, leader);
                }
            }
        }
        for (cell, (away, leader)) in mouths {
            let (at, [sum, weight]) = (cell.as_vec2() * CELL, &mut sums[self.index(cell)]);
            let senior = |id: &NodeId| Some(roads.abreast(roads[*id].leader?, at));
            for through in successors(Some(roads.abreast(leader, at)), senior).take(DEEPEST) {
                let share = smoothstep(MOUTH[1], MOUTH[0], roads.verge(through, at))
                    * smoothstep(BANK, BANK / 2.0, away);
                if let Some(height) = height_alone(roads, through, at) {
                    *sum = sum.lerp(height * *weight, share);
                }
            }
        }
    }

    /// Levels the ground to a pool's plane, and sinks its bed except under roads.
    pub(super) fn flood(&mut self, pool: &Pool, depth: f32) {
        let mut measured = (Place::ZERO, 0.0_f32);
        for cell in cells_in(pool.area.bounds().inflate(SHORE + CELL), self.reach) {
            let (at, index) = (cell.as_vec2() * CELL, self.index(cell));
            // Well clear of the shore, only the side of it matters, and a nearby measure tells that.
            if measured.1.abs() - measured.0.distance(at) < SHORE + 2.0 * CELL {
                measured = (at, pool.area.distance(at));
            }
            let (outside, point) = (measured.1, &mut self.points[index]);
            let sunk =
                depth * smoothstep(0.0, -SHORE, outside) * smoothstep(SHOULDER, SHORE, point.verge);
            point.height = point
                .height
                .lerp(pool.height_at(at) - sunk, smoothstep(SHORE + CELL, CELL, outside));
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
