//! The map's background: moonlit relief with contours, surfaces, and all that is planted. It is a
//! picture, since half a million trees would be too many shapes.

use bevy::{
    color::{ColorToComponents, LinearRgba, Srgba},
    math::{Vec2, Vec3, vec2, vec3},
};
use tiny_skia::{IntSize, Pixmap};

use super::Window;
use crate::{
    level::Level,
    units::{place, smoothstep},
};

const MOON: Vec3 = vec3(-0.6, 0.55, -0.6);
/// Multiplies a surface's own colour.
const MOONLIGHT: Vec3 = vec3(0.4, 0.45, 0.78);
const NIGHT: Vec3 = vec3(0.03, 0.035, 0.05);
const CONTOUR: Vec3 = vec3(0.42, 0.5, 0.62);
const TREE: Vec3 = vec3(0.03, 0.1, 0.08);
const PROP: Vec3 = vec3(0.66, 0.64, 0.56);
const LAMP: Vec3 = vec3(1.0, 0.72, 0.4);

/// 1, 2 or 5 times a power of ten, and at least `least`.
pub fn round_step(least: f32) -> f32 {
    let power = 10.0_f32.powf(least.log10().floor());
    [1.0, 2.0, 5.0].map(|it| it * power).into_iter().find(|it| *it >= least).unwrap_or(10.0 * power)
}

/// The lowest and highest ground of the terrain, near enough.
pub fn heights(level: &Level) -> (f32, f32) {
    let bounds = level.ground.bounds;
    let lattice = (0..65 * 65)
        .map(|i| bounds.min + bounds.size() * vec2((i % 65) as f32, (i / 65) as f32) / 64.0);
    let heights = lattice.map(|at| level.ground.height(at));
    heights.fold((f32::MAX, f32::MIN), |(low, high), it| (low.min(it), high.max(it)))
}

/// Metres of height between contours.
pub fn contour_step((low, high): (f32, f32)) -> f32 {
    round_step(((high - low) / 14.0).max(1.0))
}

pub fn paint(level: &Level, window: &Window) -> Option<Pixmap> {
    let size = window.frame.size().as_uvec2();
    let (low, high) = heights(level);
    let step = contour_step((low, high));
    let soils: Vec<_> = (level.surfaces.iter())
        .map(|surface| Srgba::from(LinearRgba::from_vec3(surface.spec.color.0)).to_vec3())
        .collect();
    let land = |index: u32| {
        let pixel = vec2((index % size.x) as f32, (index / size.x) as f32) + 0.5;
        let at = window.place(window.frame.min + pixel);
        let (height, normal) = level.ground.sample(at);
        // Slopes are drawn steeper than they are, or gentle hills would not show.
        let light = (normal * vec3(3.0, 1.0, 3.0)).normalize().dot(MOON).max(0.0);
        let share = if high - low > 1.0 { (height - low) / (high - low) } else { 0.5 };
        let soil = soils[usize::from(level.ground.soil(at).0)] * MOONLIGHT;
        let rise = place(normal).length() / normal.y / window.scale;
        let to_contour = (height / step - (height / step).round()).abs() * step / rise;
        let contour = if rise * window.scale > 0.003 { (1.0 - to_contour).max(0.0) } else { 0.0 };
        // Past the terrain's edge, the land fades into the night.
        let beyond = (at.abs() - level.ground.bounds.max).max_element() * window.scale;
        let lit = (soil * (0.45 + 0.9 * light + 0.5 * share)).lerp(CONTOUR, contour * 0.25);
        lit.lerp(NIGHT, smoothstep(0.0, 12.0, beyond))
    };
    let mut pixels: Vec<_> = (0..size.x * size.y).map(land).collect();
    for placed in level.scenery.iter().filter(|it| level.entry(it).is_none_or(|it| it.at.is_none()))
    {
        let (color, metres) = match level.entry(placed) {
            None => (TREE, 2.2 * placed.scale),
            Some(_) if level.kind(placed.kind).spec.lamp.is_some() => {
                (LAMP, 2.2 / window.scale.max(0.5))
            }
            Some(_) => (PROP, 0.9),
        };
        let middle = window.pixel(place(placed.at)) - window.frame.min;
        let radius = (metres * window.scale).min(12.0);
        let [min, max] = [-radius - 0.5, radius + 1.5]
            .map(|reach| (middle + reach).max(Vec2::ZERO).as_uvec2().min(size));
        for (x, y) in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| (x, y))) {
            let inside = radius + 0.5 - middle.distance(vec2(x as f32, y as f32) + 0.5);
            let pixel = &mut pixels[(y * size.x + x) as usize];
            *pixel = pixel.lerp(color, inside.clamp(0.0, radius.min(0.8)));
        }
    }
    let bytes = pixels.iter().flat_map(|it| it.extend(1.0).to_array().map(|it| (it * 255.0) as u8));
    Pixmap::from_vec(bytes.collect(), IntSize::from_wh(size.x, size.y)?)
}
