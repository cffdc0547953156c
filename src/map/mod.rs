//! Draws a level from above.

mod chart;
mod drawing;
mod land;
mod margin;

use anyhow::Result;
use bevy::math::{Rect, Vec2, vec2};
use image::RgbaImage;

use chart::{Chart, PAPER};
use drawing::Drawing;

use crate::{
    level::{Level, outline},
    replay::Trail,
    units::Place,
};

/// Pixels along the terrain's longer side.
const LONGER_SIDE: f32 = 1400.0;

/// Where on the sheet the land is drawn.
struct Window {
    /// In pixels.
    frame: Rect,
    middle: Place,
    /// Pixels a metre.
    scale: f32,
}

impl Window {
    fn pixel(&self, at: Place) -> Vec2 {
        self.frame.center() + (at - self.middle) * vec2(self.scale, -self.scale)
    }

    fn place(&self, pixel: Vec2) -> Place {
        self.middle + (pixel - self.frame.center()) / vec2(self.scale, -self.scale)
    }
}

fn sheet(level: &Level, trails: &[Trail]) -> Drawing {
    let bounds = level.ground.bounds;
    let scale = LONGER_SIDE / bounds.size().max_element();
    let far = margin::BEFORE + (bounds.size() * scale).round();
    let window =
        Window { frame: Rect::from_corners(margin::BEFORE, far), middle: bounds.center(), scale };
    let mut sheet = Drawing::new((far + margin::AFTER).max(Vec2::Y * margin::LEAST_HEIGHT), PAPER);
    let mut chart = Chart::country(level, &window, &mut sheet);
    chart.grid();
    chart.things();
    chart.trails(trails);
    chart.cast();
    chart.letter();
    margin::border(level, trails, &window, &mut sheet);
    sheet
}

/// The level's map, with these runs' paths on it, as an SVG file.
pub fn svg(level: &Level, trails: &[Trail]) -> Result<Vec<u8>> {
    sheet(level, trails).svg()
}

/// The same as a PNG file.
pub fn png(level: &Level, trails: &[Trail]) -> Result<Vec<u8>> {
    sheet(level, trails).png()
}

/// A square picture of the roads and the land round them, with no lettering.
pub fn thumbnail(level: &Level, side: u32) -> RgbaImage {
    let roads = level.roads.nodes.iter().map(|node| node.at);
    let shown = outline::bounds(roads.chain([level.player.at, level.file.goal.at]));
    let frame = Rect::from_corners(Vec2::ZERO, Vec2::splat(side as f32));
    let scale = frame.width() / (shown.size().max_element() * 1.15 + 20.0);
    let (window, mut sheet) =
        (Window { frame, middle: shown.center(), scale }, Drawing::new(frame.max, PAPER));
    Chart::country(level, &window, &mut sheet).cast();
    let picture = sheet.pixels().and_then(|it| RgbaImage::from_raw(side, side, it.take()));
    picture.unwrap_or_default()
}
