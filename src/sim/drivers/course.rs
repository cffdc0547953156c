//! A course: a smooth line to drive, with the speed that each part of it allows.

use bevy::math::{FloatExt, Vec2};

use super::route::{self, Going, RouteRequest, Waypoint};
use crate::{
    level::{Level, NodeId},
    sim::{Snapshot, VehicleState, car::surface_grip},
    units::{GRAVITY, Place, right_of},
};

/// The most speed, in m/s: on a clear road, in open country, and among trees.
const FASTEST: f32 = 56.0;
const OPEN_COUNTRY_SPEED: f32 = 30.0;
const CROSS_COUNTRY_SPEED: f32 = 9.0;
/// The most speed, in m/s, at the end of a course past which the road goes on.
const THROUGH_SPEED: f32 = 28.0;
/// The speed, in m/s, that even the tightest bend allows.
const SLOWEST: f32 = 3.0;
/// How much more of the grip a crest is reckoned to take than it really does.
const CREST_CAUTION: f32 = 1.3;
/// The least and most share of the grip that is used for braking.
const LEAST_BRAKING_SHARE: f32 = 0.3;
const MOST_BRAKING_SHARE: f32 = 0.8;
/// The deceleration, in g, that is counted on even down the steepest hill.
const WEAKEST_BRAKING: f32 = 0.04;
/// A course that ends within this many metres of a place ends at it.
const TURNING_PLACE: f32 = 10.0;
/// How many points on each side are used to measure a bend.
const BEND_SPAN: usize = 2;
const SMOOTHING_PASSES: usize = 3;

#[derive(Clone, Copy, Debug)]
struct CoursePoint {
    at: Place,
    leeway: f32,
    going: Going,
    /// One over the radius of the turn here.
    curvature: f32,
    /// Metres from the course's start.
    along: f32,
    /// The speed from which all that follows can still be taken.
    speed_limit: f32,
}

/// Where something is in relation to a course.
#[derive(Clone, Copy, Debug, Default)]
pub struct PathProjection {
    /// Of the course's last point before it.
    index: usize,
    /// Metres from the course's start.
    pub along: f32,
    /// Metres to the right of the line.
    pub lane: f32,
    pub direction: Vec2,
    /// Metres that a car's middle may stray to either side of the line here.
    pub leeway: f32,
    pub going: Going,
}

/// How a course turns and rises at one point.
struct Shape {
    curvature: f32,
    /// The curvature over a crest, seen from the side. It is 0 in a dip.
    crest: f32,
    /// Metres of rise for each metre, just after the point.
    grade: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Course {
    points: Vec<CoursePoint>,
    /// The road nodes that it passes, sorted.
    pub nodes: Vec<NodeId>,
}

impl Course {
    pub fn plan(
        level: &Level,
        snapshot: &Snapshot,
        state: &VehicleState,
        request: &RouteRequest,
    ) -> Self {
        let (line, mut nodes) = route::find(level, snapshot, state, request);
        let road_goes_on = line.last().is_some_and(|last| last.leeway > 0.0)
            && nodes.last().is_none_or(|id| level.roads[*id].linked().count() > 1);
        // It must be ready to turn round at a place past which it could not plan.
        let must_turn = request.then.is_some()
            && line.last().is_some_and(|last| last.at.distance(request.to) < TURNING_PLACE);
        let end_speed = if request.stop || must_turn {
            0.0
        } else if road_goes_on && !request.is_direct {
            THROUGH_SPEED
        } else {
            CROSS_COUNTRY_SPEED
        };
        nodes.sort_unstable();
        Self { nodes, ..Self::through(level, snapshot, state, line, request.daring, end_speed) }
    }

    /// A course through these waypoints, of which there must be one or more.
    pub fn through(
        level: &Level,
        snapshot: &Snapshot,
        state: &VehicleState,
        line: Vec<Waypoint>,
        daring: f32,
        end_speed: f32,
    ) -> Self {
        let mut course = Self { points: smooth(line), nodes: Vec::new() };
        let tyre_grip = level.car(state.id).tyres.grip[0];
        course.set_speed_limits(level, snapshot, tyre_grip, daring, end_speed);
        course
    }

    /// Sets each point's speed from its bend and crest, working back from the end so that each can
    /// be braked for.
    fn set_speed_limits(
        &mut self,
        level: &Level,
        snapshot: &Snapshot,
        tyre_grip: f32,
        daring: f32,
        end_speed: f32,
    ) {
        let query = level.query(snapshot.hidden);
        let last = self.points.len() - 1;
        let heights: Vec<_> =
            self.points.iter().map(|point| query.floor_height(point.at)).collect();
        let mut limit = end_speed;
        for index in (0..=last).rev() {
            let point = self.points[index];
            let Shape { curvature, crest, grade } = self.shape_at(index, &heights);
            let surface = surface_grip(level, query.surface(point.at), snapshot.weather.rain);
            let friction = tyre_grip * surface * daring;
            // A crest takes weight off the tyres just as a bend uses their grip.
            let demand = (curvature + crest * friction * CREST_CAUTION).max(1e-4);
            let cornering = (friction * GRAVITY / demand).sqrt().min(point.top_speed());

            let spare_grip = (1.0 - limit * limit * curvature / (friction * GRAVITY))
                .clamp(LEAST_BRAKING_SHARE, MOST_BRAKING_SHARE);
            let braking = (friction * spare_grip + grade).max(WEAKEST_BRAKING) * GRAVITY;
            let distance = self.points[(index + 1).min(last)].along - point.along;
            limit = cornering.max(SLOWEST).min((limit * limit + 2.0 * braking * distance).sqrt());
            self.points[index].speed_limit = limit;
            self.points[index].curvature = curvature;
        }
    }

    fn shape_at(&self, index: usize, heights: &[f32]) -> Shape {
        let last = self.points.len() - 1;
        let before = index.saturating_sub(BEND_SPAN);
        let after = (index + BEND_SPAN).min(last);
        let arriving = self.points[index].at - self.points[before].at;
        let leaving = self.points[after].at - self.points[index].at;
        let grade_before = (heights[index] - heights[before]) / arriving.length().max(1.0);
        let grade = (heights[after] - heights[index]) / leaving.length().max(1.0);
        if index == 0 || index == last {
            return Shape { curvature: 0.0, crest: 0.0, grade };
        }
        let span = ((self.points[after].along - self.points[before].along) / 2.0).max(1.0);
        let turn = arriving.normalize_or_zero().distance(leaving.normalize_or_zero());
        Shape { curvature: turn / span, crest: (grade_before - grade).max(0.0) / span, grade }
    }

    pub fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    pub fn length(&self) -> f32 {
        self.points.last().map_or(0.0, |point| point.along)
    }

    pub fn places(&self) -> Vec<Place> {
        self.points.iter().map(|point| point.at).collect()
    }

    /// Finds a place on the course by walking from a nearby projection, so that a hairpin's other
    /// leg is never mistaken for this one.
    pub fn project(&self, at: Place, near: &PathProjection) -> PathProjection {
        let last = self.points.len() - 2;
        let mut index = near.index.min(last);
        let how_far_past = |index: usize| {
            (at - self.points[index].at).dot(self.points[index + 1].at - self.points[index].at)
        };
        while index > 0 && how_far_past(index) < 0.0 {
            index -= 1;
        }
        while index < last && how_far_past(index + 1) > 0.0 {
            index += 1;
        }
        let point = self.points[index];
        let next = self.points[index + 1];
        let direction = (next.at - point.at) / (next.along - point.along);
        let offset = at - point.at;
        PathProjection {
            index,
            along: point.along + offset.dot(direction),
            lane: offset.dot(right_of(direction)),
            direction,
            leeway: point.leeway,
            going: point.going,
        }
    }

    /// The curvature of the sharpest turn in the next `metres`.
    pub fn sharpest_curvature(&self, from: &PathProjection, metres: f32) -> f32 {
        let coming = self.points[from.index..].iter();
        let within = coming.take_while(|point| point.along < from.along + metres);
        within.map(|point| point.curvature).fold(0.0, f32::max)
    }

    /// The place in `lane`, this many metres on. Where there is any leeway, it has `extra_leeway` too.
    pub fn place_ahead(
        &self,
        from: &PathProjection,
        metres: f32,
        lane: f32,
        extra_leeway: f32,
    ) -> Place {
        let (point, next, share) = self.segment_ahead(from, metres);
        let mut leeway = point.leeway.min(next.leeway);
        if leeway > 0.0 {
            leeway += extra_leeway;
        }
        let direction = (next.at - point.at) / (next.along - point.along);
        point.at.lerp(next.at, share) + right_of(direction) * lane.clamp(-leeway, leeway)
    }

    /// The speed limit this many metres on.
    pub fn speed_limit_ahead(&self, from: &PathProjection, metres: f32) -> f32 {
        let (point, next, share) = self.segment_ahead(from, metres);
        point.speed_limit.lerp(next.speed_limit, share.clamp(0.0, 1.0))
    }

    /// The two points between which the course lies this many metres on, and the share of the way
    /// between them. Past the end, the share is over 1.
    fn segment_ahead(&self, from: &PathProjection, metres: f32) -> (CoursePoint, CoursePoint, f32) {
        let along = from.along + metres;
        let coming = &self.points[from.index + 1..self.points.len() - 1];
        let index = from.index + coming.iter().take_while(|point| point.along < along).count();
        let point = self.points[index];
        let next = self.points[index + 1];
        (point, next, (along - point.along) / (next.along - point.along))
    }
}

impl CoursePoint {
    fn top_speed(&self) -> f32 {
        if self.going == Going::ClearRoad {
            FASTEST
        } else if self.leeway > 0.0 || self.going == Going::PlayerTrail {
            OPEN_COUNTRY_SPEED
        } else {
            CROSS_COUNTRY_SPEED
        }
    }
}

/// Rounds the corners of a line. It always gives two points or more.
fn smooth(mut line: Vec<Waypoint>) -> Vec<CoursePoint> {
    line.dedup_by(|a, b| a.at.distance(b.at) < 1.0);
    if line.len() == 1 {
        line.push(Waypoint::off_road(line[0].at + Vec2::Y, 0.0));
    }
    for pass in 0..SMOOTHING_PASSES {
        let mut before = line[0].at;
        for index in 1..line.len() - 1 {
            let Waypoint { at, leeway, .. } = line[index];
            // Among trees the line is only nudged.
            if leeway > 0.0 || pass == 0 {
                line[index].at = (before + at * 2.0 + line[index + 1].at) / 4.0;
            }
            before = at;
        }
    }
    let mut along = 0.0;
    let mut before = line[0].at;
    let to_point = |Waypoint { at, leeway, going }| {
        along += at.distance(before).max(0.01);
        before = at;
        CoursePoint { at, leeway, going, along, curvature: 0.0, speed_limit: 0.0 }
    };
    line.into_iter().map(to_point).collect()
}
