//! What a driver asks of its path follower in one tick, and the speeds that all drivers share.

use crate::level::VehicleId;

/// The speed, in m/s, for turning round and threading past things.
pub const CRAWL: f32 = 3.5;
/// The deceleration, in m/s², that a driver counts on when closing on something.
const EASY_BRAKING: f32 = 3.5;
/// The share of a short gap that a driver closes in a second.
const CLOSING_RATE: f32 = 0.9;

/// A position across the course, and a speed.
#[derive(Clone, Copy, Debug)]
pub struct LaneAndSpeed {
    /// Metres to the right of the course.
    pub lane: f32,
    /// Metres a second.
    pub speed: f32,
}

#[derive(Clone, Copy)]
pub struct DriveTarget<'a> {
    /// Metres to the right of the course.
    pub lane: f32,
    /// Metres a second.
    pub speed: f32,
    /// Whether the lane matters more than keeping well on the road in a bend.
    pub urgent: bool,
    /// Metres past the road's leeway that it may go.
    pub extra_leeway: f32,
    /// Whether it has eyes only for its target, and none for bends or obstacles.
    pub is_reckless: bool,
    /// Picks the cars not to avoid: those that the driver has not seen, or means to hit.
    pub ignore: &'a dyn Fn(&VehicleId) -> bool,
    /// Picks the cars that it passes, rather than follows, when they are slow.
    pub overtakes: &'a dyn Fn(&VehicleId) -> bool,
}

impl DriveTarget<'_> {
    /// For a careful driver, who keeps to the road and avoids every car.
    pub fn new(LaneAndSpeed { lane, speed }: LaneAndSpeed) -> Self {
        Self {
            lane,
            speed,
            urgent: false,
            extra_leeway: 0.0,
            is_reckless: false,
            ignore: &|_| false,
            overtakes: &|_| false,
        }
    }
}

/// The speed at which to close a gap of `metres` on something that moves at `speed`.
pub fn closing_speed(speed: f32, metres: f32) -> f32 {
    let stoppable = (2.0 * EASY_BRAKING * metres.max(0.0)).sqrt();
    (speed + (metres * CLOSING_RATE).min(stoppable)).max(0.0)
}

/// Metres that a car takes to stop from `speed`, at a `deceleration` in m/s².
pub fn stopping_distance(speed: f32, deceleration: f32) -> f32 {
    speed * speed / (2.0 * deceleration)
}
