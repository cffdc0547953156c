//! Draws what surrounds the full map: the grid's coordinates, the title and the legend. All sizes
//! are in pixels.

use bevy::math::{Rect, Vec2, vec2};

use super::{
    drawing::{Drawing, Style, circle, polyline, rectangle, text_width},
    grid,
    labels::truncate,
    palette::{self, BACKGROUND, FAINT_TEXT, TEXT},
    terrain::HeightRange,
    viewport::Viewport,
};
use crate::{level::Level, replay::Trail};

/// The margins to the left of the map and above it.
pub const TOP_LEFT: Vec2 = vec2(64.0, 64.0);
/// The margins to the right of the map and below it.
pub const BOTTOM_RIGHT: Vec2 = vec2(300.0, 44.0);
/// The height of image that the legend needs.
pub const MIN_IMAGE_HEIGHT: f32 = 620.0;

const TITLE_FONT_SIZE: f32 = 24.0;
/// The width that is allowed for each character of the title.
const TITLE_CHAR_WIDTH: usize = 15;
const LEGEND_FONT_SIZE: f32 = 13.0;
const SMALL_FONT_SIZE: f32 = 12.0;
const LEGEND_ROW_HEIGHT: f32 = 22.0;
/// From the start of a row of the legend to its text.
const LEGEND_TEXT_OFFSET: Vec2 = vec2(28.0, 0.0);
const MAX_TRAIL_NAME_CHARS: usize = 30;

/// Call this last, since it covers anything that was drawn outside the viewport.
pub fn draw(level: &Level, trails: &[Trail], viewport: &Viewport, drawing: &mut Drawing) {
    let frame = viewport.frame;
    clear_outside(frame, drawing);
    drawing.shape(rectangle(frame), Style::Solid(1.0), FAINT_TEXT);
    draw_coordinates(level, viewport, drawing);

    let max_title_chars = (drawing.size.x - frame.min.x) as usize / TITLE_CHAR_WIDTH;
    let title = truncate(&level.file.name, max_title_chars);
    drawing.text(&title, frame.min - vec2(0.0, 20.0), TITLE_FONT_SIZE, TEXT);

    let mut legend = Legend { drawing, cursor: vec2(frame.max.x + 24.0, frame.min.y + 12.0) };
    legend.draw_symbols(level);
    legend.draw_trails(trails);
    legend.draw_notes(level);
}

/// Fills the four margins with the background colour.
fn clear_outside(frame: Rect, drawing: &mut Drawing) {
    let size = drawing.size;
    for (image_corner, frame_corner) in [(Vec2::ZERO, frame.min), (size, frame.max)] {
        let opposite = size - image_corner;
        for corner in [vec2(opposite.x, frame_corner.y), vec2(frame_corner.x, opposite.y)] {
            let strip = Rect::from_corners(image_corner, corner);
            drawing.shape(rectangle(strip), Style::Fill, BACKGROUND);
        }
    }
}

/// Prints each grid line's coordinate below the map, or to its left.
fn draw_coordinates(level: &Level, viewport: &Viewport, drawing: &mut Drawing) {
    let frame = viewport.frame;
    let [easts, norths] = grid::coordinates(level);
    for east in easts {
        let text = east.to_string();
        let x = viewport.to_pixel(vec2(east, 0.0)).x - text_width(&text, SMALL_FONT_SIZE) / 2.0;
        drawing.text(&text, vec2(x, frame.max.y + 18.0), SMALL_FONT_SIZE, FAINT_TEXT);
    }
    for north in norths {
        let text = north.to_string();
        let x = frame.min.x - 8.0 - text_width(&text, SMALL_FONT_SIZE);
        let y = viewport.to_pixel(vec2(0.0, north)).y + 4.0;
        drawing.text(&text, vec2(x, y), SMALL_FONT_SIZE, FAINT_TEXT);
    }
}

/// Draws the legend's rows from the top down.
struct Legend<'a> {
    drawing: &'a mut Drawing,
    /// The left end of the current row's baseline.
    cursor: Vec2,
}

impl Legend<'_> {
    /// Writes the text beside the current row's symbol, and moves to the next row.
    fn finish_row(&mut self, text: &str) {
        self.drawing.text(text, self.cursor + LEGEND_TEXT_OFFSET, LEGEND_FONT_SIZE, TEXT);
        self.cursor.y += LEGEND_ROW_HEIGHT;
    }

    /// Gives the colour of each kind of thing that the level has.
    fn draw_symbols(&mut self, level: &Level) {
        let file = &level.file;
        let symbols = [
            ("Start", palette::PLAYER, true),
            ("Goal", palette::GOAL, true),
            ("Pursuer", palette::PURSUER, !file.pursuer.is_empty()),
            ("Checkpoint", palette::CHECKPOINT, !file.checkpoint.is_empty()),
            ("Trigger", palette::TRIGGER, !file.trigger.is_empty()),
            ("Prop", palette::PROP, !file.prop.is_empty()),
            ("Water", palette::WATER, !file.pool.is_empty()),
            ("Mirror", palette::MIRROR, !file.mirror.is_empty()),
        ];
        for (name, color, is_present) in symbols {
            if is_present {
                self.drawing.shape(circle(self.cursor + vec2(9.0, -4.5), 5.0), Style::Fill, color);
                self.finish_row(name);
            }
        }
    }

    /// Gives the line of each run's player, and of its pursuers if it has any.
    fn draw_trails(&mut self, trails: &[Trail]) {
        for (run, trail) in trails.iter().enumerate() {
            self.cursor.y += LEGEND_ROW_HEIGHT / 2.0;
            let names = [truncate(&trail.label, MAX_TRAIL_NAME_CHARS), "its pursuers".to_owned()];
            let rows = names.iter().zip(palette::trail_colors(run));
            for (name, color) in rows.take(trail.cars.len()) {
                let ends = [self.cursor - vec2(0.0, 4.5), self.cursor + vec2(18.0, -4.5)];
                self.drawing.shape(polyline(ends, false), palette::trail_style(run, 2.5), color);
                self.finish_row(name);
            }
        }
    }

    /// Gives the map's units, and some figures about the level.
    fn draw_notes(&mut self, level: &Level) {
        let heights = HeightRange::of(level);
        let road_length: f32 = level.roads.roads.iter().map(|road| road.length).sum();
        let mut notes = vec![
            "Metres east and north; north is up".to_owned(),
            format!("{:.1} km of road", road_length / 1000.0),
            format!("Trees and props: {}", level.scenery.len()),
        ];
        if heights.is_hilly() {
            notes.push(format!("Ground from {:.0} to {:.0} m", heights.low, heights.high));
            notes.push(format!("A contour every {} m", heights.contour_interval()));
        }
        for note in notes {
            self.cursor.y += LEGEND_ROW_HEIGHT;
            self.drawing.text(&note, self.cursor, SMALL_FONT_SIZE, FAINT_TEXT);
        }
    }
}
