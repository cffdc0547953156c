//! The sample rate, and the fixed-size blocks in which the stream and its voices make samples.

use bevy::math::Vec2;

/// Samples a second, in each of the two channels.
pub const SAMPLE_RATE: u32 = 48_000;
pub(super) const SAMPLE_RATE_F32: f32 = SAMPLE_RATE as f32;

/// The stereo frames in a block, which lasts a tenth of a tick. Filters are retuned once a block.
pub(super) const BLOCK_FRAMES: usize = 80;
pub(super) const BLOCK_SECONDS: f32 = BLOCK_FRAMES as f32 / SAMPLE_RATE_F32;

/// A block of stereo frames. `x` is the left sample, and `y` the right.
pub(super) type Block = [Vec2; BLOCK_FRAMES];

/// For exponential smoothing with a time constant of `seconds`: the fraction of the remaining
/// distance to the target that is covered in one block.
pub(super) fn smoothing_factor(seconds: f32) -> f32 {
    BLOCK_SECONDS / (seconds + BLOCK_SECONDS)
}
