//! Results and messages for whoever started the program.

use std::{
    io::{self, Write},
    path::Path,
};

use crate::files::printable;

/// Writes a message to standard error. If that is closed there is nobody left to tell.
pub fn say(message: impl std::fmt::Display) {
    let lines: Vec<_> = message.to_string().lines().map(printable).collect();
    writeln!(io::stderr(), "{}", lines.join("\n")).ok();
}

/// Treats a closed pipe, as in `rearview trace RUN | head`, as success: the reader has all it wants.
pub fn ignore_closed_pipe(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Writes a line of a command's result to standard output.
pub fn print(line: impl std::fmt::Display) -> io::Result<()> {
    ignore_closed_pipe(writeln!(io::stdout(), "{line}"))
}

/// A path as one word of a printed command, which a shell takes as text and Rearview as a path.
pub fn shell_word(path: &Path) -> String {
    let looks_like_option = path.to_string_lossy().starts_with('-');
    let path = if looks_like_option { Path::new(".").join(path) } else { path.to_owned() };
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    shlex::try_quote(&text).map_or_else(|_| text.clone(), String::from)
}
