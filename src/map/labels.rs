//! Places the map's text labels beside the things that they name, so that none overlap.

use bevy::math::{Rect, Vec2, vec2};

use super::drawing::{Drawing, Rgba, text_width};

/// In pixels.
const FONT_SIZE: f32 = 13.0;
/// Pixels between a label and the point that it names.
const GAP: f32 = 11.0;
/// Only this many labels are tried, which is more than fit on a map.
const MAX_LABELS: usize = 600;

pub struct Label {
    /// The pixel that it names.
    pub anchor: Vec2,
    pub text: String,
    pub color: Rgba,
}

/// Puts text on one line, and cuts it short with an ellipsis after `max_chars` characters.
pub fn truncate(text: &str, max_chars: usize) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// Draws each label for which there is room inside `frame`. The last ones have priority.
pub fn draw(labels: &[Label], frame: Rect, drawing: &mut Drawing) {
    let mut taken = Vec::<Rect>::new();
    for label in labels.iter().rev().take(MAX_LABELS) {
        let size = vec2(text_width(&label.text, FONT_SIZE), FONT_SIZE + 2.0);
        let offset = vec2(size.x / 2.0 + GAP, size.y);
        let sides =
            [0.0, -1.0, 1.0].into_iter().flat_map(|down| [vec2(1.0, down), vec2(-1.0, down)]);
        let free = sides
            .map(|side| Rect::from_center_size(label.anchor + side * offset, size))
            .filter(|rect| frame.contains(rect.min) && frame.contains(rect.max))
            .find(|rect| taken.iter().all(|other| other.intersect(*rect).is_empty()));
        if let Some(rect) = free {
            drawing.text(&label.text, vec2(rect.min.x, rect.max.y - 3.0), FONT_SIZE, label.color);
            taken.push(rect);
        }
    }
}
