//! Rasterises text into textures, for signs and dials.

use bevy::{prelude::*, render::render_resource::TextureFormat};
use image::{Rgba, RgbaImage};
use tiny_skia::{FillRule, Mask, PathBuilder};

use super::night::mipmapped;
use crate::{
    font,
    lettering::{outline, width},
};

/// The font's em size, as a fraction of the line height.
const EM: f32 = 0.86;

/// Builds a texture of white text on a transparent background.
pub struct Lettering {
    size: UVec2,
    letters: PathBuilder,
}

impl Lettering {
    pub fn new(size: UVec2) -> Self {
        Self { size, letters: PathBuilder::new() }
    }

    /// Adds one line of text, `height` pixels high and centred on `middle`.
    pub fn write(&mut self, line: &str, middle: Vec2, height: f32) {
        let start = middle + vec2(-width(font::sign(), line, height * EM) / 2.0, height * 0.31);
        if let Some(path) = outline(font::sign(), line, start, height * EM) {
            self.letters.push_path(&path);
        }
    }

    /// Adds lines of text, at the largest size that fits the texture.
    pub fn fill(mut self, text: &str) -> Self {
        let size = self.size.as_vec2();
        let lines = text.lines().count().max(1) as f32;
        let widest = text.lines().map(|line| width(font::sign(), line, EM)).fold(0.1, f32::max);
        let height = (size.y * 0.92 / lines).min(size.x * 0.96 / widest);
        for (row, line) in text.lines().enumerate() {
            let middle = size / 2.0 + Vec2::Y * (row as f32 + 0.5 - lines / 2.0) * height;
            self.write(line, middle, height);
        }
        self
    }

    pub fn image(self) -> Image {
        let mut pixels = RgbaImage::from_pixel(self.size.x, self.size.y, Rgba([255, 255, 255, 0]));
        if let Some((mut mask, letters)) =
            Mask::new(self.size.x, self.size.y).zip(self.letters.finish())
        {
            mask.fill_path(&letters, FillRule::Winding, true, default());
            for (pixel, coverage) in pixels.pixels_mut().zip(mask.data()) {
                pixel[3] = *coverage;
            }
        }
        mipmapped(pixels, TextureFormat::Rgba8UnormSrgb)
    }
}
