//! The hands and feet that every computer driver shares: follows a course, keeps off trees and
//! other cars, and backs out when stuck.

use bevy::math::Vec2;

use super::{
    avoidance::{self, Room},
    course::{Course, PathProjection},
    route::RouteRequest,
};
use crate::{
    level::{Level, VehicleId, spec::CarSpec},
    sim::{Controls, Ignition, Snapshot, VehicleState, car::steering_lock},
    units::{Place, Tick, right_of, smoothstep},
};

/// Seconds without moving after which a driver backs out.
const STUCK_AFTER: f32 = 0.9;
/// The slowing, in m/s², that a driver counts on when closing on something.
const EASY_BRAKING: f32 = 3.5;
/// The speed, in m/s, for turning round and threading past things.
pub const CRAWL: f32 = 3.5;

/// What the driver wants of the pilot for now.
#[derive(Clone, Copy)]
pub struct DriveTarget<'a> {
    /// Metres to the right of the course.
    pub lane: f32,
    pub speed: f32,
    /// Whether the lane matters more than keeping well on the road in a bend.
    pub urgent: bool,
    /// Picks the cars that the pilot should not avoid: unseen, or the driver's own business.
    pub ignore: &'a dyn Fn(&VehicleId) -> bool,
}

#[derive(Clone, Copy, Debug)]
struct Backing {
    from: Tick,
    until: Tick,
    steer: f32,
}

#[derive(Debug, Default)]
pub struct PathFollower {
    pub course: Course,
    pub fix: PathProjection,
    stalled: f32,
    backing: Option<Backing>,
    /// How often it has had to back out since it last got going.
    tries: u32,
    /// The way that it is turning round, which it keeps to until it faces its course.
    turning: Option<f32>,
    /// What the traffic leaves it, looked at now and then.
    room: Option<Room>,
}

/// The speed at which to close a gap of `metres` on something that moves at `speed`.
pub fn closing_speed(speed: f32, metres: f32) -> f32 {
    (speed + (metres * 0.9).min((2.0 * EASY_BRAKING * metres.max(0.0)).sqrt())).max(0.0)
}

impl PathFollower {
    pub fn plan(
        &mut self,
        level: &Level,
        snapshot: &Snapshot,
        car: &CarSpec,
        state: &VehicleState,
        request: &RouteRequest,
    ) {
        self.course = Course::plan(level, snapshot, car, state, request);
        self.fix = self.course.fix(state.place(), &PathProjection::default());
    }

    /// Whether the course no longer starts from where the car is.
    pub fn is_lost(&self) -> bool {
        self.course.is_empty()
            || self.fix.lane.abs() > self.fix.leeway + 5.0
            || self.fix.along < -10.0
    }

    pub fn remaining(&self) -> f32 {
        self.course.length() - self.fix.along
    }

    /// Drives car `me` for one tick.
    pub fn drive(
        &mut self,
        level: &Level,
        snapshot: &Snapshot,
        me: VehicleId,
        car: &CarSpec,
        drive_target: DriveTarget,
    ) -> Controls {
        let state = &snapshot.vehicles[me];
        self.fix = self.course.fix(state.place(), &self.fix);
        let speed = state.onward_speed();
        let glancing = (snapshot.tick.index() + me.index()).is_multiple_of(4);
        let look = || avoidance::room(level, &self.course, &self.fix, snapshot, me, drive_target);
        let room = self.room.filter(|_| !glancing).unwrap_or_else(look);
        self.room = Some(room);
        let reach =
            if self.fix.leeway > 0.0 { 4.5 + 0.45 * speed.abs() } else { 3.5 + 0.3 * speed.abs() };
        let mut lane = room.swerve.unwrap_or(drive_target.lane);
        if lane.abs() > 1.0 && !drive_target.urgent {
            let turn = self.course.sharpest(&self.fix, 2.0 * reach) * speed * speed;
            let most = (self.fix.leeway - 1.6 * smoothstep(3.5, 6.5, turn)).max(0.0);
            lane = lane.clamp(-most, most);
        }
        let (target, _) = self.course.ahead(&self.fix, reach, lane);
        let travel = if speed > 6.0 {
            crate::units::place(state.velocity).normalize().midpoint(state.facing())
        } else {
            state.facing()
        };
        let toward = target - state.place();
        let (mut aside, ahead) = (toward.dot(right_of(travel)), toward.dot(travel));
        if let Some(controls) = self.back_out(level, snapshot, state, car, ahead > aside.abs()) {
            return controls;
        }
        let (_, limit) = self.course.ahead(&self.fix, speed.max(0.0) * 0.25, 0.0);
        let mut wanted = drive_target.speed.min(limit).min(room.speed);
        // With the course behind it either way round will do, and changing its mind gets it nowhere.
        let side = self.turning.filter(|_| ahead < 0.0).unwrap_or(aside.signum());
        self.turning = (ahead < aside.abs() * 0.6).then_some(side);
        if self.turning.is_some() {
            (wanted, aside) = (wanted.min(CRAWL), toward.length_squared().copysign(side));
        } else if aside.abs() > ahead * 0.45 {
            wanted = wanted.min(2.0 * CRAWL);
        }
        let mut bend = 2.0 * aside / toward.length_squared().max(1.0);
        let exposed =
            !self.fix.clear || self.fix.lane.abs() > self.fix.leeway + 1.0 || speed < 2.0 * CRAWL;
        let mut blocked = false;
        if exposed && wanted > 0.5 {
            match open_bend(level, snapshot, state, car, bend) {
                Some(open) if open == bend => {}
                Some(open) => (bend, wanted) = (open, wanted.min(1.5 * CRAWL)),
                None => (blocked, wanted) = (true, wanted.min(CRAWL / 2.0)),
            }
        }
        let understeer = (bend * speed - state.turning) * 0.1 + bend * speed * speed * 0.003;
        let steer = (bend * car.wheels.base + if speed > 3.0 { understeer } else { 0.0 })
            / steering_lock(car, speed);

        let trying = drive_target.speed.min(limit) > 1.0 && state.ignition == Ignition::Running;
        self.stalled = if trying && (speed.abs() < 0.6 || (blocked && speed < CRAWL)) {
            self.stalled + Tick::SECONDS * if blocked { 2.5 } else { 1.0 }
        } else {
            0.0
        };
        if speed > 2.0 * CRAWL {
            self.tries = 0;
        }
        if self.stalled > STUCK_AFTER {
            // Every fourth try goes the other way, and their lengths vary, to break a deadlock.
            self.tries += 1;
            let side = if self.tries.is_multiple_of(4) { 1.0 } else { -1.0 } * aside.signum();
            self.turning = self.turning.map(|_| -side);
            let seconds = 1.8 + 0.4 * ((self.tries as usize + me.index()) % 4) as f32;
            (self.backing, self.stalled) = (
                Some(Backing {
                    from: snapshot.tick,
                    until: snapshot.tick.after(seconds),
                    steer: side,
                }),
                0.0,
            );
        }
        pedals(state, wanted).with_steer(steer)
    }

    fn back_out(
        &mut self,
        level: &Level,
        snapshot: &Snapshot,
        state: &VehicleState,
        car: &CarSpec,
        lined_up: bool,
    ) -> Option<Controls> {
        let backing = self.backing?;
        let tail = state.place() - state.facing() * car.body.length * 0.4;
        let rolling = state.onward_speed() < -1.0;
        let jammed =
            state.onward_speed().abs() < 0.2 && snapshot.tick.seconds_since(backing.from) > 1.0;
        let boxed_in = rolling
            && !level.query(snapshot.hidden).is_passable(
                tail,
                tail - state.facing() * 0.8,
                car.body.width / 2.0,
            );
        if snapshot.tick >= backing.until || boxed_in || jammed {
            self.backing = None;
            return None;
        }
        let pedal = if state.onward_speed() < -CRAWL { 0.1 } else { 0.7 };
        Some(
            Controls::default()
                .with_brake(pedal)
                .with_steer(backing.steer * if lined_up { 0.5 } else { 1.0 }),
        )
    }
}

/// The bend nearest to `wanted` along which the next few metres are free of anything solid.
fn open_bend(
    level: &Level,
    snapshot: &Snapshot,
    state: &VehicleState,
    car: &CarSpec,
    wanted: f32,
) -> Option<f32> {
    let tightest = car.steering.lock.to_radians() / car.wheels.base;
    let length = car.body.length / 2.0 + 0.3 + state.onward_speed().max(0.0) * 0.7;
    let along = |bend: f32, metres: f32| -> Place {
        let turn =
            Vec2::from_angle(-bend.clamp(-tightest, tightest) * (metres + car.wheels.base) / 2.0);
        state.place() + turn.rotate(state.facing()) * metres
    };
    let free = |bend: &f32| {
        let (middle, end) = (
            along(*bend, car.body.length * 0.3),
            along(*bend, length - car.body.width / 2.0 + 0.6),
        );
        level.query(snapshot.hidden).is_passable(middle, end, car.body.width / 2.0 + 0.15)
    };
    let near = wanted.clamp(-tightest, tightest);
    let others = [0.05, -0.05, 0.1, -0.1, 0.17, -0.17]
        .map(|change| near + change)
        .into_iter()
        .filter(|bend| bend.abs() <= tightest);
    [wanted].into_iter().chain(others).find(free)
}

fn pedals(state: &VehicleState, wanted: f32) -> Controls {
    let (controls, speed) = (Controls::default(), state.onward_speed());
    if wanted < 0.5 && speed.abs() < 1.0 {
        return Controls { handbrake: true, ..controls };
    }
    let short = wanted - speed;
    if short < -0.4 && state.gear > 0 {
        return controls.with_brake((-short * 0.35).min(1.0));
    }
    // Easing off as the tail steps out keeps a powerful car from spinning.
    let drift =
        state.velocity.dot(state.rotation * bevy::math::Vec3::X).abs() / speed.abs().max(8.0);
    controls
        .with_throttle((0.2 + short * 0.45).clamp(0.02, 1.0) * (1.6 - drift * 9.0).clamp(0.15, 1.0))
}
