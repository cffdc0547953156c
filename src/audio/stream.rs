//! The mixer: an endless stream of samples that the audio thread reads. It collects the notes that
//! the `Speaker` leaves in its mailbox, plays each with a [`Voice`], and limits their sum.

use std::{
    num::NonZero,
    sync::{Arc, Mutex},
    time::Duration,
};

use bevy::math::Vec2;
use rodio::{ChannelCount, SampleRate, Source};

use super::{
    note::{Note, OneShot},
    sampling::{BLOCK_FRAMES, BLOCK_SECONDS, Block, SAMPLE_RATE, smoothing_factor},
    voice::Voice,
};

/// The most one-shots that can play at once, and the most that can wait in the mailbox, which
/// fills up if nothing reads the stream. Any more are dropped.
pub(super) const MAX_ONE_SHOTS: usize = 16;
/// The fraction of full scale that the output approaches but never exceeds, however loud the mix.
const LIMITER_CEILING: f32 = 0.9;
/// The time constant, in seconds, with which the output follows the master volume.
const MASTER_SMOOTHING: f32 = 0.05;
/// After this many seconds with no new notes, the stream fades out rather than hold the last ones.
const NOTES_TIMEOUT: f32 = 1.5;
/// Once the output has faded out to below this gain, no voices are synthesised.
const SILENT_GAIN: f32 = 1e-5;
/// The samples in a block, counting both channels.
const BLOCK_SAMPLES: usize = BLOCK_FRAMES * 2;

/// What the game has sent since the stream last checked.
#[derive(Default)]
pub(super) struct Mailbox {
    /// The latest notes of the continuous sounds.
    pub notes: Option<Vec<Note>>,
    pub one_shots: Vec<OneShot>,
    pub master_volume: f32,
}

/// A one-shot that is playing.
struct DecayingVoice {
    voice: Voice,
    /// The time constant of its decay, in seconds.
    decay: f32,
}

/// An endless iterator over interleaved left and right samples.
pub struct AudioStream {
    mailbox: Arc<Mutex<Mailbox>>,
    /// One for each note of the continuous sounds, in the same order.
    voices: Vec<Voice>,
    one_shots: Vec<DecayingVoice>,
    /// Counted so that each one-shot gets different noise.
    one_shots_started: usize,
    master_volume: f32,
    /// The gain that is applied to the output. It follows `master_volume` smoothly.
    gain: f32,
    seconds_since_notes: f32,
    block: Block,
    /// The index of the next sample to return from `block`, counting both channels.
    next_sample: usize,
}

impl AudioStream {
    pub(super) fn new(mailbox: Arc<Mutex<Mailbox>>) -> Self {
        Self {
            mailbox,
            voices: Vec::new(),
            one_shots: Vec::with_capacity(MAX_ONE_SHOTS),
            one_shots_started: 0,
            master_volume: 0.0,
            gain: 0.0,
            seconds_since_notes: 0.0,
            block: [Vec2::ZERO; BLOCK_FRAMES],
            next_sample: BLOCK_SAMPLES,
        }
    }

    /// Takes the game's latest notes and one-shots. The audio thread must never wait, so if the
    /// game holds the lock, they are left for the next block.
    fn read_mailbox(&mut self) {
        let Ok(mut mailbox) = self.mailbox.try_lock() else { return };
        self.master_volume = mailbox.master_volume;
        if let Some(notes) = mailbox.notes.take() {
            self.seconds_since_notes = 0.0;
            for spare in self.voices.iter_mut().skip(notes.len()) {
                spare.note.amplitude = 0.0;
            }
            for (index, note) in notes.into_iter().enumerate() {
                match self.voices.get_mut(index) {
                    Some(voice) => voice.note = note,
                    None => self.voices.push(Voice::new(note, index)),
                }
            }
        }
        let room = MAX_ONE_SHOTS - self.one_shots.len();
        for OneShot { note, decay } in mailbox.one_shots.drain(..).take(room) {
            self.one_shots_started += 1;
            let voice = Voice::new(note, self.voices.len() + self.one_shots_started);
            self.one_shots.push(DecayingVoice { voice, decay });
        }
    }

    /// Fills `block` with the next samples.
    fn mix_block(&mut self) {
        self.read_mailbox();
        self.seconds_since_notes += BLOCK_SECONDS;
        self.block.fill(Vec2::ZERO);
        let target_gain =
            if self.seconds_since_notes < NOTES_TIMEOUT { self.master_volume } else { 0.0 };
        if target_gain == 0.0 && self.gain < SILENT_GAIN {
            self.one_shots.clear();
            return;
        }
        for voice in &mut self.voices {
            voice.add_to(&mut self.block);
        }
        self.one_shots.retain_mut(|DecayingVoice { voice, decay }| {
            voice.add_to(&mut self.block);
            voice.note.amplitude *= 1.0 - smoothing_factor(*decay);
            !voice.is_silent()
        });
        let gain_step =
            (target_gain - self.gain) * smoothing_factor(MASTER_SMOOTHING) / BLOCK_FRAMES as f32;
        for frame in &mut self.block {
            self.gain += gain_step;
            *frame = frame.map(soft_limit) * self.gain;
        }
    }
}

/// Leaves a quiet sample almost unchanged, and keeps a loud one under [`LIMITER_CEILING`].
fn soft_limit(sample: f32) -> f32 {
    sample / (1.0 + (sample / LIMITER_CEILING).powi(4)).sqrt().sqrt()
}

impl Iterator for AudioStream {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.next_sample == BLOCK_SAMPLES {
            self.mix_block();
            self.next_sample = 0;
        }
        let sample = self.block[self.next_sample / 2][self.next_sample % 2];
        self.next_sample += 1;
        Some(sample)
    }
}

impl Source for AudioStream {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        const { NonZero::new(2).unwrap() }
    }

    fn sample_rate(&self) -> SampleRate {
        const { NonZero::new(SAMPLE_RATE).unwrap() }
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}
