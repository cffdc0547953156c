//! Fills in, smooths and rebases the heights of imported roads. `simplify` calls these.

use bevy::math::FloatExt;

use super::ways::{FlatPoint, Way};

/// Heights are averaged over this many metres to each side, because GPS heights are noisy.
const SMOOTHING_RADIUS: f32 = 70.0;
/// The most points to each side that are averaged.
const MAX_SMOOTHING_POINTS: usize = 30;
/// The steepest slope allowed, as rise over run.
const MAX_GRADIENT: f32 = 0.18;

/// Interpolates the missing heights, if any point has one.
pub fn fill_missing(points: &mut [FlatPoint]) {
    let known: Vec<_> =
        points.iter().enumerate().filter_map(|(i, point)| Some((i, point.height?))).collect();
    if known.is_empty() {
        return;
    }
    for (index, point) in points.iter_mut().enumerate() {
        let next = known.partition_point(|(at, _)| *at <= index);
        let (from, from_height) = known[next.saturating_sub(1)];
        let (to, to_height) = known[next.min(known.len() - 1)];
        let fraction = index.saturating_sub(from) as f32 / (to - from).max(1) as f32;
        point.height = Some(from_height.lerp(to_height, fraction));
    }
}

/// Replaces each height with a moving average, and then limits the gradient.
pub fn smooth(points: &mut [FlatPoint]) {
    let original = points.to_vec();
    for (index, point) in points.iter_mut().enumerate() {
        // The window is symmetric, so that a steady slope is unchanged.
        let radius = MAX_SMOOTHING_POINTS.min(index).min(original.len() - 1 - index);
        let pairs = (0..=radius).map(|step| [original[index - step], original[index + step]]);
        let near = pairs
            .take_while(|pair| pair.iter().all(|it| it.at.distance(point.at) < SMOOTHING_RADIUS));
        let heights: Vec<_> = near.flatten().filter_map(|it| it.height).collect();
        point.height = point.height.map(|_| heights.iter().sum::<f32>() / heights.len() as f32);
    }
    for index in 1..points.len() {
        let previous = points[index - 1];
        let point = &mut points[index];
        let max_rise = MAX_GRADIENT * point.at.distance(previous.at);
        point.height = (point.height.zip(previous.height))
            .map(|(height, previous)| height.clamp(previous - max_rise, previous + max_rise));
    }
}

/// Makes heights relative to the lowest point. If they are all equal it removes them, because
/// files with no height data often give 0 everywhere.
pub fn rebase(ways: &mut [Way<FlatPoint>]) {
    let heights = || ways.iter().flat_map(|way| &way.points).filter_map(|point| point.height);
    let lowest = heights().fold(f32::MAX, f32::min);
    let highest = heights().fold(f32::MIN, f32::max);
    for point in ways.iter_mut().flat_map(|way| &mut way.points) {
        point.height = point.height.filter(|_| highest > lowest).map(|height| height - lowest);
    }
}
