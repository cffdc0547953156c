//! Prints the error that a command fails with.

use std::io::{self, ErrorKind};

use crate::{
    console::say,
    files::{Problem, Problems},
};

/// A failure that the command has printed already, so it only needs to set the exit status.
#[derive(Debug, thiserror::Error)]
#[error("failed")]
pub struct AlreadyReported;

/// Prints the error to standard error, with advice if a full or read-only disk caused it.
pub fn report(error: &anyhow::Error) {
    if error.is::<AlreadyReported>() {
        return;
    }
    // These print their own "error:" prefix, location and help.
    if error.is::<Problems>() || error.is::<Problem>() {
        return say(error);
    }
    let io_error = error.chain().find_map(|cause| cause.downcast_ref::<io::Error>());
    let advice = match io_error.map(io::Error::kind) {
        Some(ErrorKind::StorageFull) => "; free some space",
        Some(ErrorKind::ReadOnlyFilesystem | ErrorKind::PermissionDenied) => {
            "; use a folder that you can write to"
        }
        _ => "",
    };
    say(format!("error: {error:#}{advice}"));
}
