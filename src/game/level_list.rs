//! The entries of the level menu, whose previews are loaded on a background thread.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
    thread,
};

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
        let entries: Vec<_> = built_in
            .chain(mods)
            .map(|(level_id, stem)| Self { level_id, stem, preview: Default::default() })
            .collect();
        load_previews_in_background(&entries);
        entries
    }
}

/// The thread holds only weak references, so it skips entries that have since been dropped.
fn load_previews_in_background(entries: &[LevelEntry]) {
    let jobs: Vec<_> = entries
        .iter()
        .map(|entry| (entry.level_id.clone(), Arc::downgrade(&entry.preview)))
        .collect();
    thread::spawn(move || {
        for (level_id, preview) in jobs {
            if let Some(preview) = preview.upgrade() {
                preview.get_or_init(|| LevelPreview::load(&level_id));
            }
        }
    });
}
