//! The driver of an ordinary car. It keeps to the right, dips its beams for others, overtakes what is
//! slow, makes room for what is quick, gives way at junctions, and parks at the end of its route.

use super::{
    drive_target::{DriveTarget, LaneAndSpeed},
    give_way::must_give_way,
    itinerary::{Itinerary, Progress, Stop},
    path_follower::PathFollower,
    pursuit::Sighting,
};
use crate::{
    level::{Level, Traffic, VehicleId, spec::Beams},
    sim::{Controls, Signal, Snapshot, VehicleState},
    units::Tick,
};

/// The share of the grip that it uses in bends.
const DARING: f32 = 0.42;
/// It keeps this many metres inside the road's leeway, and at most this many from the middle.
const INSIDE_LEEWAY: f32 = 0.7;
const WIDEST_LANE: f32 = 2.6;
/// It dips for a lit car that is within this many metres, in front of it.
const DIPS_WITHIN: f32 = 320.0;
/// It makes room for a car within this many metres behind, that is no slower than it by this many m/s.
const HURRIED_WITHIN: f32 = 30.0;
const KEEPING_UP: f32 = 1.0;
/// It then moves this many metres further over, and slows to this share of its speed.
const MAKING_ROOM: f32 = 0.7;
const HURRIED_SPEED_SHARE: f32 = 0.85;
/// It pulls onto the verge in the last metres of its route, by this many past the road's leeway.
const PARKING_METRES: f32 = 35.0;
const PARKING_OFFSET: f32 = 2.0;
/// It has parked with this many metres of course left, at under this many m/s.
const PARKED_WITHIN: f32 = 4.0;
const PARKED_SPEED: f32 = 0.5;
/// A parked car leaves the run once it is this many metres from the player.
const LEAVES_BEYOND: f32 = 450.0;
/// The least seconds between plans when it is off its course.
const REPLAN_INTERVAL: f32 = 1.0;

/// Metres right of the middle at which an ordinary driver keeps, on a road with this leeway.
pub fn own_side(leeway: f32) -> f32 {
    (leeway - INSIDE_LEEWAY).clamp(0.0, WIDEST_LANE)
}

pub struct TrafficDriver {
    pub id: VehicleId,
    speed: f32,
    itinerary: Itinerary,
    follower: PathFollower,
    next_plan: Tick,
    is_parked: bool,
}

impl TrafficDriver {
    pub fn new(traffic: &Traffic) -> Self {
        let mut stops: Vec<_> = traffic.route.iter().copied().map(Stop::from).collect();
        let end = stops.pop().map_or(traffic.spawn.at, |stop| stop.at);
        Self {
            id: traffic.spawn.id,
            speed: traffic.speed,
            itinerary: Itinerary::new(stops, Stop { at: end, wait: f32::MAX }),
            follower: PathFollower::default(),
            // One plans in each tick, so that the first is not slow.
            next_plan: Tick(traffic.spawn.id.0.into()),
            is_parked: false,
        }
    }

    /// Whether it has parked, so far away that it will not be missed.
    pub fn is_gone(&self, snapshot: &Snapshot) -> bool {
        self.is_parked
            && snapshot.vehicles[self.id].position.distance(snapshot.player().position)
                > LEAVES_BEYOND
    }

    /// Drives for one tick, and sets its car's indicator.
    pub fn drive(&mut self, level: &Level, snapshot: &mut Snapshot) -> Controls {
        let state = &snapshot.vehicles[self.id];
        self.navigate(level, snapshot);
        if self.is_parked || self.follower.course.is_empty() {
            let is_on = !self.is_parked;
            snapshot.vehicles[self.id].signal = None;
            return Controls {
                handbrake: true,
                lights: is_on,
                engine: is_on,
                ..Controls::default()
            };
        }
        let others = || snapshot.vehicles.iter().filter(|other| other.id != self.id);
        let leeway = self.follower.position.leeway;
        let mut line = LaneAndSpeed { lane: own_side(leeway), speed: self.speed };
        let mut extra_leeway = 0.0;
        if self.is_within_end(PARKING_METRES) {
            extra_leeway = PARKING_OFFSET;
            line.lane = leeway + PARKING_OFFSET;
        } else if others().any(|other| is_hurrying(state, other)) {
            line.lane += MAKING_ROOM;
            line.speed *= HURRIED_SPEED_SHARE;
        }
        if others()
            .any(|other| must_give_way(level, state, Sighting::of_vehicle(other, snapshot.tick)))
        {
            line.speed = 0.0;
        }
        let target = DriveTarget {
            urgent: true,
            extra_leeway,
            overtakes: &|_| true,
            ..DriveTarget::new(line)
        };
        let pedals = self.follower.drive(level, snapshot, self.id, target);
        let main_beam = !others().any(|other| would_dazzle(state, other));
        self.is_parked = self.is_within_end(PARKED_WITHIN) && state.speed() < PARKED_SPEED;
        snapshot.vehicles[self.id].signal = self.follower.overtaking_side().map(Signal::towards);
        Controls { main_beam, ..pedals }
    }

    fn is_within_end(&self, metres: f32) -> bool {
        self.itinerary.is_on_last_leg() && self.follower.remaining() < metres
    }

    /// Plans a course when it has none, has lost it, or has passed a place of its route.
    fn navigate(&mut self, level: &Level, snapshot: &Snapshot) {
        let state = &snapshot.vehicles[self.id];
        let now = snapshot.tick;
        let is_moving_on = self.itinerary.update(state, &self.follower, now) == Progress::MovingOn;
        if is_moving_on || (self.follower.is_lost() && now >= self.next_plan && !self.is_parked) {
            self.follower.plan(level, snapshot, state, &self.itinerary.request(DARING));
            self.next_plan = now.after(REPLAN_INTERVAL);
        }
    }
}

/// Whether `other` is close behind or alongside, and wants to get by.
fn is_hurrying(state: &VehicleState, other: &VehicleState) -> bool {
    let offset = other.position - state.position;
    offset.length_squared() < HURRIED_WITHIN * HURRIED_WITHIN
        && offset.dot(state.forward()) < 0.0
        && other.velocity.dot(state.forward()) > (state.speed() - KEEPING_UP).max(KEEPING_UP)
}

/// Whether main beams would shine at a car that shows lights.
fn would_dazzle(state: &VehicleState, other: &VehicleState) -> bool {
    let offset = other.position - state.position;
    other.beams != Beams::Dark
        && offset.length_squared() < DIPS_WITHIN * DIPS_WITHIN
        && offset.dot(state.forward()) > 0.0
}
