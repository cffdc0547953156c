//! Reads and writes the user's files without losing any of them.
//!
//! [`read_limited`] notes each file that it reads, [`Output`] refuses to write over one of those,
//! and every write replaces its file in one step.

#[cfg(feature = "desktop")]
mod atomic;
#[cfg(feature = "desktop")]
mod output;
mod read;

#[cfg(feature = "desktop")]
pub use atomic::{create, remove_temporaries_on_ctrl_c, replace};
#[cfg(feature = "desktop")]
pub use output::{Output, OutputFormat, Overwrite};
pub use read::read_limited;

/// Turns a user's words into part of a file name that every system allows.
pub fn slug(words: &str) -> String {
    let short: String = words.to_lowercase().chars().take(40).collect();
    let parts: Vec<_> =
        short.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()).collect();
    if parts.is_empty() { "run".into() } else { parts.join("-") }
}
