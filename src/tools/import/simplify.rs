//! Reduces many noisy points to the few that a smooth, drivable road needs, without moving its
//! junctions. The import runs this after projecting the roads.

use std::collections::HashMap;

use bevy::math::Vec3;

use super::{
    heights,
    ways::{FlatPoint, Way},
};
use crate::level::outline::nearest_on_segment;

/// GPS points within this many metres of each other are taken to be one place.
const JITTER_RADIUS: f32 = 9.0;
/// A track that doubles back within this many metres is jitter, not a turn.
const MAX_BACKTRACK: f32 = 2.5 * JITTER_RADIUS;
/// Points further apart than this many metres were placed on purpose, and are not smoothed.
const DELIBERATE_SPACING: f32 = 45.0;
const SMOOTHING_PASSES: usize = 2;
/// Metres that the simplified road may stray from the smoothed line.
const TOLERANCE: f32 = 1.0;
/// When simplifying, an error in height counts this many times as much as a horizontal one.
const HEIGHT_WEIGHT: f32 = 2.0;
/// A track that starts within this many metres of another meets it.
const JOIN_DISTANCE: f32 = 20.0;
/// The longest gap in a track, in metres, that is filled with road.
const MAX_TRACK_GAP: f32 = 2000.0;
/// A way that never gets more than this many metres from its start is dropped.
const MIN_WAY_EXTENT: f32 = 2.0;
/// Metres from a corner at which a point is added to keep the road straight.
const CORNER_ANCHOR_DISTANCE: f32 = 20.0;
/// Only a straight longer than this many metres gets such points.
const MIN_ANCHORED_LENGTH: f32 = 2.5 * CORNER_ANCHOR_DISTANCE;
/// The largest product of a corner's angle in radians and a straight's length in metres that needs
/// no such point. The road's curve strays by about a tenth of that product.
const MAX_TURN_TIMES_LENGTH: f32 = 25.0 * TOLERANCE;

/// Joins, smooths and simplifies the ways, and drops those that are too small to be roads.
pub fn simplify_roads(ways: Vec<Way<FlatPoint>>) -> Vec<Way<FlatPoint>> {
    let mut ways = join_tracks(ways);
    let junctions = Junctions::find(&ways);
    for way in &mut ways {
        heights::fill_missing(&mut way.points);
        let mut points = denoise_between_junctions(way, &junctions);
        heights::smooth(&mut points);
        way.points = anchor_straights(&douglas_peucker(&points, &junctions));
    }
    ways.retain(|way| {
        way.points.iter().any(|point| point.at.distance(way.points[0].at) > MIN_WAY_EXTENT)
    });
    heights::rebase(&mut ways);
    ways
}

/// The points that two or more ways share, which must not be moved.
struct Junctions {
    /// The indices of the first and last ways that pass through each position.
    ways_at: HashMap<[u32; 2], [usize; 2]>,
}

impl Junctions {
    fn key(point: &FlatPoint) -> [u32; 2] {
        point.at.to_array().map(f32::to_bits)
    }

    fn find(ways: &[Way<FlatPoint>]) -> Self {
        let mut ways_at = HashMap::new();
        for (index, way) in ways.iter().enumerate() {
            for point in &way.points {
                let [_, last] = ways_at.entry(Self::key(point)).or_insert([index; 2]);
                *last = index;
            }
        }
        Self { ways_at }
    }

    fn contains(&self, point: &FlatPoint) -> bool {
        self.ways_at.get(&Self::key(point)).is_some_and(|[first, last]| first != last)
    }
}

/// Merges each GPS track into the one before if it starts where that one ends. Segments of the same
/// GPX track are also merged across a gap, unless the later one branches off the earlier.
fn join_tracks(ways: Vec<Way<FlatPoint>>) -> Vec<Way<FlatPoint>> {
    /// How many of a track's last legs are searched for the start of a branch.
    const BRANCH_SEARCH_LEGS: usize = 2000;
    let mut joined: Vec<Way<FlatPoint>> = Vec::new();
    for way in ways {
        let start = way.points[0].at;
        let continues = |last: &&mut Way<FlatPoint>| {
            let gap = last.points[last.points.len() - 1].at.distance(start);
            let branches = || {
                let mut legs = last.points.windows(2).rev().take(BRANCH_SEARCH_LEGS);
                legs.any(|leg| {
                    nearest_on_segment(leg[0].at, leg[1].at, start).distance(start) < JOIN_DISTANCE
                })
            };
            let alike = way.is_gps_track && last.is_gps_track && way.style == last.style;
            alike
                && (gap < JOIN_DISTANCE
                    || (way.continues_previous && gap < MAX_TRACK_GAP && !branches()))
        };
        match joined.last_mut().filter(continues) {
            Some(last) => last.points.extend(way.points),
            None => joined.push(way),
        }
    }
    joined
}

/// Denoises each stretch of a GPS track from one junction to the next. Other ways are unchanged.
fn denoise_between_junctions(way: &Way<FlatPoint>, junctions: &Junctions) -> Vec<FlatPoint> {
    if !way.is_gps_track {
        return way.points.clone();
    }
    let mut points = vec![way.points[0]];
    let mut from = 0;
    for to in 1..way.points.len() {
        // Junctions that are close together are ignored. Otherwise a track that appears twice would
        // be all junctions, and would never be smoothed.
        let is_far = way.points[to].at.distance(way.points[from].at) > DELIBERATE_SPACING;
        if to + 1 == way.points.len() || (is_far && junctions.contains(&way.points[to])) {
            points.extend(&denoise(&way.points[from..=to])[1..]);
            from = to;
        }
    }
    points
}

/// Removes the jitter from a GPS track, leaving its ends where they are.
fn denoise(track: &[FlatPoint]) -> Vec<FlatPoint> {
    let means = average_clusters(track);
    let inner_means = means.iter().skip(1).take(means.len().saturating_sub(2));
    let mut line = vec![track[0]];
    for point in inner_means.chain(track.last()) {
        // A receiver that is standing still wanders back and forth.
        while let [.., before, last] = line[..]
            && is_backtrack(before, last, *point)
        {
            line.pop();
        }
        line.push(*point);
    }
    for _ in 0..SMOOTHING_PASSES {
        smooth_positions(&mut line);
    }
    line
}

/// Replaces each run of points within [`JITTER_RADIUS`] of their running mean with that mean.
fn average_clusters(track: &[FlatPoint]) -> Vec<FlatPoint> {
    let mut means = vec![track[0]];
    let mut count = 1.0;
    for point in &track[1..] {
        let last = means.len() - 1;
        if means[last].at.distance(point.at) < JITTER_RADIUS {
            count += 1.0;
            means[last] = means[last].lerp(*point, 1.0 / count);
        } else {
            means.push(*point);
            count = 1.0;
        }
    }
    means
}

/// Whether the track makes a short excursion to `turn` and doubles back.
fn is_backtrack(before: FlatPoint, turn: FlatPoint, after: FlatPoint) -> bool {
    let there = turn.at - before.at;
    let back = after.at - turn.at;
    there.dot(back) < 0.0 && after.at.distance(before.at).max(there.length()) < MAX_BACKTRACK
}

/// Moves each inner point halfway to the line between its neighbours, if they are close to it.
fn smooth_positions(line: &mut [FlatPoint]) {
    let original = line.to_vec();
    for (point, near) in line[1..].iter_mut().zip(original.windows(3)) {
        let [before, after] = [near[0], near[2]].map(|end| end.at.distance(near[1].at));
        if before.max(after) < DELIBERATE_SPACING {
            let between = near[0].lerp(near[2], before / (before + after).max(0.01));
            *point = point.lerp(between, 0.5);
        }
    }
}

fn weighted_position(point: FlatPoint) -> Vec3 {
    point.at.extend(point.height.unwrap_or(0.0) * HEIGHT_WEIGHT)
}

/// Simplifies a line with the Douglas-Peucker algorithm, keeping its ends and its junctions.
fn douglas_peucker(points: &[FlatPoint], junctions: &Junctions) -> Vec<FlatPoint> {
    /// One point in this many is always kept, which bounds the worst-case running time.
    const MAX_SPAN_POINTS: usize = 500;
    let last = points.len() - 1;
    let mut kept: Vec<_> = (0..=last)
        .filter(|i| i % MAX_SPAN_POINTS == 0 || *i == last || junctions.contains(&points[*i]))
        .collect();
    let mut spans: Vec<_> = kept.windows(2).map(|pair| (pair[0], pair[1])).collect();
    while let Some((from, to)) = spans.pop() {
        let start = weighted_position(points[from]);
        let chord = weighted_position(points[to]) - start;
        let error = |index: usize| {
            let offset = weighted_position(points[index]) - start;
            let along = (offset.dot(chord) / chord.length_squared().max(1e-6)).clamp(0.0, 1.0);
            offset.distance(chord * along)
        };
        let furthest = (from + 1..to).max_by(|a, b| error(*a).total_cmp(&error(*b)));
        if let Some(index) = furthest.filter(|index| error(*index) > TOLERANCE) {
            kept.push(index);
            spans.extend([(from, index), (index, to)]);
        }
    }
    kept.sort_unstable();
    kept.into_iter().map(|index| points[index]).collect()
}

/// Adds a point near each sharp corner at the end of a long straight. A level's road is a smooth
/// curve through its points, and would otherwise swing wide of the straight.
fn anchor_straights(points: &[FlatPoint]) -> Vec<FlatPoint> {
    let last = points.len() - 1;
    let is_loop = last > 2 && points[0].at == points[last].at;
    let turn_angle = |index: usize| {
        let (before, after) = match index {
            _ if index > 0 && index < last => (index - 1, index + 1),
            _ if is_loop => (last - 1, 1),
            _ => return 0.0,
        };
        (points[index].at - points[before].at).angle_to(points[after].at - points[index].at).abs()
    };
    let mut anchored = vec![points[0]];
    for (index, leg) in points.windows(2).enumerate() {
        let length = leg[0].at.distance(leg[1].at);
        let swings_wide = |corner: usize| {
            length > MIN_ANCHORED_LENGTH && turn_angle(corner) * length > MAX_TURN_TIMES_LENGTH
        };
        if swings_wide(index) {
            anchored.push(leg[0].lerp(leg[1], CORNER_ANCHOR_DISTANCE / length));
        }
        if swings_wide(index + 1) {
            anchored.push(leg[1].lerp(leg[0], CORNER_ANCHOR_DISTANCE / length));
        }
        anchored.push(leg[1]);
    }
    anchored
}
