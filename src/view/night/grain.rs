//! One tiling texture of noise, from which roads, ground and clouds get their detail.

use bevy::{
    asset::RenderAssetUsages,
    image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor},
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use image::{
    Rgba, RgbaImage,
    imageops::{FilterType, resize},
};
use rand::RngExt;

use crate::units::{Seed, smoothstep};

const SIDE: u32 = 256;

#[derive(Resource)]
pub struct Grain(pub Handle<Image>);

/// Red is grit, green blotches, blue broad patches and alpha cloud.
pub fn image() -> Image {
    let mut rng = Seed(0).rng("grain", 0);
    let lattice: Vec<f32> = (0..SIDE * SIDE).map(|_| rng.random()).collect();
    let noise = |at: UVec2, cells: u32| {
        let point = at.as_vec2() * cells as f32 / SIDE as f32;
        let (cell, share) = (point.as_uvec2(), point.fract().map(|it| smoothstep(0.0, 1.0, it)));
        let corner = |x: u32, y: u32| {
            lattice[(((cell.y + y) % cells * SIDE + (cell.x + x) % cells + cells * 977)
                % (SIDE * SIDE)) as usize]
        };
        corner(0, 0)
            .lerp(corner(1, 0), share.x)
            .lerp(corner(0, 1).lerp(corner(1, 1), share.x), share.y)
            - 0.5
    };
    let layers: [&[(u32, f32)]; 4] = [
        &[(256, 0.7), (128, 0.4)],
        &[(16, 0.55), (32, 0.4), (64, 0.25)],
        &[(4, 0.6), (8, 0.45)],
        &[(4, 0.6), (8, 0.36), (16, 0.2), (32, 0.11), (64, 0.06)],
    ];
    let texel = |x, y| {
        Rgba(layers.map(|octaves| {
            ((0.5
                + octaves
                    .iter()
                    .map(|(cells, weight)| noise(uvec2(x, y), *cells) * weight)
                    .sum::<f32>())
                * 255.0) as u8
        }))
    };
    mipmapped(RgbaImage::from_fn(SIDE, SIDE, texel), TextureFormat::Rgba8Unorm)
}

/// A repeating texture with all its smaller levels, so that it does not shimmer in the distance.
pub fn mipmapped(picture: RgbaImage, format: TextureFormat) -> Image {
    let size =
        Extent3d { width: picture.width(), height: picture.height(), depth_or_array_layers: 1 };
    let halve = |level: &RgbaImage| {
        (level.width().min(level.height()) > 1)
            .then(|| resize(level, level.width() / 2, level.height() / 2, FilterType::Triangle))
    };
    let levels: Vec<_> =
        std::iter::successors(Some(picture), halve).map(RgbaImage::into_raw).collect();
    let mut image =
        Image::new_uninit(size, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD);
    image.texture_descriptor.mip_level_count = levels.len() as u32;
    image.data = Some(levels.concat());
    let mut sampler = ImageSamplerDescriptor {
        mipmap_filter: ImageFilterMode::Nearest,
        ..ImageSamplerDescriptor::linear()
    };
    sampler.set_address_mode(ImageAddressMode::Repeat);
    image.sampler = ImageSampler::Descriptor(sampler);
    image
}
