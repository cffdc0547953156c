//! Generates the grain: one tiling noise texture, from which roads, ground and clouds get their
//! detail.

use bevy::{prelude::*, render::render_resource::TextureFormat};
use image::{Rgba, RgbaImage};
use rand::RngExt;

use super::mipmapped;
use crate::units::{Seed, smoothstep};

/// The texture's width and height, in pixels.
const SIDE: u32 = 256;

/// The octaves of noise in each channel, as the number of cells across the texture and a weight.
const OCTAVES: [&[(u32, f32)]; 4] = [
    // Red is grit.
    &[(256, 0.7), (128, 0.4)],
    // Green is blotches.
    &[(16, 0.55), (32, 0.4), (64, 0.25)],
    // Blue is broad patches.
    &[(4, 0.6), (8, 0.45)],
    // Alpha is cloud.
    &[(4, 0.6), (8, 0.36), (16, 0.2), (32, 0.11), (64, 0.06)],
];

#[derive(Resource)]
pub struct NoiseTexture(pub Handle<Image>);

pub fn image() -> Image {
    let mut rng = Seed(0).rng("grain", 0);
    let lattice: Vec<f32> = (0..SIDE * SIDE).map(|_| rng.random()).collect();
    let texel = |x, y| {
        Rgba(OCTAVES.map(|octaves| {
            let noise: f32 = octaves
                .iter()
                .map(|(cells, weight)| value_noise(&lattice, uvec2(x, y), *cells) * weight)
                .sum();
            ((0.5 + noise) * 255.0) as u8
        }))
    };
    mipmapped(RgbaImage::from_fn(SIDE, SIDE, texel), TextureFormat::Rgba8Unorm)
}

/// Noise from -0.5 to 0.5, which interpolates between random values on a grid `cells` wide, and
/// tiles.
fn value_noise(lattice: &[f32], pixel: UVec2, cells: u32) -> f32 {
    let point = pixel.as_vec2() * cells as f32 / SIDE as f32;
    let cell = point.as_uvec2();
    let blend = point.fract().map(|it| smoothstep(0.0, 1.0, it));
    // Each octave starts at a different place in the lattice.
    let start = cells * 977;
    let corner = |x: u32, y: u32| {
        let index = (cell.y + y) % cells * SIDE + (cell.x + x) % cells + start;
        lattice[(index % (SIDE * SIDE)) as usize]
    };
    let top = corner(0, 0).lerp(corner(1, 0), blend.x);
    let bottom = corner(0, 1).lerp(corner(1, 1), blend.x);
    top.lerp(bottom, blend.y) - 0.5
}
