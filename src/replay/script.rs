//! A scenario's `driver` key and `[[input]]` tables, and the [`Script`] that turns those inputs
//! into controls tick by tick.

use std::collections::VecDeque;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{sim::Controls, units::Tick};

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DriverKind {
    /// Follows the [[input]] tables.
    #[default]
    Script,
    /// Drives to the goal by itself, watching its mirrors.
    Bot,
    /// The same bot with no sense of what is behind it.
    Blind,
}

/// Each value holds until a later input changes it. It overrules a bot or recorded controls.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// Seconds from the start.
    #[schemars(range(min = 0))]
    pub at: f32,
    #[schemars(range(min = 0, max = 1))]
    throttle: Option<f32>,
    /// Held at a standstill, it reverses.
    #[schemars(range(min = 0, max = 1))]
    brake: Option<f32>,
    /// -1 is left, 1 is right.
    #[schemars(range(min = -1, max = 1))]
    steer: Option<f32>,
    handbrake: Option<bool>,
    lights: Option<bool>,
    engine: Option<bool>,
    main_beam: Option<bool>,
    /// Dips the centre mirror.
    dip: Option<bool>,
    horn: Option<bool>,
    /// Puts a stuck car back on the road.
    recover: Option<bool>,
}

impl Input {
    /// This input, with the values that it leaves out taken from `earlier`.
    fn merged_over(&self, earlier: &Self) -> Self {
        Self {
            at: self.at,
            throttle: self.throttle.or(earlier.throttle),
            brake: self.brake.or(earlier.brake),
            steer: self.steer.or(earlier.steer),
            handbrake: self.handbrake.or(earlier.handbrake),
            lights: self.lights.or(earlier.lights),
            engine: self.engine.or(earlier.engine),
            main_beam: self.main_beam.or(earlier.main_beam),
            dip: self.dip.or(earlier.dip),
            horn: self.horn.or(earlier.horn),
            recover: self.recover.or(earlier.recover),
        }
    }

    fn apply(&self, mut controls: Controls) -> Controls {
        controls = self.throttle.map_or(controls, |it| controls.with_throttle(it));
        controls = self.brake.map_or(controls, |it| controls.with_brake(it));
        controls = self.steer.map_or(controls, |it| controls.with_steer(it));
        controls.handbrake = self.handbrake.unwrap_or(controls.handbrake);
        controls.lights = self.lights.unwrap_or(controls.lights);
        controls.engine = self.engine.unwrap_or(controls.engine);
        controls.main_beam = self.main_beam.unwrap_or(controls.main_beam);
        controls.dip = self.dip.unwrap_or(controls.dip);
        controls.horn = self.horn.unwrap_or(controls.horn);
        controls.recover = self.recover.unwrap_or(controls.recover);
        controls
    }
}

/// Plays a scenario's inputs in order.
pub(super) struct Script {
    /// The inputs that are not due yet.
    pending: VecDeque<Input>,
    /// All the earlier inputs, merged.
    held: Input,
}

impl Script {
    /// `inputs` must be sorted by time.
    pub fn new(inputs: &[Input]) -> Self {
        Self { pending: inputs.iter().copied().collect(), held: Input::default() }
    }

    /// Overrides `controls` with every value that the script has set up to `tick`.
    pub fn override_controls(&mut self, tick: Tick, controls: Controls) -> Controls {
        while let Some(input) = self.pending.pop_front_if(|it| Tick::nearest(it.at) <= tick) {
            self.held = input.merged_over(&self.held);
        }
        self.held.apply(controls)
    }
}
