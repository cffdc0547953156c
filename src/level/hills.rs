//! The shape of the land before any road is cut into it, from seeded noise or from a heightmap.
//! Also decodes the images that heightmaps and textures are read from.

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
const MAX_IMAGE_SIDE: u32 = 4097;

const NOISE_OCTAVES: i32 = 3;
/// The height of each octave of noise, as a fraction of the one before.
const NOISE_GAIN: f32 = 0.36;
/// The wavelength of the first octave in metres is this, plus [`WAVELENGTH_PER_RELIEF`] for each
/// metre of relief. Higher hills are wider too, which keeps their slopes drivable.
const BASE_WAVELENGTH: f32 = 320.0;
const WAVELENGTH_PER_RELIEF: f32 = 16.0;

/// Decodes a PNG or JPEG, refusing an oversized one from its header.
pub fn decode_image(bytes: &[u8]) -> Result<DynamicImage, String> {
    let mut reader = ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()
        .map_err(|error| error.to_string())?;
    let mut limits = Limits::default();
    limits.max_image_width = Some(MAX_IMAGE_SIDE);
    limits.max_image_height = Some(MAX_IMAGE_SIDE);
    reader.limits(limits);
    reader.decode().map_err(|error| match error {
        image::ImageError::Limits(_) => format!("it is over {MAX_IMAGE_SIDE} pixels a side"),
        error => error.to_string(),
    })
}

/// Whether an image is grey, whatever its format. A faint tint is allowed, and so is colour in up
/// to one pixel in a hundred.
pub(super) fn is_grey(image: &DynamicImage) -> bool {
    /// The difference between a pixel's channels, out of 255, from which it has a colour.
    const MIN_COLOUR_SPREAD: u8 = 8;
    let is_coloured =
        |[r, g, b, _]: [u8; 4]| r.max(g).max(b) - r.min(g).min(b) >= MIN_COLOUR_SPREAD;
    let pixels = image.width() as usize * image.height() as usize;
    !image.color().has_color()
        || image.pixels().filter(|(_, _, pixel)| is_coloured(pixel.0)).count() <= pixels / 100
}

/// A height for each place. Heights run from 0 to 1, except those of [`Self::interpolated`].
pub(super) enum Hills {
    Flat,
    Noise(FastNoiseLite),
    /// An image, north at the top, stretched over a terrain of `size` metres.
    Heightmap {
        pixels: ImageBuffer<Luma<f32>, Vec<f32>>,
        size: Vec2,
    },
}

impl Hills {
    /// Fractal noise that suits hills of `relief` metres.
    pub fn from_noise(seed: Seed, relief: f32) -> Self {
        if relief == 0.0 {
            return Self::Flat;
        }
        let mut noise = FastNoiseLite::with_seed(seed.rng("hills", 0).random());
        noise.set_noise_type(Some(NoiseType::OpenSimplex2));
        noise.set_fractal_type(Some(FractalType::FBm));
        noise.set_fractal_octaves(Some(NOISE_OCTAVES));
        noise.set_fractal_gain(Some(NOISE_GAIN));
        noise.set_frequency(Some(1.0 / (BASE_WAVELENGTH + WAVELENGTH_PER_RELIEF * relief)));
        Self::Noise(noise)
    }

    /// A heightmap, in which black is 0 and white is 1.
    pub fn from_heightmap(image: &DynamicImage, size: Vec2) -> Self {
        Self::Heightmap { pixels: image.to_luma32f(), size }
    }

    /// A smooth surface through places of known height, by inverse distance weighting. Its heights
    /// are in metres.
    pub fn interpolated(known: &[(Place, f32)], size: Vec2) -> Self {
        /// Pixels along each side of the heightmap that holds the result.
        const SIDE: u32 = 192;
        /// More places than this are thinned out evenly.
        const MAX_PLACES: usize = 1500;
        /// Metres within which a place's weight stops growing as it gets nearer.
        const SMOOTHING_RADIUS: f32 = 30.0;
        let known: Vec<_> = known.iter().step_by(known.len().div_ceil(MAX_PLACES).max(1)).collect();
        let pixel = |x: u32, y: u32| {
            let fraction = (Vec2::new(x as f32, (SIDE - 1 - y) as f32) + 0.5) / SIDE as f32;
            let place = (fraction - 0.5) * size;
            let mut weighted_sum = 0.0;
            let mut total_weight = f32::MIN_POSITIVE;
            for (at, height) in &known {
                let closeness = 1.0
                    / (1.0 + at.distance_squared(place) / (SMOOTHING_RADIUS * SMOOTHING_RADIUS));
                let weight = closeness * closeness;
                weighted_sum += weight * height;
                total_weight += weight;
            }
            Luma([weighted_sum / total_weight])
        };
        Self::Heightmap { pixels: ImageBuffer::from_fn(SIDE, SIDE, pixel), size }
    }

    pub fn height(&self, place: Place) -> f32 {
        match self {
            Self::Flat => 0.0,
            Self::Noise(noise) => 0.5 + 0.5 * noise.get_noise_2d(place.x, place.y),
            Self::Heightmap { pixels, size } => {
                let fraction = (place / *size + 0.5).clamp(Vec2::ZERO, Vec2::ONE);
                sample_bilinear(pixels, fraction.x, 1.0 - fraction.y)
                    .map_or(0.0, |pixel| pixel.0[0])
            }
        }
    }
}
