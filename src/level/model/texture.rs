//! A model's texture, kept as it is in the file until it is drawn.

use std::sync::Arc;

use bevy::math::UVec2;
use image::{GenericImageView, RgbaImage};

use crate::level::decode_picture;

#[derive(Debug)]
pub struct Texture {
    /// In pixels.
    pub size: UVec2,
    encoded: Arc<[u8]>,
}

impl Texture {
    /// The most pixels that are drawn for all of a level's textures together. Past this, the largest
    /// are drawn smaller.
    pub const MOST_TEXELS: u64 = 20 << 20;

    /// Checks that a PNG or JPEG can be decoded.
    pub(super) fn new(encoded: Arc<[u8]>) -> Result<Self, String> {
        Ok(Self { size: decode_picture(&encoded)?.dimensions().into(), encoded })
    }

    /// Its pixels, with neither side longer than `longest`.
    pub fn decode(&self, longest: u32) -> RgbaImage {
        let picture = decode_picture(&self.encoded).unwrap_or_default();
        let size = self.size.min(UVec2::splat(longest));
        if size == self.size { picture } else { picture.thumbnail_exact(size.x, size.y) }
            .into_rgba8()
    }
}
