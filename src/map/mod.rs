//! Draws a level from above, on the CPU: the full map that `rearview map` writes, and the level
//! menu's thumbnails.

mod drawing;
mod grid;
mod labels;
mod margin;
mod painter;
mod palette;
mod terrain;
mod viewport;

use anyhow::Result;
use bevy::math::{Rect, Vec2};
use image::RgbaImage;

use drawing::Drawing;
use painter::MapPainter;
use viewport::Viewport;

use crate::{
    font,
    level::{Level, outline},
    replay::Trail,
};

/// Pixels along the terrain's longer side.
const LONGER_SIDE: f32 = 1400.0;
/// A thumbnail covers this multiple of the roads' extent, plus [`THUMBNAIL_PADDING`].
const THUMBNAIL_EXTENT: f32 = 1.15;
/// Metres.
const THUMBNAIL_PADDING: f32 = 20.0;

fn draw_full_map(level: &Level, trails: &[Trail]) -> Drawing {
    let bounds = level.ground.bounds;
    let scale = LONGER_SIDE / bounds.size().max_element();
    let bottom_right = margin::TOP_LEFT + (bounds.size() * scale).round();
    let frame = Rect::from_corners(margin::TOP_LEFT, bottom_right);
    let viewport = Viewport { frame, centre: bounds.center(), scale };
    let size = (bottom_right + margin::BOTTOM_RIGHT).max(Vec2::Y * margin::MIN_IMAGE_HEIGHT);
    let mut drawing = Drawing::new(size, palette::BACKGROUND);
    let mut painter = MapPainter::new(level, &viewport, &mut drawing);
    painter.draw_landscape();
    painter.draw_grid();
    painter.draw_objects();
    painter.draw_trails(trails);
    painter.draw_spawns_and_goal();
    painter.draw_labels();
    margin::draw(level, trails, &viewport, &mut drawing);
    drawing
}

/// The level's map, with these runs' paths on it, as an SVG file.
pub fn svg(level: &Level, trails: &[Trail]) -> Result<Vec<u8>> {
    draw_full_map(level, trails).to_svg()
}

/// The level's map, with these runs' paths on it, as a PNG file.
pub fn png(level: &Level, trails: &[Trail]) -> Result<Vec<u8>> {
    draw_full_map(level, trails).to_png()
}

/// A square image, `side` pixels wide, of the roads and the land around them. It has no text.
pub fn thumbnail(level: &Level, side: u32) -> RgbaImage {
    let roads = level.roads.nodes.iter().map(|node| node.at);
    let shown = outline::bounds(roads.chain([level.player.at, level.file.goal.at]));
    let frame = Rect::from_corners(Vec2::ZERO, Vec2::splat(side as f32));
    let scale = frame.width() / (shown.size().max_element() * THUMBNAIL_EXTENT + THUMBNAIL_PADDING);
    let viewport = Viewport { frame, centre: shown.center(), scale };
    let mut drawing = Drawing::new(frame.max, palette::BACKGROUND);
    let mut painter = MapPainter::new(level, &viewport, &mut drawing);
    painter.draw_landscape();
    painter.draw_spawns_and_goal();
    let image =
        drawing.rasterise(font::screen()).and_then(|it| RgbaImage::from_raw(side, side, it.take()));
    image.unwrap_or_default()
}
