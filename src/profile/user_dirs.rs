//! Finds the user's folders, and opens the settings, progress and recordings in them.

use std::{path::PathBuf, sync::Arc};

use bevy::prelude::Resource;

use super::{Progress, Settings, recordings::Recordings};
#[cfg(feature = "desktop")]
use crate::store::FileSystem;
use crate::store::{Persistent, Storage};

/// The user's folders, and the storage that holds them.
#[derive(Resource, Clone, Debug)]
pub struct UserDirs {
    storage: Arc<dyn Storage>,
    config: PathBuf,
    data: PathBuf,
}

impl UserDirs {
    /// Uses `$REARVIEW_HOME` for everything if it is set, and otherwise the platform's own folders.
    /// A platform that has none gets `.rearview` in the working directory.
    #[cfg(feature = "desktop")]
    pub fn find() -> Self {
        if let Some(folder) = std::env::var_os("REARVIEW_HOME").filter(|value| !value.is_empty()) {
            return Self::at(folder.into());
        }
        match directories::ProjectDirs::from("", "", "rearview") {
            Some(folders) => Self {
                storage: Arc::new(FileSystem),
                config: folders.config_dir().into(),
                data: folders.data_dir().into(),
            },
            None => Self::at(".rearview".into()),
        }
    }

    /// Keeps everything in one folder of the file system.
    #[cfg(feature = "desktop")]
    pub fn at(folder: PathBuf) -> Self {
        Self::with_storage(Arc::new(FileSystem), folder)
    }

    /// Keeps everything in one folder of `storage`.
    pub fn with_storage(storage: Arc<dyn Storage>, folder: PathBuf) -> Self {
        Self { storage, config: folder.clone(), data: folder }
    }

    pub fn settings(&self) -> Persistent<Settings> {
        Persistent::open(self.storage.clone(), self.config.join("settings.toml"))
    }

    pub fn progress(&self) -> Persistent<Progress> {
        Persistent::open(self.storage.clone(), self.data.join("progress.toml"))
    }

    pub fn recordings(&self) -> Recordings {
        Recordings::with_storage(self.storage.clone(), self.data.join("replays"))
    }

    /// The folder in which the player installs mods.
    pub fn levels(&self) -> PathBuf {
        self.data.join("levels")
    }
}
