//! Keeps a computer driver off other cars: it follows or overtakes one that is going the same way,
//! and goes round one that is not.

use super::{
    course::{Course, PathProjection},
    drive_target::{CRAWL, DriveTarget, closing_speed},
    spacing::Spacing,
};
use crate::{
    level::{Level, Role, VehicleId},
    sim::{Snapshot, VehicleState},
    units::{Side, place},
};

/// The most, in m/s, by which one pursuer overtakes another.
const OVERTAKING: f32 = 7.0;
/// A driver minds cars within this many metres of its bumper, plus this many seconds of its travel.
const LOOKOUT_METRES: f32 = 9.5;
const LOOKOUT_SECONDS: f32 = 3.0;
/// It follows a car at this many metres, plus this many seconds of that car's travel.
const FOLLOWING_METRES: f32 = 1.5;
const FOLLOWING_SECONDS: f32 = 0.5;
/// Seconds ahead that it allows for a car that is coming up in another lane.
const OVERTAKEN_WITHIN: f32 = 2.0;
/// Further metres of road that a car takes when it lies right across it.
const BROADSIDE: f32 = 1.3;
/// Metres sideways at which another car is in a different lane, and at which it is well clear.
const LANE_APART: f32 = 1.0;
const WELL_APART: f32 = 1.5;
/// Metres by which a driver prefers to pass on the right.
const KEEP_RIGHT: f32 = 0.3;
/// Metres of the passing gap that it will give up before it has to follow.
const SQUEEZE: f32 = 0.5;
/// Metres by which another car's middle must be ahead to count as in front.
const IN_FRONT: f32 = 1.0;
/// The least speed, in m/s, behind a car that has stopped and behind one that is moving.
const EDGING_PAST: f32 = CRAWL * 0.7;
const CREEPING: f32 = 0.1;

/// It overtakes a car that is this many m/s slower than it wants to go.
const WORTH_PASSING: f32 = 3.0;
/// It pulls out this many metres, plus this many seconds of closing, behind that car.
const PULL_OUT_METRES: f32 = 14.0;
const PULL_OUT_SECONDS: f32 = 3.0;
/// It needs this many seconds clear of oncoming cars, and no bend tighter than this many metres.
const OVERTAKING_SECONDS: f32 = 6.0;
const OVERTAKING_RADIUS: f32 = 60.0;

/// What the other cars leave a driver.
#[derive(Clone, Copy, Debug)]
pub struct Clearance {
    /// The lane to take in place of the one that it wants.
    pub swerve: Option<f32>,
    pub speed_limit: f32,
    /// The side on which it is passing a slower car, if it is.
    pub overtaking: Option<Side>,
}

/// Another car, measured along the driver's course.
struct Neighbour {
    /// Metres ahead, middle to middle.
    ahead: f32,
    lane: f32,
    /// Metres sideways from the driver.
    sideways: f32,
    /// Along the course: negative if it is coming the other way.
    speed: f32,
    /// Metres sideways that passing it needs.
    width: f32,
    /// The course's leeway where it is.
    leeway: f32,
    spacing: Spacing,
}

impl Neighbour {
    fn measure(
        course: &Course,
        own: &PathProjection,
        car: &VehicleState,
        spacing: Spacing,
    ) -> Self {
        let there = course.project(car.place(), own);
        Self {
            ahead: there.along - own.along,
            lane: there.lane,
            sideways: (there.lane - own.lane).abs(),
            speed: place(car.velocity).dot(there.direction),
            width: spacing.passing() + BROADSIDE * car.facing().perp_dot(there.direction).abs(),
            leeway: there.leeway,
            spacing,
        }
    }

    fn is_safely_behind(&self, own_speed: f32) -> bool {
        let gaining =
            if self.sideways > LANE_APART { (self.speed - own_speed).max(0.0) } else { 0.0 };
        self.ahead < -self.spacing.length - gaining * OVERTAKEN_WITHIN
    }

    /// The lane in which to go round it, if it blocks the wanted lane and cannot just be followed.
    fn swerve(&self, own_lane: f32, own_speed: f32, wanted_lane: f32) -> Option<f32> {
        let closing =
            if self.sideways > WELL_APART { (own_speed - self.speed).max(0.0) } else { 0.0 };
        let is_alongside = self.ahead < self.spacing.length + closing;
        let blocks = (self.lane - wanted_lane).abs() < self.width;
        if !(blocks && (self.speed < CRAWL || is_alongside)) {
            return None;
        }
        let is_close = is_alongside || self.ahead < 2.0 * self.spacing.length;
        let is_oncoming = self.speed < -CRAWL;
        let side = if is_oncoming && self.lane < own_lane + LANE_APART {
            // Both keep right, so that they agree.
            1.0
        } else if is_oncoming && wanted_lane > LANE_APART {
            // It is on the wrong side. Crossing over would put this driver in the way of the rest.
            return None;
        } else if is_close && self.sideways > LANE_APART {
            own_lane - self.lane
        } else if self.lane.abs() + self.width > self.leeway {
            KEEP_RIGHT - self.lane
        } else {
            wanted_lane - self.lane + KEEP_RIGHT
        };
        Some(self.lane + self.width.copysign(side))
    }

    /// The lane in which to overtake it, if it is slow and in the way, and the road has room.
    fn passing_lane(&self, own_speed: f32, target: DriveTarget) -> Option<f32> {
        let closing = (own_speed - self.speed).max(0.0);
        let pull_out_at = self.spacing.length + PULL_OUT_METRES + closing * PULL_OUT_SECONDS;
        let is_in_the_way = (self.lane - target.lane).abs() < self.width
            && (CRAWL..target.speed - WORTH_PASSING).contains(&self.speed)
            && self.ahead < pull_out_at;
        let lanes = [self.lane - self.width, self.lane + self.width];
        lanes.into_iter().find(|lane| is_in_the_way && lane.abs() <= self.leeway)
    }

    /// The most speed that it leaves the driver.
    fn speed_limit(&self, are_both_pursuers: bool) -> f32 {
        let speed = self.speed.max(0.0);
        if self.ahead > IN_FRONT && self.sideways < self.width - SQUEEZE {
            let spare =
                self.ahead - self.spacing.length - FOLLOWING_METRES - speed * FOLLOWING_SECONDS;
            closing_speed(speed, spare).max(if self.speed < CRAWL { EDGING_PAST } else { CREEPING })
        } else if self.ahead > IN_FRONT && are_both_pursuers && self.sideways < 2.0 * self.width {
            closing_speed(speed + OVERTAKING, (self.ahead - 2.0 * self.spacing.length).max(0.0))
        } else {
            f32::MAX
        }
    }
}

/// Whether the road ahead is fairly straight, with nothing coming the other way.
fn is_safe_to_overtake(
    course: &Course,
    own: &PathProjection,
    snapshot: &Snapshot,
    state: &VehicleState,
) -> bool {
    let is_oncoming = |other: &VehicleState| {
        let offset = other.position - state.position;
        let closing = (state.velocity - other.velocity).dot(state.forward());
        other.velocity.dot(state.forward()) < -CRAWL
            && offset.dot(state.forward()) > 0.0
            && offset.length() < closing * OVERTAKING_SECONDS
    };
    course.sharpest_curvature(own, state.speed() * PULL_OUT_SECONDS) * OVERTAKING_RADIUS < 1.0
        && !snapshot.vehicles.iter().any(is_oncoming)
}

/// Looks round the car `id`, which is at `own` on its course.
pub fn clearance(
    level: &Level,
    course: &Course,
    own: &PathProjection,
    snapshot: &Snapshot,
    id: VehicleId,
    target: DriveTarget,
) -> Clearance {
    let state = &snapshot.vehicles[id];
    let lookout = LOOKOUT_METRES + state.speed() * LOOKOUT_SECONDS;
    let mut clearance = Clearance { swerve: None, speed_limit: f32::MAX, overtaking: None };
    let mut nearest_blocker = f32::MAX;
    for other in snapshot.vehicles.iter() {
        let spacing = Spacing::between(level.car(id), level.car(other.id));
        let oncoming_speed = (-other.velocity.dot(state.forward())).max(0.0);
        let range = spacing.length + lookout + oncoming_speed * LOOKOUT_SECONDS;
        let is_near = other.position.distance_squared(state.position) < range * range;
        if other.id == id || !is_near || (target.ignore)(&other.id) {
            continue;
        }
        let neighbour = Neighbour::measure(course, own, other, spacing);
        if neighbour.is_safely_behind(state.speed()) || neighbour.ahead > range {
            continue;
        }
        let passing_lane = neighbour.passing_lane(state.speed(), target).filter(|_| {
            (target.overtakes)(&other.id) && is_safe_to_overtake(course, own, snapshot, state)
        });
        if neighbour.ahead.abs() < nearest_blocker
            && let Some(lane) =
                passing_lane.or_else(|| neighbour.swerve(own.lane, state.speed(), target.lane))
        {
            clearance.swerve = Some(lane);
            clearance.overtaking = passing_lane.map(|lane| Side::of(lane - neighbour.lane));
            nearest_blocker = neighbour.ahead.abs();
        }
        let are_both_pursuers = other.role == Role::Pursuer && state.role == Role::Pursuer;
        clearance.speed_limit = clearance.speed_limit.min(neighbour.speed_limit(are_both_pursuers));
    }
    clearance
}
