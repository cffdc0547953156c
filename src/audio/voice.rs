//! One sound. Its pitch, colour and level only ever glide, which is why nothing clicks.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use bevy::math::{Vec2, ops};
use fundsp::{
    audionode::AudioNode,
    svf::{BandpassMode, FixedSvf, LowpassMode, SvfParams},
};
use rand::RngExt;

use super::{SAMPLE_RATE, waves::Wave};
use crate::units::{Rng, Seed};

/// The samples between two changes of a voice's filters: a tenth of a tick.
pub(super) const BLOCK: usize = 80;
pub(super) const BLOCK_SECONDS: f32 = BLOCK as f32 / RATE;
const RATE: f32 = SAMPLE_RATE as f32;
/// A level, 90 dB down, below which a voice is not worked out.
const SILENT: f32 = 3e-5;
/// Seconds in which pitch and colour mostly follow: enough to join frames at 20 a second.
const PITCH_LAG: f32 = 0.04;
/// The share of a grain that is left after a sample.
const GRAIN_DECAY: f32 = 0.992;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Timbre {
    Tone(Wave),
    /// Noise round the pitch, with this Q: under 1 is a rush, and 30 nearly a tone.
    Noise(f32),
    /// Specks of noise at random, about this many a second.
    Grains(f32),
}

/// What a voice should sound like now.
#[derive(Clone, Copy, Debug)]
pub(super) struct Note {
    pub timbre: Timbre,
    pub hertz: f32,
    /// Its root mean square, as a share of full scale.
    pub level: f32,
    /// Hertz above which it is muffled.
    pub treble: f32,
    /// From -1, left, to 1.
    pub pan: f32,
    /// Pulses a second. A voice either always throbs, or has 0 here.
    pub throb: f32,
    /// Seconds in which its level mostly follows.
    pub lag: f32,
}

impl Note {
    pub fn new(timbre: Timbre, hertz: f32, level: f32) -> Self {
        Self { timbre, hertz, level, treble: hertz * 2.0, pan: 0.0, throb: 0.0, lag: 0.03 }
    }

    pub fn louder(self, times: f32) -> Self {
        Self { level: self.level * times, ..self }
    }
}

/// The share of the way that something which lags by `seconds` goes in one block.
pub(super) fn stride(seconds: f32) -> f32 {
    BLOCK_SECONDS / (seconds + BLOCK_SECONDS)
}

pub(super) struct Voice {
    pub note: Note,
    hertz: f32,
    treble: f32,
    /// Left and right.
    gains: Vec2,
    turn: f32,
    throb_turn: f32,
    grain: f32,
    rng: Rng,
    band: FixedSvf<f32, BandpassMode<f32>>,
    muffle: FixedSvf<f32, LowpassMode<f32>>,
}

impl Voice {
    /// Voices with different `index`es make unrelated noise.
    pub fn new(note: Note, index: usize) -> Self {
        let filter = SvfParams { sample_rate: RATE, cutoff: 1000.0, q: 0.7, gain: 1.0 };
        let mut rng = Seed(0).rng("voice", index);
        let mut voice = Self {
            note,
            hertz: note.hertz,
            treble: note.treble,
            gains: Vec2::ZERO,
            turn: rng.random(),
            throb_turn: 0.0,
            grain: 0.0,
            rng,
            band: FixedSvf::new(BandpassMode::new(), &filter),
            muffle: FixedSvf::new(LowpassMode::new(), &filter),
        };
        voice.band.set_sample_rate(RATE.into());
        voice.muffle.set_sample_rate(RATE.into());
        voice
    }

    pub fn is_silent(&self) -> bool {
        self.note.level < SILENT && self.gains.max_element() < SILENT
    }

    /// Adds its next samples to `block`.
    pub fn sing(&mut self, block: &mut [Vec2; BLOCK]) {
        let Note { timbre, hertz, level, treble, pan, throb, lag } = self.note;
        if self.is_silent() {
            (self.hertz, self.treble, self.gains) = (hertz, treble, Vec2::ZERO);
            return;
        }
        self.hertz += (hertz - self.hertz) * stride(PITCH_LAG);
        self.treble += (treble - self.treble) * stride(PITCH_LAG);
        self.muffle.set_cutoff(self.treble.clamp(20.0, 12_000.0));
        let hertz = self.hertz.clamp(0.0, 12_000.0);
        let even = match timbre {
            Timbre::Tone(_) => 1.0,
            Timbre::Noise(q) => self.tune_band(hertz, q),
            Timbre::Grains(_) => self.tune_band(hertz, 1.2),
        };
        let (right, left) = ops::sin_cos((pan.clamp(-1.0, 1.0) + 1.0) * FRAC_PI_4);
        let step = (Vec2::new(left, right) * level - self.gains) * stride(lag) / BLOCK as f32;
        for sample in block {
            let mut sound = self.source(timbre, hertz) * even;
            if throb > 0.0 {
                self.throb_turn = wrapped(self.throb_turn + throb / RATE);
                let swell = (1.0 - 2.0 * self.throb_turn).abs();
                sound *= 0.25 + 0.75 * swell * swell * (3.0 - 2.0 * swell);
            }
            self.gains += step;
            *sample += self.gains * self.muffle.filter_mono(sound);
        }
    }

    /// Gives the gain that brings even noise through the band at a root mean square of 1.
    fn tune_band(&mut self, hertz: f32, q: f32) -> f32 {
        let hertz = hertz.max(20.0);
        self.band.set_center_q(hertz, q);
        (3.0 * RATE / 2.0 / (FRAC_PI_2 * hertz * q)).sqrt()
    }

    fn source(&mut self, timbre: Timbre, hertz: f32) -> f32 {
        let loudness = match timbre {
            Timbre::Tone(wave) => {
                self.turn = wrapped(self.turn + hertz / RATE);
                return wave.at(self.turn);
            }
            Timbre::Noise(_) => 1.0,
            Timbre::Grains(rate) => {
                if self.rng.random::<f32>() * RATE < rate {
                    self.grain = 0.4 + 2.0 * self.rng.random::<f32>();
                }
                // The floor keeps the filters away from subnormal numbers, which are slow.
                self.grain = (self.grain * GRAIN_DECAY).max(0.01);
                self.grain
            }
        };
        self.band.filter_mono((self.rng.random::<f32>() * 2.0 - 1.0) * loudness)
    }
}

fn wrapped(turn: f32) -> f32 {
    if turn >= 1.0 { turn - 1.0 } else { turn }
}
