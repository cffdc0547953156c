//! Finds what makes a well-formed level unplayable, or hard to drive.

use bevy::math::{Rect, vec2};

use super::{
    Berth, Level, Node, Obstacle,
    catalog::Open,
    files::Problems,
    spec::{LevelFile, Opening},
};
use crate::units::Place;

/// Metres: the saloon's turning circle at the middle of the car.
const TIGHTEST_BEND: f32 = 5.0;
const STEEPEST_GRADE: f32 = 0.25;
/// Metres of open country that may lie between the roads and the start or the goal.
const LONGEST_CROSSING: f32 = 30.0;

/// Checks that all which must be on the map is. Returns whether the roads are.
pub(super) fn places(
    level: &LevelFile,
    bounds: Rect,
    file: &Open,
    problems: &mut Problems,
) -> bool {
    let mut on_map = |at: Place, what: &str, margin: f32, path: &dyn Fn() -> String| {
        let inside = bounds.inflate(-margin).contains(at);
        if !inside && !problems.is_full() {
            let help = format!(
                "keep it within {} m east or west and {} m north or south of [0, 0], or enlarge the terrain's `size`",
                bounds.max.x - margin,
                bounds.max.y - margin
            );
            problems.push(file.at(&path()).problem(format!("{what} is off the map")).help(help));
        }
        inside
    };
    on_map(level.player.at, "the start", 3.0, &|| "/player/at".into());
    on_map(level.goal.at, "the goal", 0.0, &|| "/goal/at".into());
    for (i, pursuer) in level.pursuer.iter().enumerate() {
        on_map(pursuer.at, "this pursuer", 3.0, &|| format!("/pursuer/{i}/at"));
        for (j, at) in pursuer.patrol.iter().enumerate() {
            on_map(*at, "this patrol", 0.0, &|| format!("/pursuer/{i}/patrol/{j}"));
        }
    }
    let props = level.prop.iter().enumerate().filter_map(|(i, it)| Some(("prop", i, it.at?)));
    let triggers =
        level.trigger.iter().enumerate().filter_map(|(i, it)| Some(("trigger", i, it.at?)));
    let checkpoints = level.checkpoint.iter().enumerate().map(|(i, it)| ("checkpoint", i, it.at));
    let mirrors = level.mirror.iter().enumerate().map(|(i, it)| ("mirror", i, it.at));
    for (table, i, at) in props.chain(triggers).chain(checkpoints).chain(mirrors) {
        on_map(at, &format!("this {table}"), 0.0, &|| format!("/{table}/{i}/at"));
    }
    let strays = level.road.iter().enumerate().filter(|(i, road)| {
        !road.points.iter().enumerate().all(|(j, point)| {
            on_map(point.place(), "this road", 0.0, &|| format!("/road/{i}/points/{j}"))
        })
    });
    strays.count() == 0
}

fn footprint(berth: &Berth) -> Obstacle {
    let half = vec2(berth.car.body.width, berth.car.body.length) / 2.0;
    Obstacle {
        at: berth.at,
        facing: berth.heading.direction(),
        half,
        round: false,
        bottom: 0.0,
        top: 0.0,
        group: None,
    }
}

/// Whether `obstacle` comes within half a car's width of the line down its middle.
fn overlaps(berth: &Berth, obstacle: &Obstacle) -> bool {
    let body = &berth.car.body;
    let reach = berth.heading.direction() * (body.length - body.width) / 2.0;
    obstacle.crossing(berth.at - reach, berth.at + reach, body.width / 2.0).is_some()
}

pub(super) fn built(level: &Level, file: &Open, problems: &mut Problems) {
    let berths: Vec<_> = level.berths().collect();
    for (index, berth) in berths.iter().enumerate() {
        let path = index.checked_sub(1).map_or("/player/at".into(), |i| format!("/pursuer/{i}/at"));
        if level
            .in_the_way(berth.at, berth.car.body.length, level.hidden)
            .any(|obstacle| overlaps(berth, obstacle))
        {
            problems.push(
                file.at(&path)
                    .problem("this car starts inside something solid")
                    .help("move the car or the prop"),
            );
        } else if berths[..index].iter().any(|other| overlaps(berth, &footprint(other))) {
            problems.push(
                file.at(&path)
                    .problem("this car starts inside another")
                    .help("move them a car's length apart"),
            );
        }
    }
    for (i, pursuer) in level.pursuers.iter().enumerate() {
        let at = format!("/pursuer/{i}/start");
        if pursuer.opening == Opening::Patrol && pursuer.patrol.is_empty() {
            problems.push(
                file.at(&at)
                    .problem("this pursuer has nowhere to patrol")
                    .help("add `patrol`, a list of places"),
            );
        }
        if pursuer.opening == Opening::Sleep
            && !level.effects.iter().any(|effects| effects.wake.contains(&i))
        {
            problems.push(
                file.at(&at)
                    .problem("nothing wakes this pursuer")
                    .help("give it a `name`, and `wake` that in a trigger")
                    .warning(),
            );
        }
    }
    reach(level, file, problems);
    drivability(level, file, problems);
}

fn reach(level: &Level, file: &Open, problems: &mut Problems) {
    let (roads, goal) = (&level.roads, level.file.goal);
    let start = roads.nearest(level.player.at);
    let short_by = |node: &Node| node.at.distance(goal.at) - node.half_width - goal.radius;
    let nearest = roads.reachable(start).map(|id| short_by(&roads[id])).fold(f32::MAX, f32::min);
    let at = file.at("/goal/at");
    if nearest > LONGEST_CROSSING
        && nearest > short_by(&roads[roads.nearest(goal.at)]) + LONGEST_CROSSING
    {
        let message = format!(
            "the goal cannot be reached: the roads from the start end {nearest:.0} m short of it"
        );
        problems.push(at.problem(message).help("make the roads meet or cross"));
    } else if nearest > LONGEST_CROSSING {
        problems.push(
            at.problem(format!("the goal is {nearest:.0} m from any road"))
                .help("lead a road to it")
                .warning(),
        );
    }
    let rim = (0..8_u8).map(|step| {
        goal.at + crate::units::Heading(f32::from(step) * 45.0).direction() * goal.radius
    });
    if level
        .in_the_way(goal.at, 0.0, level.hidden)
        .any(|solid| solid.group.is_none() && rim.clone().all(|at| solid.distance(at) <= 0.0))
    {
        problems.push(
            at.problem("the goal cannot be reached: it is inside something solid")
                .help("move the goal or the prop"),
        );
    }
    if goal.contains(level.player.at) {
        problems
            .push(at.problem("the player starts in the goal").help("move them apart").warning());
    }
}

/// Warns of each road's tightest bend and steepest slope, at the point nearest to it.
fn drivability(level: &Level, file: &Open, problems: &mut Problems) {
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
            problems.push(
                file.at(&format!("/road/{index}/points/{point}"))
                    .problem(message)
                    .help(help)
                    .warning(),
            );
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
                "lower the `relief`, or lead the road across the slope",
            );
        }
    }
}
