//! Where another car is, to the driver's ear.

use std::f32::consts::TAU;

use bevy::math::{Vec3, ops};

use crate::sim::VehicleState;

/// Metres a second.
const SPEED_OF_SOUND: f32 = 343.0;
/// Metres at which a car is half as loud as it is alongside. Nearer than in life, a pursuer
/// would be drowned by the player's own engine until it was too late to matter.
const HALF_LOUD: f32 = 22.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Bearing {
    pub metres: f32,
    /// Towards it, in the listening car's own space.
    way: Vec3,
    /// What its pitch is multiplied by.
    pub doppler: f32,
}

impl Bearing {
    pub fn of(source: &VehicleState, listener: &VehicleState) -> Self {
        let apart = source.position - listener.position;
        let way = apart.normalize_or_zero();
        let along = |car: &VehicleState| car.velocity.dot(way).clamp(-150.0, 150.0);
        Self {
            metres: apart.length(),
            way: listener.rotation.inverse() * way,
            doppler: (SPEED_OF_SOUND + along(listener)) / (SPEED_OF_SOUND + along(source)),
        }
    }

    pub fn loudness(self) -> f32 {
        HALF_LOUD / (HALF_LOUD + self.metres) * crate::units::smoothstep(400.0, 200.0, self.metres)
    }

    /// From -1, left, to 1. It is widened, so that a car pulling out behind is heard to do so.
    pub fn pan(self) -> f32 {
        0.85 * self.way.x * 2.0 / (1.0 + self.way.x.abs())
    }

    /// The share of its treble that comes through the air and the back of the car.
    pub fn clarity(self) -> f32 {
        (1.0 - 0.25 * self.way.z.max(0.0)) * (0.25 + 0.75 * 60.0 / (60.0 + self.metres))
    }

    pub fn words(self) -> &'static str {
        let eighths = (ops::atan2(self.way.x, -self.way.z) / TAU * 8.0).round().rem_euclid(8.0);
        [
            "ahead",
            "ahead right",
            "right",
            "behind right",
            "behind",
            "behind left",
            "left",
            "ahead left",
        ][eighths as usize % 8]
    }
}
