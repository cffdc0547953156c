//! The results of test cases, and their formatting as text and as JUnit XML.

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
    /// The recording diverged, and has been recorded again.
    Blessed,
    Failed,
    /// The case could not be run.
    Error,
}

#[derive(Debug)]
pub struct TestResult {
    pub name: String,
    pub status: TestStatus,
    /// When and how the run ended.
    pub ending: Option<(Tick, Outcome)>,
    pub problems: Problems,
    pub notes: Vec<String>,
    pub duration: Duration,
}

impl TestResult {
    /// A pass with no details, for the runner to fill in.
    pub(super) fn new(case: &Case) -> Self {
        Self {
            name: case.name.clone(),
            status: TestStatus::Passed,
            ending: None,
            problems: Problems::default(),
            notes: Vec::new(),
            duration: Duration::ZERO,
        }
    }

    /// The lines of the problems, followed by the notes.
    fn details(&self) -> Vec<String> {
        let problems = self.problems.to_string();
        problems.lines().chain(self.notes.iter().map(String::as_str)).map(printable).collect()
    }
}

impl fmt::Display for TestResult {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let label = match self.status {
            TestStatus::Passed => "ok",
            TestStatus::Blessed => "blessed",
            TestStatus::Failed => "FAILED",
            TestStatus::Error => "ERROR",
        };
        write!(out, "{label:<7} {}", self.name)?;
        if let Some((end, outcome)) = self.ending {
            write!(out, ": {:.2} s, {}", end.seconds(), outcome.name())?;
        }
        self.details().iter().try_for_each(|line| write!(out, "\n        {line}"))
    }
}

/// The results of all the cases. It displays as the last line of the report.
pub struct TestSummary<'a> {
    pub results: &'a [TestResult],
    pub duration: Duration,
}

impl TestSummary<'_> {
    fn count(&self, status: TestStatus) -> usize {
        self.results.iter().filter(|result| result.status == status).count()
    }

    pub fn failed(&self) -> usize {
        self.count(TestStatus::Failed) + self.count(TestStatus::Error)
    }
}

impl fmt::Display for TestSummary<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} passed, {} failed", self.count(TestStatus::Passed), self.failed())?;
        let blessed = self.count(TestStatus::Blessed);
        if blessed > 0 {
            write!(out, ", {blessed} blessed")?;
        }
        let endings = self.results.iter().filter_map(|result| result.ending);
        let ticks: u64 = endings.map(|(end, _)| u64::from(end.0)).sum();
        let played = ticks as f64 / f64::from(Tick::PER_SECOND);
        write!(out, "; {played:.0} s of play in {:.2} s", self.duration.as_secs_f32())
    }
}

/// The results as a JUnit XML report.
pub fn junit(summary: &TestSummary) -> Result<String> {
    let cases = summary.results.iter().map(|result| {
        let mut status = match result.status {
            TestStatus::Passed | TestStatus::Blessed => TestCaseStatus::success(),
            TestStatus::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
            TestStatus::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
        };
        let details = result.details().join("\n");
        status.set_message(result.problems.summary()).set_description(&details);
        let mut case = TestCase::new(&result.name, status);
        case.set_classname("rearview").set_time(result.duration);
        if !result.problems.has_errors() && !details.is_empty() {
            case.set_system_out(details);
        }
        case
    });
    let mut suite = TestSuite::new("rearview");
    let mut report = Report::new("rearview");
    suite.set_time(summary.duration).add_test_cases(cases);
    Ok(report.set_time(summary.duration).add_test_suite(suite).to_string()?)
}
