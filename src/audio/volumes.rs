//! The player's volume settings, which are saved with the rest of their settings.

use serde::{Deserialize, Serialize};

/// The volume of each group of sounds, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Volumes {
    /// Scales all of the others.
    pub master: f32,
    /// The player's own engine and starter.
    pub engine: f32,
    /// Pursuers, horns, tyres, weather and impacts.
    pub effects: f32,
    /// The background tones that swell with the danger.
    pub drone: f32,
}

impl Default for Volumes {
    fn default() -> Self {
        Self { master: 1.0, engine: 1.0, effects: 1.0, drone: 1.0 }
    }
}

impl Volumes {
    /// Limits each volume to the range from 0 to 1. NaN becomes 0.
    pub(super) fn clamped(self) -> Self {
        let clamp = |volume: f32| if volume > 0.0 { volume.min(1.0) } else { 0.0 };
        Self {
            master: clamp(self.master),
            engine: clamp(self.engine),
            effects: clamp(self.effects),
            drone: clamp(self.drone),
        }
    }
}
