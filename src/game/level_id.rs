//! Which level to play, and the list that the menu offers.

use std::path::{Path, PathBuf};

use image::RgbaImage;

use crate::files::{Problems, Source, built_in_levels};
use crate::{
    generate,
    level::{Level, folder::installed},
    map,
    profile::Progress,
    sim::Difficulty,
    units::Seed,
};

/// The story's levels, in order.
pub const NIGHTS: [&str; 5] = ["night-1", "night-2", "night-3", "night-4", "night-5"];
const THUMBNAIL: u32 = 384;

#[derive(Clone, Debug, PartialEq)]
pub enum LevelId {
    BuiltIn(String),
    File(PathBuf),
    /// Rounds count from 0.
    Endless {
        seed: u32,
        round: u32,
    },
}

impl LevelId {
    /// A path, or else a built-in level's name.
    pub fn named(level: &Path) -> Self {
        if Source::built_in(&level.to_string_lossy()).is_some() && !level.is_file() {
            return Self::BuiltIn(level.to_string_lossy().trim().to_lowercase());
        }
        Self::File(level.to_owned())
    }

    /// The level, and the paths whose change would change it.
    pub fn load(&self) -> (Result<Level, Problems>, Vec<PathBuf>) {
        let source = match self {
            Self::BuiltIn(name) => {
                Source::built_in(name).map_or_else(|| Source::locate(name.as_ref()), Ok)
            }
            Self::File(path) => Source::locate(path),
            Self::Endless { seed, round } => {
                Ok(Source::text("endless.toml", &generate::level(Seed((*seed).into()), *round)))
            }
        };
        let own = if let Self::File(path) = self { vec![path.clone()] } else { Vec::new() };
        match source {
            Ok(mut source) => (Level::load(&mut source, None), [own, source.consulted].concat()),
            Err(problem) => (Err(problem.into()), own),
        }
    }

    /// What its best time is kept under. A mod's changes with its files, as an old time would not be fair.
    pub fn record_key(&self, fingerprint: &str, difficulty: Difficulty) -> Option<String> {
        match self {
            Self::BuiltIn(name) => Some(format!("{name}-{}", difficulty.name())),
            Self::File(_) => Some(format!("mod-{fingerprint}-{}", difficulty.name())),
            Self::Endless { .. } => None,
        }
    }

    pub fn next(&self) -> Option<Self> {
        match self {
            Self::BuiltIn(name) => NIGHTS
                .iter()
                .skip_while(|night| *night != name)
                .nth(1)
                .map(|next| Self::BuiltIn((*next).into())),
            Self::File(_) => None,
            Self::Endless { seed, round } => Some(Self::Endless { seed: *seed, round: round + 1 }),
        }
    }

    /// The first night that has not been escaped at any difficulty.
    pub fn tonight(progress: &Progress) -> Option<(usize, Self)> {
        let won = |night: &Self| {
            Difficulty::ALL
                .iter()
                .filter_map(|it| night.record_key("", *it))
                .any(|key| progress.best.contains_key(&key))
        };
        NIGHTS
            .iter()
            .map(|name| Self::BuiltIn((*name).into()))
            .enumerate()
            .find(|(_, night)| !won(night))
    }
}

pub struct Preview {
    pub name: String,
    pub about: String,
    pub fingerprint: String,
    pub map: RgbaImage,
}

/// A line of the level menu. It is loaded in the background, so the menu opens at once.
pub struct LevelEntry {
    pub level_id: LevelId,
    /// Its file's name, for until it has loaded, and for if it does not.
    pub stem: String,
    pub preview: std::sync::Arc<std::sync::OnceLock<Result<Preview, String>>>,
}

impl LevelEntry {
    /// The nights, the other built-in levels, then the mods in `folder`.
    pub fn list(folder: &Path) -> Vec<Self> {
        let built_in = NIGHTS
            .into_iter()
            .chain(built_in_levels().filter(|name| !NIGHTS.contains(name)))
            .map(|name| (LevelId::BuiltIn(name.into()), name.to_owned()));
        let mods = installed(folder).into_iter().map(|path| {
            (
                LevelId::File(path.clone()),
                path.strip_prefix(folder).unwrap_or(&path).display().to_string(),
            )
        });
        let entries: Vec<_> = built_in
            .chain(mods)
            .map(|(level_id, stem)| Self { level_id, stem, preview: Default::default() })
            .collect();
        let work: Vec<_> = entries
            .iter()
            .map(|entry| (entry.level_id.clone(), std::sync::Arc::downgrade(&entry.preview)))
            .collect();
        std::thread::spawn(move || {
            for (level_id, slot) in
                work.into_iter().filter_map(|(level_id, slot)| Some((level_id, slot.upgrade()?)))
            {
                let preview = |level: Level| Preview {
                    map: map::thumbnail(&level, THUMBNAIL),
                    fingerprint: level.bundle.fingerprint(),
                    name: level.file.name,
                    about: level.file.about,
                };
                slot.get_or_init(|| {
                    level_id.load().0.map(preview).map_err(|problems| problems.summary())
                });
            }
        });
        entries
    }
}
