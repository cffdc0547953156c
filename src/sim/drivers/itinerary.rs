//! A list of places to drive through in order, for traffic and for the bot.

use std::collections::VecDeque;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{path_follower::PathFollower, route::RouteRequest};
use crate::{
    sim::VehicleState,
    units::{Place, Tick},
};

/// A car has passed a place within this many metres of it, beyond its own distance from the middle
/// of the road.
const PASSING_RADIUS: f32 = 7.0;
/// It has come to the end of its course with this many metres left.
const COURSE_END: f32 = 2.0;
/// Below this speed, in m/s, it has stopped.
const STOPPED: f32 = 0.5;

/// A place to drive to.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stop {
    /// As [east, north].
    #[schemars(with = "[f32; 2]")]
    pub at: Place,
    /// Seconds to stand there. Left out, it drives on through.
    #[serde(default)]
    #[schemars(range(min = 0, max = 7200))]
    pub wait: f32,
}

impl From<Place> for Stop {
    fn from(at: Place) -> Self {
        Self { at, wait: 0.0 }
    }
}

/// What a driver should do about its itinerary in this tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    Driving,
    Waiting,
    /// It is done with a stop, and needs a course to the next.
    MovingOn,
}

pub struct Itinerary {
    /// Those that it has yet to reach. The last is never taken off.
    stops: VecDeque<Stop>,
    waits_until: Option<Tick>,
}

impl Itinerary {
    /// It goes through `stops` to `end`.
    pub fn new(stops: impl IntoIterator<Item = Stop>, end: Stop) -> Self {
        Self { stops: stops.into_iter().chain([end]).collect(), waits_until: None }
    }

    pub fn is_on_last_leg(&self) -> bool {
        self.stops.len() == 1
    }

    /// The route to the next stop. It looks past one that it will drive through, so as to slow for
    /// a turn just after it.
    pub fn request(&self, daring: f32) -> RouteRequest<'static> {
        let next = self.stops[0];
        let stop = next.wait > 0.0;
        let then = self.stops.get(1).filter(|_| !stop).map(|after| after.at);
        RouteRequest { stop, then, ..RouteRequest::new(next.at, daring) }
    }

    /// Notes whether the car has reached the next stop, or has waited there long enough.
    pub fn update(&mut self, state: &VehicleState, follower: &PathFollower, now: Tick) -> Progress {
        let next = self.stops[0];
        if self.is_on_last_leg() || follower.course.is_empty() {
            return Progress::Driving;
        }
        let is_there = next.at.distance(state.place())
            < PASSING_RADIUS + follower.position.lane.abs()
            || follower.remaining() < COURSE_END;
        let has_arrived = is_there && (next.wait == 0.0 || state.speed() < STOPPED);
        if has_arrived && self.waits_until.is_none() {
            self.waits_until = Some(now.after(next.wait));
        }
        match self.waits_until {
            None => Progress::Driving,
            Some(until) if now < until => Progress::Waiting,
            Some(_) => {
                self.waits_until = None;
                self.stops.pop_front();
                Progress::MovingOn
            }
        }
    }
}
