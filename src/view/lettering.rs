//! Text drawn into pictures, for signs and dials.

use ab_glyph::{Font, FontRef, PxScale, ScaleFont, point};
use bevy::{prelude::*, render::render_resource::TextureFormat};
use image::{Rgba, RgbaImage};

use super::night::mipmapped;

/// White lettering on a clear ground.
pub struct Lettering {
    picture: RgbaImage,
    font: Option<FontRef<'static>>,
}

impl Lettering {
    pub fn new(size: UVec2) -> Self {
        Self {
            picture: RgbaImage::from_pixel(size.x, size.y, Rgba([255, 255, 255, 0])),
            font: FontRef::try_from_slice(dejavu::sans_condensed::bold()).ok(),
        }
    }

    fn width(&self, line: &str, height: f32) -> f32 {
        self.font
            .iter()
            .flat_map(|font| {
                line.chars().map(|letter| font.as_scaled(height).h_advance(font.glyph_id(letter)))
            })
            .sum()
    }

    /// One line, `height` pixels high, centred on `middle`.
    pub fn write(&mut self, line: &str, middle: Vec2, height: f32) {
        let mut pen = middle + vec2(-self.width(line, height) / 2.0, height * 0.31);
        let Some(font) = &self.font else { return };
        for id in line.chars().map(|letter| font.glyph_id(letter)) {
            if let Some(outline) = font.outline_glyph(
                id.with_scale_and_position(PxScale::from(height), point(pen.x, pen.y)),
            ) {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, cover| {
                    if let Some(pixel) = self.picture.get_pixel_mut_checked(
                        x.wrapping_add_signed(corner.x as i32),
                        y.wrapping_add_signed(corner.y as i32),
                    ) {
                        pixel[3] = pixel[3].max((cover * 255.0) as u8);
                    }
                });
            }
            pen.x += font.as_scaled(height).h_advance(id);
        }
    }

    /// Lines of text, as large as fit.
    pub fn fill(mut self, text: &str) -> Self {
        let (size, lines) =
            (UVec2::from(self.picture.dimensions()).as_vec2(), text.lines().count().max(1) as f32);
        let widest = text.lines().map(|line| self.width(line, 1.0)).fold(0.1, f32::max);
        let height = (size.y * 0.92 / lines).min(size.x * 0.96 / widest);
        for (row, line) in text.lines().enumerate() {
            self.write(
                line,
                size / 2.0 + Vec2::Y * (row as f32 + 0.5 - lines / 2.0) * height,
                height,
            );
        }
        self
    }

    pub fn image(self) -> Image {
        mipmapped(self.picture, TextureFormat::Rgba8UnormSrgb)
    }
}
