//! The game's sound, all of which is synthesised from the level, a snapshot and its events.
//!
//! Once a frame, the [`Speaker`] describes what should be heard as a list of notes: `continuous`
//! gives the lasting sounds, and `one_shots` the sounds of events. It passes them to its
//! [`AudioStream`], which runs on the audio thread and has a `voice` to synthesise each note.
//! An [`AudioOutput`] plays that on a device. Playing live and writing a WAV file use the same code.

mod bearing;
mod captions;
mod continuous;
mod note;
mod one_shots;
mod output;
#[cfg(feature = "desktop")]
mod reconnect;
mod sampling;
mod speaker;
mod stream;
mod voice;
mod volumes;
mod wavetable;

pub use captions::captions;
pub use output::AudioOutput;
#[cfg(feature = "desktop")]
pub use reconnect::play_on_default_device;
pub use sampling::SAMPLE_RATE;
pub use speaker::Speaker;
pub use stream::AudioStream;
pub use volumes::Volumes;
