//! The player's recordings, in three folders: `automatic/`, `kept/` and `best/`. `game` records
//! every run here, and the replay menu lists them.

mod files;
mod library;
mod prune;
mod writer;

pub use library::{RecordingCategory, Recordings, SavedRecording};
pub use prune::{MAX_AUTOMATIC_BYTES, MAX_AUTOMATIC_RUNS, RecordingOrigin};
pub use writer::RecordingWriter;
