//! What a list shows of a recording, read from its first and last lines alone.

use std::{
    fs::File,
    io::{BufRead, BufReader, Read, Seek, SeekFrom},
    path::Path,
};

use serde::Deserialize;

use super::{recorder::Keyframe, recording::LARGEST};
use crate::{
    sim::{Difficulty, Outcome},
    units::Tick,
};

/// Bytes from the end in which there is a whole checkpoint, even with the most pursuers.
const TAIL: u64 = 32 << 10;

/// The keys of a recording's header that a list needs.
#[derive(Deserialize)]
struct HeaderStart {
    #[serde(default)]
    name: String,
    difficulty: Difficulty,
}

#[derive(Clone, Debug)]
pub struct Summary {
    /// The level's name.
    pub level: String,
    pub difficulty: Difficulty,
    pub outcome: Outcome,
    pub end: Tick,
}

impl Summary {
    /// The name of the level in a recording that is as the game wrote it. This reads only the
    /// start of the header, and not the level's files, which may be large.
    pub fn level_name(path: &Path) -> Option<String> {
        const HEAD_BYTES: u64 = 4096;
        let mut head = Vec::new();
        File::open(path).ok()?.take(HEAD_BYTES).read_to_end(&mut head).ok()?;
        let head = String::from_utf8_lossy(&head);
        let (before_files, _) = head.split_once(",\"level\":")?;
        let start: HeaderStart = serde_json::from_str(&format!("{before_files}}}")).ok()?;
        Some(start.name)
    }

    /// Nothing, if the file is no recording or has no ticks. The rest of it is not checked.
    pub fn read(path: &Path) -> Option<Self> {
        let (mut file, mut head, mut tail) = (File::open(path).ok()?, Vec::new(), Vec::new());
        BufReader::new((&file).take(LARGEST)).read_until(b'\n', &mut head).ok()?;
        let HeaderStart { name, difficulty } =
            serde_json::from_str(&encoding_rs::UTF_8.decode(&head).0).ok()?;
        file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(TAIL))).ok()?;
        file.read_to_end(&mut tail).ok()?;
        let last: Keyframe =
            tail.rsplit(|byte| *byte == b'\n').find_map(|it| serde_json::from_slice(it).ok())?;
        Some(Self { level: name, difficulty, outcome: last.frame.outcome, end: last.tick })
    }
}
