//! Makes textures with mipmaps, which Bevy does not generate for images that are built in code.

use bevy::{
    asset::RenderAssetUsages,
    image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor},
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use image::{
    RgbaImage,
    imageops::{FilterType, resize},
};

/// A repeating texture with a full chain of mipmaps, so that it does not shimmer in the distance.
pub fn mipmapped(pixels: RgbaImage, format: TextureFormat) -> Image {
    let size =
        Extent3d { width: pixels.width(), height: pixels.height(), depth_or_array_layers: 1 };
    let halve = |level: &RgbaImage| {
        (level.width().min(level.height()) > 1)
            .then(|| resize(level, level.width() / 2, level.height() / 2, FilterType::Triangle))
    };
    let levels: Vec<_> =
        std::iter::successors(Some(pixels), halve).map(RgbaImage::into_raw).collect();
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
