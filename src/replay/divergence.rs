//! Verifies a recording: replays its controls through the current simulation, and finds the first
//! keyframe that no longer matches. `rearview test` reports that, and `Run::open` then falls back
//! to the stored snapshots.

use std::{fmt, path::Path};

use super::{
    Failure, ProcessorFamily, Recording,
    recorder::{Keyframe, hash_text},
    stored_event::StoredEvent,
    stored_snapshot::StoredSnapshot,
};
use crate::{
    files::Problem,
    level::VehicleId,
    sim::{self, BrokenProps, Sim, Snapshot},
    units::Tick,
};

/// Metres. Positions are stored to the centimetre, so a smaller displacement may be only rounding.
const POSITION_RESOLUTION: f32 = 0.01;

/// The first keyframe at which the current simulation differs from a recording.
#[derive(Clone, Debug, PartialEq)]
pub struct Divergence {
    pub tick: Tick,
    /// The keyframe's line in the file, counted from 1.
    pub line: usize,
    /// The tick of the last keyframe that still matched.
    pub agreed: Tick,
    /// The car that is furthest from its recorded position at `tick`.
    pub car: VehicleId,
    /// How far that car is from its recorded position.
    pub metres: f32,
    /// Whether the simulation's hash still agrees, so that only this keyframe's contents are wrong.
    pub is_keyframe_only: bool,
    /// The version of the simulation that made the recording.
    pub simulation: u32,
    /// The kind of processor that made the recording.
    pub processor: ProcessorFamily,
}

impl Divergence {
    /// Whether the recording could not have been expected to repeat on this kind of processor.
    fn is_due_to_processor(&self) -> bool {
        self.simulation == sim::VERSION
            && !self.is_keyframe_only
            && !self.processor.agrees_with(ProcessorFamily::CURRENT)
    }

    /// Converts it to a test failure that points at its line in the recording at `path`.
    pub fn to_failure(&self, path: &Path) -> Failure {
        let help = if self.is_due_to_processor() {
            "test it on the kind of processor that made it, or use a scenario, which tests what \
             happens rather than every bit"
        } else {
            "if the change is intended, `--bless` records it again"
        };
        let problem = Problem::new(format!("{}:{}:1", path.display(), self.line), self).help(help);
        Failure { problem, tick: self.tick, images: None }
    }
}

impl fmt::Display for Divergence {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { tick, agreed, car, metres, simulation, .. } = *self;
        let when = format!("{:.2} s (tick {})", tick.seconds(), tick.0);
        if self.is_keyframe_only {
            write!(
                out,
                "the cars run as recorded, but the keyframe at {when} describes them differently: \
                 the recording is damaged here, or what the simulation reports has changed; "
            )?;
        } else {
            let agreed = agreed.seconds();
            write!(
                out,
                "the run diverges from the recording at {when}, having agreed at {agreed:.2} s: "
            )?;
            match car {
                _ if metres < POSITION_RESOLUTION => {
                    write!(out, "no car has yet moved by {POSITION_RESOLUTION} m; ")?
                }
                VehicleId::PLAYER => {
                    write!(out, "the player's car is {metres:.2} m from where it was recorded; ")?
                }
                _ => write!(out, "pursuer {car} is {metres:.2} m from where it was recorded; ")?,
            }
        }
        match sim::VERSION {
            _ if self.is_due_to_processor() => write!(
                out,
                "the cause is the processor family: it was recorded on {}, and this is {}, \
                 where the physics rounds differently",
                self.processor,
                ProcessorFamily::CURRENT
            ),
            now if now == simulation => write!(out, "the simulation version is the same ({now})"),
            now => {
                write!(
                    out,
                    "the simulation version differs (recorded with {simulation}, now {now})"
                )
            }
        }
    }
}

impl Recording {
    /// Simulates the stored controls, and compares the result with each keyframe.
    pub fn verify(&self) -> Result<(), Divergence> {
        let mut sim = Sim::new(self.prepared.clone(), self.config);
        let mut agreed = Tick(0);
        let mut rest = self.keyframes.iter();
        while let Some((line, keyframe)) = rest.next() {
            let events = self.simulate(&mut sim, agreed, keyframe.tick);
            let is_same_run = hash_matches(&sim, keyframe);
            if is_same_run
                && StoredSnapshot::from_snapshot(sim.snapshot(), sim.level(), agreed)
                    == keyframe.frame
                && events == keyframe.events
            {
                agreed = keyframe.tick;
                continue;
            }
            let (car, metres) = most_displaced_car(&sim, keyframe);
            // A hash covers every tick so far. If the next one matches, the run has not diverged.
            let is_keyframe_only = is_same_run
                || rest.next().is_some_and(|(_, next)| {
                    self.simulate(&mut sim, keyframe.tick, next.tick);
                    hash_matches(&sim, next)
                });
            return Err(Divergence {
                tick: keyframe.tick,
                line: *line,
                agreed,
                car,
                metres,
                is_keyframe_only,
                simulation: self.simulation,
                processor: self.processor,
            });
        }
        Ok(())
    }

    /// Describes how the recorded run ended, and how it ends now, with `last` as its last snapshot.
    pub fn compare_endings(&self, last: &Snapshot) -> String {
        let position = |snapshot: &Snapshot| snapshot.player().position;
        let moved =
            self.snapshots().last().map_or(0.0, |it| position(&it).distance(position(last)));
        format!(
            "it ended at {:.2} s ({}), and now ends at {:.2} s ({}), {moved:.2} m from there",
            self.end().seconds(),
            self.outcome().name(),
            last.tick.seconds(),
            last.outcome.name()
        )
    }

    /// Steps `sim` through the stored controls from `from` to `to`, and returns its events.
    fn simulate(&self, sim: &mut Sim, from: Tick, to: Tick) -> Vec<StoredEvent> {
        let mut events = Vec::new();
        for controls in &self.controls[from.index()..to.index()] {
            sim.step(*controls);
            events.extend(sim.events().iter().map(StoredEvent::from));
        }
        events
    }
}

/// Whether `sim` is at the keyframe's tick and has its hash.
fn hash_matches(sim: &Sim, keyframe: &Keyframe) -> bool {
    sim.snapshot().tick == keyframe.tick && hash_text(sim) == keyframe.hash
}

/// The car that is furthest from where the keyframe has it, and that distance in metres. If none
/// has moved by more than [`POSITION_RESOLUTION`], this is the player's car and zero.
fn most_displaced_car(sim: &Sim, keyframe: &Keyframe) -> (VehicleId, f32) {
    let recorded = keyframe
        .frame
        .to_snapshot(keyframe.tick, sim.level(), BrokenProps::default())
        .unwrap_or_default();
    let mut car = VehicleId::PLAYER;
    let mut metres = 0.0;
    for stored in recorded.vehicles.iter() {
        let Some(simulated) = sim.snapshot().vehicles.get(stored.id) else { continue };
        let distance = stored.position.distance(simulated.position);
        if distance > POSITION_RESOLUTION.max(metres) {
            car = stored.id;
            metres = distance;
        }
    }
    (car, metres)
}
