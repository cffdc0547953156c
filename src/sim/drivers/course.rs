//! A line to drive, with the speed that each part of it allows.

use bevy::math::{FloatExt, Vec2};

use super::cross_country;
use crate::{
    level::{Hidden, Level, NODE_SPACING, NodeId, spec::CarSpec},
    sim::{CarState, Snapshot, car::surface_grip},
    units::{GRAVITY, Place, right_of},
};

/// The speed, in m/s, among trees.
const CROSS_COUNTRY_SPEED: f32 = 9.0;
/// Metres within which a place off the road is driven to directly.
const DIRECT_WITHIN: f32 = 45.0;
/// Metres that a driver would go round rather than pass a blocked node.
const ROADBLOCK_TOLL: f32 = 3000.0;
const FASTEST: f32 = 60.0;

#[derive(Clone, Copy, Debug)]
struct Mark {
    at: Place,
    /// Metres that a car's middle may stray to either side.
    leeway: f32,
    /// Metres from the course's start.
    along: f32,
    /// The speed from which all that follows can still be taken.
    limit: f32,
}

/// Where something is in relation to a course.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fix {
    index: usize,
    pub along: f32,
    /// Metres to the right of the line.
    pub lane: f32,
    pub direction: Vec2,
    pub leeway: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Course {
    marks: Vec<Mark>,
    /// The road nodes that it passes, sorted.
    pub nodes: Vec<NodeId>,
}

/// Where to go, and how boldly.
pub struct Errand<'a> {
    pub to: Place,
    /// Whether to stop there, or drive on through.
    pub stop: bool,
    /// The share of the grip to use in bends.
    pub daring: f32,
    /// Road nodes, sorted, to keep off if another way is not much longer.
    pub shun: &'a [NodeId],
}

/// The nearest place across the road at which a car can pass this node.
fn passage(level: &Level, id: NodeId, hidden: Hidden) -> Option<Place> {
    let node = &level.roads[id];
    let offsets = (0..(node.half_width.min(12.0) * 4.0) as u8 + 8)
        .map(|step| f32::from(step.div_ceil(2)) * if step % 2 == 0 { 0.5 } else { -0.5 });
    offsets
        .map(|right| node.beside(right))
        .find(|at| level.in_the_way(*at, 2.2, hidden).next().is_none())
}

/// The nodes that follow `from` along its road for `metres`, going roughly `way`.
pub fn road_ahead(
    level: &Level,
    from: NodeId,
    way: Vec2,
    metres: f32,
) -> impl Iterator<Item = NodeId> {
    let onward = level.roads[from].direction.dot(way) >= 0.0;
    let step =
        move |id: &NodeId| if onward { level.roads[*id].next } else { level.roads[*id].previous };
    std::iter::successors(Some(from), step).take((metres / NODE_SPACING) as usize + 1)
}

impl Course {
    pub fn plan(
        level: &Level,
        snapshot: &Snapshot,
        car: &CarSpec,
        state: &CarState,
        errand: &Errand,
    ) -> Self {
        let (roads, hidden, from) = (&level.roads, snapshot.hidden, state.place());
        let off_road = |at: Place| level.ground.verge(roads, at) > 2.5;
        let open = |at: Place| (at, 0.0);
        let (mut line, mut nodes) = (Vec::new(), Vec::new());
        if !(off_road(errand.to) || off_road(from)) || from.distance(errand.to) > DIRECT_WITHIN {
            // Turning round costs time, so the road just behind the car carries a toll.
            let behind = from - state.facing() * 2.0 * NODE_SPACING;
            let toll = |id: NodeId| {
                let turning = if roads[id].at.distance_squared(behind) < 20.0 {
                    15.0 + state.speed() * 2.0
                } else {
                    0.0
                };
                let shunned =
                    if errand.shun.binary_search(&id).is_ok() { NODE_SPACING * 0.7 } else { 0.0 };
                turning
                    + shunned
                    + if passage(level, id, hidden).is_none() { ROADBLOCK_TOLL } else { 0.0 }
            };
            nodes = roads
                .route(roads.nearest(from), roads.nearest(errand.to), toll)
                .unwrap_or_default();
            // A car off the road joins it at a slant.
            let skipped = if off_road(from) { 2.min(nodes.len().saturating_sub(1)) } else { 0 };
            line.extend(nodes[skipped..].iter().map(|id| {
                let (node, at) =
                    (&roads[*id], passage(level, *id, hidden).unwrap_or(roads[*id].at));
                (at, if at == node.at { (node.half_width - 0.7).max(2.2) } else { 0.0 })
            }));
        }
        if let Some(&(joining, _)) = line.first().filter(|_| off_road(from)) {
            line.splice(
                ..1,
                cross_country::way(level, from, joining, hidden).into_iter().map(open),
            );
        }
        if line.len() < 2 || off_road(from) {
            line.insert(0, open(from));
        }
        let (last, _) = line[line.len() - 1];
        if nodes.len() < 2 || off_road(errand.to) {
            line.extend(cross_country::way(level, last, errand.to, hidden).into_iter().map(open));
        }
        nodes.sort_unstable();
        let mut course = Self { marks: smooth(line), nodes };
        course.pace(level, snapshot.weather.rain, car, errand);
        course
    }

    /// Sets each mark's speed from its bend and crest, then works back so that it can be braked for.
    fn pace(&mut self, level: &Level, rain: f32, car: &CarSpec, errand: &Errand) {
        let last = self.marks.len() - 1;
        let heights: Vec<_> = self.marks.iter().map(|mark| level.ground.height(mark.at)).collect();
        let mut next_limit = if errand.stop { 0.0 } else { FASTEST };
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
            let friction = car.tyres.grip[0]
                * surface_grip(level, level.ground.surface(&level.roads, here.at), rain)
                * errand.daring;
            // A crest takes weight off the tyres just as a bend uses their grip.
            let mut limit = (friction * GRAVITY / (bend + crest * friction * 1.3).max(1e-4)).sqrt();
            if here.leeway == 0.0 {
                limit = limit.min(CROSS_COUNTRY_SPEED);
            }
            let run = self.marks[(index + 1).min(last)].along - here.along;
            let spare =
                (1.0 - next_limit * next_limit * bend / (friction * GRAVITY)).clamp(0.3, 0.8);
            let slowing = (friction * spare + grade(1, leaving)).max(0.04) * GRAVITY;
            next_limit = limit.max(3.0).min((next_limit * next_limit + 2.0 * slowing * run).sqrt());
            self.marks[index].limit = next_limit;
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
    pub fn fix(&self, at: Place, from: &Fix) -> Fix {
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
        Fix {
            index,
            along: mark.along + offset.dot(direction),
            lane: offset.dot(right_of(direction)),
            direction,
            leeway: mark.leeway,
        }
    }

    /// The place in `lane` this many metres on from a fix, and the speed limit there.
    pub fn ahead(&self, from: &Fix, metres: f32, lane: f32) -> (Place, f32) {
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

/// Rounds the corners of a line of places with their leeway. It always gives two marks or more.
fn smooth(mut line: Vec<(Place, f32)>) -> Vec<Mark> {
    line.dedup_by(|a, b| a.0.distance(b.0) < 1.0);
    if line.len() == 1 {
        line.push((line[0].0 + Vec2::Y, 0.0));
    }
    for pass in 0..3 {
        let mut before = line[0].0;
        for index in 1..line.len() - 1 {
            let (at, leeway) = line[index];
            // Among trees the line is only nudged.
            if leeway > 0.0 || pass == 0 {
                line[index].0 = (before + at * 2.0 + line[index + 1].0) / 4.0;
            }
            before = at;
        }
    }
    let (mut along, mut before) = (0.0, line[0].0);
    let mark = |(at, leeway): (Place, f32)| {
        along += at.distance(before).max(0.01);
        before = at;
        Mark { at, leeway, along, limit: 0.0 }
    };
    line.into_iter().map(mark).collect()
}
