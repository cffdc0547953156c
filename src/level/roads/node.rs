//! The nodes of the road network, and the links between them.

use bevy::math::Vec2;

use crate::units::{Place, right_of};

/// The greatest distance between consecutive nodes of a road, in metres.
pub const NODE_SPACING: f32 = 4.0;

/// A node's position in [`Roads::nodes`](super::Roads::nodes).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u32);

impl NodeId {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// What carries a stretch of road. Level files can give only roads on the ground so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LinkKind {
    #[default]
    Ground,
    Bridge,
    Tunnel,
    Portal,
}

/// A connection that can be driven from one node to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub to: NodeId,
    pub kind: LinkKind,
}

/// What a road does at a junction, from the lowest priority to the highest.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum JunctionRole {
    Ends,
    ContinuesAsAnother,
    GoesThrough,
}

/// A point on a road's centre line.
#[derive(Clone, Debug)]
pub struct Node {
    pub at: Place,
    /// The height of the road's surface, which need not be that of the ground.
    pub height: f32,
    /// The kind of the links to its own road's next and previous nodes.
    pub(super) kind: LinkKind,
    /// The unit vector along the road, towards the next node.
    pub direction: Vec2,
    pub half_width: f32,
    /// Metres from its road's start.
    pub along: f32,
    /// Its road's position in [`Roads::roads`](super::Roads::roads).
    pub road: usize,
    /// Metres to the edge of the nearest other road, or `f32::MAX` if none is close.
    pub to_junction: f32,
    /// The next node of the same road.
    pub next: Option<NodeId>,
    /// The previous node of the same road.
    pub previous: Option<NodeId>,
    /// Nodes of other roads that can be driven to from here.
    pub(super) joins: Vec<NodeId>,
    /// On a side road near a junction, the nearest node of the through road.
    pub(in crate::level) through_node: Option<NodeId>,
    /// At a road's end, the end node of the road that continues it.
    pub(super) continuation: Option<NodeId>,
    pub(super) junction_role: JunctionRole,
    /// The height that the level file gives here, if it gives one.
    pub(super) fixed_height: Option<f32>,
}

impl Node {
    /// Every link from this node: along its own road, and onto others that it touches.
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

    /// The direction out of the road, if this node is one of its ends.
    pub(super) fn outward(&self) -> Option<Vec2> {
        match (self.previous, self.next) {
            (_, None) => Some(self.direction),
            (None, _) => Some(-self.direction),
            _ => None,
        }
    }

    /// The adjacent nodes of its own road, and of the road that continues it.
    pub(super) fn neighbours(&self) -> impl Iterator<Item = NodeId> + use<> {
        [self.next, self.previous, self.continuation].into_iter().flatten()
    }
}
