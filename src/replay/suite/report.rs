//! What became of each case, as text and as JUnit XML.

use std::{fmt, time::Duration};

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::Case;
use crate::{
    level::files::{Problems, printable},
    sim::Outcome,
    units::Tick,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Passed,
    Blessed,
    Failed,
    /// It could not be tried.
    Broken,
}

#[derive(Debug)]
pub struct Verdict {
    pub name: String,
    pub standing: Standing,
    /// When and how the run ended.
    pub ending: Option<(Tick, Outcome)>,
    pub problems: Problems,
    pub notes: Vec<String>,
    pub took: Duration,
}

impl Verdict {
    pub(super) fn of(case: &Case) -> Self {
        Self {
            name: case.name.clone(),
            standing: Standing::Passed,
            ending: None,
            problems: Problems::default(),
            notes: Vec::new(),
            took: Duration::ZERO,
        }
    }

    fn details(&self) -> Vec<String> {
        let problems = self.problems.to_string();
        problems.lines().chain(self.notes.iter().map(String::as_str)).map(printable).collect()
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let word = ["ok", "blessed", "FAILED", "ERROR"][self.standing as usize];
        write!(out, "{word:<7} {}", self.name)?;
        if let Some((end, outcome)) = self.ending {
            write!(out, ": {:.2} s, {}", end.seconds(), outcome.name())?;
        }
        self.details().iter().try_for_each(|line| write!(out, "\n        {line}"))
    }
}

/// The sum of a run of the suite.
pub struct Tally<'a> {
    pub verdicts: &'a [Verdict],
    pub took: Duration,
}

impl Tally<'_> {
    fn count(&self, standing: Standing) -> usize {
        self.verdicts.iter().filter(|verdict| verdict.standing == standing).count()
    }

    pub fn failed(&self) -> usize {
        self.count(Standing::Failed) + self.count(Standing::Broken)
    }
}

impl fmt::Display for Tally<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} passed, {} failed", self.count(Standing::Passed), self.failed())?;
        match self.count(Standing::Blessed) {
            0 => {}
            blessed => write!(out, ", {blessed} blessed")?,
        }
        let ticks: u64 =
            self.verdicts.iter().filter_map(|it| Some(u64::from(it.ending?.0.0))).sum();
        let played = ticks as f64 / f64::from(Tick::PER_SECOND);
        write!(out, "; {played:.0} s of play in {:.2} s", self.took.as_secs_f32())
    }
}

pub fn junit(tally: &Tally) -> Result<String> {
    let cases = tally.verdicts.iter().map(|verdict| {
        let mut status = match verdict.standing {
            Standing::Passed | Standing::Blessed => TestCaseStatus::success(),
            Standing::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
            Standing::Broken => TestCaseStatus::non_success(NonSuccessKind::Error),
        };
        let details = verdict.details().join("\n");
        status.set_message(verdict.problems.summary()).set_description(&details);
        let mut case = TestCase::new(&verdict.name, status);
        case.set_classname("rearview").set_time(verdict.took);
        if !verdict.problems.has_errors() && !details.is_empty() {
            case.set_system_out(details);
        }
        case
    });
    let (mut suite, mut report) = (TestSuite::new("rearview"), Report::new("rearview"));
    suite.set_time(tally.took).add_test_cases(cases);
    Ok(report.set_time(tally.took).add_test_suite(suite).to_string()?)
}
