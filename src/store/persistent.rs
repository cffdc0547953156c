//! A versioned TOML file that is written whole or not at all, and never over one that could not be read.

use std::{
    ops::{Deref, DerefMut},
    path::{Path, PathBuf},
};

use bevy::prelude::Resource;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use toml::{Table, Value};

use crate::{
    disk,
    files::{Problem, read_text},
};

/// The version of the settings and progress files that this release writes.
const FORMAT: u32 = 1;

#[derive(Deserialize)]
struct Version {
    format: u32,
}

#[derive(Resource, Debug)]
pub struct Persistent<T> {
    value: T,
    path: PathBuf,
    /// What the file held when it was last read or written.
    base: T,
    take_error: Option<String>,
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

/// The value in the file, and the file's text if there is one.
fn read<T: Default + DeserializeOwned>(path: &Path) -> Result<(T, Option<String>), Problem> {
    if !path.exists() {
        return Ok((T::default(), None));
    }
    let text = read_text(path)?;
    let fault = |error: toml::de::Error| {
        Problem::new(path.display(), error.message()).at(&text, error.span().unwrap_or(0..0))
    };
    let Version { format } = toml::from_str(&text).map_err(fault)?;
    if format > FORMAT {
        let message = format!("it is from a newer release (format {format})");
        return Err(Problem::new(path.display(), message));
    }
    Ok((toml::from_str(&text).map_err(fault)?, Some(text)))
}

/// Makes in `theirs` the changes that led from `base` to `ours`.
fn apply(base: &Table, ours: &Table, theirs: &mut Table) {
    theirs.retain(|key, _| ours.contains_key(key) || !base.contains_key(key));
    for (key, value) in ours.iter().filter(|(key, value)| base.get(*key) != Some(value)) {
        match (base.get(key), value, theirs.get_mut(key)) {
            (Some(Value::Table(base)), Value::Table(ours), Some(Value::Table(theirs))) => {
                apply(base, ours, theirs)
            }
            _ => drop(theirs.insert(key.clone(), value.clone())),
        }
    }
}

impl<T: Default + Clone + PartialEq + Serialize + DeserializeOwned> Persistent<T> {
    /// A missing file gives the defaults. So does a damaged or newer one, with [`Self::trouble`].
    pub fn open(path: PathBuf) -> Self {
        let mut kept = Self { value: T::default(), base: T::default(), path, take_error: None };
        kept.save();
        kept
    }

    /// Takes in what the file holds now, which a second game or an editor may have changed, and
    /// writes what has changed here on top of that.
    pub fn save(&mut self) {
        let advice = "It is kept as it is, and nothing is saved to it until you mend or move it.";
        self.take_error = match read(&self.path) {
            Err(problem) => Some(format!("{}. {advice}", problem.summary())),
            Ok((found, text)) => self
                .merge(found, text)
                .err()
                .map(|error| format!("{error:#}. {}", super::UNWRITABLE)),
        };
    }

    fn merge(&mut self, found: T, text: Option<String>) -> anyhow::Result<()> {
        let mut merged = Table::try_from(&found)?;
        apply(&Table::try_from(&self.base)?, &Table::try_from(&self.value)?, &mut merged);
        let unchanged = self.value == self.base;
        (self.value, self.base) = (merged.try_into()?, found);
        if !unchanged && self.value != self.base {
            let whole = toml::to_string(&self.value)?;
            let text = match text {
                Some(text) => super::edit::update(&text, &toml::to_string(&self.base)?, &whole)?,
                None => whole,
            };
            disk::replace(&self.path, text.as_bytes())?;
            self.base = self.value.clone();
        }
        Ok(())
    }

    /// What the player should be told, once.
    pub fn take_error(&mut self) -> Option<String> {
        self.take_error.take()
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use crate::profile::UserDirs;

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
            let said = settings.take_error().unwrap();
            assert!(said.contains(cause), "{said}");
            settings.mph = true;
            settings.save();
            assert_eq!(fs::read_to_string(folder.path().join("settings.toml")).unwrap(), text);
        }
    }

    #[test]
    fn what_is_saved_is_there_at_the_next_start() {
        let folder = tempfile::tempdir().unwrap();
        let home = UserDirs::at(folder.path().join("new"));
        let mut settings = home.settings();
        settings.aims.insert("left".into(), bevy::math::vec2(2.0, -1.0));
        settings.controls.bind(
            crate::input::Action::Horn,
            crate::input::Binding::Key(bevy::input::keyboard::KeyCode::KeyJ),
        );
        settings.controls.bind(
            crate::input::Action::Horn,
            crate::input::Binding::Pad(crate::input::PadInput::Plus(
                bevy::prelude::GamepadAxis::LeftStickY,
            )),
        );
        settings.save();
        assert_eq!(settings.take_error(), None);
        assert_eq!(*home.settings(), *settings);
    }

    #[test]
    fn two_games_at_once_lose_nothing_of_each_other_and_a_mended_file_is_used_again() {
        let folder = tempfile::tempdir().unwrap();
        let (home, path) =
            (UserDirs::at(folder.path().into()), folder.path().join("progress.toml"));
        let [mut one, mut other] = [home.progress(), home.progress()];
        one.best.insert("a".into(), 1.0);
        one.endless = 7;
        one.save();
        let sound = fs::read_to_string(&path).unwrap();
        fs::write(&path, "oops").unwrap();
        other.best.insert("b".into(), 2.0);
        other.save();
        assert!(other.take_error().is_some() && fs::read_to_string(&path).unwrap() == "oops");
        fs::write(&path, sound).unwrap();
        other.save();
        assert_eq!((home.progress().endless, home.progress().best.len()), (7, 2));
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
