//! Drives a car along a [`Course`], for every computer driver.
//!
//! It steers by pure pursuit: along the arc to a point a little way ahead. It also keeps off trees
//! and other cars, turns round when the course is behind it, and reverses when stuck.

use bevy::math::Vec2;

use super::{
    avoidance::{self, Clearance},
    course::{Course, PathProjection},
    drive_target::{CRAWL, DriveTarget},
    route::{Going, RouteRequest},
    steering,
    unstick::Unstick,
};
use crate::{
    level::{Level, VehicleId},
    sim::{Controls, Ignition, Snapshot, VehicleState},
    units::{Place, Side, place, right_of, smoothstep},
};

/// It looks round at the other cars once in this many ticks.
const TRAFFIC_INTERVAL: usize = 4;
/// It is lost when this many metres outside the course's leeway, or this many before its start.
const LOST_ASIDE: f32 = 5.0;
const LOST_BEHIND: f32 = 10.0;
/// It aims this many metres plus this many seconds ahead: with room, and among trees.
const AIM_METRES: f32 = 4.5;
const AIM_SECONDS: f32 = 0.45;
const CLOSE_AIM_METRES: f32 = 3.5;
const CLOSE_AIM_SECONDS: f32 = 0.3;
/// It obeys the speed limit this many seconds ahead.
const LIMIT_SECONDS: f32 = 0.25;
/// As a bend takes from the first to the second m/s², it keeps this many metres further from the edge.
const EASY_TURN: f32 = 3.5;
const HARD_TURN: f32 = 6.5;
const BEND_MARGIN: f32 = 1.6;
/// Above this speed, in m/s, it allows for the car sliding as well as for where it points.
const SLIDES_FROM: f32 = 6.0;
/// It is turning round while the aim point is less far ahead than this share of how far aside.
const TURNING_ROUND: f32 = 0.6;
/// It slows when the aim point is further aside than this share of how far ahead.
const SHARP_TURN: f32 = 0.45;
/// It looks out for obstacles when this many metres outside the course's leeway.
const STRAYED: f32 = 1.0;
/// The share of the road's speed limit that it keeps to out there, where there is less grip.
const VERGE_SPEED_SHARE: f32 = 0.75;

#[derive(Debug, Default)]
pub struct PathFollower {
    pub course: Course,
    /// Where the car is on the course.
    pub position: PathProjection,
    unstick: Unstick,
    /// The side, -1 or 1, to which it is turning round. It keeps to that until it faces its course.
    turning_round: Option<f32>,
    /// What the other cars left it when it last looked.
    clearance: Option<Clearance>,
}

/// The point that a driver steers for, in metres from its car.
struct Aim {
    ahead: f32,
    right: f32,
    distance_squared: f32,
}

/// How a driver means to move in this tick.
struct Motion {
    curvature: f32,
    speed: f32,
    /// The side, -1 or 1, to which the course lies.
    side: f32,
    /// Whether no way forward is free.
    is_blocked: bool,
}

impl Aim {
    fn at(point: Place, state: &VehicleState) -> Self {
        let travel: Vec2 = if state.forward_speed() > SLIDES_FROM {
            place(state.velocity).normalize().midpoint(state.facing())
        } else {
            state.facing()
        };
        let offset = point - state.place();
        Self {
            ahead: offset.dot(travel),
            right: offset.dot(right_of(travel)),
            distance_squared: offset.length_squared(),
        }
    }
}

impl PathFollower {
    pub fn plan(
        &mut self,
        level: &Level,
        snapshot: &Snapshot,
        state: &VehicleState,
        request: &RouteRequest,
    ) {
        self.follow(Course::plan(level, snapshot, state, request), state);
    }

    pub fn follow(&mut self, course: Course, state: &VehicleState) {
        self.course = course;
        self.position = self.course.project(state.place(), &PathProjection::default());
    }

    /// Whether the course no longer starts from where the car is.
    pub fn is_lost(&self) -> bool {
        self.course.is_empty()
            || self.position.lane.abs() > self.position.leeway + LOST_ASIDE
            || self.position.along < -LOST_BEHIND
    }

    /// The side on which it is passing a slower car, if it is.
    pub fn overtaking_side(&self) -> Option<Side> {
        self.clearance?.overtaking
    }

    /// Metres to the end of the course.
    pub fn remaining(&self) -> f32 {
        self.course.length() - self.position.along
    }

    /// Drives the car `id` for one tick.
    pub fn drive(
        &mut self,
        level: &Level,
        snapshot: &Snapshot,
        id: VehicleId,
        target: DriveTarget,
    ) -> Controls {
        let state = &snapshot.vehicles[id];
        let car = level.car(id);
        let query = level.query(snapshot.hidden);
        let speed = state.forward_speed();
        self.position = self.course.project(state.place(), &self.position);

        let clearance = self.watch_traffic(level, snapshot, id, target);
        let lane = clearance.swerve.unwrap_or(target.lane);
        let aim = Aim::at(
            self.aim_point(
                lane,
                speed,
                target.urgent || clearance.swerve.is_some(),
                target.extra_leeway,
            ),
            state,
        );
        let is_lined_up = aim.ahead > aim.right.abs();
        if let Some(controls) = self.unstick.reverse(query, car, state, snapshot.tick, is_lined_up)
        {
            return controls;
        }

        let mut limit =
            self.course.speed_limit_ahead(&self.position, speed.max(0.0) * LIMIT_SECONDS);
        if self.position.going == Going::ClearRoad
            && self.position.lane.abs() > self.position.leeway + STRAYED
        {
            limit *= VERGE_SPEED_SHARE;
        }
        let wanted_speed = if target.is_reckless { target.speed } else { target.speed.min(limit) };
        let mut motion = self.motion_towards(&aim, wanted_speed.min(clearance.speed_limit));
        if !target.is_reckless && self.is_near_obstacles(speed) && motion.speed > steering::STOP {
            motion.swerve_to(steering::free_curvature(query, car, state, motion.curvature));
        }

        let wants_to_move = wanted_speed > 1.0 && state.ignition == Ignition::Running;
        if self.unstick.is_stuck(speed, wants_to_move, motion.is_blocked) {
            let side = self.unstick.start_reversing(state, motion.side, snapshot.tick);
            self.turning_round = self.turning_round.map(|_| side);
        }
        let steer = steering::steer_for(car, state, motion.curvature);
        steering::pedals_for(state, motion.speed).with_steer(steer)
    }

    fn watch_traffic(
        &mut self,
        level: &Level,
        snapshot: &Snapshot,
        id: VehicleId,
        target: DriveTarget,
    ) -> Clearance {
        if (snapshot.tick.index() + id.index()).is_multiple_of(TRAFFIC_INTERVAL) {
            self.clearance = None;
        }
        let look =
            || avoidance::clearance(level, &self.course, &self.position, snapshot, id, target);
        *self.clearance.get_or_insert_with(look)
    }

    fn aim_point(&self, mut lane: f32, speed: f32, is_urgent: bool, extra_leeway: f32) -> Place {
        let distance = if self.position.leeway > 0.0 {
            AIM_METRES + AIM_SECONDS * speed.abs()
        } else {
            CLOSE_AIM_METRES + CLOSE_AIM_SECONDS * speed.abs()
        };
        if lane.abs() > 1.0 && !is_urgent {
            let turn =
                self.course.sharpest_curvature(&self.position, 2.0 * distance) * speed * speed;
            let margin = BEND_MARGIN * smoothstep(EASY_TURN, HARD_TURN, turn);
            let widest = (self.position.leeway + extra_leeway - margin).max(0.0);
            lane = lane.clamp(-widest, widest);
        }
        self.course.place_ahead(&self.position, distance, lane, extra_leeway)
    }

    /// The arc to the aim point, at no more speed than it allows.
    fn motion_towards(&mut self, aim: &Aim, mut speed: f32) -> Motion {
        // With the course behind it either way round will do, and changing its mind gets it nowhere.
        let side = self.turning_round.filter(|_| aim.ahead < 0.0).unwrap_or(aim.right.signum());
        self.turning_round = (aim.ahead < aim.right.abs() * TURNING_ROUND).then_some(side);
        let mut right = aim.right;
        if self.turning_round.is_some() {
            speed = speed.min(CRAWL);
            // This asks for more than full lock.
            right = aim.distance_squared.copysign(side);
        } else if aim.right.abs() > aim.ahead * SHARP_TURN {
            speed = speed.min(2.0 * CRAWL);
        }
        let curvature = 2.0 * right / aim.distance_squared.max(1.0);
        Motion { curvature, speed, side: right.signum(), is_blocked: false }
    }

    /// Whether it is worth looking for obstacles: not at speed on a clear road or the player's trail.
    fn is_near_obstacles(&self, speed: f32) -> bool {
        self.position.going == Going::Rough
            || self.position.lane.abs() > self.position.leeway + STRAYED
            || speed < 2.0 * CRAWL
    }
}

impl Motion {
    /// Takes the nearest free curvature, if there is one, and slows for whatever is in the way.
    fn swerve_to(&mut self, free: Option<f32>) {
        match free {
            Some(curvature) if curvature == self.curvature => {}
            Some(curvature) => {
                self.curvature = curvature;
                self.speed = self.speed.min(1.5 * CRAWL);
            }
            None => {
                self.is_blocked = true;
                self.speed = self.speed.min(CRAWL / 2.0);
            }
        }
    }
}
