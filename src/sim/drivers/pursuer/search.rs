//! A searcher's halt: it stops, idles and listens, sweeps its spotlight round once, and moves on.

use std::f32::consts::FRAC_PI_2;

use rand::RngExt;

use crate::{
    sim::VehicleState,
    units::{Rng, Side, Tick, smoothstep},
};

/// Below this speed, in m/s, it has stopped.
const STOPPED: f32 = 0.5;
/// Seconds for which it listens, sweeps, and then waits in the dark again.
const LISTENING: f32 = 1.5;
const SWEEPING: f32 = 6.5;
const LINGERING: f32 = 1.0;
/// Radians to each side that the spotlight reaches.
const REACH: f32 = FRAC_PI_2 * 1.35;

#[derive(Debug)]
pub struct Halt {
    /// Seconds since it came to rest.
    seconds: f32,
    starts_from: Side,
}

impl Halt {
    pub fn new(rng: &mut Rng) -> Self {
        Self { seconds: 0.0, starts_from: if rng.random() { Side::Left } else { Side::Right } }
    }

    /// Goes on for a tick. Returns whether it is over.
    pub fn advance(&mut self, state: &VehicleState) -> bool {
        if self.seconds > 0.0 || state.speed() < STOPPED {
            self.seconds += Tick::SECONDS;
        }
        self.seconds > LISTENING + SWEEPING + LINGERING
    }

    /// The spotlight's angle, in radians to the right, while it is on.
    pub fn spotlight(&self) -> Option<f32> {
        let sweep = self.seconds - LISTENING;
        let across = 1.0 - 2.0 * smoothstep(0.0, SWEEPING, sweep);
        (0.0..SWEEPING).contains(&sweep).then_some(across * REACH * self.starts_from.sign())
    }
}
