//! Terminal output: a command's results go to standard output, and messages to standard error.

use std::io::{self, Write};
#[cfg(feature = "desktop")]
use std::path::Path;

use crate::files::printable;

/// Writes a message to standard error, with control characters escaped. A failure to write is
/// ignored, since there is nowhere left to report it.
pub fn say(message: impl std::fmt::Display) {
    let lines: Vec<_> = message.to_string().lines().map(printable).collect();
    writeln!(io::stderr(), "{}", lines.join("\n")).ok();
}

/// Treats a closed pipe, as in `rearview trace RUN | head`, as success: the reader has all it wants.
#[cfg(feature = "desktop")]
pub fn ignore_closed_pipe(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Writes a line of a command's result to standard output.
#[cfg(feature = "desktop")]
pub fn print(line: impl std::fmt::Display) -> io::Result<()> {
    ignore_closed_pipe(writeln!(io::stdout(), "{line}"))
}

/// Quotes a path for a command that is printed for the user to run. A shell reads the result as one
/// literal argument, and Rearview does not mistake it for an option.
#[cfg(feature = "desktop")]
pub fn shell_word(path: &Path) -> String {
    let looks_like_option = path.to_string_lossy().starts_with('-');
    let path = if looks_like_option { Path::new(".").join(path) } else { path.to_owned() };
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    shlex::try_quote(&text).map_or_else(|_| text.clone(), String::from)
}
