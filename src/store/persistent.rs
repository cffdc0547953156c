//! A value that is saved in a versioned TOML file, as the settings and the progress are.
//! The file is written atomically, and one that could not be read is never overwritten.

use std::{
    ops::{Deref, DerefMut},
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::prelude::Resource;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use toml::{Table, Value};

use super::{Storage, edit};
use crate::{
    files::{MAX_TEXT_BYTES, Problem, decode},
    platform::advice,
};

/// The version of the settings and progress files that this release writes.
const FORMAT: u32 = 1;

#[derive(Deserialize)]
struct Version {
    format: u32,
}

/// Dereferences to the value. Changes reach the file at the next [`Self::save`].
#[derive(Resource, Debug)]
pub struct Persistent<T> {
    value: T,
    storage: Arc<dyn Storage>,
    path: PathBuf,
    /// What the file held when it was last read or written.
    base: T,
    /// Why the last load or save failed.
    error: Option<String>,
}

impl<T> Deref for Persistent<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Persistent<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

/// Returns the value in the file, and the file's text if it exists.
fn read<T: Default + DeserializeOwned>(
    storage: &dyn Storage,
    path: &Path,
) -> Result<(T, Option<String>), Problem> {
    if !storage.exists(path) {
        return Ok((T::default(), None));
    }
    let name = path.display().to_string();
    let bytes = storage
        .read(path, MAX_TEXT_BYTES)
        .map_err(|error| Problem::new(&name, format!("cannot read it: {error}")))?;
    let text = decode(&name, &bytes)?;
    let to_problem = |error: toml::de::Error| {
        Problem::new(&name, error.message()).at(&text, error.span().unwrap_or(0..0))
    };
    let Version { format } = toml::from_str(&text).map_err(to_problem)?;
    if format > FORMAT {
        let message = format!("it is from a newer release (format {format})");
        return Err(Problem::new(&name, message));
    }
    Ok((toml::from_str(&text).map_err(to_problem)?, Some(text)))
}

/// A three-way merge: applies to `theirs` the changes that led from `base` to `ours`.
fn merge_tables(base: &Table, ours: &Table, theirs: &mut Table) {
    theirs.retain(|key, _| ours.contains_key(key) || !base.contains_key(key));
    for (key, value) in ours.iter().filter(|(key, value)| base.get(*key) != Some(value)) {
        match (base.get(key), value, theirs.get_mut(key)) {
            (Some(Value::Table(base)), Value::Table(ours), Some(Value::Table(theirs))) => {
                merge_tables(base, ours, theirs)
            }
            _ => {
                theirs.insert(key.clone(), value.clone());
            }
        }
    }
}

impl<T: Default + Clone + PartialEq + Serialize + DeserializeOwned> Persistent<T> {
    /// Loads the file. If it is missing, damaged or from a newer release, the value is the default.
    /// In the last two cases [`Self::take_error`] says why.
    pub fn open(storage: Arc<dyn Storage>, path: PathBuf) -> Self {
        let mut persistent =
            Self { value: T::default(), base: T::default(), storage, path, error: None };
        // Nothing has changed yet, so this only reads.
        persistent.save();
        persistent
    }

    /// Reads the file again, since a second game or an editor may have changed it, and writes the
    /// changes made here on top of what it holds.
    pub fn save(&mut self) {
        self.error = match read(&*self.storage, &self.path) {
            Err(problem) => Some(format!("{}. {}", problem.summary(), advice::UNREADABLE)),
            Ok((stored, text)) => self
                .merge_and_write(stored, text)
                .err()
                .map(|error| format!("{error:#}. {}", advice::UNWRITABLE)),
        };
    }

    fn merge_and_write(&mut self, stored: T, text: Option<String>) -> anyhow::Result<()> {
        let mut merged = Table::try_from(&stored)?;
        merge_tables(&Table::try_from(&self.base)?, &Table::try_from(&self.value)?, &mut merged);
        let unchanged = self.value == self.base;
        self.value = merged.try_into()?;
        self.base = stored;
        if !unchanged && self.value != self.base {
            let serialised = toml::to_string(&self.value)?;
            let text = match text {
                Some(text) => edit::update(&text, &toml::to_string(&self.base)?, &serialised)?,
                None => serialised,
            };
            self.storage.replace(&self.path, text.as_bytes())?;
            self.base = self.value.clone();
        }
        Ok(())
    }

    /// Takes the message for the player about why the last load or save failed.
    pub fn take_error(&mut self) -> Option<String> {
        self.error.take()
    }
}

#[cfg(test)]
mod memory_tests {
    use std::{
        collections::BTreeMap,
        io::{self, ErrorKind},
        sync::Mutex,
    };

    use super::*;
    use crate::store::{FileAppender, FileReader, StoredFile};

    /// Has only the operations that [`Persistent`] needs.
    #[derive(Debug, Default)]
    struct MemoryStorage {
        files: Mutex<BTreeMap<PathBuf, Vec<u8>>>,
    }

    impl Storage for MemoryStorage {
        fn size(&self, path: &Path) -> Option<u64> {
            Some(self.files.lock().unwrap().get(path)?.len() as u64)
        }

        fn read(&self, path: &Path, _limit: u64) -> io::Result<Vec<u8>> {
            self.files.lock().unwrap().get(path).cloned().ok_or(ErrorKind::NotFound.into())
        }

        fn replace(&self, path: &Path, contents: &[u8]) -> anyhow::Result<()> {
            self.files.lock().unwrap().insert(path.into(), contents.into());
            Ok(())
        }

        fn list(&self, _: &Path) -> Vec<StoredFile> {
            unimplemented!()
        }

        fn open(&self, _: &Path) -> io::Result<Box<dyn FileReader>> {
            unimplemented!()
        }

        fn create(&self, _: &Path, _: &[u8]) -> anyhow::Result<()> {
            unimplemented!()
        }

        fn create_appendable(&self, _: &Path) -> io::Result<Option<Box<dyn FileAppender>>> {
            unimplemented!()
        }

        fn remove(&self, _: &Path) -> io::Result<()> {
            unimplemented!()
        }
    }

    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    struct Score {
        format: u32,
        laps: u32,
    }

    #[test]
    fn a_value_is_saved_and_loaded_through_a_storage_that_is_not_the_file_system() {
        let storage = Arc::new(MemoryStorage::default());
        let path = Path::new("in-memory/score.toml");
        let open = || Persistent::<Score>::open(storage.clone(), path.into());
        let text = || String::from_utf8(storage.read(path, u64::MAX).unwrap()).unwrap();

        let mut score = open();
        assert!(!storage.exists(path), "opening must not write");
        score.laps = 3;
        score.save();
        assert_eq!(score.take_error(), None);
        assert_eq!(open().laps, 3);

        storage.replace(path, b"format = 1\nlaps = 3 # so far\n").unwrap();
        score.laps = 4;
        score.save();
        assert_eq!(text(), "format = 1\nlaps = 4 # so far\n");

        storage.replace(path, b"oops").unwrap();
        score.laps = 5;
        score.save();
        assert!(score.take_error().unwrap().contains("score.toml"));
        assert_eq!(text(), "oops");
        assert!(!path.exists());
    }
}

#[cfg(test)]
#[cfg(feature = "desktop")]
mod tests {
    use std::fs;

    use bevy::prelude::{GamepadAxis, KeyCode};

    use crate::{
        input::{Action, Binding, PadInput},
        profile::UserDirs,
    };

    #[test]
    fn a_damaged_or_newer_file_is_reported_and_never_overwritten() {
        for (text, cause) in [
            ("format = 1\nbrightness = \"lots\"\n", "settings.toml:2:14"),
            ("format = 2\nwings = true\n", "newer release"),
            ("format = 1\n[volumes]\nmastr = 0.5\n", "mastr"),
            ("form\0\0", "not UTF-8"),
            ("", "format"),
        ] {
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join("settings.toml"), text).unwrap();
            let mut settings = UserDirs::at(folder.path().into()).settings();
            let message = settings.take_error().unwrap();
            assert!(message.contains(cause), "{message}");
            settings.mph = true;
            settings.save();
            assert_eq!(fs::read_to_string(folder.path().join("settings.toml")).unwrap(), text);
        }
    }

    #[test]
    fn what_is_saved_is_there_at_the_next_start() {
        let folder = tempfile::tempdir().unwrap();
        let user_dirs = UserDirs::at(folder.path().join("new"));
        let mut settings = user_dirs.settings();
        settings.aims.insert("left".into(), bevy::math::vec2(2.0, -1.0));
        settings.controls.bind(Action::Horn, Binding::Key(KeyCode::KeyJ));
        settings.controls.bind(Action::Horn, Binding::Pad(PadInput::Plus(GamepadAxis::LeftStickY)));
        settings.save();
        assert_eq!(settings.take_error(), None);
        assert_eq!(*user_dirs.settings(), *settings);
    }

    #[test]
    fn two_games_at_once_lose_nothing_of_each_other_and_a_fixed_file_is_used_again() {
        let folder = tempfile::tempdir().unwrap();
        let user_dirs = UserDirs::at(folder.path().into());
        let path = folder.path().join("progress.toml");
        let mut one = user_dirs.progress();
        let mut other = user_dirs.progress();
        one.best.insert("a".into(), 1.0);
        one.endless = 7;
        one.save();
        let valid = fs::read_to_string(&path).unwrap();
        fs::write(&path, "oops").unwrap();
        other.best.insert("b".into(), 2.0);
        other.save();
        assert!(other.take_error().is_some() && fs::read_to_string(&path).unwrap() == "oops");
        fs::write(&path, valid).unwrap();
        other.save();
        assert_eq!((user_dirs.progress().endless, user_dirs.progress().best.len()), (7, 2));
    }

    #[test]
    fn a_home_that_cannot_be_written_to_is_reported() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut progress = UserDirs::at(file.path().into()).progress();
        progress.best.insert("night-1".into(), 200.0);
        progress.save();
        assert!(progress.take_error().unwrap().contains("REARVIEW_HOME"));
    }
}
