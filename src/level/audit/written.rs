//! What can be found wrong with a level from its file alone.

use bevy::math::Rect;

use crate::files::{Problems, nearest};
use crate::{
    level::{
        loaded_file::LoadedFile,
        roads::knots,
        spec::{ACTIONS, Area, LevelFile},
    },
    units::Place,
};

/// Returns whether the roads can be laid.
pub fn written(
    level: &LevelFile,
    bounds: Rect,
    file: &LoadedFile,
    problems: &mut Problems,
) -> bool {
    let mut can_be_laid = places(level, bounds, file, problems);
    for (i, _) in level.road.iter().enumerate().filter(|(_, road)| knots(road).0.len() == 1) {
        can_be_laid = false;
        let message = "the road's points are all in one place";
        file.report(&format!("/road/{i}/points"), message, "move them apart", problems);
    }
    let forests = level.forest.iter().enumerate().map(|(i, it)| ("forest", i, &it.area));
    let patches = level.patch.iter().enumerate().map(|(i, it)| ("patch", i, &it.area));
    let pools = level.pool.iter().enumerate().map(|(i, it)| ("pool", i, &it.area));
    let triggers = level
        .trigger
        .iter()
        .enumerate()
        .filter_map(|(i, it)| Some(("trigger", i, it.area.as_ref()?)));
    let misses = |area: &Area| area.bounds().intersect(bounds).is_empty();
    for (table, i, _) in
        forests.chain(patches).chain(pools).chain(triggers).filter(|it| misses(it.2))
    {
        let help = "give the corners of an outline on the map, in order";
        file.warn(
            &format!("/{table}/{i}/area"),
            "this area covers none of the map",
            help,
            problems,
        );
    }
    for (i, trigger) in level.trigger.iter().enumerate() {
        let braced = trigger.say.iter().flat_map(|line| line.split('{').skip(1));
        let mut words = braced.filter_map(|rest| Some(rest.split_once('}')?.0));
        if let Some(word) = words.find(|word| !ACTIONS.contains(word)) {
            let message = format!("`{word}` is not an action, so no key is shown for it");
            file.warn(&format!("/trigger/{i}/say"), message, nearest(word, ACTIONS), problems);
        }
    }
    can_be_laid
}

/// Checks that all which must be on the map is. Returns whether the roads are.
fn places(level: &LevelFile, bounds: Rect, file: &LoadedFile, problems: &mut Problems) -> bool {
    let mut on_map = |at: Place, what: &str, margin: f32, path: &dyn Fn() -> String| {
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
