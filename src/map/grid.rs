//! Chooses and draws the map's grid lines. The margin prints their coordinates.

use bevy::math::{Rect, vec2};

use super::{
    drawing::{Drawing, Style, polyline},
    palette,
    viewport::Viewport,
};
use crate::level::Level;

/// The most grid squares along the terrain's longer side.
const MAX_SQUARES: f32 = 22.0;
const OPACITY: f32 = 0.12;

/// The smallest number that is 1, 2 or 5 times a power of ten, and at least `min`.
pub fn round_step(min: f32) -> f32 {
    let power = 10.0_f32.powf(min.log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|multiple| multiple * power);
    steps.into_iter().find(|step| *step >= min).unwrap_or(10.0 * power)
}

/// The metres east of each vertical grid line, and the metres north of each horizontal one.
pub fn coordinates(level: &Level) -> [Vec<f32>; 2] {
    let bounds = level.ground.bounds;
    let step = round_step(bounds.size().max_element() / MAX_SQUARES);
    [0, 1].map(|axis| {
        let last = (bounds.max[axis] / step) as i32;
        (-last..=last).map(|index| index as f32 * step).collect()
    })
}

pub fn draw(level: &Level, viewport: &Viewport, drawing: &mut Drawing) {
    let Rect { min, max } = level.ground.bounds;
    let [easts, norths] = coordinates(level);
    let vertical = easts.into_iter().map(|east| [vec2(east, min.y), vec2(east, max.y)]);
    let horizontal = norths.into_iter().map(|north| [vec2(min.x, north), vec2(max.x, north)]);
    for ends in vertical.chain(horizontal) {
        let path = polyline(ends.map(|at| viewport.to_pixel(at)), false);
        drawing.shape(path, Style::Solid(1.0), palette::TEXT.faded(OPACITY));
    }
}
