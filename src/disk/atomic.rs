//! Writes a file atomically, by renaming a temporary one, so that a killed process or a full disk
//! never leaves half a file.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context, Result};
use tempfile::{Builder, NamedTempFile, PersistError};

/// What a shell reports for a program that Ctrl-C has stopped.
const INTERRUPTED_STATUS: i32 = 130;

/// The paths of the temporary files that currently exist.
fn temporaries() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static TEMPORARIES: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    TEMPORARIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes Ctrl-C remove any temporary file before the process ends.
pub fn remove_temporaries_on_ctrl_c() -> Result<()> {
    ctrlc::set_handler(|| {
        // The lock is held to the end, so no other thread can make a new one.
        let temporaries = temporaries();
        for path in temporaries.iter() {
            fs::remove_file(path).ok();
        }
        std::process::exit(INTERRUPTED_STATUS);
    })
    .context("cannot watch for Ctrl-C")
}

/// Returns the folder that holds `path`, creating it if it is missing.
pub(super) fn make_parent(path: &Path) -> io::Result<PathBuf> {
    let folder = Path::new(".").join(path.parent().unwrap_or(Path::new("")));
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// Fills a temporary file beside `path`, then has `persist` move it there.
fn write_through_temporary(
    path: &Path,
    mut contents: impl Read,
    persist: impl FnOnce(NamedTempFile) -> Result<File, PersistError>,
) -> io::Result<()> {
    let folder = make_parent(path)?;
    let mut listed = temporaries();
    let mut temporary =
        Builder::new().prefix(".rearview-").make_in(folder, |path| File::create_new(path))?;
    let name = temporary.path().to_owned();
    listed.insert(name.clone());
    drop(listed);
    let written = io::copy(&mut contents, temporary.as_file_mut())
        .and_then(|_| temporary.as_file().sync_all())
        .and_then(|()| Ok(persist(temporary).map(drop)?));
    temporaries().remove(&name);
    written
}

/// Writes a whole file, replacing any that is already there.
pub fn replace(path: &Path, mut contents: impl Read) -> Result<()> {
    let written = if path.exists() && !path.is_file() {
        // A device or a pipe cannot be swapped for another file.
        File::create(path).and_then(|mut device| io::copy(&mut contents, &mut device)).map(drop)
    } else {
        // Write to a symbolic link's target, so that the link itself is kept.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        write_through_temporary(&target, contents, |temporary| temporary.persist(&target))
    };
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Writes a whole file, and fails if one is already there.
pub fn create(path: &Path, contents: impl Read) -> Result<()> {
    write_through_temporary(path, contents, |temporary| temporary.persist_noclobber(path))
        .with_context(|| format!("cannot write {}", path.display()))
}
