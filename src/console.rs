//! Messages for whoever started the program.

use std::io::{self, Write};

use crate::level::files::printable;

/// Writes a message to standard error. If that is closed there is nobody left to tell.
pub fn say(message: impl std::fmt::Display) {
    let lines: Vec<_> = message.to_string().lines().map(printable).collect();
    writeln!(io::stderr(), "{}", lines.join("\n")).ok();
}
