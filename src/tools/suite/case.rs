//! One test case: a recording, or a scenario with one of its seeds.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    files::{Problem, Problems, portable_path, printable},
    replay::Scenario,
    units::Seed,
};

pub(super) enum CaseKind {
    /// It has a seed if the scenario gives a range of `seeds`.
    Scenario(Arc<Scenario>, Option<Seed>),
    Recording,
    /// A file that cannot be run. It is reported as an error.
    Unreadable(Problems),
    /// A path that the user named and that holds no test. No filter excludes it.
    Missing(Problem),
}

pub struct Case {
    /// The path and the seed, as reports show them and filters match them.
    pub name: String,
    pub path: PathBuf,
    pub(super) kind: CaseKind,
}

impl Case {
    pub(super) fn new(path: &Path, kind: CaseKind) -> Self {
        let mut name = printable(&portable_path(&path.to_string_lossy()));
        if let CaseKind::Scenario(_, Some(seed)) = kind {
            name += &format!(" (seed {})", seed.0);
        }
        Self { name, path: path.to_owned(), kind }
    }

    /// The cases in one file. There are several if it is a scenario with a range of seeds.
    pub(super) fn all_in_file(path: &Path) -> Vec<Self> {
        if !Scenario::matches_extension(path) {
            return vec![Self::new(path, CaseKind::Recording)];
        }
        match Scenario::open(path).map(Arc::new) {
            Err(problems) => vec![Self::new(path, CaseKind::Unreadable(problems))],
            Ok(scenario) if scenario.file.seeds.is_none() => {
                vec![Self::new(path, CaseKind::Scenario(scenario, None))]
            }
            Ok(scenario) => (scenario.seeds().into_iter())
                .map(|seed| Self::new(path, CaseKind::Scenario(scenario.clone(), seed)))
                .collect(),
        }
    }

    pub(super) fn seed(&self) -> Option<Seed> {
        if let CaseKind::Scenario(_, seed) = self.kind { seed } else { None }
    }

    /// The problem to report, if this stands for a path that holds no test.
    pub fn missing(&self) -> Option<&Problem> {
        if let CaseKind::Missing(problem) = &self.kind { Some(problem) } else { None }
    }
}
