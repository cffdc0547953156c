//! Plays a scenario's run and checks each `[[expect]]` table at the ticks that it applies to.
//! `rearview test` calls [`Scenario::test`].

use image::RgbImage;

use super::{
    Expect, Failure, Playback, Run, Scenario, Screenshots, expect::Mismatch, screenshot::compare,
};
use crate::{
    disk::read_limited,
    level::decode_image,
    sim::{EventKind, Outcome, Snapshot},
    units::Tick,
};

/// The fraction of a screenshot's pixels that may differ, if the scenario gives no `tolerance`.
const DEFAULT_TOLERANCE: f32 = 0.005;
const MAX_REFERENCE_BYTES: u64 = 64 << 20;

/// The progress of one expectation during a run.
struct Tracker<'a> {
    expect: &'a Expect,
    /// Its position among the scenario's `[[expect]]` tables.
    index: usize,
    /// The first and last ticks at which it is checked. `None` means when the run ends or, for an
    /// event, throughout the run.
    span: Option<[Tick; 2]>,
    /// Whether it has passed or failed already.
    is_decided: bool,
    /// The ticks at which its event has happened.
    event_ticks: Vec<Tick>,
}

impl<'a> Tracker<'a> {
    fn new(index: usize, expect: &'a Expect) -> Self {
        let seconds = expect.at.map(|at| [at, at]).or(expect.during).or(expect.within);
        let span = seconds.map(|span| span.map(Tick::nearest));
        Self { expect, index, span, is_decided: false, event_ticks: Vec::new() }
    }

    fn is_active(&self, now: Tick) -> bool {
        !self.is_decided && self.span.is_none_or(|[from, to]| (from..=to).contains(&now))
    }
}

/// Checks expectations against one run, and collects the failures.
struct Evaluator<'a> {
    scenario: &'a Scenario,
    run: &'a Run,
    screenshots: &'a dyn Screenshots,
    failures: Vec<Failure>,
}

impl Evaluator<'_> {
    /// Adds a failure that points at `key` in the expectation's table.
    fn fail(&mut self, tracker: &Tracker, key: &str, tick: Tick, message: String) {
        let problem =
            self.scenario.document.problem(&format!("/expect/{}/{key}", tracker.index), message);
        self.failures.push(Failure { problem, tick, images: None });
    }

    /// Updates an active expectation with the tick that has just been played.
    fn observe(&mut self, tracker: &mut Tracker, playback: &Playback) {
        match tracker.expect.event {
            Some(kind) => {
                let events = playback.events().iter().filter(|event| event.kind() == kind);
                tracker.event_ticks.extend(events.map(|event| event.tick));
            }
            None if tracker.span.is_some() => self.check_snapshot(tracker, playback.snapshot()),
            None => {}
        }
    }

    fn check_snapshot(&mut self, tracker: &mut Tracker, snapshot: &Snapshot) {
        let expect = tracker.expect;
        let now = snapshot.tick;
        let is_last_tick = tracker.span.is_none_or(|[_, to]| now == to);
        let mismatches = expect.mismatches(self.run.level(), snapshot);
        // `within` is decided by the first tick that holds, and the others by the first that fails.
        tracker.is_decided = is_last_tick || mismatches.is_empty() == expect.within.is_some();
        if expect.within.is_some() && !is_last_tick {
            return;
        }
        let when = match (expect.during, expect.within) {
            (Some([from, to]), _) => {
                format!("from {from} s to {to} s, but at {:.2} s", now.seconds())
            }
            (_, Some([from, to])) => {
                format!("at some point from {from} s to {to} s, but it never held; at {to} s")
            }
            _ if expect.at.is_some() => format!("at {:.2} s, but", now.seconds()),
            _ => format!("when the run ended, at {:.2} s, but", now.seconds()),
        };
        for Mismatch { key, expected, actual } in mismatches {
            self.fail(tracker, &key, now, format!("expected {expected} {when} {actual}"));
        }
        if let Some(reference) = &expect.picture {
            self.check_screenshot(tracker, reference, snapshot);
        }
    }

    fn load_reference(&self, name: &str) -> Result<RgbImage, String> {
        let image = read_limited(&self.scenario.resolve_path(name), MAX_REFERENCE_BYTES)
            .map_err(|error| error.to_string())
            .and_then(|bytes| decode_image(&bytes))
            .map_err(|error| {
                format!("cannot read the picture `{name}`: {error}; `rearview shot` makes one")
            })?;
        Ok(image.into_rgb8())
    }

    /// Compares a screenshot with the reference image in the file `name`.
    fn check_screenshot(&mut self, tracker: &Tracker, name: &str, snapshot: &Snapshot) {
        let images = self.load_reference(name).and_then(|reference| {
            let actual = self.screenshots.screenshot(self.run, snapshot, reference.dimensions())?;
            Ok((actual, reference))
        });
        let (actual, reference) = match images {
            Ok(images) => images,
            Err(message) => return self.fail(tracker, "picture", snapshot.tick, message),
        };
        let tolerance = tracker.expect.tolerance.unwrap_or(DEFAULT_TOLERANCE);
        let (changed, difference) = compare(&reference, &actual);
        if changed > tolerance {
            let message = format!(
                "expected at most {:.2}% of the screenshot to differ from `{name}`, but {:.2}% did",
                tolerance * 100.0,
                changed * 100.0
            );
            self.fail(tracker, "picture", snapshot.tick, message);
            if let Some(failure) = self.failures.last_mut() {
                failure.images = Some([actual, difference]);
            }
        }
    }

    /// Decides an expectation that is still open when the run ends.
    fn finish(&mut self, tracker: &mut Tracker, last: &Snapshot) {
        match tracker.expect.event {
            Some(kind) => self.check_event_count(tracker, kind, last),
            None if tracker.is_decided => {}
            None if tracker.span.is_none() => self.check_snapshot(tracker, last),
            None => self.fail_as_unreached(tracker, last),
        }
    }

    fn check_event_count(&mut self, tracker: &Tracker, kind: EventKind, last: &Snapshot) {
        let expect = tracker.expect;
        let ended_early = tracker.span.is_some_and(|[_, to]| last.tick < to);
        let (min, max) = expect.count.map_or((1.0, f64::MAX), |count| count.limits());
        let actual = tracker.event_ticks.len() as f64;
        // A count with no maximum stays satisfied, however much longer the run might have been.
        let is_final = !ended_early || (max == f64::MAX && actual > 0.0);
        if (min..=max).contains(&actual) && is_final {
            return;
        }
        let is_wrong = !ended_early || actual > max;
        if !is_wrong {
            return self.fail_as_unreached(tracker, last);
        }
        let expected = expect.count.map_or("at least 1".into(), |count| count.to_string());
        let span =
            expect.within.map_or(String::new(), |[from, to]| format!(" from {from} s to {to} s"));
        let first_excess = tracker.event_ticks.get(max as usize).copied();
        let end = tracker.span.map_or(last.tick, |[_, to]| to.min(last.tick));
        let mut message = format!("expected the count of `{}` events{span}", kind.name());
        message += &format!(" to be {expected}, but it was {actual}");
        if let Some(tick) = first_excess {
            message += &format!(", too many from {:.2} s", tick.seconds());
        }
        self.fail(tracker, "event", first_excess.unwrap_or(end), message);
    }

    /// Fails an expectation because the run ended before it could be decided.
    fn fail_as_unreached(&mut self, tracker: &Tracker, last: &Snapshot) {
        let key = if tracker.expect.at.is_some() {
            "at"
        } else if tracker.expect.during.is_some() {
            "during"
        } else {
            "within"
        };
        let message = format!(
            "this was never reached: the run ended at {:.2} s ({})",
            last.tick.seconds(),
            last.outcome.name()
        );
        self.fail(tracker, key, last.tick, message);
    }
}

impl Scenario {
    /// Plays `run`, which was made from this scenario. Returns the failures and the last snapshot.
    pub fn test(&self, run: &Run, screenshots: &dyn Screenshots) -> (Vec<Failure>, Snapshot) {
        let mut trackers: Vec<_> = (self.file.expect.iter().enumerate())
            .map(|(index, expect)| Tracker::new(index, expect))
            .collect();
        let mut evaluator = Evaluator { scenario: self, run, screenshots, failures: Vec::new() };
        let mut playback = run.play();
        loop {
            let now = playback.snapshot().tick;
            for tracker in trackers.iter_mut().filter(|tracker| tracker.is_active(now)) {
                evaluator.observe(tracker, &playback);
            }
            if !playback.advance() {
                break;
            }
        }
        for tracker in &mut trackers {
            evaluator.finish(tracker, playback.snapshot());
        }
        evaluator.failures.extend(self.check_controls_lasted(playback.snapshot()));
        (evaluator.failures, playback.snapshot().clone())
    }

    /// Returns a failure if the run stopped early only because its recorded controls ran out.
    fn check_controls_lasted(&self, last: &Snapshot) -> Option<Failure> {
        let wanted = self.file.seconds;
        if last.outcome != Outcome::Driving || last.tick >= Tick::nearest(wanted) {
            return None;
        }
        let reached = last.tick.seconds();
        let message = format!(
            "the recorded controls run out at {reached:.2} s, so {wanted} s were not tested"
        );
        let help = format!("use a longer recording, or write `seconds = {reached:.2}`");
        let problem = self.document.problem("/seconds", message).help(help);
        Some(Failure { problem, tick: last.tick, images: None })
    }
}
