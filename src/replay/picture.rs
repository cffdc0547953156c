//! Holds the driver's view against a reference picture.

use image::{Rgb, RgbImage};

use super::Run;
use crate::sim::Snapshot;

/// The difference in one colour, out of 255, at which a pixel counts as changed.
const VISIBLE_CHANGE: u8 = 12;

/// Draws the driver's view for picture expectations, which the replay code itself never does.
pub trait Screenshots: Sync {
    fn screenshot(
        &self,
        run: &Run,
        snapshot: &Snapshot,
        size: (u32, u32),
    ) -> Result<RgbImage, String>;
}

/// The share of pixels that differ visibly, and a picture with those in red over the dimmed rest.
pub(super) fn compare(reference: &RgbImage, actual: &RgbImage) -> (f32, RgbImage) {
    let mut changed = 0_u32;
    let difference = RgbImage::from_fn(reference.width(), reference.height(), |x, y| {
        let (then, now) = (reference[(x, y)].0, actual[(x, y)].0);
        let differs = then.iter().zip(now).any(|(then, now)| then.abs_diff(now) > VISIBLE_CHANGE);
        changed += u32::from(differs);
        Rgb(if differs { [255, 40, 40] } else { [then[1] / 2; 3] })
    });
    (changed as f32 / (reference.width() * reference.height()) as f32, difference)
}
