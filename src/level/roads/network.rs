//! [`Roads`], the graph of all road nodes, with its spatial searches and route finding.

use std::{
    iter::successors,
    ops::{Index, Range},
};

use bevy::math::Vec2;
use pathfinding::prelude::{astar, bfs_reach};
use rstar::{AABB, RTree, primitives::GeomWithData};

use super::node::{NODE_SPACING, Node, NodeId};
use crate::{
    level::{SurfaceId, spec::Markings},
    mirror::polygon::nearest_on_segment,
    units::Place,
};

/// One `[[road]]` of the level file.
#[derive(Clone, Debug)]
pub struct Road {
    /// Its part of [`Roads::nodes`], in order from its start.
    pub nodes: Range<usize>,
    /// Metres along its centre line.
    pub length: f32,
    pub surface: SurfaceId,
    pub markings: Markings,
    /// Whether it is a loop.
    pub(super) closed: bool,
}

/// All of a level's roads. Index it with a [`NodeId`] to get a [`Node`].
#[derive(Debug)]
pub struct Roads {
    pub roads: Vec<Road>,
    pub nodes: Vec<Node>,
    spatial_index: RTree<GeomWithData<[f32; 2], NodeId>>,
}

impl Index<NodeId> for Roads {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}

/// Searches and routes.
impl Roads {
    pub(super) fn new(roads: Vec<Road>, nodes: Vec<Node>) -> Self {
        let entry =
            |(i, node): (usize, &Node)| GeomWithData::new(node.at.to_array(), NodeId(i as u32));
        let spatial_index = RTree::bulk_load(nodes.iter().enumerate().map(entry).collect());
        Self { roads, nodes, spatial_index }
    }

    pub fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    pub fn nearest(&self, place: Place) -> NodeId {
        self.spatial_index.nearest_neighbor(place.to_array()).map_or(NodeId(0), |entry| entry.data)
    }

    /// Every node, nearest first.
    pub fn by_distance(&self, place: Place) -> impl Iterator<Item = NodeId> {
        self.spatial_index.nearest_neighbor_iter(place.to_array()).map(|entry| entry.data)
    }

    /// The nodes in a rectangle, in no particular order.
    pub fn within(&self, min: Place, max: Place) -> impl Iterator<Item = NodeId> {
        let rectangle = AABB::from_corners(min.to_array(), max.to_array());
        self.spatial_index.locate_in_envelope_intersecting(rectangle).map(|entry| entry.data)
    }

    /// Metres from `place` to the road's edge near this node: negative on the road.
    pub fn verge(&self, id: NodeId, place: Place) -> f32 {
        let node = &self[id];
        let is_ahead = (place - node.at).dot(node.direction) > 0.0;
        let neighbour = if is_ahead { node.next } else { node.previous };
        let segment_end = neighbour.map_or(node.at, |id| self[id].at);
        nearest_on_segment(node.at, segment_end, place).distance(place) - node.half_width
    }

    /// The shortest route between two nodes, where entering a node adds `extra_cost` metres.
    pub fn route(
        &self,
        from: NodeId,
        to: NodeId,
        extra_cost: impl Fn(NodeId) -> f32,
    ) -> Option<Vec<NodeId>> {
        // The search needs costs that are totally ordered, so they are whole centimetres.
        let centimetres = |metres: f32| (metres * 100.0) as u32;
        let steps_from = |&id: &NodeId| {
            let extra_cost = &extra_cost;
            self[id].linked().map(move |next| {
                (next, centimetres(self[id].at.distance(self[next].at) + extra_cost(next)) + 1)
            })
        };
        let heuristic = |id: &NodeId| centimetres(self[*id].at.distance(self[to].at));
        astar(&from, steps_from, heuristic, |id| *id == to).map(|(route, _)| route)
    }

    /// Every node that can be driven to, in breadth-first order.
    pub fn reachable(&self, from: NodeId) -> impl Iterator<Item = NodeId> {
        bfs_reach(from, |id| self[*id].linked())
    }

    /// Which of its two directions to take along the road at `from`, in order to reach `to`.
    pub fn direction_towards(&self, from: Place, to: Place) -> Vec2 {
        /// The direction is judged from the node this far along the route.
        const LOOKAHEAD_NODES: usize = 3;
        let start = &self[self.nearest(from)];
        let route = self.route(self.nearest(from), self.nearest(to), |_| 0.0).unwrap_or_default();
        let ahead = route.get(LOOKAHEAD_NODES).map_or(to, |id| self[*id].at);
        start.direction * (ahead - start.at).dot(start.direction).signum()
    }
}

/// Walks along a road without turning off it. Two roads laid end to end count as one.
impl Roads {
    /// For each direction from this node, the nodes that way, nearest first. On a loop they never
    /// end.
    fn walks_from(&self, id: NodeId) -> impl Iterator<Item = impl Iterator<Item = NodeId>> {
        let step = move |&(from, to): &(NodeId, NodeId)| {
            Some((to, self[to].neighbours().find(|next| *next != from)?))
        };
        self[id].neighbours().map(move |to| successors(Some((id, to)), step).map(|(_, to)| to))
    }

    /// The nodes for this many metres in each direction, and then the node itself.
    pub(in crate::level) fn nodes_around(
        &self,
        id: NodeId,
        metres: f32,
    ) -> impl Iterator<Item = NodeId> {
        let count = (metres / NODE_SPACING).ceil() as usize;
        self.walks_from(id).flat_map(move |walk| walk.take(count)).chain([id])
    }

    /// Walks from a node for as long as that gets nearer to `place`, and returns the last node.
    pub(in crate::level) fn walk_to_nearest(&self, from: NodeId, place: Place) -> NodeId {
        /// Metres of road that are searched, in each direction, for the next step.
        const SEARCH_DISTANCE: f32 = 3.0 * NODE_SPACING;
        let distance = |id: NodeId| self.verge(id, place) + self[id].half_width;
        let nearer = |id: &NodeId| {
            let current = distance(*id);
            self.nodes_around(*id, SEARCH_DISTANCE).find(|step| distance(*step) < current)
        };
        successors(Some(from), nearer).last().unwrap_or(from)
    }

    /// The length of road that a node stands for, in node spacings. It is 1, except that two ends
    /// which continue each other share the gap between them.
    pub(in crate::level) fn length_weight(&self, node: &Node) -> f32 {
        node.continuation
            .map_or(1.0, |end| (1.0 + self[end].at.distance(node.at) / NODE_SPACING) / 2.0)
    }
}
