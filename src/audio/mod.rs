//! Sound, all of it synthesised from a level, a snapshot and its events.
//!
//! Once a frame `score` says what should sound, as notes. The [`Speaker`] hands them to its
//! [`Stream`], in which a `voice` glides towards each. Playing and writing a file share all of it.

mod bearing;
mod captions;
mod score;
mod speaker;
mod voice;
mod waves;

use bevy::{
    audio::{AddAudioSource, AudioPlugin},
    prelude::*,
};
pub use captions::captions;
use serde::{Deserialize, Serialize};
pub use speaker::{Speaker, Stream};

/// Samples a second, in each of the two channels.
pub const SAMPLE_RATE: u32 = 48_000;

/// Each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Volumes {
    pub master: f32,
    /// The player's own engine and starter.
    pub engine: f32,
    /// Pursuers, horns, tyres, weather and impacts.
    pub effects: f32,
    pub drone: f32,
}

impl Default for Volumes {
    fn default() -> Self {
        Self { master: 1.0, engine: 1.0, effects: 1.0, drone: 1.0 }
    }
}

/// Adds the [`Speaker`] and, after Bevy's `AudioPlugin`, plays it. Without that, or with no audio
/// device, nothing draws on the stream and it costs nothing.
pub fn plugin(app: &mut App) {
    let speaker = Speaker::default();
    if app.is_plugin_added::<AudioPlugin>() {
        let world = app.add_audio_source::<Speaker>().world_mut();
        let sound = world.resource_mut::<Assets<Speaker>>().add(speaker.clone());
        // The stream never ends, and `LOOP` would keep every sample of it.
        world.spawn((Name::new("Sound"), AudioPlayer(sound), PlaybackSettings::ONCE));
    }
    app.insert_resource(speaker);
}
