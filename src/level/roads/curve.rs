//! Turns the points that a level file gives for a road into evenly spaced points on a smooth curve
//! through them.

use bevy::math::{FloatExt, cubic_splines::CubicSegment};

use super::node::NODE_SPACING;
use crate::{level::spec::RoadEntry, units::Place};

/// Metres within which two of a road's points count as the same point.
const SAME_POINT_DISTANCE: f32 = 0.25;
/// A Bézier handle is sized for a chord of at most this many times the neighbouring one.
const MAX_CHORD_RATIO: f32 = 1.5;
/// The fewest segments that a road is divided into, however short it is.
const MIN_SEGMENTS: f64 = 3.0;

/// A point on a road's centre line.
#[derive(Clone, Copy)]
pub struct CurvePoint {
    pub at: Place,
    /// The height, if the level file fixes it.
    pub height: Option<f32>,
}

/// The knots of a road's spline, which are its points without repeats, and whether they form a
/// loop.
pub fn knots(entry: &RoadEntry) -> (Vec<CurvePoint>, bool) {
    let is_same = |a: &CurvePoint, b: &CurvePoint| a.at.distance(b.at) < SAME_POINT_DISTANCE;
    let mut knots: Vec<_> = (entry.points.iter())
        .map(|point| CurvePoint { at: point.place(), height: point.height() })
        .collect();
    knots.dedup_by(|a, b| is_same(a, b));
    let returns_to_start = knots.len() > 3 && is_same(&knots[0], &knots[knots.len() - 1]);
    if returns_to_start {
        knots.pop();
    }
    let closed = returns_to_start || (entry.closed && knots.len() > 2);
    (knots, closed)
}

/// The cubic Bézier spline through `knots`, as a polyline with a point about every metre.
///
/// The tangent at a knot leans towards the longer of its two chords, and a handle is limited by the
/// shorter one, so that a long straight stays straight.
pub fn sample_spline(knots: &[CurvePoint], closed: bool) -> Vec<CurvePoint> {
    let count = knots.len() as isize;
    let knot =
        |i: isize| knots[if closed { i.rem_euclid(count) } else { i.clamp(0, count - 1) } as usize];
    let mut line = vec![knots[0]];
    for i in 0..count - isize::from(!closed) {
        let [before, from, to, after] = [-1, 0, 1, 2].map(|step| knot(i + step).at);
        let chord = from.distance(to);
        let handle = |neighbour: f32| {
            if neighbour > 0.0 { chord.min(MAX_CHORD_RATIO * neighbour) / 3.0 } else { chord / 3.0 }
        };
        let leaving = from + (to - before).normalize_or_zero() * handle(before.distance(from));
        let arriving = to - (after - from).normalize_or_zero() * handle(to.distance(after));
        let segment = CubicSegment::new_bezier([from, leaving, arriving, to]);
        let end_heights = knot(i).height.zip(knot(i + 1).height);
        let steps = chord.ceil().max(2.0) as u32;
        line.extend((1..steps).map(|step| {
            let at = segment.position(step as f32 / steps as f32);
            let fraction = at.distance(from) / (at.distance(from) + at.distance(to));
            CurvePoint { at, height: end_heights.map(|(start, end)| start.lerp(end, fraction)) }
        }));
        line.push(knot(i + 1));
    }
    line
}

/// Evenly spaced points along a polyline, both ends included, and its length in metres.
pub fn resample(line: &[CurvePoint]) -> (Vec<CurvePoint>, f32) {
    let length_of = |pair: &[CurvePoint]| f64::from(pair[0].at.distance(pair[1].at));
    let length: f64 = line.windows(2).map(length_of).sum();
    let segments = (length / f64::from(NODE_SPACING)).ceil().max(MIN_SEGMENTS);
    let mut points = vec![line[0]];
    let mut travelled = 0.0;
    // A fixed height that falls between two new points goes to the second of them.
    let mut pending_height = None;
    for pair in line.windows(2) {
        let span = length_of(pair);
        pending_height = pair[1].height.or(pending_height);
        while (points.len() as f64) < segments
            && points.len() as f64 * length / segments <= travelled + span
        {
            let fraction = (points.len() as f64 * length / segments - travelled) / span;
            let at = pair[0].at.lerp(pair[1].at, fraction as f32);
            points.push(CurvePoint { at, height: pending_height.take() });
        }
        travelled += span;
    }
    points.push(line[line.len() - 1]);
    (points, length as f32)
}
