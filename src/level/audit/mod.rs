//! Finds what makes a well-formed level unplayable, or hard to drive.

mod driving;
mod props;
mod targets;
mod text;
mod written;

use bevy::math::vec2;

pub(super) use written::written;

use super::{Berth, Level, Obstacle, files::Problems, open::Open, spec::Opening};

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
    let path =
        |car: usize| car.checked_sub(1).map_or("/player/at".into(), |i| format!("/pursuer/{i}/at"));
    for (index, berth) in berths.iter().enumerate() {
        let mut near = level.in_the_way(berth.at, berth.car.body.length, level.hidden);
        let mut earlier = (0..index).filter(|other| !file.document.is_faulty(&path(*other)));
        if near.any(|obstacle| overlaps(berth, obstacle)) {
            file.report(
                &path(index),
                "this car starts inside something solid",
                "move the car or the prop",
                problems,
            );
        } else if earlier.any(|other| overlaps(berth, &footprint(berths[other]))) {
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
        if pursuer.opening == Opening::Patrol && pursuer.patrol.is_empty() {
            file.report(
                &at,
                "this pursuer has nowhere to patrol",
                "add `patrol`, a list of places",
                problems,
            );
        }
        let woken = || level.effects.iter().any(|effects| effects.wake.contains(&i));
        if pursuer.opening == Opening::Sleep && !woken() {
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
