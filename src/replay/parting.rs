//! Holds a recording against today's simulation.

use std::fmt;

use super::{
    Recording,
    frame::Frame,
    recorder::{Checkpoint, hash_text},
};
use crate::{
    sim::{self, Event, Sim, Snapshot},
    units::Tick,
};

/// Positions are stored to the centimetre, so less than this many metres singles no car out.
const FINEST: f32 = 0.01;

/// Where today's simulation first differs from a recording.
#[derive(Clone, Debug, PartialEq)]
pub struct Parting {
    pub tick: Tick,
    pub line: usize,
    /// The last checkpoint that still agreed.
    pub agreed: Tick,
    /// The car that is furthest out of place there (0 is the player's), and by how many metres.
    pub car: usize,
    pub metres: f32,
    /// Whether the run itself agrees, so that only what this line says of it is wrong.
    pub only_frame: bool,
    pub simulation: u32,
}

impl fmt::Display for Parting {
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
                0 => write!(out, "the player's car is {metres:.2} m from where it was recorded; ")?,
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
    pub fn verify(&self) -> Result<(), Parting> {
        let mut sim = Sim::new(self.arena.clone(), self.outset);
        let (mut agreed, mut rest) = (Tick(0), self.checkpoints.iter());
        while let Some((line, checkpoint)) = rest.next() {
            let events = self.run_on(&mut sim, agreed, checkpoint.tick);
            let same_run = reached(&sim, checkpoint);
            if same_run
                && Frame::of(sim.snapshot()) == checkpoint.frame
                && events == checkpoint.events
            {
                agreed = checkpoint.tick;
                continue;
            }
            let stored =
                checkpoint.frame.snapshot(checkpoint.tick, sim.level()).unwrap_or_default();
            let (car, metres) = (stored.cars.iter().zip(&sim.snapshot().cars))
                .map(|(then, now)| then.position.distance(now.position))
                .enumerate()
                .fold((0, 0.0), |worst, it| if it.1 > FINEST.max(worst.1) { it } else { worst });
            // A hash covers every tick so far, so a later one that agrees clears the run.
            let only_frame = same_run
                || rest.next().is_some_and(|(_, next)| {
                    self.run_on(&mut sim, checkpoint.tick, next.tick);
                    reached(&sim, next)
                });
            let (tick, line, simulation) = (checkpoint.tick, *line, self.simulation);
            return Err(Parting { tick, line, agreed, car, metres, only_frame, simulation });
        }
        Ok(())
    }

    /// What a parting comes to: how the run ended then, and how it ends in `last`.
    pub(super) fn ending_beside(&self, last: &Snapshot) -> String {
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

    fn run_on(&self, sim: &mut Sim, from: Tick, to: Tick) -> Vec<Event> {
        let mut events = Vec::new();
        for controls in &self.controls[from.index()..to.index()] {
            sim.step(*controls);
            events.extend(sim.events());
        }
        events
    }
}

fn reached(sim: &Sim, checkpoint: &Checkpoint) -> bool {
    sim.snapshot().tick == checkpoint.tick && hash_text(sim) == checkpoint.hash
}
