//! `rearview test`: runs `tools::suite` with a progress bar, and prints the results.

use std::{num::NonZeroUsize, path::PathBuf, thread::available_parallelism, time::Instant};

use anyhow::{Result, ensure};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use super::error::AlreadyReported;
use crate::{
    console::{print, say},
    disk::{Output, OutputFormat, Overwrite},
    replay::{Recording, Scenario},
    tools::suite::{
        Case, FAILURES_FOLDER, HeadlessScreenshots, Selection, Shard, Suite, TestSummary, junit,
    },
};

/// Runs every scenario (*.scenario.toml) and verifies every recording (*.replay)
#[derive(Args)]
#[command(after_help = "Examples:\n  rearview test tests\n  \
    rearview test tests --shard 2/8 --junit report.xml\n  rearview test crash.replay --bless")]
pub struct Test {
    /// Files, and folders to search
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Runs only the cases with this in their names; may be repeated
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,
    /// Takes each filter as a whole name
    #[arg(long, requires = "filter")]
    exact: bool,
    /// Runs one machine's share of the cases, such as 2/8
    #[arg(long, value_name = "N/M")]
    shard: Option<Shard>,
    /// Prints the cases' names, and runs nothing
    #[arg(long, conflicts_with_all = ["bless", "junit"])]
    list: bool,
    /// How many cases run at once [default: one a core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Writes a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Records again each recording that diverges, and keeps a copy of the old one
    #[arg(long)]
    bless: bool,
    /// The folder for maps and screenshots of failures, and for those copies
    #[arg(long, value_name = "FOLDER", default_value = FAILURES_FOLDER)]
    failures: PathBuf,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl Test {
    pub fn run(self) -> Result<()> {
        if let Some(report) = &self.junit {
            ensure!(
                !Scenario::matches_extension(report) && !Recording::matches_extension(report),
                "{} would be a level, a scenario or a recording; name the report *.xml",
                report.display()
            );
        }
        let cases = Selection {
            paths: self.paths,
            filters: self.filter,
            exact: self.exact,
            shard: self.shard,
        }
        .cases()?;
        let report = self.junit.map(|path| Output::new(&path, OutputFormat::JUnit, self.overwrite));
        let report = report.transpose()?;
        if self.list {
            return list(&cases);
        }
        if cases.is_empty() {
            say("note: there are more shards than cases, and none falls to this one");
        }
        let jobs = self.jobs.or(available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
        let suite = Suite {
            jobs,
            bless: self.bless,
            failures_folder: self.failures,
            screenshots: &HeadlessScreenshots::default(),
        };
        let style = ProgressStyle::with_template("{bar:40} {pos}/{len}, {eta} left")?;
        let bar = ProgressBar::new(cases.len() as u64).with_style(style);
        let start = Instant::now();
        let mut results = Vec::new();
        // An error in printing is returned only after the JUnit report has been written.
        let mut printed = Ok(());
        bar.tick();
        suite.run(
            &cases,
            || bar.inc(1),
            |result| {
                printed = bar.suspend(|| print(&result));
                results.push(result);
            },
        );
        bar.finish_and_clear();
        let summary = TestSummary { results: &results, duration: start.elapsed() };
        let printed = printed.and_then(|()| print(&summary));
        if let Some(report) = report {
            report.write(junit(&summary)?.as_bytes())?;
        }
        printed?;
        if summary.failed() == 0 { Ok(()) } else { Err(AlreadyReported.into()) }
    }
}

/// Prints the cases' names. It fails if one of the paths holds no test.
fn list(cases: &[Case]) -> Result<()> {
    let mut result = Ok(());
    for case in cases {
        match case.missing() {
            Some(problem) => {
                say(problem);
                result = Err(AlreadyReported.into());
            }
            None => print(&case.name)?,
        }
    }
    result
}
