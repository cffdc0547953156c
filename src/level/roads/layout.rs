//! Builds the road network in plan: makes each road's nodes, and links the roads where they touch.
//! Heights come later, in `grade`.

use std::collections::HashMap;

use bevy::math::Vec2;

use super::{
    curve::{knots, resample, sample_spline},
    network::{Road, Roads},
    node::{JunctionRole, LinkKind, NODE_SPACING, Node, NodeId},
};
use crate::{
    level::{
        SurfaceId,
        spec::{Markings, RoadEntry},
    },
    units::Place,
};

/// The most nodes that one search returns: enough to see past a node's own road, however tangled
/// the level.
const MAX_NEARBY_NODES: usize = 64;
/// A road can touch itself only where the way along it is over this many times the direct way.
const MIN_DETOUR_RATIO: f32 = 3.0;
/// Metres by which a road's end may stop short of another road and still join it.
const END_GAP: f32 = 2.0;
/// Metres within which the centre lines of two roads join, however narrow they are.
const MIN_JOIN_DISTANCE: f32 = 3.0;

/// A node that a search has found.
#[derive(Clone, Copy)]
struct NearbyNode {
    id: NodeId,
    /// Metres from where the search was made.
    distance: f32,
}

/// Appends the nodes of the road with index `road` to `nodes`. Returns its length in metres, and
/// whether it is a loop.
fn add_nodes(nodes: &mut Vec<Node>, road: usize, entry: &RoadEntry) -> (f32, bool) {
    let (knots, closed) = knots(entry);
    let (mut points, length) = resample(&sample_spline(&knots, closed));
    let spacing = length / (points.len() - 1) as f32;
    if closed {
        // The last point repeats the first.
        points.pop();
    }
    let first = nodes.len();
    let count = points.len();
    let id = |i: usize| NodeId((first + i) as u32);
    for (i, point) in points.iter().enumerate() {
        let next = (closed || i + 1 < count).then_some((i + 1) % count);
        let previous = (closed || i > 0).then_some((i + count - 1) % count);
        let tangent = points[next.unwrap_or(i)].at - points[previous.unwrap_or(i)].at;
        nodes.push(Node {
            at: point.at,
            height: 0.0,
            kind: LinkKind::Ground,
            direction: tangent.normalize_or(Vec2::Y),
            half_width: entry.width / 2.0,
            along: i as f32 * spacing,
            road,
            to_junction: f32::MAX,
            next: next.map(id),
            previous: previous.map(id),
            joins: Vec::new(),
            through_node: None,
            continuation: None,
            junction_role: JunctionRole::GoesThrough,
            fixed_height: point.height,
        });
    }
    (length, closed)
}

impl Roads {
    /// Builds the network, with every height 0. Each entry must have two distinct points.
    pub(in crate::level) fn from_entries<'a>(
        entries: impl Iterator<Item = (&'a RoadEntry, SurfaceId, Markings)>,
    ) -> Self {
        let mut roads = Vec::new();
        let mut nodes = Vec::new();
        for (index, (entry, surface, markings)) in entries.enumerate() {
            let first = nodes.len();
            let (length, closed) = add_nodes(&mut nodes, index, entry);
            roads.push(Road { nodes: first..nodes.len(), length, surface, markings, closed });
        }
        let mut network = Self::new(roads, nodes);
        network.link_touching_roads();
        network.assign_through_nodes();
        network
    }

    /// Links each node to the nearest node of each other stretch of road that it touches.
    fn link_touching_roads(&mut self) {
        let max_half_width = self.nodes.iter().map(|node| node.half_width).fold(0.0, f32::max);
        let search_radius = |half_width: f32| half_width + max_half_width + 2.0 * NODE_SPACING;
        // A search among many nodes at the very same place is slow, so those nodes share one.
        let mut searches = HashMap::new();
        for id in self.ids() {
            let node = &self[id];
            let nearby = searches
                .entry(node.at.to_array().map(f32::to_bits))
                .or_insert_with(|| self.search(node.at, search_radius(max_half_width)));
            for other in self.nearest_of_each_road(node, nearby, search_radius(node.half_width)) {
                self.link_if_touching(id, other);
            }
        }
    }

    /// The nodes within `radius` of a place, nearest first.
    fn search(&self, place: Place, radius: f32) -> Vec<NearbyNode> {
        self.by_distance(place)
            .map(|id| NearbyNode { id, distance: self[id].at.distance(place) })
            .take_while(|other| other.distance <= radius)
            .take(MAX_NEARBY_NODES)
            .collect()
    }

    /// Of the `nearby` nodes within `radius`, the nearest on each road. The node's own road counts
    /// only where it has looped back.
    fn nearest_of_each_road(
        &self,
        node: &Node,
        nearby: &[NearbyNode],
        radius: f32,
    ) -> Vec<NearbyNode> {
        let road = &self.roads[node.road];
        let is_another_stretch = |other: &NearbyNode| {
            let along = (self[other.id].along - node.along).abs();
            let along = if road.closed { along.min(road.length - along) } else { along };
            self[other.id].road != node.road
                || along > MIN_DETOUR_RATIO * other.distance + MIN_DETOUR_RATIO * NODE_SPACING
        };
        let mut others: Vec<_> = (nearby.iter().copied())
            .take_while(|other| other.distance <= radius)
            .filter(is_another_stretch)
            .collect();
        others.sort_by(|a, b| {
            let by_road = self[a.id].road.cmp(&self[b.id].road);
            by_road.then(a.distance.total_cmp(&b.distance)).then(a.id.cmp(&b.id))
        });
        others.dedup_by_key(|other| self[other.id].road);
        others
    }

    /// Updates a node's `to_junction` for another road's node, and links the two if they touch.
    fn link_if_touching(&mut self, id: NodeId, other: NearbyNode) {
        let other_half_width = self[other.id].half_width;
        let node = &mut self.nodes[id.index()];
        let is_end = node.next.is_none() || node.previous.is_none();
        let join_distance = if is_end {
            node.half_width + other_half_width + END_GAP
        } else {
            node.half_width.max(other_half_width).max(MIN_JOIN_DISTANCE)
        };
        node.to_junction = node.to_junction.min(other.distance - other_half_width);
        if other.distance <= join_distance && !node.joins.contains(&other.id) {
            node.joins.push(other.id);
            self.nodes[other.id.index()].joins.push(id);
        }
    }
}
