//! Finds what makes a well-formed level unplayable, or hard to drive.

mod driving;
mod props;
mod targets;
mod text;
mod written;

use bevy::math::vec2;

pub(super) use written::written;

use super::{Level, Obstacle, SpawnPoint, loaded_file::LoadedFile, spec::StartMode};
use crate::files::Problems;

fn footprint(spawn: &SpawnPoint) -> Obstacle {
    let half = vec2(spawn.car.body.width, spawn.car.body.length) / 2.0;
    Obstacle {
        at: spawn.at,
        facing: spawn.heading.direction(),
        half,
        round: false,
        bottom: 0.0,
        top: 0.0,
        group: None,
    }
}

/// Whether `obstacle` comes within half a car's width of the line down its middle.
fn overlaps(spawn: &SpawnPoint, obstacle: &Obstacle) -> bool {
    let body = &spawn.car.body;
    let reach = spawn.heading.direction() * (body.length - body.width) / 2.0;
    obstacle.crossing(spawn.at - reach, spawn.at + reach, body.width / 2.0).is_some()
}

pub(super) fn built(level: &Level, file: &LoadedFile, problems: &mut Problems) {
    let spawns: Vec<_> = level.spawns().collect();
    let path =
        |car: usize| car.checked_sub(1).map_or("/player/at".into(), |i| format!("/pursuer/{i}/at"));
    for (index, spawn) in spawns.iter().enumerate() {
        let mut near = level.query(level.hidden).in_the_way(spawn.at, spawn.car.body.length);
        let mut earlier = (0..index).filter(|other| !file.document.is_faulty(&path(*other)));
        if near.any(|obstacle| overlaps(spawn, obstacle)) {
            file.report(
                &path(index),
                "this car starts inside something solid",
                "move the car or the prop",
                problems,
            );
        } else if earlier.any(|other| overlaps(spawn, &footprint(spawns[other]))) {
            file.report(
                &path(index),
                "this car starts inside another",
                "move them a car's length apart",
                problems,
            );
        }
    }
    for (i, pursuer) in level.pursuers.iter().enumerate() {
        let at = format!("/pursuer/{i}/start");
        if pursuer.start_mode == StartMode::Patrol && pursuer.patrol.is_empty() {
            file.report(
                &at,
                "this pursuer has nowhere to patrol",
                "add `patrol`, a list of places",
                problems,
            );
        }
        let woken = || level.effects.iter().any(|effects| effects.wake.contains(&pursuer.spawn.id));
        if pursuer.start_mode == StartMode::Sleep && !woken() {
            file.warn(
                &at,
                "nothing wakes this pursuer",
                "give it a `name`, and `wake` that in a trigger",
                problems,
            );
        }
    }
    props::check(level, file, problems);
    targets::check(level, file, problems);
    text::check(&level.file, file, problems);
    driving::reach(level, file, problems);
    driving::stacked_roads(level, file, problems);
    driving::bends_and_slopes(level, file, problems);
}
