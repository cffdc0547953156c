//! Identifies a level to play: a built-in one, a file, dropped files, or a round of the endless road.

use std::path::{Path, PathBuf};

use crate::{
    files::{MemoryFolder, Problems, Source},
    generate,
    level::Level,
    profile::Progress,
    sim::Difficulty,
    units::Seed,
};

/// The story's levels, in order.
pub const NIGHTS: [&str; 5] = ["night-1", "night-2", "night-3", "night-4", "night-5"];

#[derive(Clone, Debug, PartialEq)]
pub enum LevelId {
    BuiltIn(String),
    File(PathBuf),
    /// The file at `path` among those that were dropped on the game.
    Dropped {
        files: MemoryFolder,
        path: String,
    },
    /// A generated level. Rounds count from 0.
    Endless {
        seed: u32,
        round: u32,
    },
}

impl LevelId {
    /// Interprets a command-line argument as a path, or else as a built-in level's name.
    pub fn named(level: &Path) -> Self {
        if Source::built_in(&level.to_string_lossy()).is_some() && !level.is_file() {
            return Self::BuiltIn(level.to_string_lossy().trim().to_lowercase());
        }
        Self::File(level.to_owned())
    }

    /// Loads the level. Also returns the paths that it depends on, for hot reload to watch.
    pub fn load(&self) -> (Result<Level, Problems>, Vec<PathBuf>) {
        let source = match self {
            Self::BuiltIn(name) => {
                Source::built_in(name).map_or_else(|| Source::locate(name.as_ref()), Ok)
            }
            Self::File(path) => Source::locate(path),
            Self::Dropped { files, path } => Ok(Source::in_memory(files, path)),
            Self::Endless { seed, round } => {
                Ok(Source::text("endless.toml", &generate::level(Seed((*seed).into()), *round)))
            }
        };
        let own_path = if let Self::File(path) = self { vec![path.clone()] } else { Vec::new() };
        match source {
            Ok(mut source) => {
                (Level::load(&mut source, None), [own_path, source.consulted].concat())
            }
            Err(problem) => (Err(problem.into()), own_path),
        }
    }

    /// The key of the level's best time in the player's progress. A mod's key changes with its
    /// files, since a time on an older version would not be comparable.
    pub fn record_key(&self, fingerprint: &str, difficulty: Difficulty) -> Option<String> {
        match self {
            Self::BuiltIn(name) => Some(format!("{name}-{}", difficulty.name())),
            Self::File(_) | Self::Dropped { .. } => {
                Some(format!("mod-{fingerprint}-{}", difficulty.name()))
            }
            Self::Endless { .. } => None,
        }
    }

    /// The level that follows this one, if any does.
    pub fn next(&self) -> Option<Self> {
        match self {
            Self::BuiltIn(name) => NIGHTS
                .iter()
                .skip_while(|night| *night != name)
                .nth(1)
                .map(|next| Self::BuiltIn((*next).into())),
            Self::File(_) | Self::Dropped { .. } => None,
            Self::Endless { seed, round } => Some(Self::Endless { seed: *seed, round: round + 1 }),
        }
    }

    /// The first night that has not been escaped at any difficulty, with its index in [`NIGHTS`].
    pub fn next_unbeaten_night(progress: &Progress) -> Option<(usize, Self)> {
        let won = |night: &Self| {
            Difficulty::ALL
                .iter()
                .filter_map(|difficulty| night.record_key("", *difficulty))
                .any(|key| progress.best.contains_key(&key))
        };
        NIGHTS
            .iter()
            .map(|name| Self::BuiltIn((*name).into()))
            .enumerate()
            .find(|(_, night)| !won(night))
    }
}
