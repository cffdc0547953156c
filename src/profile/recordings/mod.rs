//! The player's recordings, in three folders: `automatic/`, `kept/` and `best/`. `game` records
//! every run here, and the replay menu lists them.

mod files;
mod library;
mod prune;
mod writer;

pub use library::{Recordings, SavedRecording, Shelf};
pub use prune::{MOST_AUTOMATIC, MOST_AUTOMATIC_BYTES, Origin};
pub use writer::RecordingWriter;
