//! Saves and loads the player's data. It knows nothing of what that data is about.

mod edit;
mod persistent;

pub use persistent::Persistent;

/// What to do about a file that cannot be written.
pub(crate) const UNWRITABLE: &str =
    "Free some space, or set REARVIEW_HOME to a folder that you can write to.";
