//! Gives the road nodes their heights, in two steps.
//!
//! The first estimate is the height of the hills, plus a *lift* that ramps up to each height that
//! the level file fixes and to each through road. Relaxation then moves each node towards its
//! neighbours, many times over, which smooths the road and eases its steepest slopes.

use bevy::math::FloatExt;
use rayon::prelude::*;

use super::{
    network::{Road, Roads},
    node::{JunctionRole, NODE_SPACING, Node, NodeId},
};
use crate::units::{Place, smoothstep};

/// Metres of ramp for each metre that a fixed height lies above or below the hills.
const RAMP_PER_METRE: f32 = 20.0;
/// The length of the shortest ramp, in metres.
const MIN_RAMP_LENGTH: f32 = 120.0;

/// The steepest that a road climbs, as rise over run, where cuttings and banks can achieve it.
const MAX_GRADE: f32 = 0.1;
/// How many times harder a neighbour pulls on a node if the slope to it is over [`MAX_GRADE`].
const STEEP_STIFFNESS: f32 = 4.0;
/// A node's resistance to moving is this, plus [`DAMPING_PER_STIFFNESS`] times the stiffness of
/// each spring. So a pass moves it only part of the way to its neighbours.
const BASE_DAMPING: f32 = 2.0;
const DAMPING_PER_STIFFNESS: f32 = 1.25;
/// Nodes that are nearer together than this many metres count as this far apart.
const MIN_RUN: f32 = 1.0;

const PASSES: usize = 100;
/// The last passes release the fixed heights and the grade limit. That rounds off the corners
/// between fixed heights, those at the edge of a junction, and the ripple left by easing a slope.
const ROUNDING_PASSES: usize = 12;
/// Fewer nodes than this are not worth another thread.
const NODES_PER_JOB: usize = 4096;

/// A point of a road whose lift is known.
#[derive(Clone, Copy)]
struct Anchor {
    /// Metres from the road's start.
    along: f32,
    /// Metres above the hills.
    lift: f32,
}

/// A neighbour that pulls a node towards its own height.
struct Spring {
    to: NodeId,
    /// The horizontal distance to it, in metres.
    run: f32,
}

/// The lift of each of a road's `nodes`, if it is to ramp up to each of `anchors`, which are in
/// order.
fn ramp_lifts(road: &Road, nodes: &[Node], mut anchors: Vec<Anchor>) -> Vec<f32> {
    if road.closed
        && let Some(&first) = anchors.first()
        && let Some(&last) = anchors.last()
    {
        // Ramps continue across the point at which a loop closes.
        anchors.insert(0, Anchor { along: last.along - road.length, ..last });
        anchors.push(Anchor { along: first.along + road.length, ..first });
    }
    let lift = |node: &Node| {
        let next = anchors.partition_point(|anchor| anchor.along <= node.along);
        let before = next.checked_sub(1).map(|index| anchors[index]);
        let after = anchors.get(next).copied();
        let gap = before.zip(after).map_or(f32::MAX, |(before, after)| after.along - before.along);
        let ramp = |anchor: Anchor| {
            let length = (anchor.lift.abs() * RAMP_PER_METRE).max(MIN_RAMP_LENGTH).min(gap);
            anchor.lift * smoothstep(length, 0.0, (node.along - anchor.along).abs())
        };
        [before, after].into_iter().flatten().map(ramp).sum()
    };
    nodes.iter().map(lift).collect()
}

impl Roads {
    /// Gives the roads heights that follow `hills` smoothly and agree at junctions.
    pub(in crate::level) fn grade(&mut self, hills: impl Fn(Place) -> f32) {
        const FIRST_ROUNDING_PASS: usize = PASSES - ROUNDING_PASSES;
        let mut heights = self.initial_heights(hills);
        // Found only once, because there are a great many where many roads overlap.
        let springs: Vec<_> = self.ids().map(|id| self.springs(id)).collect();
        let mut converged = false;
        for pass in 0..PASSES {
            // If a pass has changed nothing, no later pass of the same kind will.
            if converged && pass != FIRST_ROUNDING_PASS {
                continue;
            }
            let is_rounding = pass >= FIRST_ROUNDING_PASS;
            let relax =
                |id: NodeId| self.relaxed_height(id, &heights, &springs[id.index()], is_rounding);
            let ids = (0..self.nodes.len() as u32).into_par_iter().with_min_len(NODES_PER_JOB);
            let relaxed: Vec<_> = ids.map(NodeId).map(relax).collect();
            converged =
                relaxed.iter().zip(&heights).all(|(new, old)| new.to_bits() == old.to_bits());
            heights = relaxed;
        }
        for (node, height) in self.nodes.iter_mut().zip(heights) {
            node.height = height;
        }
    }

    /// Each place at which the level file fixes a road's height, and that height.
    pub(in crate::level) fn fixed_heights(&self) -> Vec<(Place, f32)> {
        self.nodes.iter().filter_map(|node| Some((node.at, node.fixed_height?))).collect()
    }

    /// The first estimate of every node's height.
    fn initial_heights(&self, hills: impl Fn(Place) -> f32) -> Vec<f32> {
        let ground: Vec<_> = self.nodes.iter().map(|node| hills(node.at)).collect();

        // Each road ramps up to its own fixed heights.
        let fixed_lift = |i: usize| Some(self.nodes[i].fixed_height? - ground[i]);
        let own_lifts = self.lifts(fixed_lift);

        // It also ramps up to any road that it joins, where that is lifted further.
        let joined_lift = |i: usize| {
            (self.nodes[i].joins.iter())
                .map(|id| own_lifts[id.index()])
                .max_by(|a, b| a.abs().total_cmp(&b.abs()))
                .filter(|lift| lift.abs() > own_lifts[i].abs())
        };
        let joined_lifts = self.lifts(|i| fixed_lift(i).or_else(|| joined_lift(i)));

        // A side road also ramps up to the surface of its through road.
        let height = |id: NodeId| ground[id.index()] + joined_lifts[id.index()];
        let through_lift =
            |i: usize| Some(self.through_road_height(NodeId(i as u32), height)? - ground[i]);
        let lifts =
            self.lifts(|i| fixed_lift(i).or_else(|| through_lift(i)).or_else(|| joined_lift(i)));

        ground.iter().zip(lifts).map(|(ground, lift)| ground + lift).collect()
    }

    /// The lift of every node, given the indices of some nodes whose lifts are known.
    fn lifts(&self, known_lift: impl Fn(usize) -> Option<f32>) -> Vec<f32> {
        let anchor = |i: usize| Some(Anchor { along: self.nodes[i].along, lift: known_lift(i)? });
        let lifts_along = |road: &Road| {
            let anchors = road.nodes.clone().filter_map(anchor).collect();
            ramp_lifts(road, &self.nodes[road.nodes.clone()], anchors)
        };
        self.roads.iter().flat_map(lifts_along).collect()
    }

    /// The height of the through road beside a node, if that node is on a side road near a
    /// junction.
    fn through_road_height(&self, id: NodeId, height: impl Fn(NodeId) -> f32) -> Option<f32> {
        let through_id = self[id].through_node?;
        let through = &self[through_id];
        let ahead = (self[id].at - through.at).dot(through.direction);
        let other = if ahead > 0.0 { through.next } else { through.previous }.unwrap_or(through_id);
        let fraction = ahead.abs() / through.at.distance(self[other].at).max(MIN_RUN);
        Some(height(through_id).lerp(height(other), fraction.min(1.0)))
    }

    /// A node's springs: to its neighbours along the road, and to other roads that also end here.
    fn springs(&self, id: NodeId) -> Vec<Spring> {
        let node = &self[id];
        // The continuing road's end node may be at this very place, which says nothing of the
        // slope.
        let beyond = node.continuation.and_then(|end| self[end].next.or(self[end].previous));
        let ends_here = |node: &Node| node.junction_role == JunctionRole::Ends;
        let other_ends =
            node.joins.iter().copied().filter(|other| ends_here(node) && ends_here(&self[*other]));
        let neighbours = [node.next, node.previous, beyond].into_iter().flatten().chain(other_ends);
        neighbours
            .map(|to| Spring { to, run: self[to].at.distance(node.at).max(MIN_RUN) })
            .collect()
    }

    /// A node's height after one more pass of relaxation.
    fn relaxed_height(
        &self,
        id: NodeId,
        heights: &[f32],
        springs: &[Spring],
        is_rounding: bool,
    ) -> f32 {
        let height_of = |id: NodeId| heights[id.index()];
        let node = &self[id];
        let height = height_of(id);
        if !is_rounding && let Some(fixed) = node.fixed_height {
            return fixed;
        }
        if (!is_rounding || !node.joins.is_empty())
            && let Some(through_height) = self.through_road_height(id, height_of)
        {
            // Only half way, so that two roads converge even if each follows the other.
            return height.lerp(through_height, 0.5);
        }
        // A fixed end stays put, because its one neighbour would flatten a steady slope.
        if node.fixed_height.is_some() && springs.len() == 1 {
            return height;
        }
        let mut force = 0.0;
        let mut damping = BASE_DAMPING;
        for spring in springs {
            let rise = height_of(spring.to) - height;
            let is_too_steep = rise.abs() > MAX_GRADE * spring.run && !is_rounding;
            let factor = if is_too_steep { STEEP_STIFFNESS } else { 1.0 };
            let stiffness = factor * NODE_SPACING / spring.run;
            force += rise * stiffness;
            damping += stiffness * DAMPING_PER_STIFFNESS;
        }
        height + force / damping
    }
}
