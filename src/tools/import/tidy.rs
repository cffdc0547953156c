//! From many rough points to the few that a smooth, drivable road needs.

use std::collections::HashMap;

use bevy::math::{FloatExt, Vec3};

use super::survey::{Point, Way};
use crate::level::outline::nearest_on_segment;

/// Metres within which a trace's points are one place, seen through jitter.
const HUDDLE: f32 = 9.0;
/// Points further apart than this many metres were put there on purpose, and are not smoothed.
const DELIBERATE: f32 = 45.0;
/// Metres that a road may stray from the tidied line.
const TOLERANCE: f32 = 1.0;
/// A segment that starts within this many metres of another meets it.
const MEETS: f32 = 20.0;
/// The longest gap in a track, in metres, that is filled with road.
const LONGEST_GAP: f32 = 2000.0;
/// Metres to each side over which heights are averaged: a receiver's are rough.
const HEIGHT_REACH: f32 = 70.0;
const STEEPEST: f32 = 0.18;
/// Metres from a corner at which the road is held to its straight.
const CORNER: f32 = 20.0;

pub fn roads(ways: Vec<Way<Point>>) -> Vec<Way<Point>> {
    let mut ways = join(ways);
    let key = |point: &Point| point.at.to_array().map(f32::to_bits);
    // A point that two ways share is a junction, and must stay where it is.
    let mut ways_at = HashMap::<_, [usize; 2]>::new();
    for (index, way) in ways.iter().enumerate() {
        way.points
            .iter()
            .for_each(|point| ways_at.entry(key(point)).or_insert([index; 2])[1] = index);
    }
    let is_junction = |point: &Point| ways_at[&key(point)][0] != ways_at[&key(point)][1];
    for way in &mut ways {
        fill_heights(&mut way.points);
        let (mut points, mut from) = (vec![way.points[0]], 0);
        for to in 1..way.points.len() {
            // A trace that is driven twice shares all its points, and would never be tidied.
            let apart = way.points[to].at.distance(way.points[from].at) > DELIBERATE || !way.traced;
            if to + 1 == way.points.len() || (apart && is_junction(&way.points[to])) {
                let stretch = &way.points[from..=to];
                points.extend(&if way.traced { calm(stretch) } else { stretch.to_vec() }[1..]);
                from = to;
            }
        }
        ease_heights(&mut points);
        let pinned =
            |point: &Point| ways_at.get(&key(point)).is_some_and(|[first, last]| first != last);
        way.points = hold_straights(&simplify(&points, pinned));
    }
    ways.retain(|way| way.points.iter().any(|point| point.at.distance(way.points[0].at) > 2.0));
    let heights = || ways.iter().flat_map(|way| &way.points).filter_map(|point| point.height);
    let (low, high) = (heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max));
    for point in ways.iter_mut().flat_map(|way| &mut way.points) {
        // Files that know no heights often give 0 for all.
        point.height = point.height.filter(|_| high > low).map(|height| height - low);
    }
    ways
}

/// Makes one way of traces that carry on from each other, across any gap within a track.
fn join(ways: Vec<Way<Point>>) -> Vec<Way<Point>> {
    /// How many points back a segment is looked at, to see whether the next branches from it.
    const RECENT: usize = 2000;
    let mut joined: Vec<Way<Point>> = Vec::new();
    for way in ways {
        let start = way.points[0].at;
        let carries_on = |last: &&mut Way<Point>| {
            let gap = last.points[last.points.len() - 1].at.distance(start);
            let branches = || {
                let mut legs = last.points.windows(2).rev().take(RECENT);
                legs.any(|leg| {
                    nearest_on_segment(leg[0].at, leg[1].at, start).distance(start) < MEETS
                })
            };
            let alike = way.traced && last.traced && way.make == last.make;
            alike && (gap < MEETS || (way.resumes && gap < LONGEST_GAP && !branches()))
        };
        match joined.last_mut().filter(carries_on) {
            Some(last) => last.points.extend(way.points),
            None => joined.push(way),
        }
    }
    joined
}

/// Gives all of the points heights if any has one.
fn fill_heights(points: &mut [Point]) {
    let known: Vec<_> =
        points.iter().enumerate().filter_map(|(i, it)| Some((i, it.height?))).collect();
    for (index, point) in points.iter_mut().enumerate().filter(|_| !known.is_empty()) {
        let next = known.partition_point(|(at, _)| *at <= index);
        let (from, to) = (known[next.saturating_sub(1)], known[next.min(known.len() - 1)]);
        let share = index.saturating_sub(from.0) as f32 / (to.0 - from.0).max(1) as f32;
        point.height = Some(from.1.lerp(to.1, share));
    }
}

impl Point {
    fn towards(self, other: Self, share: f32) -> Self {
        let height = self.height.zip(other.height).map(|(own, other)| own.lerp(other, share));
        Self { at: self.at.lerp(other.at, share), height }
    }

    /// A metre of height matters as much as two of place.
    fn in_space(self) -> Vec3 {
        self.at.extend(self.height.unwrap_or(0.0) * 2.0)
    }
}

/// Takes the jitter out of a trace, leaving its ends where they are.
fn calm(trace: &[Point]) -> Vec<Point> {
    let (mut means, mut count) = (vec![trace[0]], 1.0);
    for point in &trace[1..] {
        let last = means.len() - 1;
        if means[last].at.distance(point.at) < HUDDLE {
            count += 1.0;
            means[last] = means[last].towards(*point, 1.0 / count);
        } else {
            means.push(*point);
            count = 1.0;
        }
    }
    // A receiver that stands still wanders to and fro.
    let mut line = vec![trace[0]];
    for point in means.iter().skip(1).take(means.len().saturating_sub(2)).chain(trace.last()) {
        while let [.., before, at] = line[..]
            && let (there, back) = (at.at - before.at, point.at - at.at)
            && there.dot(back) < 0.0
            && point.at.distance(before.at).max(there.length()) < 2.5 * HUDDLE
        {
            line.pop();
        }
        line.push(*point);
    }
    for _ in 0..2 {
        let rough = line.clone();
        for (point, near) in line[1..].iter_mut().zip(rough.windows(3)) {
            let legs = [near[0], near[2]].map(|end| end.at.distance(near[1].at));
            if legs[0].max(legs[1]) < DELIBERATE {
                let between = near[0].towards(near[2], legs[0] / (legs[0] + legs[1]).max(0.01));
                *point = point.towards(between, 0.5);
            }
        }
    }
    line
}

fn ease_heights(points: &mut [Point]) {
    /// Points to each side, at the most.
    const WIDEST: usize = 30;
    let rough = points.to_vec();
    for (index, point) in points.iter_mut().enumerate() {
        // The same number to each side, so that a steady slope stays as it is.
        let reach = WIDEST.min(index).min(rough.len() - 1 - index);
        let pairs = (0..=reach).map(|step| [rough[index - step], rough[index + step]]);
        let near =
            pairs.take_while(|pair| pair.iter().all(|it| it.at.distance(point.at) < HEIGHT_REACH));
        let heights: Vec<_> = near.flatten().filter_map(|it| it.height).collect();
        point.height = point.height.map(|_| heights.iter().sum::<f32>() / heights.len() as f32);
    }
    for index in 1..points.len() {
        let (before, point) = (points[index - 1], &mut points[index]);
        let most = STEEPEST * point.at.distance(before.at);
        point.height =
            point.height.zip(before.height).map(|(own, it)| own.clamp(it - most, it + most));
    }
}

/// Douglas and Peucker's method, between pinned points.
fn simplify(points: &[Point], pinned: impl Fn(&Point) -> bool) -> Vec<Point> {
    /// A point is kept at least this often, which bounds the work on the worst of lines.
    const LONGEST_RUN: usize = 500;
    let last = points.len() - 1;
    let pins = (0..=last).filter(|i| i % LONGEST_RUN == 0 || *i == last || pinned(&points[*i]));
    let mut kept: Vec<_> = pins.collect();
    let mut spans: Vec<_> = kept.windows(2).map(|pair| (pair[0], pair[1])).collect();
    while let Some((from, to)) = spans.pop() {
        let (start, span) =
            (points[from].in_space(), points[to].in_space() - points[from].in_space());
        let off = |index: usize| {
            let out = points[index].in_space() - start;
            out.distance(span * (out.dot(span) / span.length_squared().max(1e-6)).clamp(0.0, 1.0))
        };
        let furthest = (from + 1..to).max_by(|a, b| off(*a).total_cmp(&off(*b)));
        if let Some(index) = furthest.filter(|index| off(*index) > TOLERANCE) {
            kept.push(index);
            spans.extend([(from, index), (index, to)]);
        }
    }
    kept.sort_unstable();
    kept.into_iter().map(|index| points[index]).collect()
}

/// A level's road is a smooth curve, which would swing wide of a long straight before a corner.
fn hold_straights(points: &[Point]) -> Vec<Point> {
    let last = points.len() - 1;
    let closed = last > 2 && points[0].at == points[last].at;
    let turn = |index: usize| {
        let (before, after) = match index {
            _ if index > 0 && index < last => (index - 1, index + 1),
            _ if closed => (last - 1, 1),
            _ => return 0.0,
        };
        (points[index].at - points[before].at).angle_to(points[after].at - points[index].at).abs()
    };
    let mut held = vec![points[0]];
    for (index, leg) in points.windows(2).enumerate() {
        let length = leg[0].at.distance(leg[1].at);
        // The curve strays by about a tenth of this product.
        let swings =
            |corner: usize| length > 2.5 * CORNER && turn(corner) * length > 25.0 * TOLERANCE;
        held.extend(swings(index).then(|| leg[0].towards(leg[1], CORNER / length)));
        held.extend(swings(index + 1).then(|| leg[1].towards(leg[0], CORNER / length)));
        held.push(leg[1]);
    }
    held
}
