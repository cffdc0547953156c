//! Checks how the cars start: each has room, and each pursuer has what its start mode needs.

use bevy::math::vec2;

use super::driving::MAX_OFF_ROAD;
use crate::{
    files::Problems,
    level::{Level, Obstacle, SpawnPoint, loaded_file::LoadedFile, spec::StartMode},
};

pub fn check(level: &Level, file: &LoadedFile, problems: &mut Problems) {
    check_room_to_start(level, file, problems);
    check_start_modes(level, file, problems);
    check_traffic_routes(level, file, problems);
}

fn check_room_to_start(level: &Level, file: &LoadedFile, problems: &mut Problems) {
    let spawns: Vec<_> = level.spawns().collect();
    let path = |index: usize| match index {
        0 => "/player/at".to_owned(),
        _ if index <= level.pursuers.len() => format!("/pursuer/{}/at", index - 1),
        _ => format!("/traffic/{}/route/0", index - 1 - level.pursuers.len()),
    };
    for (index, spawn) in spawns.iter().enumerate() {
        let mut near =
            level.query(level.hidden).blocking_obstacles(spawn.at, spawn.car.body.length);
        let mut earlier = (0..index).filter(|other| !file.document.is_faulty(&path(*other)));
        if near.any(|obstacle| overlaps(spawn, obstacle)) {
            let message = "this car starts inside something solid";
            file.report(&path(index), message, "move the car or the prop", problems);
        } else if earlier.any(|other| overlaps(spawn, &footprint(spawns[other]))) {
            let message = "this car starts inside another";
            file.report(&path(index), message, "move them a car's length apart", problems);
        }
    }
}

fn check_start_modes(level: &Level, file: &LoadedFile, problems: &mut Problems) {
    for (index, pursuer) in level.pursuers.iter().enumerate() {
        let path = format!("/pursuer/{index}/start");
        if pursuer.start_mode == StartMode::Patrol && pursuer.patrol.is_empty() {
            let help = "add `patrol`, a list of places";
            file.report(&path, "this pursuer has nowhere to patrol", help, problems);
        }
        let woken =
            || level.trigger_effects.iter().any(|effects| effects.wake.contains(&pursuer.spawn.id));
        if pursuer.start_mode == StartMode::Sleep && !woken() {
            let help = "give it a `name`, and `wake` that in a trigger";
            file.warn(&path, "nothing wakes this pursuer", help, problems);
        }
    }
}

/// Warns of a place in a traffic route that no road leads to from the one before.
fn check_traffic_routes(level: &Level, file: &LoadedFile, problems: &mut Problems) {
    let roads = &level.roads;
    for (i, traffic) in level.file.traffic.iter().enumerate() {
        let mut previous = None;
        for (j, at) in traffic.route.iter().enumerate() {
            let node = roads.nearest(*at);
            let is_cut_off = |from| roads.route(from, node, |_| 0.0).is_none();
            let message = if roads.verge(node, *at) > MAX_OFF_ROAD {
                format!("no road comes within {MAX_OFF_ROAD} m of this place")
            } else if previous.replace(node).is_some_and(is_cut_off) {
                "no road leads here from the place before".to_owned()
            } else {
                continue;
            };
            let help = "move it onto a road that the car can reach";
            file.warn(&format!("/traffic/{i}/route/{j}"), message, help, problems);
        }
    }
}

/// The rectangle that a car covers where it starts.
fn footprint(spawn: &SpawnPoint) -> Obstacle {
    let half_size = vec2(spawn.car.body.width, spawn.car.body.length) / 2.0;
    Obstacle {
        at: spawn.at,
        facing: spawn.heading.direction(),
        half_size,
        round: false,
        bottom: 0.0,
        top: 0.0,
        group: None,
    }
}

/// Whether `obstacle` touches the car, taken as a capsule of the car's length and width.
fn overlaps(spawn: &SpawnPoint, obstacle: &Obstacle) -> bool {
    let body = &spawn.car.body;
    let reach = spawn.heading.direction() * (body.length - body.width) / 2.0;
    obstacle.crossing(spawn.at - reach, spawn.at + reach, body.width / 2.0).is_some()
}
