//! Names automatic recordings, and chooses which of them to remove to stay within the budget.

use std::{fs, path::Path, time::SystemTime};

use chrono::{DateTime, NaiveDateTime, Utc};

use super::files::{NUMBERS, RecordingFile, filed};
use crate::{disk, replay::Summary};

/// The budget: this many runs, in this many bytes besides the run under way.
pub const MOST_AUTOMATIC: usize = 100;
pub const MOST_AUTOMATIC_BYTES: u64 = 100_000_000;
/// How an automatic recording's name begins, in UTC.
const TIME_FORMAT: &str = "%Y-%m-%d-%H%M%S-";
const RELOAD_SUFFIX: &str = "-reloaded";

/// Why a recording begins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    NewRun,
    /// The level was hot-reloaded. The recording counts as part of the run before it.
    Reload,
}

/// The name of an automatic recording, without any number or its extension.
pub fn automatic_stem(time: SystemTime, level: &str, origin: Origin) -> String {
    let time = DateTime::<Utc>::from(time).format(TIME_FORMAT);
    let suffix = if origin == Origin::Reload { RELOAD_SUFFIX } else { "" };
    format!("{time}{}{suffix}", disk::slug(level))
}

/// `None` unless the file has just the name that the game gives a recording of the level in it.
fn origin_of(path: &Path) -> Option<Origin> {
    let stem = path.file_name()?.to_str()?.strip_suffix(".replay")?;
    let (_, rest) = NaiveDateTime::parse_and_remainder(stem, TIME_FORMAT).ok()?;
    let rest = rest.strip_prefix(&disk::slug(&Summary::level_name(path)?))?;
    let (origin, rest) = match rest.strip_prefix(RELOAD_SUFFIX) {
        Some(rest) => (Origin::Reload, rest),
        None => (Origin::NewRun, rest),
    };
    let number = rest.strip_prefix('-').and_then(|number| number.parse().ok());
    (rest.is_empty() || number.is_some_and(|number| NUMBERS.contains(&number))).then_some(origin)
}

struct Candidate {
    file: RecordingFile,
    /// Whether a later hot reload in the same run has a recording of its own.
    superseded: bool,
}

/// Removes what must go from `folder` before a recording with this origin begins there.
pub fn make_room(folder: &Path, origin: Origin) {
    // A file that cannot be removed now is tried again at the next run.
    let remove = |file: RecordingFile| drop(fs::remove_file(file.path));
    let mut newer_runs = usize::from(origin == Origin::NewRun);
    let mut newer_origin = origin;
    let mut candidates = Vec::new();
    for file in filed(folder) {
        let Some(origin) = origin_of(&file.path) else { continue };
        if newer_runs >= MOST_AUTOMATIC {
            remove(file);
            continue;
        }
        let superseded = origin == Origin::Reload && newer_origin == Origin::Reload;
        candidates.push(Candidate { file, superseded });
        newer_runs += usize::from(origin == Origin::NewRun);
        newer_origin = origin;
    }
    while let Some(index) = next_to_remove(&candidates) {
        remove(candidates.remove(index).file);
    }
}

/// While they take too many bytes: the oldest superseded reload, or else the oldest of the largest
/// runs. `candidates` are newest first.
fn next_to_remove(candidates: &[Candidate]) -> Option<usize> {
    let sizes = candidates.iter().map(|candidate| candidate.file.bytes);
    if sizes.clone().sum::<u64>() <= MOST_AUTOMATIC_BYTES {
        return None;
    }
    let largest = sizes.max()?;
    let superseded = candidates.iter().rposition(|candidate| candidate.superseded);
    superseded.or_else(|| candidates.iter().rposition(|it| it.file.bytes >= largest / 2))
}
