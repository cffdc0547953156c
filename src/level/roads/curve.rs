//! From a road's points to evenly spaced places on the smooth curve through them.

use bevy::math::{FloatExt, cubic_splines::CubicSegment};

use super::NODE_SPACING;
use crate::{level::spec::RoadEntry, units::Place};

/// A place, and its height if the file fixes that.
type Knot = (Place, Option<f32>);

/// A road's points without repeats, and whether they form a loop.
pub fn knots(entry: &RoadEntry) -> (Vec<Knot>, bool) {
    let mut knots: Vec<Knot> = entry.points.iter().map(|it| (it.place(), it.height())).collect();
    knots.dedup_by(|a, b| a.0.distance(b.0) < 0.25);
    let returns = knots.len() > 3 && knots[0].0.distance(knots[knots.len() - 1].0) < 0.25;
    if returns {
        knots.pop();
    }
    let closed = returns || (entry.closed && knots.len() > 2);
    (knots, closed)
}

/// A fine polyline of the smooth curve through `knots`. The tangent at a knot leans to its longer
/// leg, and a handle is never much longer than the shorter one, so a long straight stays straight.
pub fn curve(knots: &[Knot], closed: bool) -> Vec<Knot> {
    let count = knots.len() as isize;
    let knot =
        |i: isize| knots[if closed { i.rem_euclid(count) } else { i.clamp(0, count - 1) } as usize];
    let mut line = vec![knots[0]];
    for i in 0..count - isize::from(!closed) {
        let [before, from, to, after] = [-1, 0, 1, 2].map(|step| knot(i + step).0);
        let chord = from.distance(to);
        let handle = |leg: f32| if leg > 0.0 { chord.min(1.5 * leg) / 3.0 } else { chord / 3.0 };
        let leaving = from + (to - before).normalize_or_zero() * handle(before.distance(from));
        let arriving = to - (after - from).normalize_or_zero() * handle(to.distance(after));
        let segment = CubicSegment::new_bezier([from, leaving, arriving, to]);
        let (low, high) = (knot(i).1, knot(i + 1).1);
        let steps = chord.ceil().max(2.0) as u32;
        line.extend((1..steps).map(|step| {
            let at = segment.position(step as f32 / steps as f32);
            let share = at.distance(from) / (at.distance(from) + at.distance(to));
            (at, low.zip(high).map(|(low, high)| low.lerp(high, share)))
        }));
        line.push(knot(i + 1));
    }
    line
}

/// Evenly spaced points along a polyline, both ends included, and its length.
pub fn resample(line: &[Knot]) -> (Vec<Knot>, f32) {
    let length: f64 = line.windows(2).map(|pair| f64::from(pair[0].0.distance(pair[1].0))).sum();
    let steps = (length / f64::from(NODE_SPACING)).ceil().max(3.0);
    let (mut even, mut behind) = (vec![line[0]], 0.0);
    let mut fixed = None;
    for pair in line.windows(2) {
        let span = f64::from(pair[0].0.distance(pair[1].0));
        fixed = pair[1].1.or(fixed);
        while (even.len() as f64) < steps && even.len() as f64 * length / steps <= behind + span {
            let share = (even.len() as f64 * length / steps - behind) / span;
            even.push((pair[0].0.lerp(pair[1].0, share as f32), fixed.take()));
        }
        behind += span;
    }
    even.push(line[line.len() - 1]);
    (even, length as f32)
}
