//! The game's end of the sound, and the endless stream that the audio thread draws on.

use std::{
    num::NonZero,
    sync::{Arc, Mutex},
    time::Duration,
};

use bevy::{
    audio::{ChannelCount, Decodable, SampleRate, Source},
    prelude::*,
};

use super::{
    SAMPLE_RATE, Volumes,
    score::{self, Blow},
    voice::{BLOCK, BLOCK_SECONDS, Note, Voice, stride},
    waves::Wave,
};
use crate::{
    level::Level,
    sim::{Event, Snapshot},
};

/// Blows that ring at once, or wait for a stream that nothing draws on. Further ones are dropped.
const MOST_BLOWS: usize = 16;
/// The share of full scale that the sound nears, however much is going on, and never passes.
const CEILING: f32 = 0.9;
/// Seconds in which the master volume mostly follows.
const FADE: f32 = 0.05;
/// Seconds without a word from the game after which it fades out, rather than hold one note.
const FORGOTTEN: f32 = 1.5;

/// What the game has said since the stream last looked.
#[derive(Default)]
struct Post {
    notes: Option<Vec<Note>>,
    blows: Vec<Blow>,
    master: f32,
}

#[derive(Resource, Asset, TypePath, Clone, Default)]
pub struct Speaker(Arc<Mutex<Post>>);

impl Speaker {
    /// Call it once a frame, with the events of every tick since the last call.
    pub fn hear(&mut self, level: &Level, snapshot: &Snapshot, events: &[Event], volumes: Volumes) {
        let Volumes { master, engine, effects, drone } = volumes;
        let [master, engine, effects, drone] =
            [master, engine, effects, drone].map(|it| if it > 0.0 { it.min(1.0) } else { 0.0 });
        let notes = score::notes(level, snapshot, Volumes { master, engine, effects, drone });
        let blows = events.iter().flat_map(|event| score::blows(level, snapshot, event));
        if let Ok(mut post) = self.0.lock() {
            (post.notes, post.master) = (Some(notes), master);
            let room = MOST_BLOWS - post.blows.len();
            post.blows.extend(blows.take(room).map(|(note, dying)| (note.louder(effects), dying)));
        }
    }

    /// Fades out, until the next [`Speaker::hear`].
    pub fn hush(&mut self) {
        if let Ok(mut post) = self.0.lock() {
            post.master = 0.0;
        }
    }
}

impl Decodable for Speaker {
    type Decoder = Stream;

    fn decoder(&self) -> Stream {
        Wave::prepare();
        Stream {
            post: self.0.clone(),
            voices: Vec::new(),
            blows: Vec::with_capacity(MOST_BLOWS),
            struck: 0,
            master: 0.0,
            gain: 0.0,
            unheard: 0.0,
            block: [Vec2::ZERO; BLOCK],
            given: BLOCK * 2,
        }
    }
}

/// Left and right samples in turn, for ever.
pub struct Stream {
    post: Arc<Mutex<Post>>,
    voices: Vec<Voice>,
    blows: Vec<(Voice, f32)>,
    struck: usize,
    master: f32,
    /// The master volume as it is sounding.
    gain: f32,
    /// Seconds since the last notes.
    unheard: f32,
    block: [Vec2; BLOCK],
    given: usize,
}

impl Stream {
    /// It never waits: what the game is still writing is read at the next block.
    fn read_post(&mut self) {
        let Ok(mut post) = self.post.try_lock() else { return };
        self.master = post.master;
        if let Some(notes) = post.notes.take() {
            self.unheard = 0.0;
            self.voices.iter_mut().skip(notes.len()).for_each(|voice| voice.note.level = 0.0);
            for (index, note) in notes.into_iter().enumerate() {
                match self.voices.get_mut(index) {
                    Some(voice) => voice.note = note,
                    None => self.voices.push(Voice::new(note, index)),
                }
            }
        }
        for (note, dying) in post.blows.drain(..).take(MOST_BLOWS - self.blows.len()) {
            self.struck += 1;
            self.blows.push((Voice::new(note, self.voices.len() + self.struck), dying));
        }
    }

    fn mix(&mut self) {
        self.read_post();
        self.unheard += BLOCK_SECONDS;
        self.block.fill(Vec2::ZERO);
        let wanted = if self.unheard < FORGOTTEN { self.master } else { 0.0 };
        if wanted == 0.0 && self.gain < 1e-5 {
            return self.blows.clear();
        }
        self.voices.iter_mut().for_each(|voice| voice.sing(&mut self.block));
        self.blows.retain_mut(|(voice, dying)| {
            voice.sing(&mut self.block);
            voice.note.level *= 1.0 - stride(*dying);
            !voice.is_silent()
        });
        let step = (wanted - self.gain) * stride(FADE) / BLOCK as f32;
        for sample in &mut self.block {
            self.gain += step;
            *sample =
                sample.map(|it| it / (1.0 + (it / CEILING).powi(4)).sqrt().sqrt()) * self.gain;
        }
    }
}

impl Iterator for Stream {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.given == BLOCK * 2 {
            self.mix();
            self.given = 0;
        }
        self.given += 1;
        Some(self.block[(self.given - 1) / 2][(self.given - 1) % 2])
    }
}

impl Source for Stream {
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
