//! A model's texture. It stays compressed, as in the file, until the renderer asks for its pixels.

use std::sync::Arc;

use bevy::math::UVec2;
use image::{GenericImageView, RgbaImage};

use crate::level::decode_image;

#[derive(Debug)]
pub struct Texture {
    /// The width and height, in pixels.
    pub size: UVec2,
    encoded: Arc<[u8]>,
}

impl Texture {
    /// The most pixels that all of a level's textures may have together when drawn. Above this, the
    /// largest are scaled down.
    pub const MAX_TEXELS: u64 = 20 << 20;

    /// Fails unless `encoded` is a PNG or JPEG that can be decoded.
    pub(super) fn new(encoded: Arc<[u8]>) -> Result<Self, String> {
        Ok(Self { size: decode_image(&encoded)?.dimensions().into(), encoded })
    }

    /// Decodes the pixels, scaled down so that neither side is longer than `longest`.
    pub fn decode(&self, longest: u32) -> RgbaImage {
        let image = decode_image(&self.encoded).unwrap_or_default();
        let size = self.size.min(UVec2::splat(longest));
        let resized = if size == self.size { image } else { image.thumbnail_exact(size.x, size.y) };
        resized.into_rgba8()
    }
}
