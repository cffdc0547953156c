//! Warns of a goal, checkpoint or trigger that a player on the road would miss, or reach at once.

use super::driving::MAX_OFF_ROAD;
use crate::{
    files::Problems,
    level::{
        Level, Roads,
        loaded_file::LoadedFile,
        spec::{Area, Circle},
    },
    units::Place,
};

/// The shortest distance from the start to the goal's edge that passes without a warning, in
/// metres.
const MIN_DRIVE: f32 = 25.0;

pub fn check(level: &Level, file: &LoadedFile, problems: &mut Problems) {
    let goal = level.file.goal;
    let drive = goal.at.distance(level.player.at) - goal.radius;
    if drive <= 0.0 {
        file.warn("/goal/at", "the player starts in the goal", "move them apart", problems);
    } else if drive < MIN_DRIVE {
        let message =
            format!("the goal begins only {drive:.0} m from the start, so it is won at once");
        let help = "move them apart; the goal is open from the start, even on a circuit";
        file.warn("/goal/at", message, help, problems);
    }
    warn_if_narrow(level, goal, "goal", "/goal", file, problems);
    for (index, checkpoint) in level.file.checkpoint.iter().enumerate() {
        let path = format!("/checkpoint/{index}");
        warn_if_narrow(level, *checkpoint, "checkpoint", &path, file, problems);
        if !is_circle_near_road(&level.roads, *checkpoint) {
            warn_of_no_road("checkpoint", &format!("{path}/at"), file, problems);
        }
    }
    for (index, trigger) in level.file.trigger.iter().enumerate() {
        if trigger.circle().is_some_and(|circle| !is_circle_near_road(&level.roads, circle)) {
            warn_of_no_road("trigger", &format!("/trigger/{index}/at"), file, problems);
        }
        // An area that is off the map has a warning of its own.
        let on_map = |area: &&Area| !area.bounds().intersect(level.ground.bounds).is_empty();
        if trigger.area.iter().filter(on_map).any(|area| !is_area_near_road(&level.roads, area)) {
            warn_of_no_road("trigger", &format!("/trigger/{index}/area"), file, problems);
        }
    }
}

/// Warns of a circle on a road that is narrower than the road. `what` names it in the message.
fn warn_if_narrow(
    level: &Level,
    circle: Circle,
    what: &str,
    path: &str,
    file: &LoadedFile,
    problems: &mut Problems,
) {
    let node = level.roads.nearest(circle.at);
    let half_width = level.roads[node].half_width;
    if level.roads.verge(node, circle.at) <= 0.0 && circle.radius < half_width {
        let message = format!(
            "the {what} is narrower than its road ({} m against {} m), so a car can drive past it",
            circle.radius * 2.0,
            half_width * 2.0
        );
        let help = format!("give it a `radius` of {half_width} or more");
        file.warn(&format!("{path}/radius"), message, help, problems);
    }
}

fn warn_of_no_road(what: &str, path: &str, file: &LoadedFile, problems: &mut Problems) {
    let message = format!("no road comes within {MAX_OFF_ROAD} m of this {what}");
    file.warn(path, message, "move it, or lead a road to it", problems);
}

fn is_circle_near_road(roads: &Roads, circle: Circle) -> bool {
    roads.verge(roads.nearest(circle.at), circle.at) - circle.radius <= MAX_OFF_ROAD
}

fn is_area_near_road(roads: &Roads, area: &Area) -> bool {
    // The distance to an outline is slow to compute. By the triangle inequality, the last distance
    // that was measured rules out the following nodes until one could be near enough.
    let mut measured_at = Place::ZERO;
    let mut measured = 0.0;
    roads.nodes.iter().any(|node| {
        let near_enough = node.half_width + MAX_OFF_ROAD;
        if measured - node.at.distance(measured_at) > near_enough {
            return false;
        }
        measured_at = node.at;
        measured = area.distance(node.at);
        measured <= near_enough
    })
}
