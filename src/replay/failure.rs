//! One failure of a scenario or a recording, as `rearview test` reports it.

use image::RgbImage;

use crate::{files::Problem, units::Tick};

/// An expectation that did not hold, or a recording that diverged.
#[derive(Debug)]
pub struct Failure {
    pub problem: Problem,
    /// The tick at which the failure can be seen.
    pub tick: Tick,
    /// For a screenshot that differs from its reference: the screenshot, and the difference image.
    pub images: Option<[RgbImage; 2]>,
}
