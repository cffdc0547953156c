//! Renders the map's background: moonlit hills with contour lines, the ground's surfaces, and the
//! trees and scattered props. It is a bitmap, since half a million trees would be too many shapes.

use bevy::{
    color::{ColorToComponents, LinearRgba, Srgba},
    math::{UVec2, Vec2, Vec3, vec2, vec3},
};
use tiny_skia::{IntSize, Pixmap};

use super::{grid::round_step, viewport::Viewport};
use crate::{
    level::Level,
    units::{Place, place, smoothstep},
};

/// The direction towards the moon.
const MOON_DIRECTION: Vec3 = vec3(-0.6, 0.55, -0.6);
/// Multiplies a surface's own colour.
const MOONLIGHT: Vec3 = vec3(0.4, 0.45, 0.78);
const NIGHT_COLOR: Vec3 = vec3(0.03, 0.035, 0.05);
const CONTOUR_COLOR: Vec3 = vec3(0.42, 0.5, 0.62);
const TREE_COLOR: Vec3 = vec3(0.03, 0.1, 0.08);
const PROP_COLOR: Vec3 = vec3(0.66, 0.64, 0.56);
const LAMP_COLOR: Vec3 = vec3(1.0, 0.72, 0.4);

/// Slopes are shaded as if they were this many times steeper, or gentle hills would not show.
const SLOPE_EXAGGERATION: f32 = 3.0;
/// The brightness of the lowest ground when it faces away from the moon.
const AMBIENT_BRIGHTNESS: f32 = 0.45;
/// The brightness that facing the moon adds.
const MOON_BRIGHTNESS: f32 = 0.9;
/// The brightness that the highest ground has over the lowest.
const HEIGHT_BRIGHTNESS: f32 = 0.5;
/// Pixels past the terrain's edge over which the land fades into the night.
const EDGE_FADE: f32 = 12.0;

/// The most contour intervals between the lowest ground and the highest.
const MAX_CONTOURS: f32 = 14.0;
/// Ground with a gentler gradient than this has no contour lines.
const MIN_CONTOUR_GRADIENT: f32 = 0.003;
const CONTOUR_OPACITY: f32 = 0.25;
/// The number of heights along each side of the terrain from which its range is estimated.
const HEIGHT_SAMPLES: u32 = 65;

/// The radius of a tree's dot, in metres.
const TREE_RADIUS: f32 = 2.2;
/// The radius of a scattered prop's dot, in metres.
const PROP_RADIUS: f32 = 0.9;
/// The radius of a lamp's dot, in pixels. It shrinks on maps of less than [`LAMP_MIN_SCALE`].
const LAMP_RADIUS: f32 = 2.2;
/// Pixels for each metre.
const LAMP_MIN_SCALE: f32 = 0.5;
/// In pixels.
const MAX_DOT_RADIUS: f32 = 12.0;
const MAX_DOT_OPACITY: f32 = 0.8;

/// The heights of the lowest and the highest ground, in metres.
#[derive(Clone, Copy)]
pub struct HeightRange {
    pub low: f32,
    pub high: f32,
}

impl HeightRange {
    /// Estimates the range from a coarse grid of samples.
    pub fn of(level: &Level) -> Self {
        let bounds = level.ground.bounds;
        let mut range = Self { low: f32::MAX, high: f32::MIN };
        for row in 0..HEIGHT_SAMPLES {
            for column in 0..HEIGHT_SAMPLES {
                let cell = vec2(column as f32, row as f32);
                let at = bounds.min + bounds.size() * cell / (HEIGHT_SAMPLES - 1) as f32;
                let height = level.ground.height(at);
                range.low = range.low.min(height);
                range.high = range.high.max(height);
            }
        }
        range
    }

    /// Whether the ground's height varies by more than a metre.
    pub fn is_hilly(self) -> bool {
        self.high - self.low > 1.0
    }

    /// Metres of height between contour lines.
    pub fn contour_interval(self) -> f32 {
        round_step(((self.high - self.low) / MAX_CONTOURS).max(1.0))
    }
}

/// Works out the colour of the bare ground.
struct GroundShader<'a> {
    level: &'a Level,
    /// Pixels for each metre.
    scale: f32,
    heights: HeightRange,
    contour_interval: f32,
    /// The sRGB colour of each of the level's surfaces.
    surface_colors: Vec<Vec3>,
}

impl<'a> GroundShader<'a> {
    fn new(level: &'a Level, scale: f32) -> Self {
        let heights = HeightRange::of(level);
        let surface_colors = level
            .surfaces
            .iter()
            .map(|surface| Srgba::from(LinearRgba::from_vec3(surface.spec.color.0)).to_vec3())
            .collect();
        Self { level, scale, heights, contour_interval: heights.contour_interval(), surface_colors }
    }

    fn color(&self, at: Place) -> Vec3 {
        let ground = &self.level.ground;
        let (height, normal) = ground.sample(at);
        let steepened = normal * vec3(SLOPE_EXAGGERATION, 1.0, SLOPE_EXAGGERATION);
        let moonlit = steepened.normalize().dot(MOON_DIRECTION).max(0.0);
        let HeightRange { low, high } = self.heights;
        let elevation = if self.heights.is_hilly() { (height - low) / (high - low) } else { 0.5 };
        let brightness =
            AMBIENT_BRIGHTNESS + MOON_BRIGHTNESS * moonlit + HEIGHT_BRIGHTNESS * elevation;
        let surface = self.surface_colors[usize::from(ground.off_road_surface(at).0)] * MOONLIGHT;
        let contour = self.contour_coverage(height, normal);
        let lit = (surface * brightness).lerp(CONTOUR_COLOR, contour * CONTOUR_OPACITY);
        let pixels_past_edge = (at.abs() - ground.bounds.max).max_element() * self.scale;
        lit.lerp(NIGHT_COLOR, smoothstep(0.0, EDGE_FADE, pixels_past_edge))
    }

    /// This is 1 on a contour line, and falls to 0 a pixel away from it.
    fn contour_coverage(&self, height: f32, normal: Vec3) -> f32 {
        let interval = self.contour_interval;
        let rise_per_pixel = place(normal).length() / normal.y / self.scale;
        let intervals = height / interval;
        let pixels_away = (intervals - intervals.round()).abs() * interval / rise_per_pixel;
        let is_sloping = rise_per_pixel * self.scale > MIN_CONTOUR_GRADIENT;
        if is_sloping { (1.0 - pixels_away).max(0.0) } else { 0.0 }
    }
}

/// Renders the image that fills the viewport's frame. Returns `None` if that has no area.
pub fn render(level: &Level, viewport: &Viewport) -> Option<Pixmap> {
    let size = viewport.frame.size().as_uvec2();
    let shader = GroundShader::new(level, viewport.scale);
    let ground_color = |index: u32| {
        let pixel = vec2((index % size.x) as f32, (index / size.x) as f32) + 0.5;
        shader.color(viewport.to_world(viewport.frame.min + pixel))
    };
    let mut pixels: Vec<_> = (0..size.x * size.y).map(ground_color).collect();
    draw_scenery(level, viewport, &mut pixels, size);
    let to_bytes = |color: &Vec3| color.extend(1.0).to_array().map(|it| (it * 255.0) as u8);
    Pixmap::from_vec(pixels.iter().flat_map(to_bytes).collect(), IntSize::from_wh(size.x, size.y)?)
}

/// Draws a dot for each tree, and for each prop that is scattered or in a row.
fn draw_scenery(level: &Level, viewport: &Viewport, pixels: &mut [Vec3], size: UVec2) {
    for placed in &level.scenery {
        let (color, radius_metres) = match level.prop_entry(placed) {
            None => (TREE_COLOR, TREE_RADIUS * placed.scale),
            // A prop with a position of its own is drawn as a shape, and labelled.
            Some(entry) if entry.at.is_some() => continue,
            Some(_) if level.prop_kind(placed.kind).spec.lamp.is_some() => {
                (LAMP_COLOR, LAMP_RADIUS / viewport.scale.max(LAMP_MIN_SCALE))
            }
            Some(_) => (PROP_COLOR, PROP_RADIUS),
        };
        let centre = viewport.to_pixel(place(placed.at)) - viewport.frame.min;
        let radius = (radius_metres * viewport.scale).min(MAX_DOT_RADIUS);
        draw_dot(pixels, size, centre, radius, color);
    }
}

/// Blends an anti-aliased disc into an image of this `size`.
fn draw_dot(pixels: &mut [Vec3], size: UVec2, centre: Vec2, radius: f32, color: Vec3) {
    let corner = |offset: f32| (centre + offset).max(Vec2::ZERO).as_uvec2().min(size);
    let min = corner(-radius - 0.5);
    let max = corner(radius + 1.5);
    for y in min.y..max.y {
        for x in min.x..max.x {
            let coverage = radius + 0.5 - centre.distance(vec2(x as f32, y as f32) + 0.5);
            let pixel = &mut pixels[(y * size.x + x) as usize];
            *pixel = pixel.lerp(color, coverage.clamp(0.0, radius.min(MAX_DOT_OPACITY)));
        }
    }
}
