//! Whether the roads lead to the goal, and can be driven.

use crate::files::Problems;
use crate::{
    level::{Level, NODE_SPACING, Node, NodeId, Roads, loaded_file::LoadedFile},
    units::{Heading, Place},
};

/// Metres: the saloon's turning circle at the middle of the car.
const TIGHTEST_BEND: f32 = 5.0;
const STEEPEST_GRADE: f32 = 0.25;
/// Metres of open country that may lie between the roads and the start or the goal.
pub const LONGEST_CROSSING: f32 = 30.0;

/// The places at which the networks of two nodes come nearest each other.
fn gap(roads: &Roads, from: NodeId, to: NodeId) -> Option<[Place; 2]> {
    let ours =
        rstar::RTree::bulk_load(roads.reachable(from).map(|id| roads[id].at.to_array()).collect());
    let across = |id: NodeId| {
        Some([Place::from(*ours.nearest_neighbor(roads[id].at.to_array())?), roads[id].at])
    };
    roads
        .reachable(to)
        .filter_map(across)
        .min_by(|[a, b], [c, d]| a.distance(*b).total_cmp(&c.distance(*d)))
}

pub fn reach(level: &Level, file: &LoadedFile, problems: &mut Problems) {
    const PATH: &str = "/goal/at";
    let (roads, goal) = (&level.roads, level.file.goal);
    let (start, end) = (roads.nearest(level.player.at), roads.nearest(goal.at));
    let short_by = |node: &Node| node.at.distance(goal.at) - node.half_width - goal.radius;
    let nearest = roads.reachable(start).map(|id| short_by(&roads[id])).fold(f32::MAX, f32::min);
    if nearest > short_by(&roads[end]).max(0.0) + LONGEST_CROSSING
        && let Some([ours, theirs]) = gap(roads, start, end)
    {
        let message = "the goal cannot be reached: no road from the start joins the road to it";
        let help = format!(
            "make the roads meet or cross; they come nearest at [{:.0}, {:.0}] and [{:.0}, {:.0}]",
            ours.x, ours.y, theirs.x, theirs.y
        );
        file.report(PATH, message, help, problems);
    } else if nearest > LONGEST_CROSSING {
        file.warn(
            PATH,
            format!("the goal is {nearest:.0} m from any road"),
            "lead a road to it",
            problems,
        );
    }
    let astray = roads.verge(start, level.player.at);
    if astray > LONGEST_CROSSING {
        file.warn(
            "/player/at",
            format!("the start is {astray:.0} m from any road"),
            "lead a road to it",
            problems,
        );
    }
    let rim =
        (0..8_u8).map(|step| goal.at + Heading(f32::from(step) * 45.0).direction() * goal.radius);
    let mut solids =
        level.query(level.hidden).in_the_way(goal.at, 0.0).filter(|it| it.group.is_none());
    if solids.any(|solid| rim.clone().all(|at| solid.distance(at) <= 0.0)) {
        let message = "the goal cannot be reached: it is inside something solid";
        file.report(PATH, message, "move the goal or the prop", problems);
    }
}

/// Warns of each road's tightest bend and steepest slope, at the point nearest to it.
pub fn bends_and_slopes(level: &Level, file: &LoadedFile, problems: &mut Problems) {
    for (index, (road, entry)) in level.roads.roads.iter().zip(&level.file.road).enumerate() {
        let worst = |measure: &dyn Fn(&Node, &Node) -> f32| {
            let pairs = level.roads.nodes[road.nodes.clone()].windows(2);
            pairs
                .map(|pair| {
                    (measure(&pair[0], &pair[1]) / (pair[1].along - pair[0].along), pair[0].at)
                })
                .max_by(|a, b| a.0.total_cmp(&b.0))
        };
        let mut warn = |at: Place, message: String, help: &str| {
            let apart = |point: &usize| entry.points[*point].place().distance(at);
            let point =
                (0..entry.points.len()).min_by(|a, b| apart(a).total_cmp(&apart(b))).unwrap_or(0);
            file.warn(&format!("/road/{index}/points/{point}"), message, help, problems);
        };
        if let Some((bend, at)) = worst(&|a, b| a.direction.angle_to(b.direction).abs())
            && bend * (TIGHTEST_BEND - entry.width / 8.0).max(2.0) > 1.0
        {
            warn(
                at,
                format!("the road bends too tightly to drive here (radius {:.1} m)", 1.0 / bend),
                "move the points of the bend further apart",
            );
        }
        if let Some((grade, at)) =
            worst(&|a, b| (level.ground.height(a.at) - level.ground.height(b.at)).abs())
            && grade > STEEPEST_GRADE
        {
            warn(
                at,
                format!("the road is too steep to drive here ({:.0}%)", grade * 100.0),
                "lower the `relief`, ease the heights of its points, or lead it across the slope",
            );
        }
    }
}

/// Warns of each road that runs along the middle of an earlier one, as a pasted copy does.
pub fn stacked_roads(level: &Level, file: &LoadedFile, problems: &mut Problems) {
    /// Metres between the two centre lines, and along them, that make one road lie on another.
    const APART: f32 = 1.0;
    const SHARED: f32 = 50.0;
    let roads = &level.roads;
    let is_on_earlier = |node: &&Node| {
        node.linked().any(|id| {
            roads[id].road < node.road && roads.verge(id, node.at) + roads[id].half_width < APART
        })
    };
    for (index, road) in roads.roads.iter().enumerate() {
        let mut stacked = roads.nodes[road.nodes.clone()].iter().filter(is_on_earlier);
        if stacked.nth((SHARED / NODE_SPACING) as usize).is_some() {
            let help = "roads join where they touch: end this one where it meets the other";
            let path = format!("/road/{index}/points");
            file.warn(&path, "this road lies on top of another", help, problems);
        }
    }
}
