//! Names, lists and reads the recording files in one folder of a storage.

use std::{
    io::{self, Read},
    ops::Range,
    path::{Path, PathBuf},
};

use crate::{
    replay::{Recording, Summary},
    store::{Storage, StoredFile},
};

/// The suffixes that tell apart recordings which would otherwise have the same name.
pub const SUFFIX_NUMBERS: Range<u32> = 2..10_000;

/// The paths to try for a new recording: `stem.replay`, `stem-2.replay` and so on.
pub fn candidate_paths(folder: &Path, stem: &str) -> impl Iterator<Item = PathBuf> {
    let numbered = SUFFIX_NUMBERS.map(move |number| format!("{stem}-{number}.replay"));
    [format!("{stem}.replay")].into_iter().chain(numbered).map(|name| folder.join(name))
}

/// The recordings in a folder, newest first.
pub fn list_newest_first(storage: &dyn Storage, folder: &Path) -> Vec<StoredFile> {
    let mut files = storage.list(folder);
    files.retain(|file| Recording::matches_extension(&file.path));
    files.sort_by(|a, b| (b.modified, &b.path).cmp(&(a.modified, &a.path)));
    files
}

/// Reads a whole recording, however large it is.
pub fn read_bytes(storage: &dyn Storage, path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    storage.open(path)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Returns `None` if the file is missing, is not a recording or has no ticks.
pub fn read_summary(storage: &dyn Storage, path: &Path) -> Option<Summary> {
    Summary::read(storage.open(path).ok()?)
}

/// The name of the level in a recording, from the start of its header.
pub fn read_level_name(storage: &dyn Storage, path: &Path) -> Option<String> {
    Summary::level_name(storage.open(path).ok()?)
}
