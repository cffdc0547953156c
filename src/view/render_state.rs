//! The view's input: the resource that the game or a headless tool sets to say what to draw.

use std::sync::Arc;

use bevy::prelude::*;

use super::ViewOptions;
use crate::{
    level::Level,
    sim::{PreparedLevel, Snapshot},
};

/// The level, and the moment of a run in it, that the view draws.
#[derive(Resource, Clone)]
pub struct RenderState {
    pub prepared: Arc<PreparedLevel>,
    pub snapshot: Snapshot,
    /// The time since the run began, which may lie between ticks.
    pub seconds: f32,
}

impl RenderState {
    pub fn new(prepared: Arc<PreparedLevel>, snapshot: Snapshot) -> Self {
        Self { prepared, seconds: snapshot.tick.seconds(), snapshot }
    }

    /// Interpolates between two ticks. `fraction` runs from 0 at `from` to 1 at `to`.
    pub fn between(
        prepared: Arc<PreparedLevel>,
        from: &Snapshot,
        to: &Snapshot,
        fraction: f32,
    ) -> Self {
        Self {
            prepared,
            snapshot: from.blend(to, fraction),
            seconds: from.tick.seconds().lerp(to.tick.seconds(), fraction),
        }
    }

    pub fn level(&self) -> &Level {
        &self.prepared.level
    }

    /// The distance in metres at which surfaces vanish into the haze. Lamps show from further away.
    pub(super) fn draw_distance(&self, options: &ViewOptions) -> f32 {
        (self.snapshot.weather.visibility * 0.6).clamp(20.0, options.quality.max_draw_distance())
    }
}
