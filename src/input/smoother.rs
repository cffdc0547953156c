//! The player's hands and feet: from each frame's intent to each tick's controls.

use std::collections::BTreeMap;

use super::{Action, PlayerInput};
use crate::{
    level::spec::Steering,
    sim::Controls,
    units::{Tick, approach},
};

/// The fewest ticks for which a tapped key counts as held, however quick the tap.
const TAP_TICKS: u8 = 3;

#[derive(Debug, Default)]
pub struct InputSmoother {
    switches: Controls,
    /// Ticks for which each tapped action is still held.
    latched: BTreeMap<Action, u8>,
    /// Where the keys have eased the wheel to.
    wheel: f32,
}

impl InputSmoother {
    /// With the switches as these controls have them.
    pub fn resting_on(switches: Controls) -> Self {
        Self { switches, ..Self::default() }
    }

    /// Takes in a frame's presses. A frame may have no tick, so they are kept until one comes.
    pub fn latch_presses(&mut self, player_input: &PlayerInput) {
        for action in &player_input.taps {
            match action {
                Action::Lights => self.switches.lights ^= true,
                Action::MainBeam => self.switches.main_beam ^= true,
                Action::Engine => self.switches.engine ^= true,
                Action::Dip => self.switches.dip ^= true,
                // A stick or trigger that is still held has a value of its own.
                _ if player_input.analogue(*action) > 0.0 => {}
                _ => drop(self.latched.insert(*action, TAP_TICKS)),
            }
        }
    }

    pub fn tick(&mut self, player_input: &PlayerInput, steering: &Steering) -> Controls {
        let key = |action: Action| {
            f32::from(player_input.key(action) || self.latched.contains_key(&action))
        };
        let value = |action: Action| key(action).max(player_input.analogue(action));
        let wanted = key(Action::Right) - key(Action::Left);
        let [out, back] = steering.key_ease;
        self.wheel = approach(
            self.wheel,
            wanted,
            Tick::SECONDS / if wanted != 0.0 && wanted * self.wheel >= 0.0 { out } else { back },
        );
        // Fine near the middle, and still all the way at the end.
        let stick = player_input.analogue(Action::Right) - player_input.analogue(Action::Left);
        let mut controls = self
            .switches
            .with_throttle(value(Action::Throttle))
            .with_brake(value(Action::Brake))
            .with_steer(self.wheel + stick * (0.5 + 0.5 * stick.abs()));
        [controls.handbrake, controls.horn, controls.recover] =
            [Action::Handbrake, Action::Horn, Action::Recover].map(|action| value(action) > 0.5);
        self.latched.retain(|_, ticks| {
            *ticks -= 1;
            *ticks > 0
        });
        controls
    }
}
