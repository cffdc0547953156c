//! Converts between positions in the level and pixels of the map's image.

use bevy::math::{Rect, Vec2, vec2};

use crate::units::Place;

/// The part of the image that shows the level. North is up, and pixel rows count downwards.
pub struct Viewport {
    /// Its rectangle in the image, in pixels.
    pub frame: Rect,
    /// The position in the level that is at the centre of `frame`.
    pub centre: Place,
    /// Pixels for each metre.
    pub scale: f32,
}

impl Viewport {
    pub fn to_pixel(&self, at: Place) -> Vec2 {
        self.frame.center() + (at - self.centre) * vec2(self.scale, -self.scale)
    }

    pub fn to_world(&self, pixel: Vec2) -> Place {
        self.centre + (pixel - self.frame.center()) / vec2(self.scale, -self.scale)
    }
}
