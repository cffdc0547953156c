//! Detects changes to a level's files, for hot reload. It polls them by path, so it also notices an
//! editor that saves by renaming, and a file that did not exist before.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::SystemTime,
};

/// A file's modification time and size. If either differs, the file has changed.
#[derive(Clone, Copy, PartialEq)]
struct FileStamp {
    modified: SystemTime,
    bytes: u64,
}

/// Returns `None` if the file is missing.
fn read_stamp(path: &Path) -> Option<FileStamp> {
    let metadata = std::fs::metadata(path).ok()?;
    Some(FileStamp { modified: metadata.modified().ok()?, bytes: metadata.len() })
}

/// A set of paths, with the last known stamp of each.
#[derive(Clone, Default)]
pub(super) struct WatchedFiles {
    stamps: BTreeMap<PathBuf, Option<FileStamp>>,
}

impl WatchedFiles {
    pub fn new(paths: Vec<PathBuf>) -> Self {
        let mut watched = Self::default();
        watched.add(paths);
        watched
    }

    /// Starts watching these paths. One that is already watched keeps its stamp.
    pub fn add(&mut self, paths: Vec<PathBuf>) {
        for path in paths {
            self.stamps.entry(path).or_insert_with_key(|path| read_stamp(path));
        }
    }

    pub fn any_changed(&self) -> bool {
        self.stamps.iter().any(|(path, known)| read_stamp(path) != *known)
    }

    /// Takes the present state of every file as the one to compare with.
    pub fn mark_unchanged(&mut self) {
        for (path, known) in &mut self.stamps {
            *known = read_stamp(path);
        }
    }
}
