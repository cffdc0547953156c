//! Chooses the cases to run, from the paths, filters and shard given on the command line.

use std::{collections::HashSet, path::PathBuf, str::FromStr};

use anyhow::{Result, ensure};

use super::{Case, discovery::find_cases};
use crate::files::portable_path;

/// One of several equal shares of the cases, written `2/8`.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// Counted from 1.
    number: usize,
    total: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split_once('/')
            .and_then(|(number, total)| {
                Some(Self {
                    number: number.trim().parse().ok()?,
                    total: total.trim().parse().ok()?,
                })
            })
            .filter(|shard| (1..=shard.total).contains(&shard.number))
            .ok_or("write it as 2/8, for the second of eight; shards count from 1")
    }
}

pub struct Selection {
    pub paths: Vec<PathBuf>,
    /// A case's name must contain one of these, if there are any.
    pub filters: Vec<String>,
    /// Whether a filter must be the whole name.
    pub exact: bool,
    pub shard: Option<Shard>,
}

impl Selection {
    /// The cases, in an order that is the same on every machine. Each path and each filter must
    /// match at least one, but a shard may be empty when there are more shards than cases.
    pub fn cases(&self) -> Result<Vec<Case>> {
        let mut seen = HashSet::new();
        let mut cases: Vec<_> =
            self.paths.iter().flat_map(|path| find_cases(path, &mut seen)).collect();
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
        let Shard { number, total } = self.shard.unwrap_or(Shard { number: 1, total: 1 });
        Ok(cases.into_iter().skip(number - 1).step_by(total).collect())
    }

    fn matches(&self, filter: &str, case: &Case) -> bool {
        if self.exact {
            case.name == filter
        } else {
            case.name.to_lowercase().contains(&portable_path(filter).to_lowercase())
        }
    }
}
