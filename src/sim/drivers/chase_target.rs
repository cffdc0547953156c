//! The player's position and speed, measured along the course of a pursuer that is close to them.

use super::spacing::Spacing;

/// Metres to the side beyond which two cars are in different lanes.
const LANE_APART: f32 = 1.0;
/// Metres by which a pursuer will overstep its leeway to keep clear of the player.
const OVERSTEP: f32 = 0.6;

#[derive(Clone, Copy, Debug)]
pub struct ChaseTarget {
    /// Metres ahead, middle to middle.
    pub ahead: f32,
    /// Metres to the right of the course.
    pub lane: f32,
    /// Negative if the player is coming the other way.
    pub speed: f32,
    /// Metres a second to the right.
    pub drift: f32,
    /// Whether the road ahead is straight enough for an attack to be seen and answered.
    pub is_straight: bool,
    /// Metres that a car may stray from the course here.
    pub leeway: f32,
    pub own_lane: f32,
    pub own_speed: f32,
    /// The speed that the coming bends allow the pursuer.
    pub speed_limit: f32,
    pub spacing: Spacing,
}

impl ChaseTarget {
    /// Metres from the pursuer's front bumper to the player's rear one.
    pub fn gap(&self) -> f32 {
        self.ahead - self.spacing.length
    }

    /// Whether the course is too tight for any change of lane.
    pub fn is_among_trees(&self) -> bool {
        self.leeway == 0.0
    }

    /// Whether the pursuer could drive in this lane. It goes a little further out than the player has.
    pub fn has_room_at(&self, lane: f32) -> bool {
        lane.abs() < (self.leeway + OVERSTEP).max(self.lane.abs() + OVERSTEP)
    }

    /// Metres sideways between the two cars' middles.
    pub fn sideways(&self) -> f32 {
        (self.lane - self.own_lane).abs()
    }

    pub fn is_in_another_lane(&self) -> bool {
        self.sideways() > LANE_APART
    }

    /// The side of the player on which to keep clear, as -1 or 1: the pursuer's present side, if
    /// the road has room there.
    pub fn free_side(&self) -> f32 {
        let side = (self.own_lane - self.lane).signum();
        let is_alongside =
            self.ahead.abs() < 2.0 * self.spacing.length && self.is_in_another_lane();
        let has_room = self.lane * side + self.spacing.passing() < self.leeway + OVERSTEP;
        if is_alongside || has_room { side } else { -side }
    }
}
