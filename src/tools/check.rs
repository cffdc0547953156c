//! `rearview check`: works out what kind each file is, loads it as the game would, and reports the
//! problems found.

use std::path::{Path, PathBuf};

use super::reachability;
use crate::{
    files::{Problem, Problems, Source},
    level::{
        FileKind, Level, check_asset,
        folder::{ends_with, files_under},
    },
    replay::{Recording, Scenario},
};

/// The result of checking one file, and the files that it refers to.
pub struct CheckReport {
    pub path: PathBuf,
    /// The kind of file that it was checked as, and the result of the bot's drive if there was one.
    pub description: String,
    pub problems: Problems,
}

/// What a file is checked as.
enum FileType {
    Toml(FileKind),
    Recording,
    Model,
    /// Another program's TOML file.
    Foreign,
    Unreadable(Problem),
}

/// Checks a file, a built-in level, or each file under a folder. With `drive`, the bot must also
/// reach each level's goal.
pub fn check(path: &Path, drive: bool) -> impl Iterator<Item = CheckReport> + use<> {
    let files = if path.is_dir() {
        classify_folder(path)
    } else {
        vec![(path.to_owned(), classify_named_file(path))]
    };
    let level_folders: Vec<_> = files
        .iter()
        .filter(|(_, file_type)| matches!(file_type, FileType::Toml(FileKind::Level)))
        .filter_map(|(path, _)| Some(path.parent()?.to_owned()))
        .collect();
    files
        .into_iter()
        .map(move |(path, file_type)| check_file(path, file_type, &level_folders, drive))
}

fn check_file(
    path: PathBuf,
    file_type: FileType,
    level_folders: &[PathBuf],
    drive: bool,
) -> CheckReport {
    // `Ok` holds the warnings of a file that loads, and `Err` the problems of one that does not.
    let (description, result) = match file_type {
        FileType::Toml(FileKind::Level) => return check_level(path, drive),
        FileType::Toml(kind @ FileKind::Scenario) => (kind.name(), check_scenario(&path)),
        FileType::Toml(kind) => {
            let mut source = asset_source(&path, kind.is_in_own_folder(&path), level_folders);
            (kind.name(), check_asset(&mut source, kind))
        }
        FileType::Model => {
            let mut source = asset_source(&path, false, level_folders);
            ("model", check_asset(&mut source, FileKind::Prop))
        }
        FileType::Recording => ("recording", check_recording(&path)),
        FileType::Foreign => ("skipped: it has none of the game's keys", Ok(Problems::default())),
        FileType::Unreadable(problem) => ("not read", Err(problem.into())),
    };
    let problems = result.unwrap_or_else(|problems| problems);
    CheckReport { path, description: description.to_owned(), problems }
}

/// Returns `None` if the game has no files with this extension.
fn classify_by_extension(path: &Path) -> Option<FileType> {
    if ends_with(path, ".toml") {
        Some(FileKind::of_file(path).map_or(FileType::Foreign, FileType::Toml))
    } else if ends_with(path, ".replay") {
        Some(FileType::Recording)
    } else if ends_with(path, ".gltf") || ends_with(path, ".glb") {
        Some(FileType::Model)
    } else {
        None
    }
}

/// A file that the user named is never skipped. If it is of no known kind, it is checked as a level.
fn classify_named_file(path: &Path) -> FileType {
    match classify_by_extension(path) {
        // It may be the name of a built-in level.
        _ if !path.exists() => FileType::Toml(FileKind::Level),
        Some(FileType::Foreign) | None => {
            FileType::Toml(FileKind::of_file(path).unwrap_or(FileKind::Level))
        }
        Some(file_type) => file_type,
    }
}

/// The files to check under a folder. A folder with none of the game's files is itself an error.
fn classify_folder(folder: &Path) -> Vec<(PathBuf, FileType)> {
    let classify = |found: Result<PathBuf, Problem>| match found {
        Ok(path) => classify_by_extension(&path).map(|file_type| (path, file_type)),
        Err(problem) => Some((PathBuf::from(&problem.file), FileType::Unreadable(problem))),
    };
    let mut files: Vec<_> =
        files_under(folder, usize::MAX).into_iter().filter_map(classify).collect();
    if files.iter().all(|(_, file_type)| matches!(file_type, FileType::Foreign)) {
        let help = "name a folder that holds levels, scenarios, recordings or assets";
        let problem = Problem::new(folder.display(), "there is nothing to check in this folder");
        files.push((folder.to_owned(), FileType::Unreadable(problem.help(help))));
    }
    files
}

/// Opens an asset from its level's folder, so that the paths in it resolve as they do in play.
///
/// That folder is the nearest of `level_folders` above the asset. If there is none, it is the
/// asset's own folder, or the one above if the asset is in its kind's usual folder, such as `cars/`.
fn asset_source(path: &Path, is_in_usual_folder: bool, level_folders: &[PathBuf]) -> Source {
    if let Some(folder) =
        path.ancestors().find(|folder| level_folders.iter().any(|it| it == folder))
        && let Ok(relative) = path.strip_prefix(folder)
    {
        let relative = relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        return Source::within(folder, &relative);
    }
    if !is_in_usual_folder {
        return Source::file(path);
    }
    let absolute = std::path::absolute(path).unwrap_or_default();
    let names_its_folder = path.parent().and_then(Path::file_name).is_some();
    let path = if names_its_folder { path } else { &absolute };
    let mut components = path.iter();
    if let Some(file) = components.next_back()
        && let Some(folder) = components.next_back()
    {
        return Source::within(
            components.as_path(),
            &format!("{}/{}", folder.display(), file.display()),
        );
    }
    Source::file(path)
}

fn load_level(path: &Path) -> Result<(Level, Source), Problems> {
    let mut source = Source::locate(path)?;
    let level = Level::load(&mut source, None)?;
    Ok((level, source))
}

fn check_level(path: PathBuf, drive: bool) -> CheckReport {
    let mut description = "level".to_owned();
    let (level, mut source) = match load_level(&path) {
        Ok(loaded) => loaded,
        Err(problems) => return CheckReport { path, description, problems },
    };
    let mut problems = level.warnings.clone().strict();
    if drive {
        match reachability::drive_to_goal(level) {
            Ok(time) => {
                description += &format!(": the bot reached the goal in {:.0} s", time.seconds())
            }
            Err(failure) => {
                let help = "look there with `rearview map`, and clear the way or ease the road";
                problems.push(Level::problem(&mut source, "/goal/at", failure).help(help));
            }
        }
    }
    CheckReport { path, description, problems }
}

fn check_scenario(path: &Path) -> Result<Problems, Problems> {
    Ok(Scenario::open(path)?.load_level(None)?.level.warnings.clone().strict())
}

fn check_recording(path: &Path) -> Result<Problems, Problems> {
    let mut warnings = Problems::default();
    if let Some(note) = Recording::open(path)?.truncation_note() {
        warnings
            .0
            .push(Problem::new(path.display(), note).help("it is good up to there").warning());
    }
    Ok(warnings)
}
