//! Holds a recording against today's simulation.

use std::fmt;

use super::{
    Recording,
    frame::Frame,
    recorder::{Keyframe, hash_text},
    stored_event::StoredEvent,
};
use crate::{
    level::VehicleId,
    sim::{self, Sim, Snapshot, VehicleState},
    units::Tick,
};

/// Positions are stored to the centimetre, so less than this many metres singles no car out.
const FINEST: f32 = 0.01;

/// Where today's simulation first differs from a recording.
#[derive(Clone, Debug, PartialEq)]
pub struct Divergence {
    pub tick: Tick,
    pub line: usize,
    /// The last checkpoint that still agreed.
    pub agreed: Tick,
    /// The car that is furthest out of place there, and by how many metres.
    pub car: VehicleId,
    pub metres: f32,
    /// Whether the run itself agrees, so that only what this line says of it is wrong.
    pub only_frame: bool,
    pub simulation: u32,
}

impl fmt::Display for Divergence {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { tick, agreed, car, metres, simulation, .. } = *self;
        let when = format!("{:.2} s (tick {})", tick.seconds(), tick.0);
        if self.only_frame {
            write!(
                out,
                "the cars run as recorded, but the checkpoint at {when} tells of them otherwise: \
                 the recording is damaged here, or what the simulation reports has changed; "
            )?;
        } else {
            let agreed = agreed.seconds();
            write!(
                out,
                "the run parts from the recording at {when}, having agreed at {agreed:.2} s: "
            )?;
            match car {
                _ if metres < FINEST => write!(out, "no car has yet moved by {FINEST} m; ")?,
                VehicleId::PLAYER => {
                    write!(out, "the player's car is {metres:.2} m from where it was recorded; ")?
                }
                _ => write!(out, "pursuer {car} is {metres:.2} m from where it was recorded; ")?,
            }
        }
        match sim::VERSION {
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
    /// Runs the stored controls, and compares at each checkpoint.
    pub fn verify(&self) -> Result<(), Divergence> {
        let mut sim = Sim::new(self.prepared.clone(), self.config);
        let (mut agreed, mut rest) = (Tick(0), self.keyframes.iter());
        while let Some((line, keyframe)) = rest.next() {
            let events = self.run_on(&mut sim, agreed, keyframe.tick);
            let same_run = reached(&sim, keyframe);
            if same_run
                && Frame::of(sim.snapshot(), sim.level()) == keyframe.frame
                && events == keyframe.events
            {
                agreed = keyframe.tick;
                continue;
            }
            let stored = keyframe.frame.snapshot(keyframe.tick, sim.level()).unwrap_or_default();
            let displacement = |then: &VehicleState| {
                let now = sim.snapshot().vehicles.get(then.id)?;
                Some((then.id, then.position.distance(now.position)))
            };
            let (car, metres) = (stored.vehicles.iter().filter_map(displacement)).fold(
                (VehicleId::PLAYER, 0.0),
                |worst, it| {
                    if it.1 > FINEST.max(worst.1) { it } else { worst }
                },
            );
            // A hash covers every tick so far, so a later one that agrees clears the run.
            let only_frame = same_run
                || rest.next().is_some_and(|(_, next)| {
                    self.run_on(&mut sim, keyframe.tick, next.tick);
                    reached(&sim, next)
                });
            let (tick, line, simulation) = (keyframe.tick, *line, self.simulation);
            return Err(Divergence { tick, line, agreed, car, metres, only_frame, simulation });
        }
        Ok(())
    }

    /// What a parting comes to: how the run ended then, and how it ends in `last`.
    pub fn ending_beside(&self, last: &Snapshot) -> String {
        let place = |snapshot: &Snapshot| snapshot.player().position;
        let moved = self.snapshots().last().map_or(0.0, |it| place(&it).distance(place(last)));
        format!(
            "it ended at {:.2} s ({}), and now ends at {:.2} s ({}), {moved:.2} m from there",
            self.end().seconds(),
            self.outcome().name(),
            last.tick.seconds(),
            last.outcome.name()
        )
    }

    fn run_on(&self, sim: &mut Sim, from: Tick, to: Tick) -> Vec<StoredEvent> {
        let mut events = Vec::new();
        for controls in &self.controls[from.index()..to.index()] {
            sim.step(*controls);
            events.extend(sim.events().iter().map(StoredEvent::from));
        }
        events
    }
}

fn reached(sim: &Sim, keyframe: &Keyframe) -> bool {
    sim.snapshot().tick == keyframe.tick && hash_text(sim) == keyframe.hash
}
