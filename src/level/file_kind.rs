//! Tells what a TOML file is meant to be, even when it is broken or lies in an unusual place.

use std::{path::Path, sync::LazyLock};

use serde_json::Value;
use toml::de::DeTable;

use super::spec::{CarSpec, LevelFile, PropSpec, PursuerSpec, Surface};
use crate::files::{LONGEST_RECOVERY, built_in_names, read_text, schema};

/// The keys that mark a scenario, whose type is in `replay`. Settings share its other two keys.
const SCENARIO_KEYS: [&str; 8] =
    ["format", "level", "seconds", "driver", "seed", "seeds", "input", "expect"];

// What counts towards a kind: each key that it knows, lying in its folder, and a `base` of its own.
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
    const ALL: [Self; 6] =
        [Self::Level, Self::Car, Self::Pursuer, Self::Surface, Self::Prop, Self::Scenario];

    pub fn name(self) -> &'static str {
        ["level", "car", "pursuer kind", "surface", "prop", "scenario"][self as usize]
    }

    /// The folder in which files of this kind are found by name.
    pub fn folder(self) -> Option<&'static str> {
        ["levels", "cars", "pursuers", "surfaces", "props"].get(self as usize).copied()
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
        let path = std::path::absolute(path).unwrap_or_default();
        let folder = path.parent().and_then(Path::file_name).unwrap_or_default();
        self.folder().is_some_and(|own| folder.eq_ignore_ascii_case(own))
    }

    /// The best guess, from a file's name, folder and keys. `None` is some other program's file:
    /// valid TOML with no key of ours.
    pub fn of_file(path: &Path) -> Option<Self> {
        if path.to_string_lossy().to_lowercase().ends_with(".scenario.toml") {
            return Some(Self::Scenario);
        }
        let text = read_text(path).unwrap_or_default();
        let (table, is_valid) = top_level(&text);
        let score = |kind: Self| {
            kind.score(&table) + FOLDER_SCORE * usize::from(kind.is_in_own_folder(path))
        };
        // Of equal scores, the last wins.
        let kinds =
            [Self::Scenario, Self::Pursuer, Self::Car, Self::Surface, Self::Prop, Self::Level];
        let best = kinds.into_iter().max_by_key(|kind| score(*kind))?;
        (score(best) > 0 || table.is_empty() || !is_valid).then_some(best)
    }

    /// The kind that a text plainly is: it has a `format`, and one kind fits its keys best.
    pub fn of_text(text: &str) -> Option<Self> {
        let (table, _) = top_level(text);
        table.get("format")?.get_ref().as_integer()?;
        let mut kinds = Self::ALL;
        kinds.sort_by_key(|kind| kind.score(&table));
        let [.., second, best] = kinds;
        (best.score(&table) > second.score(&table)).then_some(best)
    }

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
fn top_level(text: &str) -> (DeTable<'_>, bool) {
    let start = &text[..text.floor_char_boundary(LONGEST_RECOVERY)];
    let (table, errors) = DeTable::parse_recoverable(start);
    (table.into_inner(), errors.is_empty())
}
