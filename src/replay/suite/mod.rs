//! `rearview test`: finds scenarios and recordings, tries them on every core, and reports.

mod backup;
mod bless;
mod cases;
mod evidence;
mod report;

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
use evidence::Evidence;
pub use report::{Standing, Tally, Verdict, junit};

use super::{Photographer, Recording, Run, Scenario, Trail};
use crate::{
    level::files::{Problem, Problems},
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
    pub photographer: &'a dyn Photographer,
}

impl Suite<'_> {
    /// Tries every case. `finished` hears of each as it ends; `tell` gets the verdicts in the
    /// cases' own order, so that the report is the same however many jobs there are.
    pub fn run(&self, cases: &[Case], finished: impl Fn() + Sync, mut tell: impl FnMut(Verdict)) {
        let (next, maps_drawn) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let (sender, verdicts) = mpsc::channel();
        thread::scope(|scope| {
            for sender in vec![sender; self.jobs.get().min(cases.len())] {
                let (next, maps_drawn, finished) = (&next, &maps_drawn, &finished);
                scope.spawn(move || {
                    loop {
                        let index = next.fetch_add(1, Ordering::Relaxed);
                        let Some(case) = cases.get(index) else { break };
                        let evidence = Evidence { folder: &self.failures, case, maps_drawn };
                        sender.send((index, self.judge(case, &evidence))).ok();
                        finished();
                    }
                });
            }
            let (mut early, mut due) = (BTreeMap::new(), 0);
            for (index, verdict) in verdicts {
                early.insert(index, verdict);
                while let Some(verdict) = early.remove(&due) {
                    tell(verdict);
                    due += 1;
                }
            }
        });
    }

    fn judge(&self, case: &Case, evidence: &Evidence) -> Verdict {
        let (start, mut verdict) = (Instant::now(), Verdict::of(case));
        let tried = catch_unwind(AssertUnwindSafe(|| match &case.subject {
            Subject::Unreadable(problems) => Err(problems.clone()),
            Subject::Missing(problem) => Err(problem.clone().into()),
            Subject::Scenario(scenario, seed) => {
                self.scenario(scenario, *seed, evidence, &mut verdict)
            }
            Subject::Recording => self.recording(case, evidence, &mut verdict),
        }));
        let crashed = || Problem::new(case.path.display(), "Rearview crashed while running this");
        if let Err(problems) = tried.unwrap_or_else(|_| Err(crashed().into())) {
            (verdict.standing, verdict.problems) = (Standing::Broken, problems);
        }
        Verdict { took: start.elapsed(), ..verdict }
    }

    fn scenario(
        &self,
        scenario: &Scenario,
        seed: Option<Seed>,
        evidence: &Evidence,
        verdict: &mut Verdict,
    ) -> Result<(), Problems> {
        let run = Run::of_scenario(scenario, seed)?;
        let (failures, last) = scenario.test(&run, self.photographer);
        verdict.ending = Some((last.tick, last.outcome));
        verdict.notes.extend(scenario.doubts(!failures.is_empty()).map(|it| format!("note: {it}")));
        if !failures.is_empty() {
            evidence.leave(failures, run.level(), || vec![Trail::of("this run", &run)], verdict);
        }
        Ok(())
    }

    fn recording(
        &self,
        case: &Case,
        evidence: &Evidence,
        verdict: &mut Verdict,
    ) -> Result<(), Problems> {
        let recording = Recording::open(&case.path)?;
        if recording.controls.is_empty() {
            let problem = Problem::new(case.path.display(), "the recording holds no ticks to test");
            return Err(problem.help("record the run again, or remove this file").into());
        }
        verdict.ending = Some((recording.end(), recording.outcome()));
        verdict.notes.extend(recording.remark().map(|remark| format!("note: {remark}")));
        let Err(parting) = recording.verify() else { return Ok(()) };
        if self.bless {
            return bless::bless(&case.path, &recording, &parting, evidence, verdict)
                .map_err(|error| Problem::new(case.path.display(), format!("{error:#}")).into());
        }
        let today = Run::of_controls(&recording);
        verdict.notes.push(recording.ending_beside(&today.at(today.end)));
        let trails = || {
            let now = Trail::of("now", &today);
            vec![Trail::through("recorded", recording.snapshots()), now]
        };
        evidence.leave(vec![parting.failure(&case.path)], &recording.arena.level, trails, verdict);
        Ok(())
    }
}
