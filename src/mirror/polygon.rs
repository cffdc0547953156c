//! Plane geometry of segments and polygons, shared by the mirrors and by levels. A polygon is a
//! list of corners in order, and may be concave.
//!
//! Levels are built from these functions, so recordings depend on their exact rounding.

use bevy::math::{Rect, Vec2};

/// The smallest rectangle that contains all the points.
pub fn bounds(points: impl IntoIterator<Item = Vec2>) -> Rect {
    points.into_iter().fold(Rect::EMPTY, |rect, point| rect.union_point(point))
}

/// The point of the segment from `a` to `b` that is nearest to `point`.
pub fn nearest_on_segment(a: Vec2, b: Vec2, point: Vec2) -> Vec2 {
    let span = b - a;
    a + span * ((point - a).dot(span) / span.length_squared().max(1e-9)).clamp(0.0, 1.0)
}

/// Each edge as its two ends, including the edge from the last corner to the first.
pub fn edges(polygon: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

/// The x of each point at which an edge crosses the horizontal line at `y`, unsorted.
pub fn crossings(polygon: &[Vec2], y: f32) -> impl Iterator<Item = f32> {
    edges(polygon)
        .filter(move |(a, b)| (a.y <= y) != (b.y <= y))
        .map(move |(a, b)| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y))
}

/// The even-odd rule: whether a horizontal ray at `y` crosses an odd number of edges. `is_on_ray`
/// says which values of x the ray covers.
fn has_odd_crossings(polygon: &[Vec2], y: f32, is_on_ray: impl Fn(f32) -> bool) -> bool {
    crossings(polygon, y).filter(|x| is_on_ray(*x)).count() % 2 == 1
}

/// Whether `point` is inside the polygon. A point exactly on a right-hand edge counts as inside.
pub fn contains(polygon: &[Vec2], point: Vec2) -> bool {
    has_odd_crossings(polygon, point.y, |x| x < point.x)
}

/// The distance from `point` to the nearest edge: negative inside the polygon.
pub fn signed_distance(polygon: &[Vec2], point: Vec2) -> f32 {
    let distance = edges(polygon)
        .map(|(a, b)| nearest_on_segment(a, b, point).distance(point))
        .fold(f32::MAX, f32::min);
    // This ray points the opposite way to that of `contains`. That changes only the sign of the
    // rounding error on an edge, but the heights of a pool's bed depend on it.
    let is_inside = has_odd_crossings(polygon, point.y, |x| x > point.x);
    if is_inside { -distance } else { distance }
}
