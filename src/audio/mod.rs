//! The game's sound, all of which is synthesised from the level, a snapshot and its events.
//!
//! Once a frame, the [`Speaker`] describes what should be heard as a list of notes: `continuous`
//! gives the lasting sounds, and `one_shots` the sounds of events. It passes them to its
//! [`AudioStream`], which runs on the audio thread and has a `voice` to synthesise each note.
//! Playing live and writing a WAV file use the same code.

mod bearing;
mod captions;
mod continuous;
mod note;
mod one_shots;
mod sampling;
mod speaker;
mod stream;
mod voice;
mod volumes;
mod wavetable;

use bevy::{
    audio::{AddAudioSource, AudioPlugin},
    prelude::*,
};
pub use captions::captions;
pub use sampling::SAMPLE_RATE;
pub use speaker::Speaker;
pub use stream::AudioStream;
pub use volumes::Volumes;

/// Inserts the [`Speaker`] resource, and plays it if Bevy's `AudioPlugin` has already been added.
/// Without that plugin, or with no audio device, nothing reads the stream, so it costs nothing.
pub fn plugin(app: &mut App) {
    let speaker = Speaker::default();
    if app.is_plugin_added::<AudioPlugin>() {
        let world = app.add_audio_source::<Speaker>().world_mut();
        let sound = world.resource_mut::<Assets<Speaker>>().add(speaker.clone());
        // The stream never ends, so it needs no looping, and `LOOP` would buffer every sample.
        world.spawn((Name::new("Sound"), AudioPlayer(sound), PlaybackSettings::ONCE));
    }
    app.insert_resource(speaker);
}
