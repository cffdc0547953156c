//! Runs a scenario or a recording as a test, and says what failed.

use std::path::Path;

use image::RgbImage;

use super::{Divergence, Expect, Run, Scenario, Screenshots, expect::Miss, picture::compare};
use crate::files::Problem;
use crate::{
    disk::read_limited,
    level::decode_picture,
    sim::{Outcome, Snapshot},
    units::{Place, Tick},
};

const USUAL_TOLERANCE: f32 = 0.005;
const LARGEST_REFERENCE: u64 = 64 << 20;

/// Where each car went, the player's first, for a map.
#[derive(Clone, Debug)]
pub struct Trail {
    pub label: String,
    pub cars: Vec<Vec<Place>>,
}

impl Trail {
    pub fn through(label: &str, snapshots: impl Iterator<Item = Snapshot>) -> Self {
        let mut cars = Vec::new();
        for snapshot in snapshots {
            for vehicle in snapshot.vehicles.iter() {
                cars.resize(cars.len().max(vehicle.id.index() + 1), Vec::new());
                cars[vehicle.id.index()].push(vehicle.place());
            }
        }
        Self { label: label.to_owned(), cars }
    }

    pub fn of(label: &str, run: &Run) -> Self {
        let mut playback = run.play();
        let start = playback.snapshot().clone();
        let later = std::iter::from_fn(|| {
            ((0..15).filter(|_| playback.advance()).count() > 0)
                .then(|| playback.snapshot().clone())
        });
        Self::through(label, [start].into_iter().chain(later))
    }
}

#[derive(Debug)]
pub struct Failure {
    pub problem: Problem,
    /// The moment to look at.
    pub moment: Tick,
    /// For a picture that differs: what was drawn, and the difference.
    pub pictures: Option<[RgbImage; 2]>,
}

impl Divergence {
    pub fn failure(&self, path: &Path) -> Failure {
        let problem = Problem::new(format!("{}:{}:1", path.display(), self.line), self)
            .help("if the change is meant, `--bless` records it afresh");
        Failure { problem, moment: self.tick, pictures: None }
    }
}

/// One expectation, followed through a run.
struct Watch<'a> {
    expect: &'a Expect,
    index: usize,
    /// The ticks at which it is looked at; none for "when the run ends".
    span: Option<[Tick; 2]>,
    settled: bool,
    /// When its event has happened.
    events: Vec<Tick>,
}

struct Judge<'a> {
    scenario: &'a Scenario,
    run: &'a Run,
    screenshots: &'a dyn Screenshots,
    failures: Vec<Failure>,
}

impl Judge<'_> {
    fn fail(&mut self, watch: &Watch, key: &str, moment: Tick, message: String) {
        let problem =
            self.scenario.document.problem(&format!("/expect/{}/{key}", watch.index), message);
        self.failures.push(Failure { problem, moment, pictures: None });
    }

    fn look(&mut self, watch: &mut Watch, snapshot: &Snapshot) {
        let (expect, now) = (watch.expect, snapshot.tick);
        let last_chance = watch.span.is_none_or(|[_, to]| now == to);
        let misses = expect.misses(self.run.level(), snapshot);
        watch.settled = last_chance || misses.is_empty() == expect.within.is_some();
        if expect.within.is_some() && !last_chance {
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
        for Miss { key, expected, actual } in misses {
            self.fail(watch, &key, now, format!("expected {expected} {when} {actual}"));
        }
        if let Some(reference) = &expect.picture {
            self.picture(watch, reference, snapshot);
        }
    }

    fn picture(&mut self, watch: &Watch, name: &str, snapshot: &Snapshot) {
        let bytes = read_limited(&self.scenario.beside(name), LARGEST_REFERENCE)
            .map_err(|error| error.to_string());
        let reference = bytes.and_then(|bytes| decode_picture(&bytes)).map_err(|error| {
            format!("cannot read the picture `{name}`: {error}; `rearview shot` makes one")
        });
        let both = reference.map(|it| it.into_rgb8()).and_then(|it| {
            Ok((self.screenshots.screenshot(self.run, snapshot, it.dimensions())?, it))
        });
        let (actual, reference) = match both {
            Ok(both) => both,
            Err(message) => return self.fail(watch, "picture", snapshot.tick, message),
        };
        let (tolerance, (changed, difference)) =
            (watch.expect.tolerance.unwrap_or(USUAL_TOLERANCE), compare(&reference, &actual));
        if changed > tolerance {
            let message = format!(
                "expected at most {:.2}% of the picture to differ from `{name}`, but {:.2}% did",
                tolerance * 100.0,
                changed * 100.0
            );
            self.fail(watch, "picture", snapshot.tick, message);
            if let Some(failure) = self.failures.last_mut() {
                failure.pictures = Some([actual, difference]);
            }
        }
    }

    fn close(&mut self, watch: &mut Watch, last: &Snapshot) {
        let expect = watch.expect;
        let cut_off = watch.span.is_some_and(|[_, to]| last.tick < to);
        let (least, most) = expect.count.map_or((1.0, f64::MAX), |count| count.limits());
        let counted = watch.events.len() as f64;
        match expect.event {
            // More time could not have undone an open-ended count that has been reached.
            Some(_)
                if (least..=most).contains(&counted)
                    && (!cut_off || (most == f64::MAX && counted > 0.0)) => {}
            Some(event) if !cut_off || counted > most => {
                let count = expect.count.map_or("at least 1".into(), |count| count.to_string());
                let span = expect
                    .within
                    .map_or(String::new(), |[from, to]| format!(" from {from} s to {to} s"));
                let too_many = watch.events.get(most as usize).copied();
                let end = watch.span.map_or(last.tick, |[_, to]| to.min(last.tick));
                let mut message = format!("expected the count of `{}` events{span}", event.name());
                message += &format!(" to be {count}, but it was {counted}");
                message.extend(too_many.map(|it| format!(", too many from {:.2} s", it.seconds())));
                self.fail(watch, "event", too_many.unwrap_or(end), message);
            }
            None if watch.settled => {}
            None if watch.span.is_none() => self.look(watch, last),
            _ => {
                let key = [("at", expect.at.is_some()), ("during", expect.during.is_some())]
                    .into_iter()
                    .find(|it| it.1)
                    .map_or("within", |it| it.0);
                self.fail(
                    watch,
                    key,
                    last.tick,
                    format!(
                        "this was never reached: the run ended at {:.2} s ({})",
                        last.tick.seconds(),
                        last.outcome.name()
                    ),
                );
            }
        }
    }
}

impl Scenario {
    /// Plays `run`, which was made from this scenario, and gives every expectation that fails
    /// and the last snapshot.
    pub fn test(&self, run: &Run, screenshots: &dyn Screenshots) -> (Vec<Failure>, Snapshot) {
        let mut watches: Vec<_> = (self.file.expect.iter().enumerate())
            .map(|(index, expect)| {
                let span = expect.at.map(|at| [at, at]).or(expect.during).or(expect.within);
                Watch {
                    expect,
                    index,
                    span: span.map(|span| span.map(Tick::nearest)),
                    settled: false,
                    events: Vec::new(),
                }
            })
            .collect();
        let mut judge = Judge { scenario: self, run, screenshots, failures: Vec::new() };
        let mut playback = run.play();
        loop {
            let now = playback.snapshot().tick;
            for watch in watches.iter_mut().filter(|it| {
                !it.settled && it.span.is_none_or(|[from, to]| (from..=to).contains(&now))
            }) {
                match watch.expect.event {
                    Some(kind) => {
                        let happened = playback.events().iter().filter(|it| it.kind() == kind);
                        watch.events.extend(happened.map(|event| event.tick));
                    }
                    None if watch.span.is_some() => judge.look(watch, playback.snapshot()),
                    None => {}
                }
            }
            if !playback.advance() {
                break;
            }
        }
        watches.iter_mut().for_each(|watch| judge.close(watch, playback.snapshot()));
        judge.failures.extend(self.shortfall(playback.snapshot()));
        (judge.failures, playback.snapshot().clone())
    }

    /// The failure of a run that stopped early only because its recorded controls ran out.
    fn shortfall(&self, last: &Snapshot) -> Option<Failure> {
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
        Some(Failure { problem, moment: last.tick, pictures: None })
    }
}
