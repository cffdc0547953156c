//! Checks that the roads lead from the start to the goal, and that a car can drive them.

use crate::{
    files::Problems,
    level::{Level, NODE_SPACING, Node, NodeId, Roads, loaded_file::LoadedFile},
    units::{Heading, Place},
};

/// The radius of the saloon's tightest turn, in metres, measured at the middle of the car.
const TURNING_RADIUS: f32 = 5.0;
/// How much of a road's width a car can use to widen its turn: one part in this many.
const WIDTH_PER_TURN_RADIUS: f32 = 8.0;
/// The smallest radius of bend that is accepted however wide the road is, in metres.
const MIN_BEND_RADIUS: f32 = 2.0;
/// The steepest slope that passes without a warning, as rise over run.
const MAX_GRADE: f32 = 0.25;
/// How far the start, the goal, a checkpoint or a trigger may be from a road, in metres.
pub const MAX_OFF_ROAD: f32 = 30.0;
const GOAL_PATH: &str = "/goal/at";

pub fn check(level: &Level, file: &LoadedFile, problems: &mut Problems) {
    check_goal_reachable(level, file, problems);
    check_start_near_road(level, file, problems);
    check_goal_not_inside_solid(level, file, problems);
    check_stacked_roads(level, file, problems);
    check_bends_and_slopes(level, file, problems);
}

/// The two places at which the road networks that contain `from` and `to` come closest together.
fn closest_places(roads: &Roads, from: NodeId, to: NodeId) -> Option<[Place; 2]> {
    let from_nodes =
        rstar::RTree::bulk_load(roads.reachable(from).map(|id| roads[id].at.to_array()).collect());
    let pair_with_nearest = |id: NodeId| {
        Some([Place::from(*from_nodes.nearest_neighbor(roads[id].at.to_array())?), roads[id].at])
    };
    roads
        .reachable(to)
        .filter_map(pair_with_nearest)
        .min_by(|[a, b], [c, d]| a.distance(*b).total_cmp(&c.distance(*d)))
}

/// Reports a goal whose road does not join the start's, and warns of one far from any road.
fn check_goal_reachable(level: &Level, file: &LoadedFile, problems: &mut Problems) {
    let roads = &level.roads;
    let goal = level.file.goal;
    let start = roads.nearest(level.player.at);
    let end = roads.nearest(goal.at);
    let distance_to_goal = |node: &Node| node.at.distance(goal.at) - node.half_width - goal.radius;
    let closest_approach =
        roads.reachable(start).map(|id| distance_to_goal(&roads[id])).fold(f32::MAX, f32::min);
    if closest_approach > distance_to_goal(&roads[end]).max(0.0) + MAX_OFF_ROAD
        && let Some([start_side, goal_side]) = closest_places(roads, start, end)
    {
        let message = "the goal cannot be reached: no road from the start joins the road to it";
        let help = format!(
            "make the roads meet or cross; they come nearest at [{:.0}, {:.0}] and [{:.0}, {:.0}]",
            start_side.x, start_side.y, goal_side.x, goal_side.y
        );
        file.report(GOAL_PATH, message, help, problems);
    } else if closest_approach > MAX_OFF_ROAD {
        file.warn(
            GOAL_PATH,
            format!("the goal is {closest_approach:.0} m from any road"),
            "lead a road to it",
            problems,
        );
    }
}

fn check_start_near_road(level: &Level, file: &LoadedFile, problems: &mut Problems) {
    let start = level.player.at;
    let off_road = level.roads.verge(level.roads.nearest(start), start);
    if off_road > MAX_OFF_ROAD {
        file.warn(
            "/player/at",
            format!("the start is {off_road:.0} m from any road"),
            "lead a road to it",
            problems,
        );
    }
}

/// Reports a goal whose whole rim, tested at eight points, is inside one permanent obstacle.
fn check_goal_not_inside_solid(level: &Level, file: &LoadedFile, problems: &mut Problems) {
    let goal = level.file.goal;
    let rim =
        (0..8_u8).map(|step| goal.at + Heading(f32::from(step) * 45.0).direction() * goal.radius);
    let mut solids =
        level.query(level.hidden).blocking_obstacles(goal.at, 0.0).filter(|it| it.group.is_none());
    if solids.any(|solid| rim.clone().all(|at| solid.distance(at) <= 0.0)) {
        let message = "the goal cannot be reached: it is inside something solid";
        file.report(GOAL_PATH, message, "move the goal or the prop", problems);
    }
}

/// Warns if a road's tightest bend or steepest slope is too much for a car. The warning points at
/// the nearest of the road's points in the file.
fn check_bends_and_slopes(level: &Level, file: &LoadedFile, problems: &mut Problems) {
    for (index, (road, entry)) in level.roads.roads.iter().zip(&level.file.road).enumerate() {
        // The greatest value of `measure` per metre between neighbouring nodes, and where it is.
        let worst = |measure: &dyn Fn(&Node, &Node) -> f32| {
            let pairs = level.roads.nodes[road.nodes.clone()].windows(2);
            pairs
                .map(|pair| {
                    (measure(&pair[0], &pair[1]) / (pair[1].along - pair[0].along), pair[0].at)
                })
                .max_by(|a, b| a.0.total_cmp(&b.0))
        };
        let mut warn = |at: Place, message: String, help: &str| {
            let distance_to = |point: &usize| entry.points[*point].place().distance(at);
            let point = (0..entry.points.len())
                .min_by(|a, b| distance_to(a).total_cmp(&distance_to(b)))
                .unwrap_or(0);
            file.warn(&format!("/road/{index}/points/{point}"), message, help, problems);
        };
        if let Some((curvature, at)) = worst(&|a, b| a.direction.angle_to(b.direction).abs())
            && curvature
                * (TURNING_RADIUS - entry.width / WIDTH_PER_TURN_RADIUS).max(MIN_BEND_RADIUS)
                > 1.0
        {
            warn(
                at,
                format!(
                    "the road bends too tightly to drive here (radius {:.1} m)",
                    1.0 / curvature
                ),
                "move the points of the bend further apart",
            );
        }
        if let Some((grade, at)) =
            worst(&|a, b| (level.ground.height(a.at) - level.ground.height(b.at)).abs())
            && grade > MAX_GRADE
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
fn check_stacked_roads(level: &Level, file: &LoadedFile, problems: &mut Problems) {
    /// Centre lines that are closer than this many metres lie on each other.
    const MAX_SEPARATION: f32 = 1.0;
    /// For how many metres they must do so to earn a warning.
    const MIN_SHARED_LENGTH: f32 = 50.0;
    let roads = &level.roads;
    let is_on_earlier = |node: &&Node| {
        node.linked().any(|id| {
            roads[id].road < node.road
                && roads.verge(id, node.at) + roads[id].half_width < MAX_SEPARATION
        })
    };
    for (index, road) in roads.roads.iter().enumerate() {
        let mut stacked = roads.nodes[road.nodes.clone()].iter().filter(is_on_earlier);
        if stacked.nth((MIN_SHARED_LENGTH / NODE_SPACING) as usize).is_some() {
            let help = "roads join where they touch: end this one where it meets the other";
            let path = format!("/road/{index}/points");
            file.warn(&path, "this road lies on top of another", help, problems);
        }
    }
}
