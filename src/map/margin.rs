//! What surrounds a map: the grid with its coordinates, the title and the key.

use bevy::math::{Rect, Vec2, vec2};

use super::{
    Window,
    chart::{self, LETTERS, PAPER, brief, trail_inks},
    drawing::{Drawing, Ink, Pen, circle, line, rectangle, text_width},
    land::{contour_step, heights, round_step},
};
use crate::{level::Level, replay::Trail};

/// Pixels to the left of and above the map, and to its right and below it.
pub const BEFORE: Vec2 = vec2(64.0, 64.0);
pub const AFTER: Vec2 = vec2(300.0, 44.0);
/// Pixels that the key needs.
pub const LEAST_HEIGHT: f32 = 620.0;

const FAINT: Ink = Ink(0x7d8796, 1.0);
const ROW: f32 = 22.0;

/// The east of each upright grid line, and the north of each level one.
fn grid_lines(level: &Level) -> [Vec<f32>; 2] {
    let bounds = level.ground.bounds;
    let step = round_step(bounds.size().max_element() / 22.0);
    [0, 1].map(|axis| {
        let reach = (bounds.max[axis] / step) as i32;
        (-reach..=reach).map(|line| line as f32 * step).collect()
    })
}

pub fn grid(level: &Level, window: &Window, sheet: &mut Drawing) {
    let (Rect { min, max }, [easts, norths]) = (level.ground.bounds, grid_lines(level));
    let upright = easts.into_iter().map(|east| [vec2(east, min.y), vec2(east, max.y)]);
    let across = norths.into_iter().map(|north| [vec2(min.x, north), vec2(max.x, north)]);
    for ends in upright.chain(across) {
        sheet.shape(
            line(ends.map(|at| window.pixel(at)), false),
            Pen::Line(1.0),
            LETTERS.faded(0.12),
        );
    }
}

/// Covers whatever strays off the map, and writes round it.
pub fn border(level: &Level, trails: &[Trail], window: &Window, sheet: &mut Drawing) {
    let (frame, size) = (window.frame, sheet.size);
    let [easts, norths] = grid_lines(level);
    for (from, to) in [(Vec2::ZERO, frame.min), (size, frame.max)] {
        let far = size - from;
        for corner in [vec2(far.x, to.y), vec2(to.x, far.y)] {
            sheet.shape(rectangle(Rect::from_corners(from, corner)), Pen::Fill, PAPER);
        }
    }
    sheet.shape(rectangle(frame), Pen::Line(1.0), FAINT);
    for east in easts {
        let text = east.to_string();
        let x = window.pixel(vec2(east, 0.0)).x - text_width(&text, 12.0) / 2.0;
        sheet.text(&text, vec2(x, frame.max.y + 18.0), 12.0, FAINT);
    }
    for north in norths {
        let text = north.to_string();
        let x = frame.min.x - 8.0 - text_width(&text, 12.0);
        sheet.text(&text, vec2(x, window.pixel(vec2(0.0, north)).y + 4.0), 12.0, FAINT);
    }
    let letters = (size.x - frame.min.x) as usize / 15;
    sheet.text(&brief(&level.file.name, letters), frame.min - vec2(0.0, 20.0), 24.0, LETTERS);
    key(level, trails, vec2(frame.max.x + 24.0, frame.min.y + 12.0), sheet);
}

fn key(level: &Level, trails: &[Trail], mut at: Vec2, sheet: &mut Drawing) {
    let file = &level.file;
    let things = [
        ("Start", chart::PLAYER, true),
        ("Goal", chart::GOAL, true),
        ("Pursuer", chart::PURSUER, !file.pursuer.is_empty()),
        ("Checkpoint", chart::CHECKPOINT, !file.checkpoint.is_empty()),
        ("Trigger", chart::TRIGGER, !file.trigger.is_empty()),
        ("Prop", chart::PROP, !file.prop.is_empty()),
        ("Water", chart::WATER, !file.pool.is_empty()),
        ("Mirror", chart::MIRROR, !file.mirror.is_empty()),
    ];
    for (name, ink, _) in things.into_iter().filter(|(.., present)| *present) {
        sheet.shape(circle(at + vec2(9.0, -4.5), 5.0), Pen::Fill, ink);
        sheet.text(name, at + vec2(28.0, 0.0), 13.0, LETTERS);
        at.y += ROW;
    }
    for (index, trail) in trails.iter().enumerate() {
        at.y += ROW / 2.0;
        let names = [brief(&trail.label, 30), "its pursuers".to_owned()];
        for (name, ink) in names.iter().zip(trail_inks(index)).take(trail.cars.len()) {
            let pen = if index == 0 { Pen::Line(2.5) } else { Pen::Dashed(2.5) };
            sheet.shape(line([at - vec2(0.0, 4.5), at + vec2(18.0, -4.5)], false), pen, ink);
            sheet.text(name, at + vec2(28.0, 0.0), 13.0, LETTERS);
            at.y += ROW;
        }
    }
    let (low, high) = heights(level);
    let length: f32 = level.roads.roads.iter().map(|road| road.length).sum();
    let mut notes = vec![
        "Metres east and north; north is up".to_owned(),
        format!("{:.1} km of road", length / 1000.0),
        format!("Trees and props: {}", level.scenery.len()),
    ];
    if high - low > 1.0 {
        notes.push(format!("Ground from {low:.0} to {high:.0} m"));
        notes.push(format!("A contour every {} m", contour_step((low, high))));
    }
    for note in notes {
        at.y += ROW;
        sheet.text(&note, at, 12.0, FAINT);
    }
}
