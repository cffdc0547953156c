//! The game's handle on the sound. It turns each frame into notes, and leaves them in a mailbox for
//! the [`AudioStream`] on the audio thread.

use std::sync::{Arc, Mutex};

use bevy::prelude::*;

use super::{
    continuous,
    note::OneShot,
    one_shots,
    stream::{AudioStream, MAX_ONE_SHOTS, Mailbox},
    volumes::Volumes,
    wavetable::Waveform,
};
use crate::{
    level::Level,
    sim::{Event, Snapshot},
};

/// The resource that the game updates. Clones share one mailbox. While nothing reads a stream, as
/// when there is no audio device, no sound is synthesised.
#[derive(Resource, Clone, Default)]
pub struct Speaker(Arc<Mutex<Mailbox>>);

impl Speaker {
    /// Makes the sound match `snapshot`. Call this once a frame, with the events of every tick
    /// since the last call.
    pub fn update(
        &mut self,
        level: &Level,
        snapshot: &Snapshot,
        events: &[Event],
        volumes: Volumes,
    ) {
        let volumes = volumes.clamped();
        let notes = continuous::notes(level, snapshot, volumes);
        let event_sounds = events
            .iter()
            .flat_map(|event| one_shots::for_event(level, snapshot, event))
            .map(|sound| OneShot { note: sound.note.with_gain(volumes.effects), ..sound });
        if let Ok(mut mailbox) = self.0.lock() {
            mailbox.notes = Some(notes);
            mailbox.master_volume = volumes.master;
            let room = MAX_ONE_SHOTS - mailbox.one_shots.len();
            mailbox.one_shots.extend(event_sounds.take(room));
        }
    }

    /// Fades the sound out, until the next snapshot is given.
    pub fn fade_out(&mut self) {
        if let Ok(mut mailbox) = self.0.lock() {
            mailbox.master_volume = 0.0;
        }
    }

    /// A new stream of this speaker's sound. It leaves out the bangs that nothing was there to play.
    pub fn stream(&self) -> AudioStream {
        Waveform::build_tables();
        if let Ok(mut mailbox) = self.0.lock() {
            mailbox.one_shots.clear();
        }
        AudioStream::new(self.0.clone())
    }
}
