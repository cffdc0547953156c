//! Summarises a recording from its first and last lines alone, so that `profile` can list and
//! prune recordings without loading them.

use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};

use serde::Deserialize;

use super::{recorder::Keyframe, recording::MAX_RECORDING_BYTES};
use crate::{
    sim::{Difficulty, Outcome},
    units::Tick,
};

/// How much of the end of a file to read. It holds a whole keyframe, even with the most pursuers.
const TAIL_BYTES: u64 = 32 << 10;

/// The keys of a recording's header that a list needs.
#[derive(Deserialize)]
struct HeaderStart {
    #[serde(default)]
    name: String,
    difficulty: Difficulty,
}

/// What a list of recordings shows about one of them.
#[derive(Clone, Debug)]
pub struct Summary {
    /// The level's name.
    pub level: String,
    pub difficulty: Difficulty,
    pub outcome: Outcome,
    pub end: Tick,
}

impl Summary {
    /// Reads the level's name from the start of the header, skipping the level's files, which may be
    /// large. This relies on the header being laid out exactly as the game wrote it.
    pub fn level_name(file: impl Read) -> Option<String> {
        const HEAD_BYTES: u64 = 4096;
        let mut head = Vec::new();
        file.take(HEAD_BYTES).read_to_end(&mut head).ok()?;
        let head = String::from_utf8_lossy(&head);
        let (before_files, _) = head.split_once(",\"level\":")?;
        let start: HeaderStart = serde_json::from_str(&format!("{before_files}}}")).ok()?;
        Some(start.name)
    }

    /// Returns `None` if the file is not a recording or has no keyframe. The lines between the first
    /// and the last are not checked.
    pub fn read(mut file: impl Read + Seek) -> Option<Self> {
        let mut head = Vec::new();
        let mut tail = Vec::new();
        BufReader::new((&mut file).take(MAX_RECORDING_BYTES)).read_until(b'\n', &mut head).ok()?;
        let HeaderStart { name, difficulty } =
            serde_json::from_str(&encoding_rs::UTF_8.decode(&head).0).ok()?;
        let length = file.seek(SeekFrom::End(0)).ok()?;
        file.seek(SeekFrom::Start(length.saturating_sub(TAIL_BYTES))).ok()?;
        file.read_to_end(&mut tail).ok()?;
        let last: Keyframe =
            tail.rsplit(|byte| *byte == b'\n').find_map(|it| serde_json::from_slice(it).ok())?;
        Some(Self { level: name, difficulty, outcome: last.frame.outcome, end: last.tick })
    }
}
