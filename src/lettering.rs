//! A line of text as a path, for signs, dials and maps. A `size` is the font's em, in pixels.

use ab_glyph::{Font, FontRef, OutlineCurve, Point};
use bevy::math::{Vec2, vec2};
use tiny_skia::{Path, PathBuilder};

/// The font in these bytes, and the pixels for each of its units.
fn open(font: &[u8], size: f32) -> Option<(FontRef<'_>, f32)> {
    let font = FontRef::try_from_slice(font).ok()?;
    let scale = size / font.units_per_em()?;
    Some((font, scale))
}

pub fn width(font: &[u8], text: &str, size: f32) -> f32 {
    open(font, size).map_or(0.0, |(font, scale)| {
        text.chars().map(|letter| font.h_advance_unscaled(font.glyph_id(letter)) * scale).sum()
    })
}

/// `at` is the left end of the baseline, and y runs down.
pub fn outline(font: &[u8], text: &str, mut at: Vec2, size: f32) -> Option<Path> {
    let ((font, scale), mut path) = (open(font, size)?, PathBuilder::new());
    for glyph in text.chars().map(|letter| font.glyph_id(letter)) {
        let mut pen = None;
        for curve in font.outline(glyph).into_iter().flat_map(|outline| outline.curves) {
            let [from, a, b, to] = match curve {
                OutlineCurve::Line(from, to) => [from, from, to, to],
                OutlineCurve::Quad(from, by, to) => [from, by, by, to],
                OutlineCurve::Cubic(from, a, b, to) => [from, a, b, to],
            }
            .map(|Point { x, y }| at + vec2(x, -y) * scale);
            if pen.replace(to) != Some(from) {
                path.move_to(from.x, from.y);
            }
            match curve {
                OutlineCurve::Line(..) => path.line_to(to.x, to.y),
                OutlineCurve::Quad(..) => path.quad_to(a.x, a.y, to.x, to.y),
                OutlineCurve::Cubic(..) => path.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y),
            }
        }
        at.x += font.h_advance_unscaled(glyph) * scale;
    }
    path.finish()
}
