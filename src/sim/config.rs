//! What is chosen before a run begins: the difficulty, and where the car starts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    level::Level,
    units::{Heading, Place},
};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Difficulty {
    Easy,
    #[default]
    Normal,
    Hard,
}

impl Difficulty {
    pub const ALL: [Self; 3] = [Self::Easy, Self::Normal, Self::Hard];

    pub fn name(self) -> &'static str {
        ["easy", "normal", "hard"][self as usize]
    }

    /// Multiplies the harm of an attack.
    pub(super) fn harm_scale(self) -> f32 {
        [0.55, 1.0, 1.4][self as usize]
    }

    /// How many attacks in a row the player must foil before the pack falls back out of sight.
    pub(super) fn foils_for_quiet(self) -> u32 {
        [2, 3, 4][self as usize]
    }

    /// How many blows the pack lands before it drops back for a moment.
    pub(super) fn blows_before_respite(self) -> u32 {
        [2, 3, 4][self as usize]
    }

    /// Multiplies the time that the player is given: warnings, rests between attacks, being held.
    pub(super) fn time_scale(self) -> f32 {
        [1.4, 1.0, 0.8][self as usize]
    }
}

/// All that decides how a run of a level begins.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RunConfig {
    pub difficulty: Difficulty,
    /// Where the player's car stands instead of at the level's start, as after a hot reload.
    pub start_override: Option<(Place, Heading)>,
}

impl RunConfig {
    /// Whether the player's car starts inside this level's bounds.
    pub fn is_on_map(&self, level: &Level) -> bool {
        self.start_override
            .is_none_or(|(at, heading)| level.bounds().contains(at) && heading.0.is_finite())
    }
}

impl From<Difficulty> for RunConfig {
    fn from(difficulty: Difficulty) -> Self {
        Self { difficulty, start_override: None }
    }
}
