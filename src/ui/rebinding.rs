//! Waits for the key, button, stick, wheel or pedal that the player wants for an action.

use bevy::prelude::*;

use crate::input::{Action, Binding, Calibration, PadInput, PlayerInput};

/// Seconds after which a rebinding is cancelled if nothing has been pressed.
const TIMEOUT: f32 = 6.0;
/// The same, once an axis has moved and has only to be let go.
const CALIBRATION_TIMEOUT: f32 = 20.0;

pub struct Rebinding {
    pub action: Action,
    seconds: f32,
    calibration: Calibration,
}

pub enum RebindingStep {
    Waiting,
    Cancelled,
    Chosen(Binding),
}

impl Rebinding {
    pub fn new(action: Action) -> Self {
        Self { action, seconds: 0.0, calibration: Calibration::default() }
    }

    /// What the player is to do next.
    pub fn prompt(&self) -> &'static str {
        if self.calibration.has_begun() {
            "all the way, then let go…"
        } else {
            "press a key or button…"
        }
    }

    /// Takes one frame's input. Escape cancels, unless the action is Pause.
    pub fn update(&mut self, input: &PlayerInput, seconds: f32) -> RebindingStep {
        self.seconds += seconds;
        let travel = self.calibration.update(&input.axis_moves, seconds);
        let press = input
            .presses
            .iter()
            .find(|press| matches!(press, Binding::Key(_) | Binding::Pad(PadInput::Button(_))));
        let timeout = if self.calibration.has_begun() { CALIBRATION_TIMEOUT } else { TIMEOUT };
        match (press, travel) {
            (Some(Binding::Key(KeyCode::Escape)), _) if self.action != Action::Pause => {
                RebindingStep::Cancelled
            }
            (Some(press), _) => RebindingStep::Chosen(*press),
            (None, Some(travel)) => {
                RebindingStep::Chosen(Binding::Pad(PadInput::from_travel(travel)))
            }
            (None, None) if self.seconds > timeout => RebindingStep::Cancelled,
            (None, None) => RebindingStep::Waiting,
        }
    }
}
