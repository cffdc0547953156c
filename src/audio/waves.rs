//! One period of each pitched sound, summed from its harmonics.

use std::{f32::consts::TAU, sync::LazyLock};

use bevy::math::{FloatExt, ops};
use rand::RngExt;

use crate::units::Seed;

const LENGTH: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Wave {
    /// The two turns of the crank in which each of four cylinders fires once.
    Four,
    /// The same of an uneven V8.
    Eight,
    Reed,
    Pure,
}

/// The firing order and its multiples stand out; what lies between is the cylinders' unevenness.
fn exhaust(cylinders: u32, uneven: f32, harmonic: u32) -> f32 {
    let order = harmonic as f32 / cylinders as f32;
    let between = uneven * if harmonic.is_multiple_of(2) { 1.0 } else { 0.6 } * order.min(1.0);
    ops::powf(order.max(1.0), -0.8) * if harmonic.is_multiple_of(cylinders) { 1.0 } else { between }
}

/// Scaled to a root mean square of 1, with the first sample again at the end.
fn period(harmonics: u32, strength: fn(u32) -> f32) -> Vec<f32> {
    let mut rng = Seed(0).rng("wave", 0);
    let parts: Vec<_> =
        (1..=harmonics).map(|it| (it as f32, strength(it), rng.random::<f32>())).collect();
    let scale = (parts.iter().map(|part| part.1 * part.1).sum::<f32>() / 2.0).sqrt();
    let at = |turn: f32| -> f32 {
        parts.iter().map(|(order, size, phase)| size * ops::sin(TAU * (order * turn + phase))).sum()
    };
    (0..=LENGTH).map(|index| at((index % LENGTH) as f32 / LENGTH as f32) / scale).collect()
}

static PERIODS: LazyLock<[Vec<f32>; 4]> = LazyLock::new(|| {
    [
        period(96, |harmonic| exhaust(4, 0.22, harmonic)),
        period(96, |harmonic| exhaust(8, 0.4, harmonic)),
        period(10, |harmonic| 1.0 / harmonic as f32),
        period(1, |_| 1.0),
    ]
});

impl Wave {
    /// Sums the periods now, so that the audio thread never has to.
    pub fn prepare() {
        LazyLock::force(&PERIODS);
    }

    /// `turn` is from 0 up to 1.
    pub fn at(self, turn: f32) -> f32 {
        let (period, place) = (&PERIODS[self as usize], turn * LENGTH as f32);
        let index = (place as usize).min(LENGTH - 1);
        period[index].lerp(period[index + 1], place - index as f32)
    }
}
