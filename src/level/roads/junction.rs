//! Decides which road is the *through road* where two meet. The through road keeps its own slope,
//! and the *side road* takes its heights from it until it is well clear. Two roads laid end to end
//! count as one.

use std::{cmp::Reverse, iter::successors};

use super::{
    network::Roads,
    node::{JunctionRole, Node, NodeId},
};

/// Metres from a through road's edge within which a side road takes its height.
const APRON_WIDTH: f32 = 20.0;
/// A road ends at a junction if it goes less than this many metres past the other road's edge.
const MAX_OVERSHOOT: f32 = 8.0;
/// The cosine of the sharpest turn by which one road continues as another.
const MIN_CONTINUATION_COSINE: f32 = 0.3;

/// Of two roads that meet, the one with the greater priority is the through road. The fields are
/// compared in order.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Priority {
    role: JunctionRole,
    half_width: f32,
    /// Breaks a tie in favour of the road that comes first in the level file.
    order: Reverse<NodeId>,
}

impl Priority {
    /// All roads that end at a junction are equal, so none of them follows another.
    const ENDS: Self =
        Self { role: JunctionRole::Ends, half_width: 0.0, order: Reverse(NodeId(0)) };
}

impl Roads {
    /// Sets each node's `continuation`, `junction_role` and `through_node`.
    pub(super) fn assign_through_nodes(&mut self) {
        self.pair_ends();
        let priorities = self.priorities();
        for (node, priority) in self.nodes.iter_mut().zip(&priorities) {
            node.junction_role = priority.role;
        }
        for id in self.ids() {
            let outranks = |other: &NodeId| priorities[other.index()] > priorities[id.index()];
            let through = self[id].joins.iter().copied().find(outranks);
            if let Some(through) = through
                && self[id].through_node.is_none()
            {
                self.nodes[id.index()].through_node =
                    Some(self.walk_to_nearest(through, self[id].at));
                self.assign_along_apron(id, through, |node| node.next);
                self.assign_along_apron(id, through, |node| node.previous);
            }
        }
    }

    /// Pairs the road ends that are each other's straightest way on.
    fn pair_ends(&mut self) {
        for id in self.ids() {
            self.nodes[id.index()].continuation =
                self.straightest_end(id).filter(|end| self.straightest_end(*end) == Some(id));
        }
    }

    /// Of the road ends that join this one, that which leads most nearly straight on. `None` if
    /// this node is not an end.
    fn straightest_end(&self, id: NodeId) -> Option<NodeId> {
        let outward = self[id].outward()?;
        let with_cosine = |end: &NodeId| Some((-self[*end].outward()?.dot(outward), *end));
        (self[id].joins.iter())
            .filter_map(with_cosine)
            .filter(|(cosine, _)| *cosine > MIN_CONTINUATION_COSINE)
            .max_by(|(a, _), (b, _)| a.total_cmp(b))
            .map(|(_, end)| end)
    }

    /// The priority of every node. An end shares its priority with the nodes behind it that are
    /// still in the junction.
    fn priorities(&self) -> Vec<Priority> {
        let going_through = |id: NodeId| Priority {
            role: JunctionRole::GoesThrough,
            half_width: self[id].half_width,
            order: Reverse(id),
        };
        let mut priorities: Vec<_> = self.ids().map(going_through).collect();
        for end in self.ids().filter(|id| self[*id].outward().is_some()) {
            let priority = self.end_priority(end);
            let is_start = self[end].next.is_some();
            let inward = |id: &NodeId| if is_start { self[*id].next } else { self[*id].previous };
            let is_in_junction = |id: &NodeId| *id == end || self[*id].to_junction < MAX_OVERSHOOT;
            for id in successors(Some(end), inward).take_while(is_in_junction) {
                priorities[id.index()] = priority;
            }
        }
        priorities
    }

    /// The priority of a road's end. Two ends that continue each other have the same.
    fn end_priority(&self, end: NodeId) -> Priority {
        self[end].continuation.map_or(Priority::ENDS, |other| Priority {
            role: JunctionRole::ContinuesAsAnother,
            half_width: self[end].half_width.max(self[other].half_width),
            order: Reverse(end.min(other)),
        })
    }

    /// Sets `through_node` along a side road, in one direction from a junction, until the road
    /// leaves the apron.
    fn assign_along_apron(
        &mut self,
        mut id: NodeId,
        mut through: NodeId,
        step: fn(&Node) -> Option<NodeId>,
    ) {
        while let Some(next) = step(&self[id]).filter(|next| self[*next].through_node.is_none()) {
            id = next;
            through = self.walk_to_nearest(through, self[id].at);
            // Where a road meets itself, the walk can arrive at the side road's own stretch.
            let is_own_stretch = self.nodes_around(id, APRON_WIDTH).any(|near| near == through);
            if is_own_stretch || self.verge(through, self[id].at) > APRON_WIDTH {
                return;
            }
            self.nodes[id.index()].through_node = Some(through);
        }
    }
}
