//! The player's saved data: settings, progress and recordings. [`UserDirs`] says where each one
//! lives, and opens it through a `store::Storage`.

mod progress;
pub mod recordings;
mod settings;
mod user_dirs;

pub use progress::Progress;
pub use settings::Settings;
pub use user_dirs::UserDirs;
