//! The line along which the pack has lately seen the player go. Off the road a pursuer follows it,
//! since where one car has passed another can.

use std::collections::VecDeque;

use bevy::math::Vec2;

use super::{pursuit::Sighting, route::Waypoint};
use crate::{
    level::SpatialQuery,
    sim::VehicleState,
    units::{Place, Tick},
};

/// Metres between its points, and how many it keeps.
const STEP: f32 = 3.0;
const MAX_POINTS: usize = 60;
/// After this many seconds with no sighting, the line starts again.
const LONGEST_GAP: f32 = 1.5;
/// A pursuer is on the line within this many metres, and drives to it from within this many.
const ON_THE_LINE: f32 = 4.0;
const JOINS_WITHIN: f32 = 60.0;
/// Metres of room on each side that it needs on the way there.
const JOINING_ROOM: f32 = 1.2;
/// The line is carried on past the player for this many metres, plus this many seconds.
const GUESS_METRES: f32 = 30.0;
const GUESS_SECONDS: f32 = 5.0;
/// It is carried on round no more than this many radians of the player's present turn.
const LONGEST_GUESSED_TURN: f32 = 5.0;
/// A point is in the open with this many metres of room round it. A car may then stray by this many.
const OPEN_ROOM: f32 = 5.0;
const OPEN_LEEWAY: f32 = 3.0;

#[derive(Default)]
pub struct PlayerTrail {
    points: VecDeque<Place>,
    last_seen: Tick,
}

impl PlayerTrail {
    pub fn add(&mut self, sighting: Sighting) {
        if sighting.tick.seconds_since(self.last_seen) > LONGEST_GAP {
            self.points.clear();
        }
        self.last_seen = sighting.tick;
        if self.points.back().is_none_or(|last| last.distance(sighting.at) >= STEP) {
            if self.points.len() == MAX_POINTS {
                self.points.pop_front();
            }
            self.points.push_back(sighting.at);
        }
    }

    /// The line from a pursuer to the player and on past them, if the pursuer can get onto it.
    pub fn waypoints(
        &self,
        query: SpatialQuery,
        state: &VehicleState,
        player: Sighting,
    ) -> Option<Vec<Waypoint>> {
        let at = state.place();
        let distance = |index: &usize| self.points[*index].distance(at);
        let indices = 0..self.points.len();
        let nearest = indices.clone().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let mut places = Vec::new();
        // Where the line crosses itself, the latest part is the one to follow.
        let first = match indices.rev().find(|index| distance(index) < ON_THE_LINE) {
            Some(index) => index.saturating_sub(2),
            None => {
                let join = (nearest + 3).min(self.points.len() - 1);
                let can_join = distance(&join) < JOINS_WITHIN
                    && query.is_passable(at, self.points[join], JOINING_ROOM);
                let steps = can_join.then(|| (distance(&join) / STEP).ceil() as u32)?;
                places.extend(
                    (0..steps).map(|step| at.lerp(self.points[join], step as f32 / steps as f32)),
                );
                join
            }
        };
        places.extend(self.points.range(first..));
        let seen_count = places.len();
        places.extend(guess(player));
        let is_open = |at: &Place| query.is_clear(*at, OPEN_ROOM);
        // One tight place on the way to the player makes it all tight, so that the pursuer keeps in line.
        let leeway = if places[..seen_count].iter().all(is_open) { OPEN_LEEWAY } else { 0.0 };
        Some(places.into_iter().map(|at| Waypoint::on_trail(at, leeway)).collect())
    }
}

/// Where the player will go if they keep on as they are.
fn guess(player: Sighting) -> impl Iterator<Item = Place> {
    let speed = player.velocity.length();
    let turn = -player.yaw_rate / speed * STEP;
    let metres =
        (GUESS_METRES + speed * GUESS_SECONDS).min(LONGEST_GUESSED_TURN / turn.abs() * STEP);
    let rotation = Vec2::from_angle(turn);
    let mut step = player.velocity / speed * STEP;
    let mut at = player.at;
    (0..(metres / STEP) as u32 + 1).map(move |_| {
        at += step;
        step = rotation.rotate(step);
        at
    })
}
