//! Steps through a run one tick at a time. `Run::play` creates a [`Playback`].

use std::{collections::VecDeque, sync::Arc};

use super::{Recording, script::Script};
use crate::{
    sim::{Bot, Controls, Event, Outcome, Sim, Snapshot},
    units::Tick,
};

/// Where each tick of a playback comes from.
pub(super) enum TickSource {
    /// The simulation, driven by a script that overrides an optional bot.
    Script { bot: Option<Box<Bot>>, script: Script },
    /// The simulation, driven by these controls, one for each tick.
    Controls(Arc<[Controls]>),
    /// Interpolation between a recording's keyframes. The simulation is not stepped.
    Snapshots {
        /// Starts with the last stored snapshot that is not after `current`.
        stored: VecDeque<Snapshot>,
        current: Snapshot,
        recording: Arc<Recording>,
    },
}

/// A run that is being played.
pub struct Playback {
    sim: Sim,
    source: TickSource,
    end: Tick,
    controls: Controls,
}

impl Playback {
    pub(super) fn new(sim: Sim, source: TickSource, end: Tick) -> Self {
        Self { sim, source, end, controls: Controls::default() }
    }

    pub(super) fn sim(&self) -> &Sim {
        &self.sim
    }

    /// The state after the latest tick.
    pub fn snapshot(&self) -> &Snapshot {
        match &self.source {
            TickSource::Snapshots { current, .. } => current,
            _ => self.sim.snapshot(),
        }
    }

    /// The events of the latest tick.
    pub fn events(&self) -> &[Event] {
        match &self.source {
            TickSource::Snapshots { current, recording, .. } => {
                let from = recording.events.partition_point(|event| event.tick < current.tick);
                let rest = &recording.events[from..];
                &rest[..rest.partition_point(|event| event.tick <= current.tick)]
            }
            _ => self.sim.events(),
        }
    }

    /// The controls of the latest tick.
    pub fn controls(&self) -> Controls {
        self.controls
    }

    /// Plays one tick. Returns `false`, and does nothing, if the run is over.
    pub fn advance(&mut self) -> bool {
        let tick = self.snapshot().tick;
        if tick >= self.end || self.snapshot().outcome != Outcome::Driving {
            return false;
        }
        self.controls = match &mut self.source {
            TickSource::Script { bot, script } => {
                let bot_controls =
                    bot.as_mut().map(|bot| bot.drive(self.sim.level(), self.sim.snapshot()));
                script.override_controls(tick, bot_controls.unwrap_or_default())
            }
            TickSource::Controls(controls) => controls[tick.index()],
            TickSource::Snapshots { stored, current, recording } => {
                *current = interpolate(stored, tick.next());
                self.controls = recording.controls[tick.index()];
                return true;
            }
        };
        self.sim.step(self.controls);
        true
    }
}

/// Blends the two stored snapshots on either side of `tick`, and discards any earlier ones.
fn interpolate(stored: &mut VecDeque<Snapshot>, tick: Tick) -> Snapshot {
    while stored.get(1).is_some_and(|next| next.tick <= tick) {
        stored.pop_front();
    }
    let from = &stored[0];
    let to = stored.get(1).unwrap_or(from);
    let fraction = (tick.0 - from.tick.0) as f32 / (to.tick.0 - from.tick.0).max(1) as f32;
    Snapshot { tick, ..from.blend(to, fraction) }
}
