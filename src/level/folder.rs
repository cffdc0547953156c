//! Lists the game's files in a folder, for the level menu and the command-line tools. The folder
//! may come from a stranger, so links that lead out of it are not followed.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::FileKind;
use crate::files::Problem;

/// How deep to look for levels in an installed folder. Archives often unpack into two nested
/// folders.
const MAX_LEVEL_DEPTH: usize = 3;

/// Whether a path, in any case, ends with the lower-case `ending`.
pub fn ends_with(path: &Path, ending: &str) -> bool {
    path.to_string_lossy().to_lowercase().ends_with(ending)
}

/// The files up to `depth` levels under a folder, sorted by name, without hidden ones. A link that
/// leads out of the folder, or an entry that cannot be read, is an `Err`.
pub fn files_under(folder: &Path, depth: usize) -> Vec<Result<PathBuf, Problem>> {
    let root = folder.canonicalize().unwrap_or_default();
    let check_entry = |entry: Result<DirEntry, walkdir::Error>| match entry.map(DirEntry::into_path)
    {
        Ok(path) if path.canonicalize().is_ok_and(|real| !real.starts_with(&root)) => {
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
        .map(check_entry)
        .collect()
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().unwrap_or_default().to_string_lossy().starts_with('.')
}

/// The level files in the user's levels folder, including broken ones. Each may lie directly in it
/// or in a folder of its own.
pub fn installed(folder: &Path) -> Vec<PathBuf> {
    // The user may link to a folder that is kept elsewhere; links inside that are not followed.
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
    let mut files: Vec<_> = (entries.filter(|path| !is_hidden(path)))
        .flat_map(|path| {
            if path.is_dir() {
                files_under(&path, MAX_LEVEL_DEPTH).into_iter().flatten().collect()
            } else {
                vec![path]
            }
        })
        .filter(|path| ends_with(path, ".toml") && FileKind::of_file(path) == Some(FileKind::Level))
        .collect();
    files.sort();
    files
}
