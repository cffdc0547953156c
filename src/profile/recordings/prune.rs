//! Names automatic recordings, and chooses which of them to remove to stay within the budget.

use std::{path::Path, time::SystemTime};

use chrono::{DateTime, NaiveDateTime, Utc};

use super::files::{SUFFIX_NUMBERS, list_newest_first, read_level_name};
use crate::{
    disk,
    store::{Storage, StoredFile},
};

/// The number of runs whose automatic recordings are kept.
pub const MAX_AUTOMATIC_RUNS: usize = 100;
/// The total size of the automatic recordings that are kept, not counting the run in progress.
pub const MAX_AUTOMATIC_BYTES: u64 = 100_000_000;
/// The UTC timestamp at the start of an automatic recording's name.
const TIME_FORMAT: &str = "%Y-%m-%d-%H%M%S-";
const RELOAD_SUFFIX: &str = "-reloaded";

/// Why a recording begins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RecordingOrigin {
    NewRun,
    /// The level was hot-reloaded. The recording counts as part of the run before it.
    Reload,
}

/// The name of an automatic recording, without any number or its extension.
pub fn automatic_stem(time: SystemTime, level: &str, origin: RecordingOrigin) -> String {
    let time = DateTime::<Utc>::from(time).format(TIME_FORMAT);
    let suffix = if origin == RecordingOrigin::Reload { RELOAD_SUFFIX } else { "" };
    format!("{time}{}{suffix}", disk::slug(level))
}

/// Reads a recording's origin from its name. Returns `None` unless the name is exactly one that the
/// game would give a recording of that level, so a file that the player named is never pruned.
fn origin_of(storage: &dyn Storage, path: &Path) -> Option<RecordingOrigin> {
    let stem = path.file_name()?.to_str()?.strip_suffix(".replay")?;
    let (_, rest) = NaiveDateTime::parse_and_remainder(stem, TIME_FORMAT).ok()?;
    let rest = rest.strip_prefix(&disk::slug(&read_level_name(storage, path)?))?;
    let (origin, rest) = match rest.strip_prefix(RELOAD_SUFFIX) {
        Some(rest) => (RecordingOrigin::Reload, rest),
        None => (RecordingOrigin::NewRun, rest),
    };
    let number = rest.strip_prefix('-').and_then(|number| number.parse().ok());
    (rest.is_empty() || number.is_some_and(|number| SUFFIX_NUMBERS.contains(&number)))
        .then_some(origin)
}

/// An automatic recording that may be removed to save space.
struct Candidate {
    file: StoredFile,
    /// Whether a later hot reload in the same run has a recording of its own.
    superseded: bool,
}

/// Removes recordings from `folder` to meet the budget, before one with this origin begins there.
pub fn make_room(storage: &dyn Storage, folder: &Path, origin: RecordingOrigin) {
    // A file that cannot be removed now is tried again at the next run.
    let remove = |file: StoredFile| drop(storage.remove(&file.path));
    let mut newer_runs = usize::from(origin == RecordingOrigin::NewRun);
    let mut newer_origin = origin;
    let mut candidates = Vec::new();
    for file in list_newest_first(storage, folder) {
        let Some(origin) = origin_of(storage, &file.path) else { continue };
        if newer_runs >= MAX_AUTOMATIC_RUNS {
            remove(file);
            continue;
        }
        let superseded =
            origin == RecordingOrigin::Reload && newer_origin == RecordingOrigin::Reload;
        candidates.push(Candidate { file, superseded });
        newer_runs += usize::from(origin == RecordingOrigin::NewRun);
        newer_origin = origin;
    }
    while let Some(index) = next_to_remove(&candidates) {
        remove(candidates.remove(index).file);
    }
}

/// Chooses the next of `candidates`, which are newest first, to remove, or `None` if they fit the
/// budget. It is the oldest superseded reload, or else the oldest file of at least half the size of
/// the largest.
fn next_to_remove(candidates: &[Candidate]) -> Option<usize> {
    let sizes = candidates.iter().map(|candidate| candidate.file.bytes);
    if sizes.clone().sum::<u64>() <= MAX_AUTOMATIC_BYTES {
        return None;
    }
    let largest = sizes.max()?;
    let superseded = candidates.iter().rposition(|candidate| candidate.superseded);
    superseded
        .or_else(|| candidates.iter().rposition(|candidate| candidate.file.bytes >= largest / 2))
}
