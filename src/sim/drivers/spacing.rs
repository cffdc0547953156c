//! How far apart two cars' middles must be, given their real sizes.

use crate::level::spec::CarSpec;

/// Metres of air that a driver leaves beside a car to pass it.
const PASSING_GAP: f32 = 0.9;

/// Metres between two cars' middles.
#[derive(Clone, Copy, Debug)]
pub struct Spacing {
    /// In line, bumper to bumper.
    pub length: f32,
    /// Side by side, touching.
    pub width: f32,
}

impl Spacing {
    pub fn between(one: &CarSpec, other: &CarSpec) -> Self {
        Self {
            length: one.body.length.midpoint(other.body.length),
            width: one.body.width.midpoint(other.body.width),
        }
    }

    /// Side by side, with room to pass safely.
    pub fn passing(self) -> f32 {
        self.width + PASSING_GAP
    }
}
