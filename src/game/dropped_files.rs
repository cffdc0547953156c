//! Finds what to open among files that the player has dropped on the game.

use std::path::Path;

use super::LevelId;
use crate::{
    files::{MAX_TEXT_BYTES, MemoryFolder, Problem, Problems, decode},
    level::{FileKind, folder::ends_with},
    replay::Recording,
};

pub(super) enum DroppedContent {
    Level(LevelId),
    Recording(Box<Recording>),
}

impl DroppedContent {
    /// Chooses the level that is least deep in the folders, or else the first recording. A mod may
    /// hold recordings of its own level, so the level comes first.
    pub fn find(files: &MemoryFolder) -> Result<Self, Problems> {
        let visible = || files.files().filter(|(path, _)| !is_hidden(path));
        let levels = visible().filter(|(path, bytes)| is_level(path, bytes));
        if let Some((path, _)) = levels.min_by_key(|(path, _)| path.matches('/').count()) {
            return Ok(Self::Level(LevelId::Dropped {
                files: files.clone(),
                path: path.to_owned(),
            }));
        }
        let recording = visible().find(|(path, _)| Recording::matches_extension(path.as_ref()));
        if let Some((path, bytes)) = recording {
            return Ok(Self::Recording(Box::new(Recording::parse(path, bytes)?)));
        }
        let name = visible().next().map_or("the folder", |(path, _)| path);
        let problem = Problem::new(name, "this is not a level or a recording")
            .help("open a level's .toml file, a mod's whole folder, or a .replay file");
        Err(problem.into())
    }
}

fn is_hidden(path: &str) -> bool {
    path.split('/').any(|part| part.starts_with('.'))
}

/// A file that is too large or cannot be decoded is judged by its name, so that loading it says what
/// is wrong.
fn is_level(path: &str, bytes: &[u8]) -> bool {
    let readable = Some(bytes).filter(|bytes| bytes.len() as u64 <= MAX_TEXT_BYTES);
    let text = || readable.and_then(|bytes| decode(path, bytes).ok()).unwrap_or_default();
    let path = Path::new(path);
    ends_with(path, ".toml") && FileKind::of_contents(path, &text()) == Some(FileKind::Level)
}
