//! What the game keeps in the user's folders.

mod progress;
pub mod recordings;
mod settings;

use std::path::PathBuf;

use bevy::prelude::Resource;

pub use progress::Progress;
pub use settings::Settings;

use crate::store::Persistent;

/// The user's folders: the platform's own, or `$REARVIEW_HOME` for all of them.
#[derive(Resource, Clone, Debug)]
pub struct UserDirs {
    config: PathBuf,
    data: PathBuf,
}

impl UserDirs {
    pub fn find() -> Self {
        match (
            std::env::var_os("REARVIEW_HOME").filter(|it| !it.is_empty()),
            directories::ProjectDirs::from("", "", "rearview"),
        ) {
            (None, Some(folders)) => {
                Self { config: folders.config_dir().into(), data: folders.data_dir().into() }
            }
            (chosen, _) => Self::at(chosen.map_or(".rearview".into(), PathBuf::from)),
        }
    }

    pub fn at(folder: PathBuf) -> Self {
        Self { config: folder.clone(), data: folder }
    }

    pub fn settings(&self) -> Persistent<Settings> {
        Persistent::open(self.config.join("settings.toml"))
    }

    pub fn progress(&self) -> Persistent<Progress> {
        Persistent::open(self.data.join("progress.toml"))
    }

    pub fn recordings(&self) -> recordings::Recordings {
        recordings::Recordings::new(self.data.join("replays"))
    }

    /// Where mods are dropped.
    pub fn levels(&self) -> PathBuf {
        self.data.join("levels")
    }
}
