//! The road network: each road's curve as evenly spaced nodes, linked wherever roads touch.

mod curve;
mod grade;
mod junction;

use std::{collections::HashMap, ops::Range};

use bevy::math::Vec2;
use pathfinding::prelude::{astar, bfs_reach};
use rstar::{RTree, primitives::GeomWithData};

pub(super) use curve::knots;
use curve::{curve, resample};
use junction::Passage;

use super::{
    SurfaceId,
    outline::nearest_on_segment,
    spec::{Markings, RoadEntry},
};
use crate::units::{Place, right_of};

/// The most metres between a road's nodes.
pub const NODE_SPACING: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u32);

/// What carries a stretch of road. Level files can give only roads on the ground so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LinkKind {
    #[default]
    Ground,
    Bridge,
    Tunnel,
    Portal,
}

/// A way from one node to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub to: NodeId,
    pub kind: LinkKind,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub at: Place,
    /// Of the road's surface, which need not be that of the ground.
    pub height: f32,
    /// The kind of the links to its own road's next and previous nodes.
    kind: LinkKind,
    pub direction: Vec2,
    pub half_width: f32,
    /// Metres from its road's start.
    pub along: f32,
    pub road: usize,
    /// Metres to the edge of the nearest other road, if one is close.
    pub to_junction: f32,
    /// The next node of the same road.
    pub next: Option<NodeId>,
    pub previous: Option<NodeId>,
    /// Nodes of other roads that can be driven to from here.
    joins: Vec<NodeId>,
    /// On a side road near a junction, the nearest node of the through road.
    pub(super) leader: Option<NodeId>,
    /// At a road's end, the end of the road that carries on from it.
    sequel: Option<NodeId>,
    passage: Passage,
    fixed_height: Option<f32>,
}

impl Node {
    /// Every way on from here: along its own road, and onto others that it touches.
    pub fn links(&self) -> impl Iterator<Item = Link> {
        let own = self.next.into_iter().chain(self.previous).map(|to| Link { to, kind: self.kind });
        own.chain(self.joins.iter().map(|&to| Link { to, kind: LinkKind::Ground }))
    }

    /// The nodes that its [`Self::links`] lead to.
    pub fn linked(&self) -> impl Iterator<Item = NodeId> {
        self.links().map(|link| link.to)
    }

    /// The place this many metres to the right of the centre line.
    pub fn beside(&self, right: f32) -> Place {
        self.at + right_of(self.direction) * right
    }
}

#[derive(Clone, Debug)]
pub struct Road {
    pub nodes: Range<usize>,
    pub length: f32,
    pub surface: SurfaceId,
    pub markings: Markings,
    closed: bool,
}

#[derive(Debug)]
pub struct Roads {
    pub roads: Vec<Road>,
    pub nodes: Vec<Node>,
    index: RTree<GeomWithData<[f32; 2], NodeId>>,
}

impl std::ops::Index<NodeId> for Roads {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl Roads {
    /// Every entry needs two distinct points.
    pub(super) fn lay<'a>(
        entries: impl Iterator<Item = (&'a RoadEntry, SurfaceId, Markings)>,
    ) -> Self {
        let (mut roads, mut nodes) = (Vec::new(), Vec::new());
        for (road, (entry, surface, markings)) in entries.enumerate() {
            let (knots, closed) = knots(entry);
            let (mut points, length) = resample(&curve(&knots, closed));
            let spacing = length / (points.len() - 1) as f32;
            points.truncate(points.len() - usize::from(closed));
            let (first, count) = (nodes.len(), points.len());
            for (i, &(at, fixed_height)) in points.iter().enumerate() {
                let next = (closed || i + 1 < count).then_some((i + 1) % count);
                let previous = (closed || i > 0).then_some((i + count - 1) % count);
                let id = |i: usize| NodeId((first + i) as u32);
                nodes.push(Node {
                    at,
                    height: 0.0,
                    kind: LinkKind::Ground,
                    direction: (points[next.unwrap_or(i)].0 - points[previous.unwrap_or(i)].0)
                        .normalize_or(Vec2::Y),
                    half_width: entry.width / 2.0,
                    along: i as f32 * spacing,
                    road,
                    to_junction: f32::MAX,
                    next: next.map(id),
                    previous: previous.map(id),
                    joins: Vec::new(),
                    leader: None,
                    sequel: None,
                    passage: Passage::GoesThrough,
                    fixed_height,
                });
            }
            roads.push(Road { nodes: first..nodes.len(), length, surface, markings, closed });
        }
        let entry =
            |(i, node): (usize, &Node)| GeomWithData::new(node.at.to_array(), NodeId(i as u32));
        let index = RTree::bulk_load(nodes.iter().enumerate().map(entry).collect());
        let mut network = Self { roads, nodes, index };
        network.join();
        network.give_way();
        network
    }

    /// Links each node to the nearest node of any other stretch that it touches.
    fn join(&mut self) {
        /// Enough to see past a node's own road, however tangled the level.
        const NEIGHBOURS: usize = 64;
        let widest = self.nodes.iter().map(|node| node.half_width).fold(0.0, f32::max);
        let reach_of = |half_width: f32| half_width + widest + 2.0 * NODE_SPACING;
        // A search among many nodes at the very same place is slow, so those nodes share one.
        let mut searches = HashMap::new();
        for id in self.ids() {
            let node = &self[id];
            let road = &self.roads[node.road];
            let search = || -> Vec<_> {
                (self.by_distance(node.at).map(|other| (self[other].at.distance(node.at), other)))
                    .take_while(|(apart, _)| *apart <= reach_of(widest))
                    .take(NEIGHBOURS)
                    .collect()
            };
            let nearest =
                searches.entry(node.at.to_array().map(f32::to_bits)).or_insert_with(search);
            let mut others: Vec<_> = (nearest.iter().copied())
                .take_while(|(apart, _)| *apart <= reach_of(node.half_width))
                .filter(|&(apart, other)| {
                    let along = (self[other].along - node.along).abs();
                    let along = if road.closed { along.min(road.length - along) } else { along };
                    self[other].road != node.road || along > 3.0 * apart + 3.0 * NODE_SPACING
                })
                .collect();
            others.sort_by(|a, b| {
                self[a.1].road.cmp(&self[b.1].road).then(a.0.total_cmp(&b.0)).then(a.1.cmp(&b.1))
            });
            others.dedup_by_key(|(_, other)| self[*other].road);
            let (half_width, is_end) =
                (node.half_width, node.next.is_none() || node.previous.is_none());
            for (apart, other) in others {
                let theirs = self[other].half_width;
                let touches = if is_end {
                    half_width + theirs + 2.0
                } else {
                    half_width.max(theirs).max(3.0)
                };
                let own = &mut self.nodes[id.0 as usize];
                own.to_junction = own.to_junction.min(apart - theirs);
                if apart <= touches && !own.joins.contains(&other) {
                    own.joins.push(other);
                    self.nodes[other.0 as usize].joins.push(id);
                }
            }
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    pub fn nearest(&self, place: Place) -> NodeId {
        self.index.nearest_neighbor(place.to_array()).map_or(NodeId(0), |entry| entry.data)
    }

    /// Every node, nearest first.
    pub fn by_distance(&self, place: Place) -> impl Iterator<Item = NodeId> {
        self.index.nearest_neighbor_iter(place.to_array()).map(|entry| entry.data)
    }

    /// The nodes in a square, in no set order.
    pub fn within(&self, min: Place, max: Place) -> impl Iterator<Item = NodeId> {
        let square = rstar::AABB::from_corners(min.to_array(), max.to_array());
        self.index.locate_in_envelope_intersecting(square).map(|entry| entry.data)
    }

    /// Metres from `place` to the road's edge near this node: negative on the road.
    pub fn verge(&self, id: NodeId, place: Place) -> f32 {
        let node = &self[id];
        let ahead = (place - node.at).dot(node.direction) > 0.0;
        let other = if ahead { node.next } else { node.previous }.map_or(node.at, |id| self[id].at);
        nearest_on_segment(node.at, other, place).distance(place) - node.half_width
    }

    /// The cheapest way between two nodes, where entering a node costs `toll` metres extra.
    pub fn route(
        &self,
        from: NodeId,
        to: NodeId,
        toll: impl Fn(NodeId) -> f32,
    ) -> Option<Vec<NodeId>> {
        let centimetres = |metres: f32| (metres * 100.0) as u32;
        let onward = |&id: &NodeId| {
            let toll = &toll;
            self[id].linked().map(move |link| {
                (link, centimetres(self[id].at.distance(self[link].at) + toll(link)) + 1)
            })
        };
        astar(&from, onward, |id| centimetres(self[*id].at.distance(self[to].at)), |id| *id == to)
            .map(|(route, _)| route)
    }

    /// Every node that can be driven to, nearest first.
    pub fn reachable(&self, from: NodeId) -> impl Iterator<Item = NodeId> {
        bfs_reach(from, |id| self[*id].linked())
    }

    /// The direction in which the road at `from` leads to `to`.
    pub fn way_to(&self, from: Place, to: Place) -> Vec2 {
        let start = &self[self.nearest(from)];
        let route = self.route(self.nearest(from), self.nearest(to), |_| 0.0).unwrap_or_default();
        let ahead = route.get(3).map_or(to, |id| self[*id].at);
        start.direction * (ahead - start.at).dot(start.direction).signum()
    }
}
