//! `rearview test`: finds scenarios and recordings, tries them on every core, and reports.

mod backup;
mod bless;
mod cases;
mod failure_files;
mod report;
mod screenshots;

use std::{
    collections::BTreeMap,
    num::NonZeroUsize,
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
    sync::{
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    thread,
    time::Instant,
};

pub use backup::back_up;
use cases::Subject;
pub use cases::{Case, Selection, Shard};
use failure_files::FailureFiles;
pub use report::{TestResult, TestStatus, TestSummary, junit};
pub use screenshots::FreshRenderer;

use crate::{
    files::{Problem, Problems},
    replay::{Recording, Run, Scenario, Screenshots, Trail},
    units::Seed,
};

/// Where maps, pictures and copies of old recordings go, unless the user names another folder.
pub const FAILURES_FOLDER: &str = "rearview-failures";

/// How cases are tried.
pub struct Suite<'a> {
    pub jobs: NonZeroUsize,
    /// Whether a recording that no longer repeats is recorded afresh instead of failing.
    pub bless: bool,
    /// The folder for maps, pictures, and recordings as they were before blessing.
    pub failures: PathBuf,
    pub screenshots: &'a dyn Screenshots,
}

impl Suite<'_> {
    /// Tries every case. `finished` hears of each as it ends; `tell` gets the verdicts in the
    /// cases' own order, so that the report is the same however many jobs there are.
    pub fn run(
        &self,
        cases: &[Case],
        finished: impl Fn() + Sync,
        mut tell: impl FnMut(TestResult),
    ) {
        let (next, maps_drawn) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let (sender, results) = mpsc::channel();
        thread::scope(|scope| {
            for sender in vec![sender; self.jobs.get().min(cases.len())] {
                let (next, maps_drawn, finished) = (&next, &maps_drawn, &finished);
                scope.spawn(move || {
                    loop {
                        let index = next.fetch_add(1, Ordering::Relaxed);
                        let Some(case) = cases.get(index) else { break };
                        let failure_files =
                            FailureFiles { folder: &self.failures, case, maps_drawn };
                        sender.send((index, self.judge(case, &failure_files))).ok();
                        finished();
                    }
                });
            }
            let (mut early, mut due) = (BTreeMap::new(), 0);
            for (index, result) in results {
                early.insert(index, result);
                while let Some(result) = early.remove(&due) {
                    tell(result);
                    due += 1;
                }
            }
        });
    }

    fn judge(&self, case: &Case, failure_files: &FailureFiles) -> TestResult {
        let (start, mut result) = (Instant::now(), TestResult::of(case));
        let tried = catch_unwind(AssertUnwindSafe(|| match &case.subject {
            Subject::Unreadable(problems) => Err(problems.clone()),
            Subject::Missing(problem) => Err(problem.clone().into()),
            Subject::Scenario(scenario, seed) => {
                self.scenario(scenario, *seed, failure_files, &mut result)
            }
            Subject::Recording => self.recording(case, failure_files, &mut result),
        }));
        let crashed = || Problem::new(case.path.display(), "Rearview crashed while running this");
        if let Err(problems) = tried.unwrap_or_else(|_| Err(crashed().into())) {
            (result.status, result.problems) = (TestStatus::Broken, problems);
        }
        TestResult { took: start.elapsed(), ..result }
    }

    fn scenario(
        &self,
        scenario: &Scenario,
        seed: Option<Seed>,
        failure_files: &FailureFiles,
        result: &mut TestResult,
    ) -> Result<(), Problems> {
        let run = Run::of_scenario(scenario, seed)?;
        let (failures, last) = scenario.test(&run, self.screenshots);
        result.ending = Some((last.tick, last.outcome));
        result.notes.extend(scenario.doubts(!failures.is_empty()).map(|it| format!("note: {it}")));
        if !failures.is_empty() {
            failure_files.leave(
                failures,
                run.level(),
                || vec![Trail::of("this run", &run)],
                result,
            );
        }
        Ok(())
    }

    fn recording(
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
        result.notes.extend(recording.remark().map(|remark| format!("note: {remark}")));
        let Err(divergence) = recording.verify() else { return Ok(()) };
        if self.bless {
            return bless::bless(&case.path, &recording, &divergence, failure_files, result)
                .map_err(|error| Problem::new(case.path.display(), format!("{error:#}")).into());
        }
        let today = Run::of_controls(&recording);
        result.notes.push(recording.ending_beside(&today.at(today.end)));
        let trails = || {
            let now = Trail::of("now", &today);
            vec![Trail::through("recorded", recording.snapshots()), now]
        };
        failure_files.leave(
            vec![divergence.failure(&case.path)],
            &recording.prepared.level,
            trails,
            result,
        );
        Ok(())
    }
}
