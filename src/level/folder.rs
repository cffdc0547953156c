//! Finds the game's files in a folder that may be a stranger's.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::FileKind;
use crate::files::Problem;

/// How far down a dropped-in folder its levels are looked for: archives often unpack into two.
const DEEPEST_LEVEL: usize = 3;

pub fn ends_with(path: &Path, ending: &str) -> bool {
    path.to_string_lossy().to_lowercase().ends_with(ending)
}

/// The files under a folder, in order, but for hidden ones. The folder may be a stranger's, so a
/// link that leads out of it is a problem.
pub fn files_under(folder: &Path, depth: usize) -> Vec<Result<PathBuf, Problem>> {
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
        .filter(|path| ends_with(path, ".toml") && FileKind::of_file(path) == Some(FileKind::Level))
        .collect();
    files.sort();
    files
}
