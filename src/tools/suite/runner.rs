//! Runs test cases on several threads, and turns each into a [`TestResult`].

use std::{
    collections::BTreeMap,
    num::NonZeroUsize,
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
    sync::{
        atomic::{AtomicUsize, Ordering},
        mpsc::{self, Receiver},
    },
    thread,
    time::Instant,
};

use super::{
    Case, TestResult, TestStatus, bless::bless, case::CaseKind, failure_files::FailureFiles,
};
use crate::{
    files::{Problem, Problems},
    replay::{Recording, Run, Scenario, Screenshots, Trail},
    units::Seed,
};

/// The settings with which cases are run.
pub struct Suite<'a> {
    /// How many cases run at once.
    pub jobs: NonZeroUsize,
    /// Whether a recording that diverges is recorded again instead of failing.
    pub bless: bool,
    /// The folder for the maps and screenshots of failures, and for backups of blessed recordings.
    pub failures_folder: PathBuf,
    pub screenshots: &'a dyn Screenshots,
}

impl Suite<'_> {
    /// Runs every case. `on_finished` is called as soon as any case ends. `on_result` gets the
    /// results in the order of `cases`, so that the report does not depend on the number of jobs.
    pub fn run(
        &self,
        cases: &[Case],
        on_finished: impl Fn() + Sync,
        on_result: impl FnMut(TestResult),
    ) {
        let next_case = &AtomicUsize::new(0);
        let maps_drawn = &AtomicUsize::new(0);
        let on_finished = &on_finished;
        let (sender, receiver) = mpsc::channel();
        thread::scope(|scope| {
            // The workers take every sender, so the channel closes when the last of them is done.
            for sender in vec![sender; self.jobs.get().min(cases.len())] {
                scope.spawn(move || {
                    loop {
                        let index = next_case.fetch_add(1, Ordering::Relaxed);
                        let Some(case) = cases.get(index) else { break };
                        let failure_files =
                            FailureFiles { folder: &self.failures_folder, case, maps_drawn };
                        sender.send((index, self.run_case(case, &failure_files))).ok();
                        on_finished();
                    }
                });
            }
            deliver_in_order(receiver, on_result);
        });
    }

    /// Runs one case. A panic is reported as that case's error, and does not stop the others.
    fn run_case(&self, case: &Case, failure_files: &FailureFiles) -> TestResult {
        let start = Instant::now();
        let mut result = TestResult::new(case);
        let attempt = catch_unwind(AssertUnwindSafe(|| match &case.kind {
            CaseKind::Unreadable(problems) => Err(problems.clone()),
            CaseKind::Missing(problem) => Err(problem.clone().into()),
            CaseKind::Scenario(scenario, seed) => {
                self.run_scenario(scenario, *seed, failure_files, &mut result)
            }
            CaseKind::Recording => self.verify_recording(case, failure_files, &mut result),
        }));
        let crashed = || Problem::new(case.path.display(), "Rearview crashed while running this");
        if let Err(problems) = attempt.unwrap_or_else(|_| Err(crashed().into())) {
            result.status = TestStatus::Error;
            result.problems = problems;
        }
        TestResult { duration: start.elapsed(), ..result }
    }

    /// Writes any failures into `result`. Returns `Err` only if the scenario cannot be run.
    fn run_scenario(
        &self,
        scenario: &Scenario,
        seed: Option<Seed>,
        failure_files: &FailureFiles,
        result: &mut TestResult,
    ) -> Result<(), Problems> {
        let run = Run::from_scenario(scenario, seed)?;
        let (failures, last) = scenario.test(&run, self.screenshots);
        let has_failed = !failures.is_empty();
        result.ending = Some((last.tick, last.outcome));
        result.notes.extend(scenario.lints(has_failed).map(|lint| format!("note: {lint}")));
        if has_failed {
            let trails = || vec![Trail::from_run("this run", &run)];
            failure_files.report(failures, run.level(), trails, result);
        }
        Ok(())
    }

    /// Writes a divergence into `result`, or blesses the recording. Returns `Err` only if the
    /// recording cannot be run or cannot be blessed.
    fn verify_recording(
        &self,
        case: &Case,
        failure_files: &FailureFiles,
        result: &mut TestResult,
    ) -> Result<(), Problems> {
        let recording = Recording::open(&case.path)?;
        if recording.controls.is_empty() {
            let problem = Problem::new(case.path.display(), "the recording holds no ticks to test");
            return Err(problem.help("record the run again, or remove this file").into());
        }
        result.ending = Some((recording.end(), recording.outcome()));
        result.notes.extend(recording.truncation_note().map(|note| format!("note: {note}")));
        let Err(divergence) = recording.verify() else { return Ok(()) };
        if self.bless {
            return bless(&case.path, &recording, &divergence, failure_files.folder, result)
                .map_err(|error| Problem::new(case.path.display(), format!("{error:#}")).into());
        }
        let rerun = Run::from_recorded_controls(&recording);
        result.notes.push(recording.compare_endings(&rerun.at(rerun.end)));
        let trails = || {
            let now = Trail::from_run("now", &rerun);
            vec![Trail::from_snapshots("recorded", recording.snapshots()), now]
        };
        let failures = vec![divergence.to_failure(&case.path)];
        failure_files.report(failures, &recording.prepared.level, trails, result);
        Ok(())
    }
}

/// Passes on results in the order of their indices, holding back any that arrive early.
fn deliver_in_order(
    receiver: Receiver<(usize, TestResult)>,
    mut on_result: impl FnMut(TestResult),
) {
    let mut waiting = BTreeMap::new();
    let mut next_index = 0;
    for (index, result) in receiver {
        waiting.insert(index, result);
        while let Some(result) = waiting.remove(&next_index) {
            on_result(result);
            next_index += 1;
        }
    }
}
