//! The waveforms that a voice's oscillator can play. Each is a table of one period, which is built
//! once by summing harmonics.

use std::{f32::consts::TAU, sync::LazyLock};

use bevy::math::{FloatExt, ops};
use rand::RngExt;

use crate::units::Seed;

/// The samples in one period.
const TABLE_LENGTH: usize = 2048;
const ENGINE_HARMONICS: u32 = 96;
const REED_HARMONICS: u32 = 10;
/// How much an engine's cylinders differ from each other, from 0 to 1.
const FOUR_CYLINDER_UNEVENNESS: f32 = 0.22;
const V8_UNEVENNESS: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Waveform {
    /// The exhaust of a four-cylinder engine. One period is two revolutions of the crankshaft, in
    /// which each cylinder fires once.
    FourCylinder,
    /// The same for a V8, which fires less evenly.
    V8,
    /// A buzz, with the first few harmonics of a sawtooth.
    Reed,
    Sine,
}

/// One table for each [`Waveform`], in the order of its variants.
static TABLES: LazyLock<[Vec<f32>; 4]> = LazyLock::new(|| {
    [
        build_table(ENGINE_HARMONICS, |n| exhaust_amplitude(4, FOUR_CYLINDER_UNEVENNESS, n)),
        build_table(ENGINE_HARMONICS, |n| exhaust_amplitude(8, V8_UNEVENNESS, n)),
        build_table(REED_HARMONICS, |n| 1.0 / n as f32),
        build_table(1, |_| 1.0),
    ]
});

impl Waveform {
    /// Builds the tables now, so that the audio thread never has to.
    pub fn build_tables() {
        LazyLock::force(&TABLES);
    }

    /// The waveform's value at `phase`, which is at least 0 and less than 1.
    pub fn sample(self, phase: f32) -> f32 {
        let table = &TABLES[self as usize];
        let position = phase * TABLE_LENGTH as f32;
        let index = (position as usize).min(TABLE_LENGTH - 1);
        table[index].lerp(table[index + 1], position - index as f32)
    }
}

/// The amplitude of one harmonic of an exhaust. The firing frequency and its multiples are the
/// strongest. The harmonics between them come from the differences between the cylinders.
fn exhaust_amplitude(cylinders: u32, unevenness: f32, harmonic: u32) -> f32 {
    // The harmonic's frequency, as a multiple of the firing frequency.
    let order = harmonic as f32 / cylinders as f32;
    let rolloff = ops::powf(order.max(1.0), -0.8);
    if harmonic.is_multiple_of(cylinders) {
        return rolloff;
    }
    let odd_damping = if harmonic.is_multiple_of(2) { 1.0 } else { 0.6 };
    rolloff * (unevenness * odd_damping * order.min(1.0))
}

/// One sine wave in a waveform.
struct Harmonic {
    /// Its frequency, as a multiple of the fundamental.
    number: f32,
    amplitude: f32,
    /// From 0 to 1.
    phase: f32,
}

/// Sums harmonics with random phases into one period, scaled to a root mean square of 1. The first
/// sample is repeated at the end, so that interpolation need not wrap.
fn build_table(harmonic_count: u32, amplitude_of: fn(u32) -> f32) -> Vec<f32> {
    let mut rng = Seed(0).rng("wave", 0);
    let harmonics: Vec<_> = (1..=harmonic_count)
        .map(|number| Harmonic {
            number: number as f32,
            amplitude: amplitude_of(number),
            phase: rng.random(),
        })
        .collect();
    let sum_of_squares: f32 = harmonics.iter().map(|it| it.amplitude * it.amplitude).sum();
    let root_mean_square = (sum_of_squares / 2.0).sqrt();
    let value_at = |phase: f32| -> f32 {
        harmonics
            .iter()
            .map(|it| it.amplitude * ops::sin(TAU * (it.number * phase + it.phase)))
            .sum()
    };
    (0..=TABLE_LENGTH)
        .map(|index| (index % TABLE_LENGTH) as f32 / TABLE_LENGTH as f32)
        .map(|phase| value_at(phase) / root_mean_square)
        .collect()
}
