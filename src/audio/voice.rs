//! Synthesises one [`Note`]: an oscillator or filtered noise, then tremolo, a low-pass filter and
//! panning. Frequency, cutoff and amplitude only ever change smoothly, which prevents clicks.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use bevy::math::{Vec2, ops};
use fundsp::{
    audionode::AudioNode,
    svf::{BandpassMode, FixedSvf, LowpassMode, SvfParams},
};
use rand::RngExt;

use super::{
    note::{Note, Timbre},
    sampling::{BLOCK_FRAMES, Block, SAMPLE_RATE_F32, smoothing_factor},
};
use crate::units::{Rng, Seed};

/// Below this amplitude, which is 90 dB under full scale, a voice is not synthesised.
const SILENT_AMPLITUDE: f32 = 3e-5;
/// The time constant, in seconds, with which frequency and cutoff follow the note. It is long
/// enough to hide the steps between notes that arrive at 20 frames a second.
const FREQUENCY_SMOOTHING: f32 = 0.04;
/// The lowest frequency to which a filter is tuned, in hertz.
const MIN_FILTER_FREQUENCY: f32 = 20.0;
/// The highest frequency of a filter or an oscillator, in hertz.
const MAX_FREQUENCY: f32 = 12_000.0;
/// The fraction of the amplitude that tremolo removes at the bottom of a pulse.
const TREMOLO_DEPTH: f32 = 0.75;
/// The Q of the band-pass filter for grains.
const GRAIN_Q: f32 = 1.2;
/// A grain's envelope starts at the minimum, plus a random part of the spread.
const GRAIN_MIN_PEAK: f32 = 0.4;
const GRAIN_PEAK_SPREAD: f32 = 2.0;
/// The factor by which a grain's envelope falls with each sample.
const GRAIN_DECAY: f32 = 0.992;
/// The envelope's lowest value. It keeps the filters away from subnormal numbers, which are slow.
const GRAIN_FLOOR: f32 = 0.01;

pub(super) struct Voice {
    /// The target that the smoothed values below move towards.
    pub note: Note,
    frequency: f32,
    cutoff: f32,
    /// The left and right amplitudes.
    gains: Vec2,
    /// The oscillator's position in its period, from 0 to 1.
    phase: f32,
    tremolo_phase: f32,
    grain_envelope: f32,
    rng: Rng,
    band_pass: FixedSvf<f32, BandpassMode<f32>>,
    low_pass: FixedSvf<f32, LowpassMode<f32>>,
}

impl Voice {
    /// `noise_index` selects a random stream, so that different voices make uncorrelated noise.
    pub fn new(note: Note, noise_index: usize) -> Self {
        let filter = SvfParams { sample_rate: SAMPLE_RATE_F32, cutoff: 1000.0, q: 0.7, gain: 1.0 };
        let mut rng = Seed(0).rng("voice", noise_index);
        let mut voice = Self {
            note,
            frequency: note.frequency,
            cutoff: note.cutoff,
            gains: Vec2::ZERO,
            phase: rng.random(),
            tremolo_phase: 0.0,
            grain_envelope: 0.0,
            rng,
            band_pass: FixedSvf::new(BandpassMode::new(), &filter),
            low_pass: FixedSvf::new(LowpassMode::new(), &filter),
        };
        voice.band_pass.set_sample_rate(SAMPLE_RATE_F32.into());
        voice.low_pass.set_sample_rate(SAMPLE_RATE_F32.into());
        voice
    }

    /// Whether the note is silent, and the voice has finished fading out.
    pub fn is_silent(&self) -> bool {
        self.note.amplitude < SILENT_AMPLITUDE && self.gains.max_element() < SILENT_AMPLITUDE
    }

    /// Adds the voice's next samples to `block`.
    pub fn add_to(&mut self, block: &mut Block) {
        let note = self.note;
        if self.is_silent() {
            // A jump cannot be heard now, and lets the next sound start at the right pitch.
            self.frequency = note.frequency;
            self.cutoff = note.cutoff;
            self.gains = Vec2::ZERO;
            return;
        }
        self.frequency += (note.frequency - self.frequency) * smoothing_factor(FREQUENCY_SMOOTHING);
        self.cutoff += (note.cutoff - self.cutoff) * smoothing_factor(FREQUENCY_SMOOTHING);
        self.low_pass.set_cutoff(self.cutoff.clamp(MIN_FILTER_FREQUENCY, MAX_FREQUENCY));
        let frequency = self.frequency.clamp(0.0, MAX_FREQUENCY);
        let makeup_gain = match note.timbre {
            Timbre::Tone(_) => 1.0,
            Timbre::Noise { q } => self.tune_band_pass(frequency, q),
            Timbre::Grains { .. } => self.tune_band_pass(frequency, GRAIN_Q),
        };
        let target_gains = constant_power_pan(note.pan) * note.amplitude;
        let gain_step =
            (target_gains - self.gains) * smoothing_factor(note.smoothing) / BLOCK_FRAMES as f32;
        for frame in block {
            let mut sample = self.next_source_sample(note.timbre, frequency) * makeup_gain;
            if note.tremolo > 0.0 {
                sample *= self.next_tremolo_gain(note.tremolo);
            }
            self.gains += gain_step;
            *frame += self.gains * self.low_pass.filter_mono(sample);
        }
    }

    /// Tunes the band-pass filter. Returns the gain that gives uniform white noise a root mean
    /// square of 1 after it has passed through the filter.
    fn tune_band_pass(&mut self, frequency: f32, q: f32) -> f32 {
        let frequency = frequency.max(MIN_FILTER_FREQUENCY);
        self.band_pass.set_center_q(frequency, q);
        (3.0 * SAMPLE_RATE_F32 / 2.0 / (FRAC_PI_2 * frequency * q)).sqrt()
    }

    /// The next sample of the oscillator, or of the band-passed noise.
    fn next_source_sample(&mut self, timbre: Timbre, frequency: f32) -> f32 {
        let envelope = match timbre {
            Timbre::Tone(waveform) => {
                self.phase = advance_phase(self.phase, frequency);
                return waveform.sample(self.phase);
            }
            Timbre::Noise { .. } => 1.0,
            Timbre::Grains { per_second } => self.next_grain_envelope(per_second),
        };
        let white_noise = self.rng.random::<f32>() * 2.0 - 1.0;
        self.band_pass.filter_mono(white_noise * envelope)
    }

    fn next_grain_envelope(&mut self, grains_per_second: f32) -> f32 {
        let starts_grain = self.rng.random::<f32>() * SAMPLE_RATE_F32 < grains_per_second;
        if starts_grain {
            self.grain_envelope = GRAIN_MIN_PEAK + GRAIN_PEAK_SPREAD * self.rng.random::<f32>();
        }
        self.grain_envelope = (self.grain_envelope * GRAIN_DECAY).max(GRAIN_FLOOR);
        self.grain_envelope
    }

    /// The next value of the tremolo, which is a triangle wave rounded off by a smoothstep.
    fn next_tremolo_gain(&mut self, frequency: f32) -> f32 {
        self.tremolo_phase = advance_phase(self.tremolo_phase, frequency);
        let triangle = (1.0 - 2.0 * self.tremolo_phase).abs();
        (1.0 - TREMOLO_DEPTH) + TREMOLO_DEPTH * triangle * triangle * (3.0 - 2.0 * triangle)
    }
}

/// The left and right gains for `pan`. Their total power is the same wherever the sound is.
fn constant_power_pan(pan: f32) -> Vec2 {
    let (right, left) = ops::sin_cos((pan.clamp(-1.0, 1.0) + 1.0) * FRAC_PI_4);
    Vec2::new(left, right)
}

/// The phase one sample later, wrapped to stay between 0 and 1.
fn advance_phase(phase: f32, frequency: f32) -> f32 {
    let phase = phase + frequency / SAMPLE_RATE_F32;
    if phase >= 1.0 { phase - 1.0 } else { phase }
}
