//! Notices that the player's car is stuck, and finds the place on the road to put it back.

use pathfinding::prelude::bfs_reach;

use super::{Controls, Snapshot};
use crate::{
    level::{Level, NodeId, Obstacle},
    units::{Heading, Place, Tick},
};

/// The car is stuck after this many seconds of pedal in which it has stayed slower than
/// `STUCK_SPEED` m/s, and near one place: within `STUCK_RADIUS` metres at full pedal, and less
/// at less, since a car that is asked to creep is not stuck.
const STUCK_AFTER: f32 = 3.0;
const STUCK_SPEED: f32 = 2.0;
const STUCK_RADIUS: f32 = 4.0;
/// Metres between the car's body and another's, at the least, where it is set down.
const CAR_GAP: f32 = 2.0;
/// How many of the nearest road nodes are tried for one with no wall before it.
const NODES_TRIED: usize = 200;

pub(super) struct Recovery {
    /// Where the car last was on a road, or else where it started.
    last_on_road: Place,
    /// Where it began to get nowhere, and the seconds of pedal since.
    stalled_at: Place,
    stalled_seconds: f32,
}

impl Recovery {
    pub fn new(start: Place) -> Self {
        Self { last_on_road: start, stalled_at: start, stalled_seconds: 0.0 }
    }

    /// Follows the car through the tick that has just been made, and sets `snapshot.stuck`.
    pub fn update(&mut self, level: &Level, controls: Controls, snapshot: &mut Snapshot) {
        let player = snapshot.player();
        let at = player.place();
        if level.query(snapshot.hidden).verge(at) <= 0.0 {
            self.last_on_road = at;
        }
        let pedal = controls.throttle().max(controls.brake());
        let is_trying = pedal > 0.0 && controls.engine && !controls.handbrake;
        let has_moved = is_trying && at.distance(self.stalled_at) > STUCK_RADIUS * pedal;
        if player.speed() >= STUCK_SPEED || has_moved {
            self.stalled_at = at;
            self.stalled_seconds = 0.0;
        } else if is_trying {
            self.stalled_seconds += Tick::SECONDS;
        }
        snapshot.stuck = self.stalled_seconds > STUCK_AFTER;
    }

    /// Where a stuck car goes when its driver asks: a free spot on the stretch of road that it left.
    pub fn request(&mut self, level: &Level, snapshot: &Snapshot) -> Option<(Place, Heading)> {
        let at =
            snapshot.stuck.then(|| nearest_free_road(level, snapshot, self.last_on_road))??;
        *self = Self::new(at);
        Some((at, Heading::of(level.roads.direction_towards(at, level.file.goal.at))))
    }
}

/// Whether the player's car can be set down here, clear of scenery, deep water and other cars.
pub fn has_room(level: &Level, snapshot: &Snapshot, at: Place) -> bool {
    let room = level.player.car.body.length * 0.6;
    let mut others = snapshot.others();
    level.query(snapshot.hidden).is_clear(at, room)
        && !level.query(snapshot.hidden).is_deep_water(at)
        && others.all(|car| car.bounding_box(level.car(car.id)).distance(at) > room + CAR_GAP)
}

/// The nearest spot of road that [`has_room`], and is on the same side of every wall as `near`.
/// From a place that is walled off from all roads, it starts from the nearest road.
pub fn nearest_free_road(level: &Level, snapshot: &Snapshot, near: Place) -> Option<Place> {
    let roads = &level.roads;
    // A car can go round a post or a tree. One that a hot reload has built over must get out.
    let is_wall = |obstacle: &Obstacle| {
        !obstacle.round
            && obstacle.distance(near) > 0.0
            && level.query(snapshot.hidden).stops_cars(obstacle)
    };
    let is_open = |from: Place, to: Place| {
        let mut between = level.query(snapshot.hidden).obstacles_along(from, to);
        !between.any(|obstacle| obstacle.crossing(from, to, 0.0).is_some() && is_wall(obstacle))
    };
    let first = roads.by_distance(near).take(NODES_TRIED).find(|id| is_open(near, roads[*id].at));
    let successors = |&id: &NodeId| {
        roads[id].linked().filter(move |link| is_open(roads[id].at, roads[*link].at))
    };
    bfs_reach(first.unwrap_or_else(|| roads.nearest(near)), successors)
        .map(|id| roads[id].at)
        .find(|at| has_room(level, snapshot, *at))
}
