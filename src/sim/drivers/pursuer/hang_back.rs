//! Keeps a pursuer a set distance behind the player, also while it cannot sense them.

use crate::{
    sim::drivers::drive_target::closing_speed,
    units::{Tick, smoothstep},
};

/// The most, in m/s, by which it goes slower than the player to drop back.
const DROP_BACK_SPEED: f32 = 11.0;
/// It expects the player to take bends at this share of its own speed for them.
const BEND_SHARE: f32 = 0.85;
/// The speed, in m/s, that it expects of a player whom it has not yet seen.
const USUAL_PACE: f32 = 25.0;
/// The rate, in m/s², at which it forgets how fast the player can go.
const PACE_DECAY: f32 = 0.15;
/// Behind a player whose pace rises between these speeds, in m/s, it keeps ever closer, down to this
/// many metres. Otherwise it would never catch up again.
const BRISK_PACE: f32 = 29.0;
const FLAT_OUT_PACE: f32 = 36.0;
const FLAT_OUT_GAP: f32 = 70.0;

/// Metres from which it keeps to its own side of the road.
const WELL_BEHIND: f32 = 20.0;

/// The most times further that the player is taken to be by road than in a straight line.
const LONGEST_DETOUR: f32 = 4.0;

/// What a pursuer reckons of the player's speed and distance.
#[derive(Debug)]
pub struct PlayerEstimate {
    /// Metres to the player.
    gap: f32,
    speed: f32,
    /// The player's speed on an open road, as lately seen.
    pace: f32,
}

impl Default for PlayerEstimate {
    fn default() -> Self {
        Self { gap: 0.0, speed: 0.0, pace: USUAL_PACE }
    }
}

impl PlayerEstimate {
    /// Takes in the player's speed, and how far they are in a straight line. By road they may be
    /// much further, as across a hairpin.
    pub fn observe(&mut self, own_speed: f32, speed: f32, distance: f32) {
        let by_road = self.gap + (speed - own_speed) * Tick::SECONDS;
        self.gap = by_road.clamp(distance, distance * LONGEST_DETOUR);
        self.speed = speed;
        self.pace = speed.max(self.pace - PACE_DECAY * Tick::SECONDS);
    }

    /// Takes in how far ahead the player is along its own course.
    pub fn measure(&mut self, gap: f32) {
        self.gap = gap;
    }

    /// Goes on for a tick without sensing them. `speed_limit` is its own, on this part of the road.
    pub fn guess(&mut self, own_speed: f32, speed_limit: f32) {
        self.speed = self.pace.min(speed_limit * BEND_SHARE);
        self.gap += (self.speed - own_speed) * Tick::SECONDS;
    }

    pub fn pace(&self) -> f32 {
        self.pace
    }

    /// Whether it is too far back for the player's lane to matter.
    pub fn is_well_behind(&self) -> bool {
        self.gap > WELL_BEHIND
    }

    /// The speed that brings it to this many metres behind the player.
    pub fn speed_to_keep(&self, gap: f32) -> f32 {
        let haste = smoothstep(BRISK_PACE, FLAT_OUT_PACE, self.pace);
        let gap = gap - (gap - FLAT_OUT_GAP).max(0.0) * haste;
        closing_speed(self.speed, self.gap - gap).max(self.speed - DROP_BACK_SPEED)
    }
}
