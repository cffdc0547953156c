//! Finds a path between the trees and round deep water, for the part of a course that is off the road: A* on a grid.

use bevy::math::{IVec2, ivec2};
use pathfinding::prelude::astar;

use crate::{
    level::{HiddenGroups, Level},
    units::Place,
};

/// Metres between the points that are tried.
const GRID: f32 = 2.0;
/// Metres between the places of a straight path, and within which a search has arrived.
const STRIDE: f32 = 1.5 * GRID;
/// Metres that a car's middle needs from anything solid, and would like.
const NEEDED: f32 = 1.15;
const COMFORTABLE: f32 = 2.3;
/// Metres of room on both sides with which a straight line needs no search.
const STRAIGHT_MARGIN: f32 = 1.5;
/// Metres of detour that are worth one more metre of room.
const COST_OF_CROWDING: f32 = 5.0;
/// Units of the search's whole-number cost for a metre travelled, and for a metre still to go.
/// Overrating the second gives up the very best path for a far shorter search.
const COST_PER_METRE: f32 = 10.0;
const ESTIMATE_PER_METRE: f32 = 13.0;
/// The search gives up after looking round this many points, and heads for the best so far.
const MOST_TRIES: usize = 2500;

/// Places from just after `from` up to `to`, a few metres apart.
pub fn path(level: &Level, from: Place, to: Place, hidden: HiddenGroups) -> Vec<Place> {
    let query = level.query(hidden);
    let steps = (from.distance(to) / STRIDE).ceil().max(1.0) as u32;
    let straight = (1..=steps).map(|step| from.lerp(to, step as f32 / steps as f32));
    if query.is_passable(from, to, STRAIGHT_MARGIN)
        && !straight.clone().any(|at| query.is_deep_water(at))
    {
        return straight.collect();
    }
    let place_of = |cell: IVec2| from + cell.as_vec2() * GRID;
    let successors = |&cell: &IVec2| {
        let steps = (-1..=1)
            .flat_map(|x| (-1..=1).map(move |y| ivec2(x, y)))
            .filter(|step| *step != IVec2::ZERO);
        steps.filter_map(move |step| {
            let next = place_of(cell + step);
            let obstacles = query.blocking_obstacles(next, COMFORTABLE);
            let room = obstacles.map(|it| it.distance(next)).fold(COMFORTABLE, f32::min);
            let cost = step.as_vec2().length() * GRID + (COMFORTABLE - room) * COST_OF_CROWDING;
            (room > NEEDED && level.bounds().contains(next) && !query.is_deep_water(next))
                .then_some((cell + step, (cost * COST_PER_METRE) as u32))
        })
    };
    let estimate = |cell: &IVec2| (place_of(*cell).distance(to) * ESTIMATE_PER_METRE) as u32;
    let mut tries = 0;
    let is_done = |cell: &IVec2| {
        tries += 1;
        place_of(*cell).distance(to) < STRIDE || tries > MOST_TRIES
    };
    let (cells, _cost) = astar(&IVec2::ZERO, successors, estimate, is_done).unwrap_or_default();
    let mut places: Vec<_> = cells.into_iter().skip(1).map(place_of).collect();
    if tries <= MOST_TRIES {
        places.push(to);
    }
    places
}
