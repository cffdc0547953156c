//! Keeps a copy of a recording that `record` or `test --bless` is about to replace.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use crate::disk;

/// Copies the file at `path` into `folder`, unless replacing it with `replacement` loses nothing.
pub fn back_up(path: &Path, replacement: &[u8], folder: &Path) -> Result<Option<PathBuf>> {
    if !path.is_file() {
        return Ok(None);
    }
    let failed = || format!("{} is left as it is, since no copy could be kept", path.display());
    let old = fs::read(path).with_context(failed)?;
    if old.is_empty() || old == replacement {
        return Ok(None);
    }
    // Named for its contents, so that no later copy overwrites it, and not `*.replay`, so that it
    // is never taken for a test.
    let stem = disk::slug(&path.file_stem().unwrap_or_default().to_string_lossy());
    let copy = folder.join(format!("{stem}-{}.replay.old", &blake3::hash(&old).to_hex()[..12]));
    disk::replace(&copy, old.as_slice()).with_context(failed)?;
    Ok(Some(copy))
}
