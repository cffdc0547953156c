//! Searches a file or a folder for test cases. What looks like a test but cannot be run becomes a
//! case that fails, so that no test is skipped silently.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use super::case::{Case, CaseKind};
use crate::{
    files::{Problem, read_text},
    level::FileKind,
    replay::Scenario,
};

const SCENARIO_SUFFIX: &str = ".scenario.toml";
const RECORDING_SUFFIX: &str = ".replay";
/// A larger file is read to see whether it is a misnamed scenario only if it ends in `.toml`.
const MAX_INSPECTED_BYTES: u64 = 64 << 10;

/// The cases at or under `root`. If `root` is a file, it is a case whatever its name. In a folder,
/// hidden files and folders are skipped. `seen` holds the canonical paths of the files found so
/// far, so that none is run twice.
pub(super) fn find_cases(root: &Path, seen: &mut HashSet<PathBuf>) -> Vec<Case> {
    let missing = |message: String| {
        vec![Case::new(root, CaseKind::Missing(Problem::new(root.display(), message)))]
    };
    if let Err(error) = root.metadata() {
        return missing(format!("cannot read it: {error}"));
    }
    let is_test = |path: &Path| path == root || has_test_suffix(path);
    let walk = WalkDir::new(root).follow_links(true).sort_by(|a, b| a.path().cmp(b.path()));
    let mut cases = Vec::new();
    let mut found_any = false;
    for entry in walk.into_iter().filter_entry(|entry| !is_hidden(entry)) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if is_test(entry.path()) || is_misnamed_scenario(entry.path()) => {
                let path = entry.path();
                found_any = true;
                if !seen.insert(path.canonicalize().unwrap_or_else(|_| path.to_owned())) {
                    continue;
                }
                if is_test(path) {
                    cases.extend(Case::all_in_file(path));
                } else {
                    cases.push(misnamed_case(path));
                }
            }
            Ok(_) => {}
            Err(error) => {
                // A symlink loop cannot hide a test, nor can a broken link that is not named like
                // one, so those are ignored.
                let path = error.path().unwrap_or(root);
                if let Some(cause) = error.io_error().filter(|_| is_test(path) || path.is_dir()) {
                    let problem = Problem::new(path.display(), format!("cannot read it: {cause}"));
                    cases.push(Case::new(path, CaseKind::Unreadable(problem.into())));
                    found_any = true;
                }
            }
        }
    }
    if found_any { cases } else { missing("found no *.scenario.toml or *.replay here".into()) }
}

/// The root of the search never counts as hidden.
fn is_hidden(entry: &DirEntry) -> bool {
    entry.depth() > 0 && entry.file_name().to_string_lossy().starts_with('.')
}

fn has_test_suffix(path: &Path) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    name.ends_with(SCENARIO_SUFFIX) || name.ends_with(RECORDING_SUFFIX)
}

/// Whether a file that is not named like a test holds a scenario. An editor's backup does not count
/// if its original is there too, as with `bend.scenario.toml~` beside `bend.scenario.toml`.
fn is_misnamed_scenario(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let original = name.find(SCENARIO_SUFFIX).map(|at| &name[..at + SCENARIO_SUFFIX.len()]);
    if original.is_some_and(|original| path.with_file_name(original).is_file()) {
        return false;
    }
    let is_toml = Scenario::matches_extension(path);
    if !is_toml && !path.metadata().is_ok_and(|metadata| metadata.len() <= MAX_INSPECTED_BYTES) {
        return false;
    }
    let text = read_text(path).unwrap_or_default();
    // A README may quote a scenario, so a file with another extension must be valid TOML throughout.
    (is_toml || text.parse::<toml::Table>().is_ok())
        && FileKind::of_text(&text) == Some(FileKind::Scenario)
}

fn misnamed_case(path: &Path) -> Case {
    let problem = Problem::new(path.display(), "this holds a scenario, but its name hides that")
        .help("end its name with `.scenario.toml`, or move it out of this folder");
    Case::new(path, CaseKind::Unreadable(problem.into()))
}
