//! Starts, keeps and lists the player's recordings.

use std::{
    cmp::Reverse,
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use anyhow::{Context, Result};

use super::{
    RecordingOrigin, RecordingWriter,
    files::{candidate_paths, list_newest_first, read_bytes, read_summary},
    prune,
};
use crate::{
    disk,
    files::Problems,
    platform,
    replay::{MAX_RECORDING_BYTES, Recording, Summary},
    sim::{Difficulty, Outcome, Sim},
    store::{Storage, StoredFile},
};

/// Why a recording is stored. Each category has a folder of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordingCategory {
    /// Every run is recorded here, and stays until it is pruned.
    Automatic,
    /// The player chose to keep it.
    Kept,
    /// It is the quickest escape for a level and a difficulty.
    Best,
}

impl RecordingCategory {
    /// The name of the category's folder, which the menu also shows.
    pub fn name(self) -> &'static str {
        match self {
            Self::Automatic => "automatic",
            Self::Kept => "kept",
            Self::Best => "best",
        }
    }
}

/// What the replay menu shows about a recording.
#[derive(Clone, Debug)]
pub struct SavedRecording {
    pub path: PathBuf,
    /// The level's name.
    pub level: String,
    pub difficulty: Difficulty,
    pub category: RecordingCategory,
    pub outcome: Outcome,
    pub seconds: f32,
    pub modified: SystemTime,
}

/// The folder that holds all of the player's recordings.
#[derive(Clone, Debug)]
pub struct Recordings {
    storage: Arc<dyn Storage>,
    folder: PathBuf,
}

impl Recordings {
    /// The recordings in a folder of the file system.
    #[cfg(feature = "desktop")]
    pub fn new(folder: PathBuf) -> Self {
        Self::with_storage(Arc::new(crate::store::FileSystem), folder)
    }

    /// The recordings in a folder of `storage`.
    pub fn with_storage(storage: Arc<dyn Storage>, folder: PathBuf) -> Self {
        Self { storage, folder }
    }

    fn folder_of(&self, category: RecordingCategory) -> PathBuf {
        self.folder.join(category.name())
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        read_bytes(&*self.storage, path).with_context(|| format!("cannot read {}", path.display()))
    }

    /// Starts an automatic recording of a run that has not been stepped yet.
    pub fn begin(&self, sim: &Sim, origin: RecordingOrigin) -> RecordingWriter {
        let folder = self.folder_of(RecordingCategory::Automatic);
        let stem = prune::automatic_stem(platform::now(), &sim.level().file.name, origin);
        RecordingWriter::start(
            sim,
            self.storage.clone(),
            folder.clone(),
            Box::new(move |storage| {
                prune::make_room(storage, &folder, origin);
                for path in candidate_paths(&folder, &stem) {
                    if let Some(file) = storage.create_appendable(&path)? {
                        return Ok((file, path));
                    }
                }
                Err(ErrorKind::AlreadyExists.into())
            }),
        )
    }

    /// Reads one of the player's recordings.
    pub fn open(&self, path: &Path) -> Result<Recording, Problems> {
        Recording::from_file(path, self.storage.read(path, MAX_RECORDING_BYTES))
    }

    /// Copies a recording to `kept/`, where it is never pruned or replaced, and returns the copy's
    /// path. Keeping the same recording twice makes only one copy.
    pub fn keep(&self, path: impl AsRef<Path>) -> Result<PathBuf> {
        let storage = &*self.storage;
        let bytes = self.read(path.as_ref())?;
        let folder = self.folder_of(RecordingCategory::Kept);
        let stem = path.as_ref().file_stem().unwrap_or_default().to_string_lossy();
        let is_copy = |path: &Path| read_bytes(storage, path).is_ok_and(|stored| stored == bytes);
        let kept = candidate_paths(&folder, &stem)
            .find(|candidate| !storage.exists(candidate) || is_copy(candidate))
            .context("there is no free name to keep it under")?;
        if !storage.exists(&kept) {
            storage.create(&kept, &bytes)?;
        }
        Ok(kept)
    }

    /// Copies a recording over the best run for `key`, which names a level and a difficulty,
    /// unless the stored run was at least as quick. Returns the best run's path.
    pub fn mark_best(&self, path: impl AsRef<Path>, key: &str) -> Result<PathBuf> {
        let hash = blake3::hash(key.as_bytes()).to_hex();
        let best = self.folder_of(RecordingCategory::Best).join(format!(
            "{}-{}.replay",
            disk::slug(key),
            &hash[..8]
        ));
        let old = read_summary(&*self.storage, &best);
        let new = read_summary(&*self.storage, path.as_ref());
        if old.zip(new).is_none_or(|(old, new)| new.end < old.end) {
            self.storage.replace(&best, &self.read(path.as_ref())?)?;
        }
        Ok(best)
    }

    /// Lists every recording, newest first. One that the player has put directly in the top folder
    /// counts as kept, and a run that has been kept is not listed again as automatic.
    pub fn list(&self) -> Vec<SavedRecording> {
        let categories =
            [RecordingCategory::Automatic, RecordingCategory::Kept, RecordingCategory::Best];
        let subfolders = categories.map(|category| (category, self.folder_of(category)));
        let mut list = Vec::new();
        for (category, folder) in
            subfolders.into_iter().chain([(RecordingCategory::Kept, self.folder.clone())])
        {
            for file in list_newest_first(&*self.storage, &folder) {
                if category != RecordingCategory::Automatic || !self.has_kept_copy(&file) {
                    list.extend(self.describe(file, category));
                }
            }
        }
        list.sort_by_key(|saved| Reverse(saved.modified));
        list
    }

    /// Whether `kept/` has a file of the same name and size.
    fn has_kept_copy(&self, file: &StoredFile) -> bool {
        let copy =
            self.folder_of(RecordingCategory::Kept).join(file.path.file_name().unwrap_or_default());
        self.storage.size(&copy) == Some(file.bytes)
    }

    fn describe(&self, file: StoredFile, category: RecordingCategory) -> Option<SavedRecording> {
        let Summary { level, difficulty, outcome, end } = read_summary(&*self.storage, &file.path)?;
        Some(SavedRecording {
            path: file.path,
            level,
            difficulty,
            category,
            outcome,
            seconds: end.seconds(),
            modified: file.modified,
        })
    }
}
