//! Which road keeps its own slope where two meet. The through road does, and the side road lies in
//! its surface until it is well clear. Two roads laid end to end count as one.

use std::{cmp::Reverse, iter::successors};

use bevy::math::{FloatExt, Vec2};

use super::{NODE_SPACING, Node, NodeId, Roads};
use crate::units::Place;

/// Metres from a through road's edge within which a side road takes its height.
const APRON: f32 = 20.0;
/// A road ends at a junction if it gets no further than this from the other's edge.
const OVERSHOOT: f32 = 8.0;
/// The cosine of the sharpest turn by which one road carries on as another.
const SHARPEST: f32 = 0.3;

/// What a road does at a junction. Each gives way to those after it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Passage {
    Ends,
    CarriesOnAsAnother,
    GoesThrough,
}

/// Of two roads that meet, the greater leads: by passage, then the wider, then the earlier.
type Rank = (Passage, f32, Reverse<NodeId>);

impl Node {
    /// At a road's end, the direction out of it.
    fn outward(&self) -> Option<Vec2> {
        match (self.previous, self.next) {
            (_, None) => Some(self.direction),
            (None, _) => Some(-self.direction),
            _ => None,
        }
    }

    fn neighbours(&self) -> impl Iterator<Item = NodeId> + use<> {
        [self.next, self.previous, self.sequel].into_iter().flatten()
    }
}

impl Roads {
    /// The nodes on each side of this one, nearest first. On a loop they never end.
    fn sides(&self, id: NodeId) -> impl Iterator<Item = impl Iterator<Item = NodeId>> {
        let step = move |&(from, to): &(NodeId, NodeId)| {
            Some((to, self[to].neighbours().find(|next| *next != from)?))
        };
        self[id].neighbours().map(move |to| successors(Some((id, to)), step).map(|(_, to)| to))
    }

    /// This node, and those for so many metres each way.
    pub(in crate::level) fn stretch(
        &self,
        id: NodeId,
        metres: f32,
    ) -> impl Iterator<Item = NodeId> {
        let count = (metres / NODE_SPACING).ceil() as usize;
        self.sides(id).flat_map(move |side| side.take(count)).chain([id])
    }

    /// The nodes whose heights a node's own is smoothed towards.
    pub(super) fn ties(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let node = &self[id];
        // A sequel's first node may be at this very place, which says nothing of the slope.
        let beyond = node.sequel.and_then(|end| self[end].next.or(self[end].previous));
        let is_equal =
            move |join: &NodeId| [node.passage, self[*join].passage] == [Passage::Ends; 2];
        let equals = node.joins.iter().copied().filter(is_equal);
        [node.next, node.previous, beyond].into_iter().flatten().chain(equals)
    }

    /// How much road a node stands for: 1, except that two ends share what lies between them.
    pub(in crate::level) fn span(&self, node: &Node) -> f32 {
        node.sequel.map_or(1.0, |end| (1.0 + self[end].at.distance(node.at) / NODE_SPACING) / 2.0)
    }

    /// The node beside a place that is reached from this one without turning off.
    pub(in crate::level) fn abreast(&self, from: NodeId, at: Place) -> NodeId {
        let away = |id: NodeId| self.verge(id, at) + self[id].half_width;
        let nearer = |id: &NodeId| {
            let least = away(*id);
            self.stretch(*id, 3.0 * NODE_SPACING).find(|step| away(*step) < least)
        };
        successors(Some(from), nearer).last().unwrap_or(from)
    }

    /// The height of the through road beside a node of a side road.
    pub(super) fn lead(&self, id: NodeId, height: impl Fn(NodeId) -> f32) -> Option<f32> {
        let (at, leader) = (self[id].at, self[id].leader?);
        let node = &self[leader];
        let ahead = (at - node.at).dot(node.direction);
        let other = if ahead > 0.0 { node.next } else { node.previous }.unwrap_or(leader);
        let share = ahead.abs() / node.at.distance(self[other].at).max(1.0);
        Some(height(leader).lerp(height(other), share.min(1.0)))
    }

    /// Of the ends that meet this one, that which leads most nearly straight on.
    fn straightest(&self, id: NodeId) -> Option<NodeId> {
        let outward = self[id].outward()?;
        let turn = |end: &NodeId| Some((-self[*end].outward()?.dot(outward), *end));
        let ends = self[id].joins.iter().filter_map(turn).filter(|(cosine, _)| *cosine > SHARPEST);
        ends.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, end)| end)
    }

    /// Pairs the ends that carry on as each other, and ranks every node. A pair has one rank.
    fn rank(&mut self) -> Vec<Rank> {
        let through = |id: NodeId| (Passage::GoesThrough, self[id].half_width, Reverse(id));
        let mut ranks: Vec<_> = self.ids().map(through).collect();
        for id in self.ids() {
            if self[id].outward().is_none() {
                continue;
            }
            let sequel = self.straightest(id).filter(|end| self.straightest(*end) == Some(id));
            let rank = sequel.map_or((Passage::Ends, 0.0, Reverse(NodeId(0))), |end| {
                let width = self[id].half_width.max(self[end].half_width);
                (Passage::CarriesOnAsAnother, width, Reverse(id.min(end)))
            });
            let inward = |id: &NodeId, end: &Node| {
                if end.next.is_some() { self[*id].next } else { self[*id].previous }
            };
            successors(Some(id), |it| inward(it, &self[id]))
                .take_while(|it| *it == id || self[*it].to_junction < OVERSHOOT)
                .for_each(|it| ranks[it.0 as usize] = rank);
            self.nodes[id.0 as usize].sequel = sequel;
        }
        self.nodes.iter_mut().zip(&ranks).for_each(|(node, rank)| node.passage = rank.0);
        ranks
    }

    /// Gives the nodes of side roads their leaders.
    pub(super) fn give_way(&mut self) {
        let ranks = self.rank();
        for id in self.ids() {
            let leads = |other: &NodeId| ranks[other.0 as usize] > ranks[id.0 as usize];
            let through = self[id].joins.iter().copied().find(leads);
            if let Some(through) = through.filter(|_| self[id].leader.is_none()) {
                self.nodes[id.0 as usize].leader = Some(self.abreast(through, self[id].at));
                self.follow(id, through, |node| node.next);
                self.follow(id, through, |node| node.previous);
            }
        }
    }

    /// Gives leaders to the nodes one way from a junction, as far as the apron reaches.
    fn follow(&mut self, mut id: NodeId, mut leader: NodeId, way: fn(&Node) -> Option<NodeId>) {
        while let Some(next) = way(&self[id]).filter(|next| self[*next].leader.is_none()) {
            (id, leader) = (next, self.abreast(leader, self[next].at));
            let is_itself = self.stretch(id, APRON).any(|it| it == leader);
            if is_itself || self.verge(leader, self[id].at) > APRON {
                return;
            }
            self.nodes[id.0 as usize].leader = Some(leader);
        }
    }
}
