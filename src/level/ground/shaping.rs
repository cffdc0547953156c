//! Changes the ground while a level is built: cuts the roads into it, levels it round pools, and
//! paints patches of other surfaces on it.

use std::{collections::HashMap, iter::successors};

use bevy::math::{FloatExt, IVec2, Rect, Vec2, ivec2, vec2};

use super::{BANK_WIDTH, GROUND_CELL_SIZE, Ground};
use crate::{
    level::{Node, NodeId, Pool, Roads, SurfaceId, spec::Area},
    units::{Place, smoothstep},
};

/// Metres of level ground beside a road: a cell's diagonal, so that no slope reaches under the
/// road.
const SHOULDER_WIDTH: f32 = 5.7;
/// Metres past a road's edge that set the scale on which a node's weight falls with distance.
const WEIGHT_FALLOFF_MARGIN: f32 = 3.0;
/// Metres from a through road's edge between which its surface blends into a side road's.
const JUNCTION_BLEND_START: f32 = 3.0;
const JUNCTION_BLEND_END: f32 = 20.0;
/// A through road may itself be the side road of another. This many are followed.
const MAX_THROUGH_ROADS: usize = 3;
/// Metres over which the ground round a pool levels out, and over which its bed sinks.
pub const SHORE_WIDTH: f32 = 16.0;

/// The running totals for a weighted mean of road heights.
#[derive(Clone, Copy, Default)]
struct WeightedHeight {
    sum: f32,
    weight: f32,
}

/// The side road that is nearest to a grid point.
#[derive(Clone, Copy)]
struct NearestSideRoad {
    /// Metres from the grid point to its edge.
    distance: f32,
    through_node: NodeId,
}

/// The grid points in a rectangle, for a grid that extends `half_size` cells from the origin.
fn cells_in(rect: Rect, half_size: IVec2) -> impl Iterator<Item = IVec2> {
    let min = (rect.min / GROUND_CELL_SIZE).ceil().as_ivec2().max(-half_size);
    let max = (rect.max / GROUND_CELL_SIZE).floor().as_ivec2().min(half_size);
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| ivec2(x, y)))
}

/// The grid points in the square round a node's [`influence_radius`].
fn cells_near(node: &Node, half_size: IVec2) -> impl Iterator<Item = IVec2> {
    cells_in(Rect::from_center_half_size(node.at, Vec2::splat(influence_radius(node))), half_size)
}

/// Metres within which a node shapes the ground.
fn influence_radius(node: &Node) -> f32 {
    node.half_width + BANK_WIDTH + GROUND_CELL_SIZE
}

/// How much a node's height counts at a place. It is 0 beyond the node's [`influence_radius`].
fn node_weight(roads: &Roads, node: &Node, at: Place) -> f32 {
    let distance_squared = at.distance_squared(node.at);
    let radius = influence_radius(node);
    let falloff = node.half_width + WEIGHT_FALLOFF_MARGIN;
    let falloff_squared = falloff * falloff;
    let closeness = (1.0 - distance_squared / (radius * radius)).max(0.0) * falloff_squared
        / (falloff_squared + distance_squared);
    closeness * closeness * closeness * closeness * roads.length_weight(node)
}

/// The height that the road through this node would give a place if there were no other road.
fn height_from_one_road(roads: &Roads, id: NodeId, at: Place) -> Option<f32> {
    // Each term is a weighted height in x, and its weight in y.
    let term = |id: NodeId| vec2(roads[id].height, 1.0) * node_weight(roads, &roads[id], at);
    let total: Vec2 = roads.nodes_around(id, influence_radius(&roads[id])).map(term).sum();
    (total.y > 0.0).then(|| total.x / total.y)
}

impl Ground {
    /// Near a road the ground takes a weighted mean of the nearby nodes' heights. That is level
    /// across a road, smooth along it, and blends two roads where they come close.
    pub(in crate::level) fn cut_roads(&mut self, roads: &Roads) {
        let mut means = vec![WeightedHeight::default(); self.points.len()];
        for id in roads.ids() {
            self.add_node(roads, id, &mut means);
        }
        self.restore_through_roads(roads, &mut means);
        for (point, mean) in self.points.iter_mut().zip(means) {
            if mean.weight > 0.0 {
                let blend = smoothstep(BANK_WIDTH, SHOULDER_WIDTH, point.verge);
                point.height = point.height.lerp(mean.sum / mean.weight, blend);
            }
        }
    }

    /// Adds a node's height to the means of the grid points round it, and updates their verges.
    fn add_node(&mut self, roads: &Roads, id: NodeId, means: &mut [WeightedHeight]) {
        let node = &roads[id];
        for cell in cells_near(node, self.half_cells) {
            let at = cell.as_vec2() * GROUND_CELL_SIZE;
            let weight = node_weight(roads, node, at);
            if weight == 0.0 {
                continue;
            }
            let index = self.index(cell);
            means[index].sum += weight * node.height;
            means[index].weight += weight;
            let point = &mut self.points[index];
            // A cheap test first: can the road near this node be the nearest so far?
            if at.distance(node.at) - node.half_width < point.verge + GROUND_CELL_SIZE / 2.0 {
                let verge = roads.verge(id, at);
                if verge < point.verge {
                    point.verge = verge;
                    point.nearest_node = id;
                }
            }
        }
    }

    /// A side road is level across, so in the mean it would flatten a step into a sloping through
    /// road. Round each junction this puts back the through road's own surface.
    fn restore_through_roads(&self, roads: &Roads, means: &mut [WeightedHeight]) {
        for (cell, side_road) in self.nearest_side_roads(roads) {
            let at = cell.as_vec2() * GROUND_CELL_SIZE;
            let mean = &mut means[self.index(cell)];
            let first = roads.walk_to_nearest(side_road.through_node, at);
            let next = |id: &NodeId| Some(roads.walk_to_nearest(roads[*id].through_node?, at));
            for through in successors(Some(first), next).take(MAX_THROUGH_ROADS) {
                let blend =
                    smoothstep(JUNCTION_BLEND_END, JUNCTION_BLEND_START, roads.verge(through, at))
                        * smoothstep(BANK_WIDTH, BANK_WIDTH / 2.0, side_road.distance);
                if let Some(height) = height_from_one_road(roads, through, at) {
                    mean.sum = mean.sum.lerp(height * mean.weight, blend);
                }
            }
        }
    }

    /// The nearest side road to each grid point that is near a junction.
    fn nearest_side_roads(&self, roads: &Roads) -> HashMap<IVec2, NearestSideRoad> {
        let mut side_roads = HashMap::new();
        for node in &roads.nodes {
            let Some(through_node) = node.through_node else { continue };
            for cell in cells_near(node, self.half_cells) {
                let distance =
                    (cell.as_vec2() * GROUND_CELL_SIZE).distance(node.at) - node.half_width;
                let candidate = NearestSideRoad { distance, through_node };
                let nearest = side_roads.entry(cell).or_insert(candidate);
                if distance < nearest.distance {
                    *nearest = candidate;
                }
            }
        }
        side_roads
    }

    /// Levels the ground to a pool's plane, and sinks its bed by `depth` metres except under roads.
    pub(in crate::level) fn carve_pool(&mut self, pool: &Pool, depth: f32) {
        let mut measured_at = Place::ZERO;
        // Metres from the pool's outline: negative inside.
        let mut distance = 0.0_f32;
        for cell in
            cells_in(pool.area.bounds().inflate(SHORE_WIDTH + GROUND_CELL_SIZE), self.half_cells)
        {
            let at = cell.as_vec2() * GROUND_CELL_SIZE;
            // Measuring is slow. Far from the outline only the sign matters, so the last
            // measurement will do.
            if distance.abs() - measured_at.distance(at) < SHORE_WIDTH + 2.0 * GROUND_CELL_SIZE {
                measured_at = at;
                distance = pool.area.distance(at);
            }
            let index = self.index(cell);
            let point = &mut self.points[index];
            let bed_depth = depth
                * smoothstep(0.0, -SHORE_WIDTH, distance)
                * smoothstep(SHOULDER_WIDTH, SHORE_WIDTH, point.verge);
            let blend = smoothstep(SHORE_WIDTH + GROUND_CELL_SIZE, GROUND_CELL_SIZE, distance);
            point.height = point.height.lerp(pool.height_at(at) - bed_depth, blend);
        }
    }

    /// Gives the grid points in an area another surface.
    pub(in crate::level) fn paint_patch(&mut self, area: &Area, surface: SurfaceId) {
        area.for_each_lattice_point(GROUND_CELL_SIZE, self.bounds, |at| {
            let index = self.index((at / GROUND_CELL_SIZE).round().as_ivec2());
            self.points[index].patch = Some(surface);
        });
    }
}
