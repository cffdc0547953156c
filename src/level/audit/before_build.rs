//! The checks that need only the level's file. They run before anything is built, since roads that
//! are off the map or have no length cannot be laid.

use bevy::math::Rect;

use crate::{
    files::{Problems, did_you_mean},
    level::{
        loaded_file::LoadedFile,
        roads::knots,
        spec::{ACTIONS, LevelFile},
    },
    units::Place,
};

/// How far inside the edge of the map a car must start, in metres.
const SPAWN_MARGIN: f32 = 3.0;

/// Checks a level's file against the map's `bounds`. Returns whether its roads can be laid.
pub fn check_before_build(
    level: &LevelFile,
    bounds: Rect,
    file: &LoadedFile,
    problems: &mut Problems,
) -> bool {
    let mut can_be_laid = check_places_on_map(level, bounds, file, problems);
    for (i, _) in level.road.iter().enumerate().filter(|(_, road)| knots(road).0.len() == 1) {
        can_be_laid = false;
        let message = "the road's points are all in one place";
        file.report(&format!("/road/{i}/points"), message, "move them apart", problems);
    }
    check_areas_on_map(level, bounds, file, problems);
    check_actions_in_text(level, file, problems);
    can_be_laid
}

fn check_areas_on_map(level: &LevelFile, bounds: Rect, file: &LoadedFile, problems: &mut Problems) {
    let forests = level.forest.iter().enumerate().map(|(i, it)| ("forest", i, &it.area));
    let patches = level.patch.iter().enumerate().map(|(i, it)| ("patch", i, &it.area));
    let pools = level.pool.iter().enumerate().map(|(i, it)| ("pool", i, &it.area));
    let triggers = level
        .trigger
        .iter()
        .enumerate()
        .filter_map(|(i, it)| Some(("trigger", i, it.area.as_ref()?)));
    for (table, i, area) in forests.chain(patches).chain(pools).chain(triggers) {
        if area.bounds().intersect(bounds).is_empty() {
            let path = format!("/{table}/{i}/area");
            let help = "give the corners of an outline on the map, in order";
            file.warn(&path, "this area covers none of the map", help, problems);
        }
    }
}

/// Warns of a word in braces, in a trigger's `say`, that is not one of the [`ACTIONS`].
fn check_actions_in_text(level: &LevelFile, file: &LoadedFile, problems: &mut Problems) {
    for (i, trigger) in level.trigger.iter().enumerate() {
        let braced = trigger.say.iter().flat_map(|line| line.split('{').skip(1));
        let mut words = braced.filter_map(|rest| Some(rest.split_once('}')?.0));
        if let Some(word) = words.find(|word| !ACTIONS.contains(word)) {
            let message = format!("`{word}` is not an action, so no key is shown for it");
            file.warn(&format!("/trigger/{i}/say"), message, did_you_mean(word, ACTIONS), problems);
        }
    }
}

/// Reports each place that is off the map. Returns whether all the roads are on it.
fn check_places_on_map(
    level: &LevelFile,
    bounds: Rect,
    file: &LoadedFile,
    problems: &mut Problems,
) -> bool {
    let mut require_on_map = |at: Place, what: &str, margin: f32, path: &dyn Fn() -> String| {
        let inside = bounds.inflate(-margin).contains(at);
        if !inside && problems.wants_errors() {
            let help = format!(
                "keep it within {} m east or west and {} m north or south of [0, 0], or enlarge the terrain's `size`",
                bounds.max.x - margin,
                bounds.max.y - margin
            );
            problems.push(file.at(&path()).problem(format!("{what} is off the map")).help(help));
        }
        inside
    };
    require_on_map(level.player.at, "the start", SPAWN_MARGIN, &|| "/player/at".into());
    require_on_map(level.goal.at, "the goal", 0.0, &|| "/goal/at".into());
    for (i, pursuer) in level.pursuer.iter().enumerate() {
        require_on_map(pursuer.at, "this pursuer", SPAWN_MARGIN, &|| format!("/pursuer/{i}/at"));
        for (j, at) in pursuer.patrol.iter().enumerate() {
            require_on_map(*at, "this patrol", 0.0, &|| format!("/pursuer/{i}/patrol/{j}"));
        }
    }
    for (i, traffic) in level.traffic.iter().enumerate() {
        for (j, at) in traffic.route.iter().enumerate() {
            let margin = if j == 0 { SPAWN_MARGIN } else { 0.0 };
            require_on_map(*at, "this route", margin, &|| format!("/traffic/{i}/route/{j}"));
        }
    }
    let props = level.prop.iter().enumerate().filter_map(|(i, it)| Some(("prop", i, it.at?)));
    let triggers =
        level.trigger.iter().enumerate().filter_map(|(i, it)| Some(("trigger", i, it.at?)));
    let checkpoints = level.checkpoint.iter().enumerate().map(|(i, it)| ("checkpoint", i, it.at));
    let mirrors = level.mirror.iter().enumerate().map(|(i, it)| ("mirror", i, it.at));
    for (table, i, at) in props.chain(triggers).chain(checkpoints).chain(mirrors) {
        require_on_map(at, &format!("this {table}"), 0.0, &|| format!("/{table}/{i}/at"));
    }
    let mut roads_on_map = true;
    for (i, road) in level.road.iter().enumerate() {
        // `all` stops early, so only the first stray point of each road is reported.
        roads_on_map &= road.points.iter().enumerate().all(|(j, point)| {
            require_on_map(point.place(), "this road", 0.0, &|| format!("/road/{i}/points/{j}"))
        });
    }
    roads_on_map
}
