//! A line to drive, with the speed that each part of it allows.

use bevy::math::{FloatExt, Vec2};

use super::route::{self, RouteRequest, Waypoint};
use crate::{
    level::{Level, NodeId, spec::CarSpec},
    sim::{Snapshot, VehicleState, car::surface_grip},
    units::{GRAVITY, Place, right_of},
};

/// The speed, in m/s, among trees.
const CROSS_COUNTRY_SPEED: f32 = 9.0;

/// The most speed, in m/s: anywhere, in open country, and at an end past which the road goes on.
const FASTEST: f32 = 50.0;
const OPEN_COUNTRY_SPEED: f32 = 30.0;
const THROUGH_SPEED: f32 = 28.0;

#[derive(Clone, Copy, Debug)]
struct Mark {
    at: Place,
    leeway: f32,
    clear: bool,
    /// One over the radius of the turn here.
    bend: f32,
    /// Metres from the course's start.
    along: f32,
    /// The speed from which all that follows can still be taken.
    limit: f32,
}

/// Where something is in relation to a course.
#[derive(Clone, Copy, Debug, Default)]
pub struct PathProjection {
    index: usize,
    pub along: f32,
    /// Metres to the right of the line.
    pub lane: f32,
    pub direction: Vec2,
    pub leeway: f32,
    /// Whether this part is on a road with nothing in the way.
    pub clear: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Course {
    marks: Vec<Mark>,
    /// The road nodes that it passes, sorted.
    pub nodes: Vec<NodeId>,
}

impl Course {
    pub fn plan(
        level: &Level,
        snapshot: &Snapshot,
        car: &CarSpec,
        state: &VehicleState,
        request: &RouteRequest,
    ) -> Self {
        let (line, mut nodes) = route::find(level, snapshot, state, request);
        let goes_on = line.last().is_some_and(|last| last.leeway > 0.0)
            && nodes.last().is_none_or(|id| level.roads[*id].linked().count() > 1);
        let end_speed = if request.stop {
            0.0
        } else if goes_on {
            THROUGH_SPEED
        } else {
            CROSS_COUNTRY_SPEED
        };
        nodes.sort_unstable();
        let mut course = Self { marks: smooth(line), nodes };
        course.pace(level, snapshot, car, request.daring, end_speed);
        course
    }

    /// Sets each mark's speed from its bend and crest, then works back so that it can be braked for.
    fn pace(
        &mut self,
        level: &Level,
        snapshot: &Snapshot,
        car: &CarSpec,
        daring: f32,
        end_speed: f32,
    ) {
        let query = level.query(snapshot.hidden);
        let rain = snapshot.weather.rain;
        let last = self.marks.len() - 1;
        let heights: Vec<_> = self.marks.iter().map(|mark| query.floor_height(mark.at)).collect();
        let mut next_limit = end_speed;
        for index in (0..=last).rev() {
            let around = [index.saturating_sub(2), index, (index + 2).min(last)];
            let [before, here, after] = around.map(|i| self.marks[i]);
            let (arriving, leaving) = (here.at - before.at, after.at - here.at);
            let span = ((after.along - before.along) / 2.0).max(1.0);
            let inner = index > 0 && index < last;
            let bend = if inner {
                arriving.normalize_or_zero().distance(leaving.normalize_or_zero()) / span
            } else {
                0.0
            };
            let grade = |from: usize, run: Vec2| {
                (heights[around[from + 1]] - heights[around[from]]) / run.length().max(1.0)
            };
            let crest =
                if inner { (grade(0, arriving) - grade(1, leaving)).max(0.0) / span } else { 0.0 };
            let friction =
                car.tyres.grip[0] * surface_grip(level, query.surface(here.at), rain) * daring;
            // A crest takes weight off the tyres just as a bend uses their grip.
            let mut limit = (friction * GRAVITY / (bend + crest * friction * 1.3).max(1e-4)).sqrt();
            limit = limit.min(match here.clear {
                true => FASTEST,
                false if here.leeway > 0.0 => OPEN_COUNTRY_SPEED,
                false => CROSS_COUNTRY_SPEED,
            });
            let run = self.marks[(index + 1).min(last)].along - here.along;
            let spare =
                (1.0 - next_limit * next_limit * bend / (friction * GRAVITY)).clamp(0.3, 0.8);
            let slowing = (friction * spare + grade(1, leaving)).max(0.04) * GRAVITY;
            next_limit = limit.max(3.0).min((next_limit * next_limit + 2.0 * slowing * run).sqrt());
            (self.marks[index].limit, self.marks[index].bend) = (next_limit, bend);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.marks.is_empty()
    }

    pub fn length(&self) -> f32 {
        self.marks.last().map_or(0.0, |mark| mark.along)
    }

    pub fn places(&self) -> Vec<Place> {
        self.marks.iter().map(|mark| mark.at).collect()
    }

    /// Finds a place on the course by walking from an earlier fix, so that a hairpin's other leg
    /// is never mistaken for this one.
    pub fn fix(&self, at: Place, from: &PathProjection) -> PathProjection {
        let last = self.marks.len() - 2;
        let mut index = from.index.min(last);
        let past = |index: usize| {
            (at - self.marks[index].at).dot(self.marks[index + 1].at - self.marks[index].at)
        };
        while index > 0 && past(index) < 0.0 {
            index -= 1;
        }
        while index < last && past(index + 1) > 0.0 {
            index += 1;
        }
        let (mark, next) = (self.marks[index], self.marks[index + 1]);
        let direction = (next.at - mark.at) / (next.along - mark.along);
        let offset = at - mark.at;
        PathProjection {
            index,
            along: mark.along + offset.dot(direction),
            lane: offset.dot(right_of(direction)),
            direction,
            leeway: mark.leeway,
            clear: mark.clear,
        }
    }

    /// One over the radius of the sharpest turn in this many metres on from a fix.
    pub fn sharpest(&self, from: &PathProjection, metres: f32) -> f32 {
        let coming =
            self.marks[from.index..].iter().take_while(|mark| mark.along < from.along + metres);
        coming.map(|mark| mark.bend).fold(0.0, f32::max)
    }

    /// The place in `lane` this many metres on from a fix, and the speed limit there.
    pub fn ahead(&self, from: &PathProjection, metres: f32, lane: f32) -> (Place, f32) {
        let along = from.along + metres;
        let index = from.index
            + self.marks[from.index + 1..self.marks.len() - 1]
                .iter()
                .take_while(|mark| mark.along < along)
                .count();
        let (mark, next) = (self.marks[index], self.marks[index + 1]);
        let (span, leeway) = (next.along - mark.along, mark.leeway.min(next.leeway));
        let share = (along - mark.along) / span;
        let side = right_of((next.at - mark.at) / span) * lane.clamp(-leeway, leeway);
        (mark.at.lerp(next.at, share) + side, mark.limit.lerp(next.limit, share.clamp(0.0, 1.0)))
    }
}

/// Rounds the corners of a line. It always gives two marks or more.
fn smooth(mut line: Vec<Waypoint>) -> Vec<Mark> {
    line.dedup_by(|a, b| a.at.distance(b.at) < 1.0);
    if line.len() == 1 {
        line.push(Waypoint::rough(line[0].at + Vec2::Y, 0.0));
    }
    for pass in 0..3 {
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
    let (mut along, mut before) = (0.0, line[0].at);
    let mark = |Waypoint { at, leeway, clear }| {
        along += at.distance(before).max(0.01);
        before = at;
        Mark { at, leeway, clear, along, bend: 0.0, limit: 0.0 }
    };
    line.into_iter().map(mark).collect()
}
