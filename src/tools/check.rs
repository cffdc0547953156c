//! Checks any of the game's files, or all of those in a folder.

use std::path::{Path, PathBuf};

use super::trial;
use crate::files::{Problem, Problems, Source};
use crate::{
    level::{
        FileKind, Level, check_asset,
        folder::{ends_with, files_under},
    },
    replay::{Recording, Scenario},
};

/// What was found in one file, and in those that it names.
pub struct Report {
    pub path: PathBuf,
    /// What the file was taken for, and anything that was proved of it.
    pub about: String,
    pub problems: Problems,
}

enum Subject {
    Toml(FileKind),
    Recording,
    Model,
    /// Something else in a folder.
    Foreign,
    Unusable(Problem),
}

/// Reports on a file, a built-in level, or each file under a folder. With `drive`, the bot must
/// reach each level's goal.
pub fn check(path: &Path, drive: bool) -> impl Iterator<Item = Report> + use<> {
    let subjects =
        if path.is_dir() { in_folder(path) } else { vec![(path.to_owned(), named(path))] };
    let levels = subjects.iter().filter(|(_, it)| matches!(it, Subject::Toml(FileKind::Level)));
    let homes: Vec<_> = levels.filter_map(|(path, _)| Some(path.parent()?.to_owned())).collect();
    subjects.into_iter().map(move |(path, subject)| {
        let (about, problems) = match subject {
            Subject::Toml(FileKind::Level) => level(&path, drive),
            Subject::Toml(kind) => {
                let result = match kind {
                    FileKind::Scenario => scenario(&path),
                    _ => {
                        check_asset(&mut source(&path, kind.is_in_own_folder(&path), &homes), kind)
                    }
                };
                (kind.name().to_owned(), either(result))
            }
            Subject::Model => (
                "model".to_owned(),
                either(check_asset(&mut source(&path, false, &homes), FileKind::Prop)),
            ),
            Subject::Recording => ("recording".to_owned(), either(recording(&path))),
            Subject::Foreign => {
                ("passed over: it has no key of the game's".to_owned(), Problems::default())
            }
            Subject::Unusable(problem) => ("not read".to_owned(), problem.into()),
        };
        Report { path, about, problems }
    })
}

fn either(result: Result<Problems, Problems>) -> Problems {
    result.unwrap_or_else(|problems| problems)
}

fn by_ending(path: &Path) -> Option<Subject> {
    match () {
        _ if ends_with(path, ".toml") => {
            Some(FileKind::of_file(path).map_or(Subject::Foreign, Subject::Toml))
        }
        _ if ends_with(path, ".replay") => Some(Subject::Recording),
        _ if ends_with(path, ".gltf") || ends_with(path, ".glb") => Some(Subject::Model),
        _ => None,
    }
}

/// A file that was asked for by name is checked as something, whatever it is called.
fn named(path: &Path) -> Subject {
    match by_ending(path) {
        _ if !path.exists() => Subject::Toml(FileKind::Level),
        Some(Subject::Foreign) | None => {
            Subject::Toml(FileKind::of_file(path).unwrap_or(FileKind::Level))
        }
        Some(subject) => subject,
    }
}

fn in_folder(folder: &Path) -> Vec<(PathBuf, Subject)> {
    let subject = |found: Result<PathBuf, Problem>| match found {
        Ok(path) => by_ending(&path).map(|subject| (path, subject)),
        Err(problem) => Some((PathBuf::from(&problem.file), Subject::Unusable(problem))),
    };
    let mut subjects: Vec<_> =
        files_under(folder, usize::MAX).into_iter().filter_map(subject).collect();
    if subjects.iter().all(|(_, subject)| matches!(subject, Subject::Foreign)) {
        let help = "name a folder that holds levels, scenarios, recordings or assets";
        let problem = Problem::new(folder.display(), "there is nothing to check in this folder");
        subjects.push((folder.to_owned(), Subject::Unusable(problem.help(help))));
    }
    subjects
}

/// An asset as its level sees it. That level is the nearest of `homes` above the asset or, failing
/// that, is taken to lie beside the asset or its usual folder.
fn source(path: &Path, at_home: bool, homes: &[PathBuf]) -> Source {
    let home = path.ancestors().find(|folder| homes.iter().any(|home| home == folder));
    if let Some((home, within)) = home.and_then(|home| Some((home, path.strip_prefix(home).ok()?)))
    {
        return Source::within(
            home,
            &within.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
        );
    }
    let whole = std::path::absolute(path).unwrap_or_default();
    let path =
        if path.parent().and_then(Path::file_name).is_some() || !at_home { path } else { &whole };
    let mut parts = path.iter();
    match (parts.next_back(), parts.next_back()) {
        (Some(file), Some(folder)) if at_home => {
            Source::within(parts.as_path(), &format!("{}/{}", folder.display(), file.display()))
        }
        _ => Source::file(path),
    }
}

fn level(path: &Path, drive: bool) -> (String, Problems) {
    let loaded = Source::locate(path)
        .map_err(Problems::from)
        .and_then(|mut source| Ok((Level::load(&mut source, None)?, source)));
    let (mut about, (level, mut source)) = match loaded {
        Ok(loaded) => ("level".to_owned(), loaded),
        Err(problems) => return ("level".to_owned(), problems),
    };
    let mut problems = level.warnings.clone().strict();
    match drive.then(|| trial::drive(level)) {
        Some(Ok(time)) => {
            about += &format!(": the bot reached the goal in {:.0} s", time.seconds())
        }
        Some(Err(failure)) => {
            let help = "look there with `rearview map`, and clear the way or ease the road";
            problems.push(Level::problem(&mut source, "/goal/at", failure).help(help));
        }
        None => {}
    }
    (about, problems)
}

fn scenario(path: &Path) -> Result<Problems, Problems> {
    Ok(Scenario::open(path)?.prepared(None)?.level.warnings.clone().strict())
}

fn recording(path: &Path) -> Result<Problems, Problems> {
    let recording = Recording::open(path)?;
    let message = format!("the recording is cut short at {:.2} s", recording.end().seconds());
    let cut = Problem::new(path.display(), message).help("it is good up to there").warning();
    Ok(Problems(recording.cut_short.then_some(cut).into_iter().collect()))
}
