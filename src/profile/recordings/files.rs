//! Lists and names the recordings in one folder.

use std::{
    fs,
    ops::Range,
    path::{Path, PathBuf},
    time::SystemTime,
};

use crate::replay::Recording;

/// The numbers that tell apart recordings which would have the same name.
pub const NUMBERS: Range<u32> = 2..10_000;

/// `stem.replay`, `stem-2.replay` and so on.
pub fn names(folder: &Path, stem: &str) -> impl Iterator<Item = PathBuf> {
    let later = NUMBERS.map(move |number| format!("{stem}-{number}.replay"));
    [format!("{stem}.replay")].into_iter().chain(later).map(|name| folder.join(name))
}

pub struct RecordingFile {
    pub path: PathBuf,
    pub bytes: u64,
    pub modified: SystemTime,
}

/// The recordings in a folder, newest first.
pub fn filed(folder: &Path) -> Vec<RecordingFile> {
    let mut files: Vec<_> = (fs::read_dir(folder).into_iter().flatten().flatten())
        .map(|entry| entry.path())
        .filter(|path| Recording::is_named_by(path))
        .filter_map(|path| {
            let about = path.metadata().ok().filter(fs::Metadata::is_file)?;
            Some(RecordingFile { path, bytes: about.len(), modified: about.modified().ok()? })
        })
        .collect();
    files.sort_by(|a, b| (b.modified, &b.path).cmp(&(a.modified, &a.path)));
    files
}
