//! The entries of the level menu, whose previews are loaded in the background.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use bevy::tasks::AsyncComputeTaskPool;
use image::RgbaImage;

use super::{LevelId, NIGHTS};
use crate::{files::built_in_levels, level::folder::installed, map};

/// The size of a preview's map, in pixels.
const THUMBNAIL_SIZE: u32 = 384;

/// What the level menu shows about a level once it has loaded.
pub struct LevelPreview {
    pub name: String,
    pub about: String,
    pub fingerprint: String,
    pub map: RgbaImage,
}

impl LevelPreview {
    /// The error is a summary of what is wrong with the level.
    fn load(level_id: &LevelId) -> Result<Self, String> {
        let (level, _) = level_id.load();
        let level = level.map_err(|problems| problems.summary())?;
        Ok(Self {
            map: map::thumbnail(&level, THUMBNAIL_SIZE),
            fingerprint: level.bundle.fingerprint(),
            name: level.file.name,
            about: level.file.about,
        })
    }
}

/// One row of the level menu.
pub struct LevelEntry {
    pub level_id: LevelId,
    /// The level's file name, which is shown until the level has loaded, or if it fails to.
    pub stem: String,
    /// This is filled in the background, so that the menu opens at once.
    pub preview: Arc<OnceLock<Result<LevelPreview, String>>>,
    is_requested: bool,
}

impl LevelEntry {
    /// Lists the nights, the other built-in levels, then the mods in `folder`.
    pub fn list(folder: &Path) -> Vec<Self> {
        let built_in = NIGHTS
            .into_iter()
            .chain(built_in_levels().filter(|name| !NIGHTS.contains(name)))
            .map(|name| (LevelId::BuiltIn(name.into()), name.to_owned()));
        let mods = installed(folder).into_iter().map(|path| {
            let stem = path.strip_prefix(folder).unwrap_or(&path).display().to_string();
            (LevelId::File(path), stem)
        });
        let entry = |(level_id, stem)| Self {
            level_id,
            stem,
            preview: Default::default(),
            is_requested: false,
        };
        built_in.chain(mods).map(entry).collect()
    }

    /// Starts loading the first preview that is missing, unless it is on its way. They load one at a
    /// time, because a browser has no other thread and must draw frames between them.
    pub(super) fn request_next_preview(entries: &mut [Self]) {
        let missing = entries.iter_mut().find(|entry| entry.preview.get().is_none());
        let Some(entry) = missing.filter(|entry| !entry.is_requested) else { return };
        entry.is_requested = true;
        let level_id = entry.level_id.clone();
        let preview = entry.preview.clone();
        let load = async move {
            preview.get_or_init(|| LevelPreview::load(&level_id));
        };
        AsyncComputeTaskPool::get().spawn(load).detach();
    }
}
