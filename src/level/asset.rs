//! Checks one car, pursuer, surface, prop or model file without a level, for `rearview check`.

use super::{
    FileKind, Level,
    catalog::{Catalog, is_model},
};
use crate::files::{Problem, Problems, Source};

/// Loads the source's main file as a `kind`, along with every file that it names. Returns the
/// warnings, or all the problems if any is an error.
pub fn check_asset(source: &mut Source, kind: FileKind) -> Result<Problems, Problems> {
    let key = source.bundle.main.clone();
    let mut catalog = Catalog::new(source);
    let loaded = match kind {
        FileKind::Level => return Level::load(source, None).map(|level| level.warnings),
        FileKind::Scenario => {
            return Err(Problem::new(source.name(&key), "this is a scenario, not an asset").into());
        }
        FileKind::Car => catalog.car_file(&key).map(drop),
        FileKind::Pursuer => catalog.pursuer_file(&key).map(drop),
        FileKind::Surface => catalog.surface_file(&key).map(drop),
        FileKind::Prop if is_model(key.file_name()) => catalog.model_file(&key).map(drop),
        FileKind::Prop => catalog.prop_file(&key).map(drop),
    };
    catalog.problems.into_result(loaded).map(|((), warnings)| warnings)
}
