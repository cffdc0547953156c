//! Backs up a recording that `rearview record` or `rearview test --bless` is about to replace.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use crate::disk;

/// Copies the file at `path` into `folder`, and returns the copy's path. It makes no copy if the
/// file is missing, empty, or the same as `replacement`.
pub fn back_up(path: &Path, replacement: &[u8], folder: &Path) -> Result<Option<PathBuf>> {
    if !path.is_file() {
        return Ok(None);
    }
    let context = || format!("{} is left as it is, since no copy could be kept", path.display());
    let old = fs::read(path).with_context(context)?;
    if old.is_empty() || old == replacement {
        return Ok(None);
    }
    // The name includes a hash of the contents, so that no later backup overwrites this one. It does
    // not end in `.replay`, so that it is never run as a test.
    let stem = disk::slug(&path.file_stem().unwrap_or_default().to_string_lossy());
    let copy = folder.join(format!("{stem}-{}.replay.old", &blake3::hash(&old).to_hex()[..12]));
    disk::replace(&copy, old.as_slice()).with_context(context)?;
    Ok(Some(copy))
}
