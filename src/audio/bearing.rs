//! Spatial audio: which cars can be heard, and how their position and speed relative to the
//! player's car change their sound. The sounds and the captions both use this.

use std::f32::consts::TAU;

use bevy::math::{Vec3, ops};

use crate::{
    sim::{Snapshot, VehicleState},
    units::smoothstep,
};

/// Only this many other cars are heard at once, so that a large pack costs no more than a small one.
const MAX_AUDIBLE_CARS: usize = 4;
/// In metres a second.
const SPEED_OF_SOUND: f32 = 343.0;
/// The Doppler shift ignores speed beyond this many metres a second, so that it stays finite.
const MAX_DOPPLER_SPEED: f32 = 150.0;
/// The distance, in metres, at which a car is half as loud as it is alongside. With a realistic,
/// shorter distance, the player's own engine would drown out a pursuer until it was too late.
const HALF_GAIN_DISTANCE: f32 = 22.0;
/// Between these distances, in metres, a car fades out altogether.
const FADE_START_DISTANCE: f32 = 200.0;
const SILENT_DISTANCE: f32 = 400.0;
/// The pan of a sound that is directly to the right.
pub(super) const MAX_PAN: f32 = 0.85;
/// The fraction by which the car's body lowers the cutoff of a sound that is directly behind.
const REAR_MUFFLING: f32 = 0.25;
/// The fraction by which the air lowers the cutoff of a very distant sound.
const AIR_MUFFLING: f32 = 0.75;
/// The distance, in metres, at which the air has half of that effect.
const HALF_MUFFLING_DISTANCE: f32 = 60.0;

/// Clockwise from straight ahead.
const DIRECTION_NAMES: [&str; 8] = [
    "ahead",
    "ahead right",
    "right",
    "behind right",
    "behind",
    "behind left",
    "left",
    "ahead left",
];

/// The other cars that can be heard, nearest first.
pub(super) fn audible_cars(snapshot: &Snapshot) -> Vec<&VehicleState> {
    let distance_squared =
        |car: &VehicleState| car.position.distance_squared(snapshot.player().position);
    let mut audible: Vec<_> = snapshot.others().filter(|car| car.rpm > 0.0 || car.horn).collect();
    audible.sort_by(|a, b| distance_squared(a).total_cmp(&distance_squared(b)));
    audible.truncate(MAX_AUDIBLE_CARS);
    audible
}

/// Where a car that makes a sound is, relative to the listener's car.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bearing {
    /// In metres.
    pub distance: f32,
    /// The unit vector towards the source, in the local space of the listener's car.
    direction: Vec3,
    /// The factor by which the Doppler effect multiplies the source's frequencies.
    pub doppler: f32,
}

impl Bearing {
    pub fn of(source: &VehicleState, listener: &VehicleState) -> Self {
        let offset = source.position - listener.position;
        let direction = offset.normalize_or_zero();
        let radial_speed = |car: &VehicleState| {
            car.velocity.dot(direction).clamp(-MAX_DOPPLER_SPEED, MAX_DOPPLER_SPEED)
        };
        Self {
            distance: offset.length(),
            direction: listener.rotation.inverse() * direction,
            doppler: (SPEED_OF_SOUND + radial_speed(listener))
                / (SPEED_OF_SOUND + radial_speed(source)),
        }
    }

    /// The factor by which distance reduces the source's amplitude.
    pub fn gain(self) -> f32 {
        let fade = smoothstep(SILENT_DISTANCE, FADE_START_DISTANCE, self.distance);
        HALF_GAIN_DISTANCE / (HALF_GAIN_DISTANCE + self.distance) * fade
    }

    /// From -1 (left) to 1 (right). Small angles are exaggerated, so that the player can hear a
    /// car pull out behind them.
    pub fn pan(self) -> f32 {
        MAX_PAN * self.direction.x * 2.0 / (1.0 + self.direction.x.abs())
    }

    /// The factor by which the air and the back of the car lower the source's low-pass cutoff.
    pub fn cutoff_factor(self) -> f32 {
        let through_body = 1.0 - REAR_MUFFLING * self.direction.z.max(0.0);
        let through_air = (1.0 - AIR_MUFFLING)
            + AIR_MUFFLING * HALF_MUFFLING_DISTANCE / (HALF_MUFFLING_DISTANCE + self.distance);
        through_body * through_air
    }

    /// The nearest of eight directions, such as "behind left".
    pub fn direction_name(self) -> &'static str {
        let turns = ops::atan2(self.direction.x, -self.direction.z) / TAU;
        let octant = (turns * 8.0).round().rem_euclid(8.0);
        DIRECTION_NAMES[octant as usize % 8]
    }
}
