//! Describes a sound as plain data. `continuous` and `one_shots` make notes, and a `Voice` turns
//! one into samples.

use super::wavetable::Waveform;

/// In seconds. See [`Note::smoothing`].
const DEFAULT_SMOOTHING: f32 = 0.03;

/// The kind of source that produces a sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Timbre {
    /// An oscillator with this waveform.
    Tone(Waveform),
    /// Noise through a band-pass filter that is centred on the note's frequency. With a `q` under
    /// 1 it is a broad hiss, and at 30 it is nearly a tone.
    Noise { q: f32 },
    /// Tiny bursts of noise at random times, as of gravel or raindrops.
    Grains { per_second: f32 },
}

/// What a voice should sound like now.
#[derive(Clone, Copy, Debug)]
pub(super) struct Note {
    pub timbre: Timbre,
    /// In hertz.
    pub frequency: f32,
    /// The root mean square amplitude, as a fraction of full scale.
    pub amplitude: f32,
    /// The low-pass filter's cutoff, in hertz.
    pub cutoff: f32,
    /// From -1 (left) to 1 (right).
    pub pan: f32,
    /// The rate at which the amplitude pulses, in hertz, or 0 for no pulsing. This must not change
    /// to or from 0 while a voice plays, because the switch is not smoothed.
    pub tremolo: f32,
    /// The time constant, in seconds, with which the voice follows changes of amplitude and pan.
    pub smoothing: f32,
}

impl Note {
    /// A centred, steady note, with its cutoff an octave above its frequency.
    pub fn new(timbre: Timbre, frequency: f32, amplitude: f32) -> Self {
        Self {
            timbre,
            frequency,
            amplitude,
            cutoff: frequency * 2.0,
            pan: 0.0,
            tremolo: 0.0,
            smoothing: DEFAULT_SMOOTHING,
        }
    }

    pub fn with_gain(self, gain: f32) -> Self {
        Self { amplitude: self.amplitude * gain, ..self }
    }
}

/// A note that starts once and then dies away.
#[derive(Clone, Copy, Debug)]
pub(super) struct OneShot {
    pub note: Note,
    /// The time constant of its decay, in seconds.
    pub decay: f32,
}
