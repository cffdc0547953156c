//! Checks that a level which fits the schema can also be played, and warns of likely mistakes.
//!
//! `Level::load` calls [`check_before_build`] on the file before building anything, and [`check_built`] on the
//! finished level. Neither changes the level.

mod before_build;
mod driving;
mod props;
mod spawns;
mod targets;
mod text;

pub(super) use before_build::check_before_build;

use super::{Level, loaded_file::LoadedFile};
use crate::files::Problems;

/// Runs every check that needs the built level.
pub(super) fn check_built(level: &Level, file: &LoadedFile, problems: &mut Problems) {
    spawns::check(level, file, problems);
    props::check(level, file, problems);
    targets::check(level, file, problems);
    text::check(&level.file, file, problems);
    driving::check(level, file, problems);
}
