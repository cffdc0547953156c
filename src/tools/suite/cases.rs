//! Which cases there are under some paths, and which of them were asked for.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    str::FromStr,
    sync::Arc,
};

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use crate::{
    files::{Problem, Problems, portable, printable, read_text},
    level::FileKind,
    replay::Scenario,
    units::Seed,
};

const ENDINGS: [&str; 2] = [".scenario.toml", ".replay"];

pub(super) enum Subject {
    /// With the seed, if it is one of a range.
    Scenario(Arc<Scenario>, Option<Seed>),
    Recording,
    Unreadable(Problems),
    /// A path that was asked for and holds no test. No filter leaves it out.
    Missing(Problem),
}

/// A recording, or a scenario with one of its seeds.
pub struct Case {
    pub name: String,
    pub path: PathBuf,
    pub(super) subject: Subject,
}

impl Case {
    fn new(path: &Path, subject: Subject) -> Self {
        let mut case = Self { name: String::new(), path: path.to_owned(), subject };
        let seed = case.seed().map_or(String::new(), |seed| format!(" (seed {})", seed.0));
        case.name = printable(&portable(&path.to_string_lossy())) + &seed;
        case
    }

    pub(super) fn seed(&self) -> Option<Seed> {
        if let Subject::Scenario(_, seed) = self.subject { seed } else { None }
    }

    /// Why there is no test here, if it stands for a path that holds none.
    pub fn missing(&self) -> Option<&Problem> {
        if let Subject::Missing(problem) = &self.subject { Some(problem) } else { None }
    }

    fn in_file(path: &Path) -> Vec<Self> {
        if !Scenario::is_named_by(path) {
            return vec![Self::new(path, Subject::Recording)];
        }
        match Scenario::open(path).map(Arc::new) {
            Err(problems) => vec![Self::new(path, Subject::Unreadable(problems))],
            Ok(scenario) if scenario.file.seeds.is_none() => {
                vec![Self::new(path, Subject::Scenario(scenario, None))]
            }
            Ok(scenario) => (scenario.seeds().into_iter())
                .map(|seed| Self::new(path, Subject::Scenario(scenario.clone(), seed)))
                .collect(),
        }
    }
}

/// One of several equal shares of the cases, written `2/8`.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    number: usize,
    of: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split_once('/')
            .and_then(|(number, of)| {
                Some(Self { number: number.trim().parse().ok()?, of: of.trim().parse().ok()? })
            })
            .filter(|shard| (1..=shard.of).contains(&shard.number))
            .ok_or("write it as 2/8, for the second of eight; shards count from 1")
    }
}

pub struct Selection {
    pub paths: Vec<PathBuf>,
    /// A case's name must hold one of these, if there are any.
    pub filters: Vec<String>,
    /// Whether a filter must be the whole name.
    pub exact: bool,
    pub shard: Option<Shard>,
}

impl Selection {
    /// The cases, in an order that is the same on every machine. Each path and each filter must
    /// give at least one, though a shard may be left with none when there are more shards than cases.
    pub fn cases(&self) -> Result<Vec<Case>> {
        let mut seen = HashSet::new();
        let mut cases: Vec<_> = self.paths.iter().flat_map(|it| under(it, &mut seen)).collect();
        for filter in &self.filters {
            ensure!(
                cases.iter().any(|case| self.matches(filter, case)),
                "none of the {} tests' names matches `{filter}`; `--list` shows them",
                cases.len()
            );
        }
        cases.retain(|case| {
            self.filters.is_empty()
                || case.missing().is_some()
                || self.filters.iter().any(|filter| self.matches(filter, case))
        });
        cases.sort_by(|a, b| a.path.cmp(&b.path));
        let Shard { number, of } = self.shard.unwrap_or(Shard { number: 1, of: 1 });
        Ok(cases.into_iter().skip(number - 1).step_by(of).collect())
    }

    fn matches(&self, filter: &str, case: &Case) -> bool {
        match self.exact {
            true => case.name == filter,
            false => case.name.to_lowercase().contains(&portable(filter).to_lowercase()),
        }
    }
}

/// A file that is named is always a case. In a folder, hidden files and folders are passed over.
fn under(root: &Path, seen: &mut HashSet<PathBuf>) -> Vec<Case> {
    let missing = |message: String| {
        vec![Case::new(root, Subject::Missing(Problem::new(root.display(), message)))]
    };
    if let Err(error) = root.metadata() {
        return missing(format!("cannot read it: {error}"));
    }
    let walk = WalkDir::new(root).follow_links(true).sort_by(|a, b| a.path().cmp(b.path()));
    let shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    };
    let is_test = |path: &Path| {
        let name = path.to_string_lossy().to_lowercase();
        path == root || ENDINGS.iter().any(|ending| name.ends_with(ending))
    };
    let mut cases = Vec::new();
    let mut found_any = false;
    for entry in walk.into_iter().filter_entry(shown) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if is_test(entry.path()) || is_misnamed_scenario(entry.path()) => {
                let path = entry.path();
                found_any = true;
                if seen.insert(path.canonicalize().unwrap_or_else(|_| path.to_owned())) {
                    cases.extend(if is_test(path) {
                        Case::in_file(path)
                    } else {
                        vec![misnamed(path)]
                    });
                }
            }
            Ok(_) => {}
            Err(error) => {
                // A link that loops, or that dangles and is no test, hides no case.
                let path = error.path().unwrap_or(root);
                if let Some(cause) = error.io_error().filter(|_| is_test(path) || path.is_dir()) {
                    let problem = Problem::new(path.display(), format!("cannot read it: {cause}"));
                    cases.push(Case::new(path, Subject::Unreadable(problem.into())));
                    found_any = true;
                }
            }
        }
    }
    if found_any { cases } else { missing("found no *.scenario.toml or *.replay here".into()) }
}

/// Whether a file that a search would pass over holds a scenario. An editor's backup of one that is
/// run, such as `bend.scenario.toml~` beside `bend.scenario.toml`, does not count.
fn is_misnamed_scenario(path: &Path) -> bool {
    /// Bytes. Larger files are looked into only if they end in `.toml`.
    const LARGEST_OTHER_FILE: u64 = 64 << 10;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let original = name.find(ENDINGS[0]).map(|at| &name[..at + ENDINGS[0].len()]);
    if original.is_some_and(|original| path.with_file_name(original).is_file()) {
        return false;
    }
    let is_toml = Scenario::is_named_by(path);
    if !is_toml && !path.metadata().is_ok_and(|metadata| metadata.len() <= LARGEST_OTHER_FILE) {
        return false;
    }
    let text = read_text(path).unwrap_or_default();
    // Notes may quote a scenario, so any other file must be TOML throughout.
    (is_toml || text.parse::<toml::Table>().is_ok())
        && FileKind::of_text(&text) == Some(FileKind::Scenario)
}

fn misnamed(path: &Path) -> Case {
    let problem = Problem::new(path.display(), "this holds a scenario, but its name hides that")
        .help("end its name with `.scenario.toml`, or move it out of this folder");
    Case::new(path, Subject::Unreadable(problem.into()))
}
