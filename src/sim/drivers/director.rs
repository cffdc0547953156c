//! Gives the hunt its rhythm. The director decides one thing: whether the pack presses the player or
//! hangs back. It moves nobody and tells nobody where the player is.
//!
//! A hunt begins with the pack pressing. A player who foils several attacks in a row, or whose last
//! foil is followed by a pursuer's crash, earns a quiet: the pack falls back out of sight, returns as distant
//! lights, and presses again. One who takes several blows gets only a short respite.

use rand::RngExt;

use crate::{
    sim::Difficulty,
    units::{Rng, Seed, Tick},
};

/// The shortest and longest seconds of a quiet, of distant lights, and of a respite.
const QUIET_SECONDS: [f32; 2] = [25.0, 30.0];
const DISTANT_SECONDS: [f32; 2] = [11.0, 14.0];
const RESPITE_SECONDS: [f32; 2] = [4.0, 6.0];
/// After this many seconds on the player's tail, on normal, this many foils in a row are enough for a quiet.
const TIRING_SECONDS: f32 = 16.0;
const FOILS_WHEN_TIRED: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pressure {
    Quiet,
    Distant,
    Respite,
    Press,
}

pub struct Director {
    pressure: Pressure,
    /// When the pack stops hanging back like this.
    ends: Tick,
    foils_in_a_row: u32,
    blows: u32,
    /// How long the pack has been close behind the player in this press.
    close_seconds: f32,
    difficulty: Difficulty,
    rng: Rng,
}

impl Director {
    pub fn new(seed: Seed, difficulty: Difficulty) -> Self {
        Self {
            pressure: Pressure::Press,
            ends: Tick(0),
            foils_in_a_row: 0,
            blows: 0,
            close_seconds: 0.0,
            difficulty,
            rng: seed.rng("director", 0),
        }
    }

    pub fn pressure(&self) -> Pressure {
        self.pressure
    }

    /// Moves on by a tick. `is_close` says whether a pursuer is on the player's tail.
    pub fn update(&mut self, now: Tick, is_close: bool) {
        match self.pressure {
            Pressure::Press => {
                self.close_seconds += Tick::SECONDS * f32::from(is_close);
                let is_tired = self.close_seconds * self.difficulty.time_scale() > TIRING_SECONDS;
                let needed =
                    if is_tired { FOILS_WHEN_TIRED } else { self.difficulty.foils_for_quiet() };
                if self.foils_in_a_row >= needed {
                    self.hang_back(Pressure::Quiet, QUIET_SECONDS, now);
                }
            }
            _ if now < self.ends => {}
            Pressure::Quiet => self.hang_back(Pressure::Distant, DISTANT_SECONDS, now),
            Pressure::Distant | Pressure::Respite => self.start_pressing(),
        }
    }

    /// Starts to press afresh.
    pub fn start_pressing(&mut self) {
        self.pressure = Pressure::Press;
        self.foils_in_a_row = 0;
        self.blows = 0;
        self.close_seconds = 0.0;
    }

    /// The player has answered an attack.
    pub fn note_foil(&mut self) {
        self.foils_in_a_row += 1;
    }

    /// An attack has landed.
    pub fn note_blow(&mut self, now: Tick) {
        self.foils_in_a_row = 0;
        self.blows += 1;
        if self.pressure == Pressure::Press && self.blows >= self.difficulty.blows_before_respite()
        {
            self.hang_back(Pressure::Respite, RESPITE_SECONDS, now);
        }
    }

    /// A pursuer has crashed out.
    pub fn note_wreck(&mut self, now: Tick) {
        if self.pressure == Pressure::Press && self.foils_in_a_row > 0 {
            self.hang_back(Pressure::Quiet, QUIET_SECONDS, now);
        }
    }

    fn hang_back(&mut self, pressure: Pressure, [least, most]: [f32; 2], now: Tick) {
        self.pressure = pressure;
        self.ends = now.after(self.rng.random_range(least..most) * self.difficulty.time_scale());
    }
}
