//! Measures a line of text, and converts it to a vector path, for signs, dials and maps.
//!
//! In each function, `font` is the bytes of a font file, and `size` is the font's em in pixels.

use ab_glyph::{Font, FontRef, OutlineCurve, Point};
use bevy::math::{Vec2, vec2};
use tiny_skia::{Path, PathBuilder};

/// Parses the font. Also returns the scale from the font's units to pixels.
fn load_font(font: &[u8], size: f32) -> Option<(FontRef<'_>, f32)> {
    let font = FontRef::try_from_slice(font).ok()?;
    let scale = size / font.units_per_em()?;
    Some((font, scale))
}

/// The width of `text` in pixels, or 0 if the font is invalid.
pub fn width(font: &[u8], text: &str, size: f32) -> f32 {
    let Some((font, scale)) = load_font(font, size) else { return 0.0 };
    text.chars().map(|character| font.h_advance_unscaled(font.glyph_id(character)) * scale).sum()
}

/// The outlines of the glyphs of `text`, or `None` if there is nothing to draw. `origin` is the
/// left end of the baseline, and y increases downwards.
pub fn outline(font: &[u8], text: &str, mut origin: Vec2, size: f32) -> Option<Path> {
    let (font, scale) = load_font(font, size)?;
    let mut path = PathBuilder::new();
    for glyph in text.chars().map(|character| font.glyph_id(character)) {
        if let Some(outline) = font.outline(glyph) {
            add_glyph(&mut path, &outline.curves, origin, scale);
        }
        origin.x += font.h_advance_unscaled(glyph) * scale;
    }
    path.finish()
}

fn add_glyph(path: &mut PathBuilder, curves: &[OutlineCurve], origin: Vec2, scale: f32) {
    // In a font, y increases upwards.
    let to_pixels = |Point { x, y }| origin + vec2(x, -y) * scale;
    let mut previous_end = None;
    for curve in curves {
        // `a` and `b` are the control points, where the curve has them.
        let points = match *curve {
            OutlineCurve::Line(start, end) => [start, start, end, end],
            OutlineCurve::Quad(start, control, end) => [start, control, control, end],
            OutlineCurve::Cubic(start, a, b, end) => [start, a, b, end],
        };
        let [start, a, b, end] = points.map(to_pixels);
        // A curve that does not continue from the previous one begins a new contour.
        if previous_end != Some(start) {
            path.move_to(start.x, start.y);
        }
        match curve {
            OutlineCurve::Line(..) => path.line_to(end.x, end.y),
            OutlineCurve::Quad(..) => path.quad_to(a.x, a.y, end.x, end.y),
            OutlineCurve::Cubic(..) => path.cubic_to(a.x, a.y, b.x, b.y, end.x, end.y),
        }
        previous_end = Some(end);
    }
}
