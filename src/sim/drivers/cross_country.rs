//! Finds a way between the trees, for the part of a course that is off the road.

use bevy::math::{IVec2, ivec2};
use pathfinding::prelude::astar;

use crate::{
    level::{HiddenGroups, Level},
    units::Place,
};

/// Metres between the points that are tried.
const GRID: f32 = 2.0;
/// Metres that a car's middle needs from anything solid, and would like.
const NEEDED: f32 = 1.15;
const COMFORTABLE: f32 = 2.3;
/// The search gives up after looking round this many points, and heads for the best so far.
const MOST_TRIES: usize = 2500;

/// Places from just after `from` up to `to`, a few metres apart.
pub fn way(level: &Level, from: Place, to: Place, hidden: HiddenGroups) -> Vec<Place> {
    if level.query(hidden).is_passable(from, to, 1.5) {
        let steps = (from.distance(to) / (1.5 * GRID)).ceil().max(1.0) as u32;
        return (1..=steps).map(|step| from.lerp(to, step as f32 / steps as f32)).collect();
    }
    let at = |cell: IVec2| from + cell.as_vec2() * GRID;
    let onward = |&cell: &IVec2| {
        let steps = (-1..=1)
            .flat_map(|x| (-1..=1).map(move |y| ivec2(x, y)))
            .filter(|step| *step != IVec2::ZERO);
        steps.filter_map(move |step| {
            let next = at(cell + step);
            let room = level
                .query(hidden)
                .in_the_way(next, COMFORTABLE)
                .map(|it| it.distance(next))
                .fold(COMFORTABLE, f32::min);
            let cost = step.as_vec2().length() * GRID + (COMFORTABLE - room) * 5.0;
            (room > NEEDED && level.bounds().contains(next))
                .then_some((cell + step, (cost * 10.0) as u32))
        })
    };
    let mut tries = 0;
    let arrived = |cell: &IVec2| {
        tries += 1;
        at(*cell).distance(to) < 1.5 * GRID || tries > MOST_TRIES
    };
    // Overrating the distance left trades the very best way for a far shorter search.
    let found = astar(&IVec2::ZERO, onward, |cell| (at(*cell).distance(to) * 13.0) as u32, arrived);
    let mut places: Vec<_> =
        found.into_iter().flat_map(|(cells, _)| cells).skip(1).map(at).collect();
    if tries <= MOST_TRIES {
        places.push(to);
    }
    places
}
