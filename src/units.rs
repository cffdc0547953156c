//! The axes, units, simulation clock and random number generator that the whole game shares.
//!
//! A *place* is `[east, north]` in metres. *World space* is x east, y up, z south. A car's own
//! space is x right, y up, z back, from the ground under its middle.

use std::{f32::consts::TAU, time::Duration};

use bevy::math::{Quat, Vec2, Vec3, ops, vec2, vec3};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// `[east, north]`, in metres.
pub type Place = Vec2;

/// Metres per second squared.
pub const GRAVITY: f32 = 9.81;
/// Multiply a speed in metres per second by this to get kilometres per hour.
pub const KMH_PER_MPS: f32 = 3.6;
/// The wipers sweep whenever the weather's rain is above this.
pub const WIPERS_FROM_RAIN: f32 = 0.05;
/// Seconds of run time for one sweep of the wipers, there and back. The first starts at tick 0.
pub const WIPER_PERIOD: f32 = 1.6;

/// The point in world space at `height` over a place.
pub fn world(place: Place, height: f32) -> Vec3 {
    vec3(place.x, height, -place.y)
}

/// The place under a point in world space.
pub fn place(point: Vec3) -> Place {
    vec2(point.x, -point.z)
}

/// Degrees clockwise from north.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Heading(pub f32);

impl Heading {
    /// The heading of a direction on the map, at least 0 and less than 360.
    pub fn of(direction: Vec2) -> Self {
        let degrees = ops::atan2(direction.x, direction.y).rem_euclid(TAU).to_degrees();
        Self(if degrees >= 360.0 { 0.0 } else { degrees })
    }

    /// The unit vector on the map.
    pub fn direction(self) -> Vec2 {
        Vec2::from(ops::sin_cos(self.0.to_radians()))
    }

    /// The rotation in world space that turns something facing north (-z) to this heading.
    pub fn rotation(self) -> Quat {
        Quat::from_rotation_y(-self.0.to_radians())
    }
}

/// The direction a quarter turn to the right of `direction`, on the map.
pub fn right_of(direction: Vec2) -> Vec2 {
    -direction.perp()
}

/// A count of simulation steps since the run began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tick(pub u32);

impl Tick {
    pub const PER_SECOND: u32 = 60;
    /// The length of one tick, in seconds.
    pub const SECONDS: f32 = 1.0 / Self::PER_SECOND as f32;
    pub const DURATION: Duration = Duration::from_nanos(1_000_000_000 / Self::PER_SECOND as u64);

    /// The tick that is nearest to this many seconds into the run.
    pub fn nearest(seconds: f32) -> Self {
        Self((seconds * Self::PER_SECOND as f32).round() as u32)
    }

    pub fn seconds(self) -> f32 {
        self.0 as f32 / Self::PER_SECOND as f32
    }

    /// Seconds from `earlier` to this tick, or 0 if `earlier` is in fact later.
    pub fn seconds_since(self, earlier: Self) -> f32 {
        Self(self.0.saturating_sub(earlier.0)).seconds()
    }

    /// The tick that comes this many seconds later, to the nearest tick.
    pub fn after(self, seconds: f32) -> Self {
        Self(self.0.saturating_add(Self::nearest(seconds).0))
    }

    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The generator behind every random choice: the same on all machines and in all `rand` releases.
pub type Rng = Xoshiro256PlusPlus;

/// What every random choice in a level comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Seed(pub u64);

impl Seed {
    /// An independent random stream for one purpose and index. Each user has its own, so that
    /// adding a forest does not move the hills.
    pub fn rng(self, purpose: &str, index: usize) -> Rng {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&self.0.to_le_bytes());
        hasher.update(&(index as u64).to_le_bytes());
        hasher.update(purpose.as_bytes());
        Rng::from_seed(hasher.finalize().into())
    }
}

/// A side of a car or of a road.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Left,
    Right,
}

impl Side {
    /// The side on which something lies that is this far to the right.
    pub fn of(right: f32) -> Self {
        if right < 0.0 { Self::Left } else { Self::Right }
    }

    /// -1 for the left, and 1 for the right.
    pub fn sign(self) -> f32 {
        if self == Self::Left { -1.0 } else { 1.0 }
    }

    pub fn opposite(self) -> Self {
        Self::of(-self.sign())
    }
}

/// Eases from 0 at `from` to 1 at `to`; `from` may be the larger.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Moves `value` towards `target` by at most `step`.
pub fn approach(value: f32, target: f32, step: f32) -> f32 {
    value + (target - value).clamp(-step, step)
}
