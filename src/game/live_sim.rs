//! Runs the fixed-timestep simulation in real time, and interpolates between ticks for drawing.

use std::{sync::Arc, time::Duration};

use bevy::time::{Real, Time};

use crate::{
    sim::{Outcome, PreparedLevel, RunConfig, Sim, Snapshot},
    units::Tick,
    view::RenderState,
};

/// The most time that one frame can add, so that the game does not jump ahead after a stall.
const MAX_FRAME_DURATION: Duration = Duration::from_millis(250);

/// The time by which this frame advances the game.
pub(super) fn frame_duration(time: &Time<Real>) -> Duration {
    time.delta().min(MAX_FRAME_DURATION)
}

/// Steps a simulation in real time. The frame rate decides only when ticks happen.
pub struct LiveSim {
    pub sim: Sim,
    /// The state before the last tick.
    previous: Snapshot,
    /// Time that has passed but has not been simulated yet.
    accumulator: Duration,
}

impl LiveSim {
    pub fn new(prepared: Arc<PreparedLevel>, config: impl Into<RunConfig>) -> Self {
        let sim = Sim::new(prepared, config);
        Self { previous: sim.snapshot().clone(), sim, accumulator: Duration::ZERO }
    }

    /// Calls `tick`, which steps the simulation, once for each tick that is due after `elapsed`.
    pub fn advance(&mut self, elapsed: Duration, mut tick: impl FnMut(&mut Sim)) {
        self.accumulator += elapsed;
        while self.accumulator >= Tick::DURATION {
            self.accumulator -= Tick::DURATION;
            self.previous.clone_from(self.sim.snapshot());
            if self.previous.outcome == Outcome::Driving {
                tick(&mut self.sim);
            }
        }
    }

    /// Call this after stepping `sim` directly, so that drawing does not blend from a stale state.
    pub(super) fn reset_interpolation(&mut self) {
        self.previous.clone_from(self.sim.snapshot());
    }

    pub fn render_state(&self) -> RenderState {
        RenderState::between(
            self.sim.prepared().clone(),
            &self.previous,
            self.sim.snapshot(),
            self.accumulator.div_duration_f32(Tick::DURATION),
        )
    }
}
