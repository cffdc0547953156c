//! The heights of the roads.

use bevy::math::FloatExt;
use rayon::prelude::*;

use super::{NODE_SPACING, Node, NodeId, Road, Roads};
use crate::units::{Place, smoothstep};

/// The steepest that a road climbs, where cutting and banking can achieve it.
const EASY_GRADE: f32 = 0.1;
/// Metres of ramp for each metre that a fixed height lies above or below the hills, and the least.
const RAMP: f32 = 20.0;
const SHORTEST_RAMP: f32 = 120.0;

/// How far each of a road's nodes lies above the hills, if it is to ramp up to those that are
/// `known`. Each of these is metres along the road, and metres above the hills.
fn ramps(road: &Road, nodes: &[Node], mut known: Vec<(f32, f32)>) -> Vec<f32> {
    if let (true, Some(&first), Some(&last)) = (road.closed, known.first(), known.last()) {
        known.insert(0, (last.0 - road.length, last.1));
        known.push((first.0 + road.length, first.1));
    }
    let lift = |node: &Node| {
        let next = known.partition_point(|(along, _)| *along <= node.along);
        let sides = [next.checked_sub(1).map(|before| known[before]), known.get(next).copied()];
        let gap = sides[0].zip(sides[1]).map_or(f32::MAX, |(before, after)| after.0 - before.0);
        let share = |(along, lift): (f32, f32)| {
            let length = (lift.abs() * RAMP).max(SHORTEST_RAMP).min(gap);
            lift * smoothstep(length, 0.0, (node.along - along).abs())
        };
        sides.into_iter().flatten().map(share).sum()
    };
    nodes.iter().map(lift).collect()
}

impl Roads {
    /// The hills, with ramps up to each fixed height, to the roads that those raise, and from side
    /// roads to through roads.
    fn first_heights(&self, hills: impl Fn(Place) -> f32) -> Vec<f32> {
        let ground: Vec<_> = self.nodes.iter().map(|node| hills(node.at)).collect();
        let lifts = |known: &dyn Fn(usize) -> Option<f32>| -> Vec<f32> {
            let road = |road: &Road| {
                let known =
                    road.nodes.clone().filter_map(|i| Some((self.nodes[i].along, known(i)?)));
                ramps(road, &self.nodes[road.nodes.clone()], known.collect())
            };
            self.roads.iter().flat_map(road).collect()
        };
        let fixed = |i: usize| Some(self.nodes[i].fixed_height? - ground[i]);
        let own = lifts(&fixed);
        let joined = |i: usize| {
            let theirs = self.nodes[i].joins.iter().map(|id| own[id.0 as usize]);
            theirs
                .max_by(|a, b| a.abs().total_cmp(&b.abs()))
                .filter(|lift| lift.abs() > own[i].abs())
        };
        let raised = lifts(&|i| fixed(i).or_else(|| joined(i)));
        let height = |id: NodeId| ground[id.0 as usize] + raised[id.0 as usize];
        let led = |i: usize| Some(self.lead(NodeId(i as u32), height)? - ground[i]);
        let all = lifts(&|i| fixed(i).or_else(|| led(i)).or_else(|| joined(i)));
        ground.iter().zip(all).map(|(ground, lift)| ground + lift).collect()
    }

    /// Gives the roads heights that follow `hills` smoothly and agree at junctions.
    pub(in crate::level) fn grade(&mut self, hills: impl Fn(Place) -> f32) {
        const PASSES: usize = 100;
        /// The last passes round off the corners between fixed heights, those at the edge of a
        /// junction, and the ripple that easing a steep grade leaves.
        const FREE_PASSES: usize = 12;
        /// Fewer than this are not worth another thread.
        const NODES_PER_JOB: usize = 4096;
        let mut heights = self.first_heights(hills);
        // Found once, each with its length: where many roads overlap, there are a great many.
        let ties_of = |id: NodeId| -> Vec<_> {
            self.ties(id).map(|link| (link, self[link].at.distance(self[id].at).max(1.0))).collect()
        };
        let ties: Vec<_> = self.ids().map(ties_of).collect();
        let mut settled = false;
        for pass in 0..PASSES {
            let is_free = pass >= PASSES - FREE_PASSES;
            // After a pass that has changed nothing, neither will any like it.
            if settled && pass != PASSES - FREE_PASSES {
                continue;
            }
            let height = |id: NodeId| heights[id.0 as usize];
            let relax = |id: NodeId| {
                let (node, own) = (&self[id], height(id));
                if let Some(fixed) = node.fixed_height.filter(|_| !is_free) {
                    return fixed;
                }
                if let Some(led) =
                    self.lead(id, height).filter(|_| !is_free || !node.joins.is_empty())
                {
                    // Half way, so that two roads that each give way to the other settle.
                    return own.lerp(led, 0.5);
                }
                let (mut pull, mut weight) = (0.0, 2.0);
                let ties = &ties[id.0 as usize];
                for &(link, run) in ties {
                    let rise = height(link) - own;
                    let stiffness =
                        if rise.abs() > EASY_GRADE * run && !is_free { 4.0 } else { 1.0 }
                            * NODE_SPACING
                            / run;
                    pull += rise * stiffness;
                    weight += stiffness * 1.25;
                }
                // An end has one neighbour, which would bend a steady slope level.
                if node.fixed_height.is_some() && ties.len() == 1 {
                    own
                } else {
                    own + pull / weight
                }
            };
            let ids = (0..self.nodes.len() as u32).into_par_iter().with_min_len(NODES_PER_JOB);
            let relaxed: Vec<_> = ids.map(NodeId).map(relax).collect();
            settled = relaxed.iter().zip(&heights).all(|(new, old)| new.to_bits() == old.to_bits());
            heights = relaxed;
        }
        self.nodes.iter_mut().zip(heights).for_each(|(node, height)| node.height = height);
    }

    /// The places at which the file gives the height.
    pub(in crate::level) fn fixed_heights(&self) -> Vec<(Place, f32)> {
        self.nodes.iter().filter_map(|node| Some((node.at, node.fixed_height?))).collect()
    }
}
