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
    level::files::{Problem, Problems, portable, printable},
    replay::Scenario,
    units::Seed,
};

const ENDINGS: [&str; 2] = [".scenario.toml", ".replay"];

pub(super) enum Subject {
    /// With the seed, if it is one of a range.
    Scenario(Arc<Scenario>, Option<Seed>),
    Recording,
    Unreadable(Problems),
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
    /// The cases, in an order that is the same on every machine. Finding none is an error, though
    /// a shard may be left with none when there are more shards than cases.
    pub fn cases(&self) -> Result<Vec<Case>> {
        let mut seen = HashSet::new();
        let mut cases: Vec<_> = self.paths.iter().flat_map(|it| under(it, &mut seen)).collect();
        let found = cases.len();
        let paths: Vec<_> = self.paths.iter().map(|path| path.display().to_string()).collect();
        ensure!(found > 0, "found no *.scenario.toml or *.replay in {}", paths.join(", "));
        cases.retain(|case| self.wants(&case.name));
        ensure!(
            !cases.is_empty(),
            "found no tests: none of the {found} names matches `{}`; `--list` shows them",
            self.filters.join("` or `")
        );
        cases.sort_by(|a, b| a.path.cmp(&b.path));
        let Shard { number, of } = self.shard.unwrap_or(Shard { number: 1, of: 1 });
        Ok(cases.into_iter().skip(number - 1).step_by(of).collect())
    }

    fn wants(&self, name: &str) -> bool {
        let fits = |filter: &String| match self.exact {
            true => name == filter,
            false => name.to_lowercase().contains(&portable(filter).to_lowercase()),
        };
        self.filters.is_empty() || self.filters.iter().any(fits)
    }
}

/// A file that is named is always a case. In a folder, hidden files and folders are passed over.
fn under(root: &Path, seen: &mut HashSet<PathBuf>) -> Vec<Case> {
    let walk = WalkDir::new(root).follow_links(true).sort_by(|a, b| a.path().cmp(b.path()));
    let shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    };
    let is_test = |path: &Path| {
        let name = path.to_string_lossy().to_lowercase();
        path == root || ENDINGS.iter().any(|ending| name.ends_with(ending))
    };
    let mut cases = Vec::new();
    for entry in walk.into_iter().filter_entry(shown) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() || !is_test(entry.path()) => {}
            Ok(entry) => {
                let path = entry.path();
                if seen.insert(path.canonicalize().unwrap_or_else(|_| path.to_owned())) {
                    cases.extend(Case::in_file(path));
                }
            }
            Err(error) => {
                // A link that loops, or that dangles and is no test, hides no case.
                let path = error.path().unwrap_or(root);
                if let Some(cause) = error.io_error().filter(|_| is_test(path) || path.is_dir()) {
                    let problem = Problem::new(path.display(), format!("cannot read it: {cause}"));
                    cases.push(Case::new(path, Subject::Unreadable(problem.into())));
                }
            }
        }
    }
    cases
}
