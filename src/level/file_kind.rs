//! Guesses whether a TOML file is a level, a scenario or one of the assets, even when it is broken
//! or in an unusual folder. The level menu and `rearview check` use it.

use std::{path::Path, sync::LazyLock};

use serde_json::Value;
use toml::de::DeTable;

use super::spec::{CarSpec, LevelFile, PropSpec, PursuerSpec, Surface};
use crate::files::{MAX_RECOVERY_BYTES, built_in_names, read_text, schema};

/// The keys that mark a scenario, listed here because its type is in `replay`, which this module
/// may not import. Its other two keys are left out because the settings file has them too.
const SCENARIO_KEYS: [&str; 9] =
    ["format", "level", "seconds", "driver", "bot", "seed", "seeds", "input", "expect"];

// A file scores points as a kind for each top-level key that the kind has, for being in the kind's
// folder, and for a `base` that names a built-in asset of that kind.
const KEY_SCORE: usize = 2;
const FOLDER_SCORE: usize = 3;
const BASE_SCORE: usize = 1;

/// A kind of TOML file.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "desktop", derive(clap::ValueEnum))]
pub enum FileKind {
    Level,
    Car,
    Pursuer,
    Surface,
    Prop,
    Scenario,
}

impl FileKind {
    /// Every kind, in the order of declaration.
    const ALL: [Self; 6] =
        [Self::Level, Self::Car, Self::Pursuer, Self::Surface, Self::Prop, Self::Scenario];

    /// What messages call this kind.
    pub fn name(self) -> &'static str {
        match self {
            Self::Level => "level",
            Self::Car => "car",
            Self::Pursuer => "pursuer kind",
            Self::Surface => "surface",
            Self::Prop => "prop",
            Self::Scenario => "scenario",
        }
    }

    /// The folder in which files of this kind are found by name.
    pub fn folder(self) -> Option<&'static str> {
        match self {
            Self::Level => Some("levels"),
            Self::Car => Some("cars"),
            Self::Pursuer => Some("pursuers"),
            Self::Surface => Some("surfaces"),
            Self::Prop => Some("props"),
            Self::Scenario => None,
        }
    }

    /// Its JSON Schema, unless it is a scenario.
    pub fn schema(self) -> Option<Value> {
        match self {
            Self::Level => Some(schema::<LevelFile>()),
            Self::Car => Some(schema::<CarSpec>()),
            Self::Pursuer => Some(schema::<PursuerSpec>()),
            Self::Surface => Some(schema::<Surface>()),
            Self::Prop => Some(schema::<PropSpec>()),
            Self::Scenario => None,
        }
    }

    /// Whether the file lies in this kind's [`Self::folder`].
    pub fn is_in_own_folder(self, path: &Path) -> bool {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let folder = path.parent().and_then(Path::file_name).unwrap_or_default();
        self.folder().is_some_and(|own| folder.eq_ignore_ascii_case(own))
    }

    /// The best guess from a file's name, folder and keys. Returns `None` for another program's
    /// file, which is valid TOML with none of the game's keys.
    pub fn of_file(path: &Path) -> Option<Self> {
        Self::of_contents(path, &read_text(path).unwrap_or_default())
    }

    /// Like [`Self::of_file`], for a file that has already been read.
    pub fn of_contents(path: &Path, text: &str) -> Option<Self> {
        if path.to_string_lossy().to_lowercase().ends_with(".scenario.toml") {
            return Some(Self::Scenario);
        }
        let (table, is_valid) = parse_top_level(text);
        let score = |kind: Self| {
            kind.score(&table) + FOLDER_SCORE * usize::from(kind.is_in_own_folder(path))
        };
        // Of equal scores, the last wins.
        let kinds =
            [Self::Scenario, Self::Pursuer, Self::Car, Self::Surface, Self::Prop, Self::Level];
        let best = kinds.into_iter().max_by_key(|kind| score(*kind))?;
        (score(best) > 0 || table.is_empty() || !is_valid).then_some(best)
    }

    /// The kind of a text, if that is beyond doubt: it has a `format`, and one kind fits its keys
    /// better than any other.
    pub fn of_text(text: &str) -> Option<Self> {
        let (table, _) = parse_top_level(text);
        table.get("format")?.get_ref().as_integer()?;
        let mut kinds = Self::ALL;
        kinds.sort_by_key(|kind| kind.score(&table));
        let [.., second, best] = kinds;
        (best.score(&table) > second.score(&table)).then_some(best)
    }

    /// How well a file's top-level keys and `base` fit this kind.
    fn score(self, table: &DeTable) -> usize {
        static SCHEMAS: LazyLock<[Option<Value>; 6]> =
            LazyLock::new(|| FileKind::ALL.map(FileKind::schema));
        let knows = |key: &str| match &SCHEMAS[self as usize] {
            Some(schema) => schema["properties"].get(key).is_some(),
            None => SCENARIO_KEYS.contains(&key),
        };
        let known_keys = table.keys().filter(|key| knows(key.get_ref())).count();
        let base = table.get("base").and_then(|base| base.get_ref().as_str()).unwrap_or_default();
        let mut built_in = self.folder().into_iter().flat_map(built_in_names);
        let has_base = built_in.any(|name| name.eq_ignore_ascii_case(base));
        KEY_SCORE * known_keys + BASE_SCORE * usize::from(has_base)
    }
}

/// As much of a text's top-level table as can be read, and whether it is valid TOML.
fn parse_top_level(text: &str) -> (DeTable<'_>, bool) {
    let start = &text[..text.floor_char_boundary(MAX_RECOVERY_BYTES)];
    let (table, errors) = DeTable::parse_recoverable(start);
    (table.into_inner(), errors.is_empty())
}
