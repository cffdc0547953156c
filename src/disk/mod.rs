//! Reads and writes the user's files without losing any of them.
//!
//! [`read_limited`] records each file that it reads, [`Output`] refuses to overwrite any of those,
//! and every write is atomic.

#[cfg(feature = "desktop")]
mod atomic;
#[cfg(feature = "desktop")]
mod output;
mod read;

#[cfg(feature = "desktop")]
pub use atomic::{create, remove_temporaries_on_ctrl_c, replace};
#[cfg(feature = "desktop")]
pub use output::{Output, OutputFormat, Overwrite};
pub use read::{check_size, read_limited};

/// Turns a user's text into a lower-case, hyphenated file name stem that is valid on every system.
pub fn slug(words: &str) -> String {
    const MAX_CHARS: usize = 40;
    let short: String = words.to_lowercase().chars().take(MAX_CHARS).collect();
    let parts: Vec<_> =
        short.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()).collect();
    if parts.is_empty() { "run".into() } else { parts.join("-") }
}
