//! The land before any road is cut into it: seeded noise, or a heightmap.

use std::io::Cursor;

use bevy::math::Vec2;
use fastnoise_lite::{FastNoiseLite, FractalType, NoiseType};
use image::{
    DynamicImage, GenericImageView, ImageBuffer, ImageReader, Limits, Luma,
    imageops::sample_bilinear,
};
use rand::RngExt;

use crate::units::{Place, Seed};

/// Pixels along each side of the largest heightmap or texture.
pub const LARGEST_PICTURE: u32 = 4097;

/// Decodes a PNG or JPEG, refusing an oversized one from its header.
pub fn decode_picture(bytes: &[u8]) -> Result<DynamicImage, String> {
    let mut reader = ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()
        .map_err(|error| error.to_string())?;
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) =
        (Some(LARGEST_PICTURE), Some(LARGEST_PICTURE));
    reader.limits(limits);
    reader.decode().map_err(|error| match error {
        image::ImageError::Limits(_) => format!("it is over {LARGEST_PICTURE} pixels a side"),
        error => error.to_string(),
    })
}

/// Whether a picture is grey, whatever its format. A few stray pixels and a faint cast do not count.
pub(super) fn is_grey(picture: &DynamicImage) -> bool {
    /// The difference between a pixel's channels, out of 255, from which it has a colour.
    const COLOURED: u8 = 8;
    let is_coloured = |[r, g, b, _]: [u8; 4]| r.max(g).max(b) - r.min(g).min(b) >= COLOURED;
    let pixels = picture.width() as usize * picture.height() as usize;
    !picture.color().has_color()
        || picture.pixels().filter(|(_, _, pixel)| is_coloured(pixel.0)).count() <= pixels / 100
}

/// Heights from 0 to 1.
pub(super) enum Hills {
    Flat,
    Noise(FastNoiseLite),
    Map(ImageBuffer<Luma<f32>, Vec<f32>>, Vec2),
}

impl Hills {
    pub fn seeded(seed: Seed, relief: f32) -> Self {
        if relief == 0.0 {
            return Self::Flat;
        }
        let mut noise = FastNoiseLite::with_seed(seed.rng("hills", 0).random());
        noise.set_noise_type(Some(NoiseType::OpenSimplex2));
        noise.set_fractal_type(Some(FractalType::FBm));
        noise.set_fractal_octaves(Some(3));
        noise.set_fractal_gain(Some(0.36));
        // Higher hills are wider too, which keeps their slopes drivable.
        noise.set_frequency(Some(1.0 / (320.0 + 16.0 * relief)));
        Self::Noise(noise)
    }

    pub fn mapped(picture: &DynamicImage, size: Vec2) -> Self {
        Self::Map(picture.to_luma32f(), size)
    }

    /// Metres rather than shares: a smooth sheet through places of known height.
    pub fn through(known: &[(Place, f32)], size: Vec2) -> Self {
        const SIDE: u32 = 192;
        const MOST_KNOWN: usize = 1500;
        /// Metres within which nearer places count for no more.
        const SOFTNESS: f32 = 30.0;
        let known: Vec<_> = known.iter().step_by(known.len().div_ceil(MOST_KNOWN).max(1)).collect();
        let height = |x: u32, y: u32| {
            let share = (Vec2::new(x as f32, (SIDE - 1 - y) as f32) + 0.5) / SIDE as f32;
            let (mut sum, mut total) = (0.0, f32::MIN_POSITIVE);
            for (at, height) in &known {
                let near =
                    1.0 / (1.0 + at.distance_squared((share - 0.5) * size) / (SOFTNESS * SOFTNESS));
                (sum, total) = (sum + near * near * height, total + near * near);
            }
            Luma([sum / total])
        };
        Self::Map(ImageBuffer::from_fn(SIDE, SIDE, height), size)
    }

    pub fn at(&self, place: Place) -> f32 {
        match self {
            Self::Flat => 0.0,
            Self::Noise(noise) => 0.5 + 0.5 * noise.get_noise_2d(place.x, place.y),
            Self::Map(map, size) => {
                let share = (place / *size + 0.5).clamp(Vec2::ZERO, Vec2::ONE);
                sample_bilinear(map, share.x, 1.0 - share.y).map_or(0.0, |pixel| pixel.0[0])
            }
        }
    }
}
