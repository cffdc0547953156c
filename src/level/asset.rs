//! The kinds of file that make up a level, each of which can be checked by itself.

use serde_json::Value;

use super::{
    Level,
    catalog::{Catalog, is_model},
    files::{Problems, Source, schema},
    spec::{CarSpec, LevelFile, PropSpec, PursuerSpec, Surface},
};

/// The kinds of TOML file that make up a level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileKind {
    Level,
    Car,
    Pursuer,
    Surface,
    Prop,
}

impl FileKind {
    pub fn schema(self) -> Value {
        match self {
            Self::Level => schema::<LevelFile>(),
            Self::Car => schema::<CarSpec>(),
            Self::Pursuer => schema::<PursuerSpec>(),
            Self::Surface => schema::<Surface>(),
            Self::Prop => schema::<PropSpec>(),
        }
    }

    /// The folder beside a level in which files of this kind are found by name.
    pub fn folder(self) -> &'static str {
        match self {
            Self::Level => "levels",
            Self::Car => "cars",
            Self::Pursuer => "pursuers",
            Self::Surface => "surfaces",
            Self::Prop => "props",
        }
    }
}

/// Checks the source's main file as a `kind`, with all that it names, and gives its warnings.
pub fn check_asset(source: &mut Source, kind: FileKind) -> Result<Problems, Problems> {
    let key = source.bundle.main.clone();
    let mut catalog = Catalog::new(source);
    let loaded = match kind {
        FileKind::Level => return Level::load(source, None).map(|level| level.warnings),
        FileKind::Car => catalog.car_file(&key).map(drop),
        FileKind::Pursuer => catalog.pursuer_file(&key).map(drop),
        FileKind::Surface => catalog.surface_file(&key).map(drop),
        FileKind::Prop if is_model(key.file_name()) => catalog.model_file(&key).map(drop),
        FileKind::Prop => catalog.prop_file(&key).map(drop),
    };
    catalog.problems.judge(loaded).map(|((), warnings)| warnings)
}
