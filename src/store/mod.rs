//! Saves and loads the player's data, without knowing what that data means. `profile` builds on it.
//!
//! [`Storage`] is the platform's place for files, and [`Persistent`] keeps a value in one of them.

mod edit;
#[cfg(feature = "desktop")]
mod file_system;
mod persistent;
mod storage;

#[cfg(feature = "desktop")]
pub use file_system::FileSystem;
pub use persistent::Persistent;
pub use storage::{FileAppender, FileReader, Storage, StoredFile};
