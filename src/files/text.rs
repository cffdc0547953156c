//! Decodes a user's file as text, and explains the failure if it is in another encoding or binary.

use std::path::Path;

use super::Problem;
use crate::disk::read_limited;

/// The limit for one text file: 4 MB.
pub const MAX_TEXT_BYTES: u64 = 4 << 20;

/// Whether `text` has control characters that no text file would have. Zeros do not count, because
/// UTF-16 without a byte-order mark is full of them.
fn is_binary(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_control() && !c.is_whitespace() && c != '\0')
}

/// Decodes UTF-8, or UTF-16 with a byte-order mark. `name` is the file's name in messages.
pub fn decode(name: &str, bytes: &[u8]) -> Result<String, Problem> {
    let (text, _, had_errors) = encoding_rs::UTF_8.decode(bytes);
    match text.find(['\u{fffd}', '\0']) {
        Some(at) if had_errors || text[at..].starts_with('\0') => Err(if is_binary(&text) {
            Problem::new(name, "this is a binary file, not text")
                .help("if it is a zip or another archive, unpack it and name the file inside")
        } else {
            Problem::new(name, "this is not UTF-8 text")
                .at(&text, at..at + 1)
                .help("save the file as UTF-8")
        }),
        _ => Ok(text.into_owned()),
    }
}

/// Reads and decodes a text file of at most [`MAX_TEXT_BYTES`].
pub fn read_text(path: &Path) -> Result<String, Problem> {
    let name = path.display().to_string();
    let bytes = read_limited(path, MAX_TEXT_BYTES)
        .map_err(|error| Problem::new(&name, format!("cannot read it: {error}")))?;
    decode(&name, &bytes)
}
