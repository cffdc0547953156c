//! Compares a screenshot with a reference image, for a scenario's `picture` expectation.

use image::{Rgb, RgbImage};

use super::Run;
use crate::sim::Snapshot;

/// A pixel counts as changed when one of its channels differs by more than this, out of 255.
const VISIBLE_CHANGE: u8 = 12;

/// Renders the driver's view. It is a trait so that `replay` need not depend on the renderer.
pub trait Screenshots: Sync {
    fn screenshot(
        &self,
        run: &Run,
        snapshot: &Snapshot,
        size: (u32, u32),
    ) -> Result<RgbImage, String>;
}

/// Returns the fraction of pixels that differ visibly, and an image that shows those in red over
/// a dim grey copy of the reference. The two images must be the same size.
pub(super) fn compare(reference: &RgbImage, actual: &RgbImage) -> (f32, RgbImage) {
    let mut changed = 0_u32;
    let difference = RgbImage::from_fn(reference.width(), reference.height(), |x, y| {
        let old = reference[(x, y)].0;
        let new = actual[(x, y)].0;
        let differs = old.iter().zip(new).any(|(old, new)| old.abs_diff(new) > VISIBLE_CHANGE);
        changed += u32::from(differs);
        Rgb(if differs { [255, 40, 40] } else { [old[1] / 2; 3] })
    });
    (changed as f32 / (reference.width() * reference.height()) as f32, difference)
}
