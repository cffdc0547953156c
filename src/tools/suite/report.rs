//! What became of each case, as text and as JUnit XML.

use std::{fmt, time::Duration};

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::Case;
use crate::{
    files::{Problems, printable},
    sim::Outcome,
    units::Tick,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestStatus {
    Passed,
    Blessed,
    Failed,
    /// It could not be tried.
    Broken,
}

#[derive(Debug)]
pub struct TestResult {
    pub name: String,
    pub status: TestStatus,
    /// When and how the run ended.
    pub ending: Option<(Tick, Outcome)>,
    pub problems: Problems,
    pub notes: Vec<String>,
    pub took: Duration,
}

impl TestResult {
    pub(super) fn of(case: &Case) -> Self {
        Self {
            name: case.name.clone(),
            status: TestStatus::Passed,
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

impl fmt::Display for TestResult {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let word = ["ok", "blessed", "FAILED", "ERROR"][self.status as usize];
        write!(out, "{word:<7} {}", self.name)?;
        if let Some((end, outcome)) = self.ending {
            write!(out, ": {:.2} s, {}", end.seconds(), outcome.name())?;
        }
        self.details().iter().try_for_each(|line| write!(out, "\n        {line}"))
    }
}

/// The sum of a run of the suite.
pub struct TestSummary<'a> {
    pub results: &'a [TestResult],
    pub took: Duration,
}

impl TestSummary<'_> {
    fn count(&self, status: TestStatus) -> usize {
        self.results.iter().filter(|result| result.status == status).count()
    }

    pub fn failed(&self) -> usize {
        self.count(TestStatus::Failed) + self.count(TestStatus::Broken)
    }
}

impl fmt::Display for TestSummary<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} passed, {} failed", self.count(TestStatus::Passed), self.failed())?;
        match self.count(TestStatus::Blessed) {
            0 => {}
            blessed => write!(out, ", {blessed} blessed")?,
        }
        let ticks: u64 = self.results.iter().filter_map(|it| Some(u64::from(it.ending?.0.0))).sum();
        let played = ticks as f64 / f64::from(Tick::PER_SECOND);
        write!(out, "; {played:.0} s of play in {:.2} s", self.took.as_secs_f32())
    }
}

pub fn junit(summary: &TestSummary) -> Result<String> {
    let cases = summary.results.iter().map(|result| {
        let mut status = match result.status {
            TestStatus::Passed | TestStatus::Blessed => TestCaseStatus::success(),
            TestStatus::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
            TestStatus::Broken => TestCaseStatus::non_success(NonSuccessKind::Error),
        };
        let details = result.details().join("\n");
        status.set_message(result.problems.summary()).set_description(&details);
        let mut case = TestCase::new(&result.name, status);
        case.set_classname("rearview").set_time(result.took);
        if !result.problems.has_errors() && !details.is_empty() {
            case.set_system_out(details);
        }
        case
    });
    let (mut suite, mut report) = (TestSuite::new("rearview"), Report::new("rearview"));
    suite.set_time(summary.took).add_test_cases(cases);
    Ok(report.set_time(summary.took).add_test_suite(suite).to_string()?)
}
