//! Terminal output: a command's results go to standard output, and messages to standard error.

#[cfg(feature = "desktop")]
use std::{
    io::{self, Write},
    path::Path,
};

use crate::files::printable;

/// Writes a message to standard error or a browser's console, with control characters escaped.
pub fn say(message: impl std::fmt::Display) {
    let lines: Vec<_> = message.to_string().lines().map(printable).collect();
    write_message(&lines.join("\n"));
}

/// A failure to write is ignored, since there is nowhere left to report it.
#[cfg(not(all(feature = "web", target_family = "wasm")))]
fn write_message(text: &str) {
    use std::io::Write;
    writeln!(std::io::stderr(), "{text}").ok();
}

#[cfg(all(feature = "web", target_family = "wasm"))]
#[wasm_bindgen::prelude::wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = warn)]
    fn write_message(text: &str);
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
    if cfg!(windows) {
        // Double quotes are the only kind that both cmd and PowerShell understand.
        let is_plain = text.chars().all(|it| it.is_alphanumeric() || "/:._-".contains(it));
        return if is_plain { text } else { format!("\"{text}\"") };
    }
    shlex::try_quote(&text).map_or_else(|_| text.clone(), String::from)
}
