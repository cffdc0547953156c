//! A versioned TOML file that is written whole or not at all, and never over one that could not be read.

use std::{
    ops::{Deref, DerefMut},
    path::PathBuf,
};

use bevy::prelude::Resource;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    disk,
    level::files::{Problem, read_text},
};

/// The version of the settings and progress files that this release writes.
const FORMAT: u32 = 1;

#[derive(Deserialize)]
struct Version {
    format: u32,
}

#[derive(Resource, Debug)]
pub struct Kept<T> {
    value: T,
    path: PathBuf,
    /// What the file holds, or none if it must be left alone.
    on_disk: Option<T>,
    trouble: Option<String>,
}

impl<T> Deref for Kept<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Kept<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<T: Default + Clone + PartialEq + Serialize + DeserializeOwned> Kept<T> {
    /// A missing file gives the defaults. So does a damaged or newer one, with [`Self::trouble`].
    pub fn open(path: PathBuf) -> Self {
        let read = || {
            let text = read_text(&path)?;
            let fault = |error: toml::de::Error| {
                Problem::new(path.display(), error.message())
                    .at(&text, error.span().unwrap_or(0..0))
            };
            match toml::from_str(&text).map_err(fault)? {
                Version { format } if format > FORMAT => Err(Problem::new(
                    path.display(),
                    format!("it is from a newer release (format {format})"),
                )),
                _ => toml::from_str(&text).map_err(fault),
            }
        };
        let found: Result<T, Problem> = if path.exists() { read() } else { Ok(T::default()) };
        let trouble = found.as_ref().err().map(|problem| {
            format!(
                "{}. It is kept as it is, and nothing is saved to it until you mend or move it.",
                problem.summary()
            )
        });
        let on_disk = found.ok();
        Self { value: on_disk.clone().unwrap_or_default(), path, on_disk, trouble }
    }

    /// Writes the file if the value has changed.
    pub fn save(&mut self) {
        if self.on_disk.as_ref().is_none_or(|saved| *saved == self.value) {
            return;
        }
        let written = toml::to_string(&self.value)
            .map_err(anyhow::Error::from)
            .and_then(|text| disk::replace(&self.path, text.as_bytes()));
        match written {
            Ok(()) => self.on_disk = Some(self.value.clone()),
            Err(error) => {
                self.trouble = Some(format!(
                    "{error:#}. Free some space, or set REARVIEW_HOME to a folder that you can write to."
                ))
            }
        }
    }

    /// What the player should be told, once.
    pub fn trouble(&mut self) -> Option<String> {
        self.trouble.take()
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use crate::store::Home;

    #[test]
    fn a_damaged_or_newer_file_is_reported_and_never_overwritten() {
        for (text, cause) in [
            ("format = 1\nbrightness = \"lots\"\n", "settings.toml:2:14"),
            ("format = 2\nwings = true\n", "newer release"),
            ("form\0\0", "not UTF-8"),
            ("", "format"),
        ] {
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join("settings.toml"), text).unwrap();
            let mut settings = Home::at(folder.path().into()).settings();
            let said = settings.trouble().unwrap();
            assert!(said.contains(cause), "{said}");
            settings.mph = true;
            settings.save();
            assert_eq!(fs::read_to_string(folder.path().join("settings.toml")).unwrap(), text);
        }
    }

    #[test]
    fn what_is_saved_is_there_at_the_next_start() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path().join("new"));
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
        assert_eq!(settings.trouble(), None);
        assert_eq!(*home.settings(), *settings);
    }

    #[test]
    fn a_home_that_cannot_be_written_to_is_reported() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut progress = Home::at(file.path().into()).progress();
        progress.best.insert("night-1".into(), 200.0);
        progress.save();
        assert!(progress.trouble().unwrap().contains("REARVIEW_HOME"));
    }
}
