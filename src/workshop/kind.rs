//! Tells what a file is meant to be, even when it is broken or lies in an unusual place.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use toml::de::DeTable;
use walkdir::{DirEntry, WalkDir};

use crate::{
    level::{
        FileKind,
        files::{LONGEST_RECOVERY, Problem, built_in_names, read_text, schema},
    },
    replay::ScenarioFile,
};

/// How far down a dropped-in folder its levels are looked for: archives often unpack into two.
const DEEPEST_LEVEL: usize = 3;

/// A kind of TOML file.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Kind {
    Level,
    Car,
    Pursuer,
    Surface,
    Prop,
    Scenario,
}

impl Kind {
    pub fn name(self) -> &'static str {
        ["level", "car", "pursuer kind", "surface", "prop", "scenario"][self as usize]
    }

    /// What it is to the level loader, which knows nothing of scenarios.
    pub fn in_level(self) -> Option<FileKind> {
        match self {
            Self::Level => Some(FileKind::Level),
            Self::Car => Some(FileKind::Car),
            Self::Pursuer => Some(FileKind::Pursuer),
            Self::Surface => Some(FileKind::Surface),
            Self::Prop => Some(FileKind::Prop),
            Self::Scenario => None,
        }
    }

    /// For editors, which cannot follow a `base` to see what a file may leave out.
    pub fn schema(self) -> Value {
        let mut schema = self.in_level().map_or_else(schema::<ScenarioFile>, FileKind::schema);
        if schema["properties"]["base"].is_object() {
            schema["required"] = json!(["format"]);
            let tables =
                schema["properties"].as_object_mut().into_iter().flat_map(|it| it.values_mut());
            tables
                .filter_map(Value::as_object_mut)
                .for_each(|table| drop(table.remove("required")));
        }
        schema
    }

    /// Whether the file lies in the folder in which levels look for this kind by name.
    pub fn is_at_home(self, path: &Path) -> bool {
        let path = std::path::absolute(path).unwrap_or_default();
        let folder = path.parent().and_then(Path::file_name).unwrap_or_default();
        self.in_level().is_some_and(|kind| folder.eq_ignore_ascii_case(kind.folder()))
    }

    /// The kind that knows most of the file's keys; its folder and its `base` settle close calls.
    /// `None` is some other program's file: sound TOML with no key of ours.
    pub fn of(path: &Path) -> Option<Self> {
        if ends_with(path, ".scenario.toml") {
            return Some(Self::Scenario);
        }
        let text = read_text(path).unwrap_or_default();
        let (table, errors) =
            DeTable::parse_recoverable(&text[..text.floor_char_boundary(LONGEST_RECOVERY)]);
        let table = table.get_ref();
        let base = table.get("base").and_then(|base| base.get_ref().as_str()).unwrap_or_default();
        let score = |kind: Self| {
            let schema = kind.schema();
            let known =
                table.keys().filter(|key| schema["properties"].get(&**key.get_ref()).is_some());
            let folder = kind.in_level().map_or("", FileKind::folder);
            let based = built_in_names(folder).any(|name| name.eq_ignore_ascii_case(base));
            2 * known.count() + 3 * usize::from(kind.is_at_home(path)) + usize::from(based)
        };
        // Of equals, the last wins.
        let kinds =
            [Self::Scenario, Self::Pursuer, Self::Car, Self::Surface, Self::Prop, Self::Level];
        let (best, kind) =
            kinds.map(|kind| (score(kind), kind)).into_iter().max_by_key(|it| it.0)?;
        (best > 0 || table.is_empty() || !errors.is_empty()).then_some(kind)
    }
}

pub(super) fn ends_with(path: &Path, ending: &str) -> bool {
    path.to_string_lossy().to_lowercase().ends_with(ending)
}

/// The files under a folder, in order, but for hidden ones. The folder may be a stranger's, so a
/// link that leads out of it is a problem.
pub(super) fn files_under(folder: &Path, depth: usize) -> Vec<Result<PathBuf, Problem>> {
    let home = folder.canonicalize().unwrap_or_default();
    let judge = |entry: Result<DirEntry, walkdir::Error>| match entry.map(DirEntry::into_path) {
        Ok(path) if path.canonicalize().is_ok_and(|real| !real.starts_with(&home)) => {
            let problem =
                Problem::new(path.display(), "this is a link that leads outside the folder");
            Err(problem.help("put the file itself here"))
        }
        Ok(path) => Ok(path),
        Err(error) => {
            let path = error.path().unwrap_or(folder).display();
            Err(Problem::new(path, format!("cannot read it: {error}"))
                .help("check its permissions"))
        }
    };
    let walk = WalkDir::new(folder).min_depth(1).max_depth(depth);
    let walk = walk.sort_by(|a, b| a.file_name().cmp(b.file_name())).into_iter();
    walk.filter_entry(|entry| !is_hidden(entry.path()))
        .filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.path().is_dir()))
        .map(judge)
        .collect()
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().unwrap_or_default().to_string_lossy().starts_with('.')
}

/// The level files in a user's levels folder, broken ones too: loose, or in a folder of their own.
pub fn installed(folder: &Path) -> Vec<PathBuf> {
    // The user may link to a folder that is kept elsewhere; links inside that are not followed.
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
    let mut files: Vec<_> = (entries.filter(|path| !is_hidden(path)))
        .flat_map(|path| match path.is_dir() {
            true => files_under(&path, DEEPEST_LEVEL).into_iter().flatten().collect(),
            false => vec![path],
        })
        .filter(|path| ends_with(path, ".toml") && Kind::of(path) == Some(Kind::Level))
        .collect();
    files.sort();
    files
}
