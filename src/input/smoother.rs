//! Turns each frame's [`PlayerInput`] into each simulation tick's [`Controls`]. It toggles the
//! switches, eases keyboard steering, and holds short taps until a tick has seen them.

use std::collections::BTreeMap;

use super::{Action, PlayerInput};
use crate::{
    level::spec::Steering,
    sim::Controls,
    units::{Tick, approach},
};

/// The fewest ticks for which a tapped key counts as held, however quick the tap.
const TAP_TICKS: u8 = 3;
/// An on/off control that is bound to a stick or a trigger is on past this fraction of its travel.
const ON_THRESHOLD: f32 = 0.5;

#[derive(Debug, Default)]
pub struct InputSmoother {
    /// The state of the toggles: lights, main beam, engine and dip.
    switches: Controls,
    /// Ticks for which each tapped action is still held.
    latched: BTreeMap<Action, u8>,
    /// The steering from the keys after easing, from -1 (left) to 1 (right).
    wheel: f32,
}

impl InputSmoother {
    /// Starts with the toggles set as they are in `switches`.
    pub fn with_switches(switches: Controls) -> Self {
        Self { switches, ..Self::default() }
    }

    /// Stores a frame's presses. A frame may have no tick, so they are kept until one comes.
    pub fn latch_presses(&mut self, player_input: &PlayerInput) {
        for action in &player_input.taps {
            match action {
                Action::Lights => self.switches.lights ^= true,
                Action::MainBeam => self.switches.main_beam ^= true,
                Action::Engine => self.switches.engine ^= true,
                Action::Dip => self.switches.dip ^= true,
                // A stick or trigger that is still held has a value of its own.
                _ if player_input.analogue(*action) > 0.0 => {}
                _ => {
                    self.latched.insert(*action, TAP_TICKS);
                }
            }
        }
    }

    /// Returns the controls for the next tick.
    pub fn tick(&mut self, player_input: &PlayerInput, steering: &Steering) -> Controls {
        let key = |action: Action| {
            f32::from(player_input.key(action) || self.latched.contains_key(&action))
        };
        let value = |action: Action| key(action).max(player_input.analogue(action));
        let wanted = key(Action::Right) - key(Action::Left);
        let [turn_seconds, return_seconds] = steering.key_ease;
        let turning_further = wanted != 0.0 && wanted * self.wheel >= 0.0;
        let ease_seconds = if turning_further { turn_seconds } else { return_seconds };
        self.wheel = approach(self.wheel, wanted, Tick::SECONDS / ease_seconds);
        // The stick's response curve gives fine control near the centre, and still reaches full lock.
        let stick = player_input.analogue(Action::Right) - player_input.analogue(Action::Left);
        let mut controls = self
            .switches
            .with_throttle(value(Action::Throttle))
            .with_brake(value(Action::Brake))
            .with_steer(self.wheel + stick * (0.5 + 0.5 * stick.abs()));
        controls.handbrake = value(Action::Handbrake) > ON_THRESHOLD;
        controls.horn = value(Action::Horn) > ON_THRESHOLD;
        controls.recover = value(Action::Recover) > ON_THRESHOLD;
        self.latched.retain(|_, ticks| {
            *ticks -= 1;
            *ticks > 0
        });
        controls
    }
}
