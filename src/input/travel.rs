//! The calibration of a wheel, a pedal or a trigger that arrives as an axis.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// A model of controller, told from others by a hash of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ControllerId(u32);

impl ControllerId {
    pub fn from_name(name: &str) -> Self {
        let [a, b, c, d, ..] = *blake3::hash(name.as_bytes()).as_bytes();
        Self(u32::from_le_bytes([a, b, c, d]))
    }
}

/// The stretch of one controller's axis that works an action. An axis runs from -1 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Travel {
    pub controller: ControllerId,
    pub axis: GamepadAxis,
    /// Where the axis is when it is let go.
    pub rest: f32,
    /// Where it has its full effect.
    pub full: f32,
}

impl Travel {
    /// How far `position` is along the travel, from 0 to 1.
    pub fn fraction(self, position: f32) -> f32 {
        let fraction = (position - self.rest) / (self.full - self.rest);
        // The numbers may have been typed into the settings file.
        if fraction.is_finite() { fraction.clamp(0.0, 1.0) } else { 0.0 }
    }

    /// Whether it rests at one end, as a pedal does, rather than in the middle, as a wheel does.
    pub fn is_pedal(self) -> bool {
        self.rest.abs() > 0.5
    }

    /// Whether both go the same way along the same axis.
    pub fn overlaps(self, other: Self) -> bool {
        self.controller == other.controller
            && self.axis == other.axis
            && (self.full > self.rest) == (other.full > other.rest)
    }
}
