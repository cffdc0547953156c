//! Where each pursuer of a pack sits, between attacks, behind a player that it can see.

use super::chase_target::ChaseTarget;
use crate::{level::spec::PursuerSpec, units::smoothstep};

/// Metres between the bumpers of one follower and the next, and to the side of the one in front.
const FILE_GAP: f32 = 8.5;
const STAGGER: f32 = 2.2;
/// Metres to the side at which a car is out of another's way.
pub const ASIDE: f32 = 2.7;
/// The player's speeds, in m/s, between which the pack changes from boxing in to stalking.
const STOPPED: f32 = 1.0;
const MOVING: f32 = 2.0;
/// The seconds of rest left between which a pursuer comes back up from having fallen back.
const RETURNED: f32 = 2.0;
const RETURNS: f32 = 4.0;
/// The bumper gaps, in metres, for boxing in: the leader's, the next two's, and more for each other.
const BOXING_LEADER: f32 = 1.0;
const BOXING_FLANK: f32 = -3.0;
const BOXING_STEP: f32 = 6.0;

/// A pursuer's place in the pack's order.
#[derive(Clone, Copy, Debug, Default)]
pub struct PackPosition {
    /// How many others are due to get at the player first.
    pub rank: usize,
    /// Whether one of those is still behind it, and must be let by.
    pub is_yielding: bool,
    /// Seconds of rest that it has left after its own attack.
    pub rest_left: f32,
}

/// A place in the formation, measured from the player's car.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// Metres to the right.
    pub offset: f32,
    /// Metres behind, bumper to bumper.
    pub gap: f32,
}

impl PackPosition {
    /// Followers hang back on either side, where each shows in a mirror, and all close in on a
    /// player who stops.
    pub fn slot(self, kind: &PursuerSpec, target: &ChaseTarget) -> Slot {
        let moving = smoothstep(STOPPED, MOVING, target.speed);
        let side = [1.0, -1.0][self.rank % 2];
        let offset = match self.rank {
            0 => 0.0,
            _ if moving < 0.5 => side * ASIDE,
            _ if self.is_yielding => ASIDE * target.free_side(),
            _ if !target.is_straight => side * STAGGER / 2.0,
            _ => side * STAGGER,
        };
        let stalking = kind.gap
            + self.rank as f32 * (FILE_GAP + target.spacing.length)
            + kind.attack.fall_back * smoothstep(RETURNED, RETURNS, self.rest_left);
        let boxing = match self.rank {
            0 => BOXING_LEADER,
            rank => BOXING_FLANK + (rank as f32 - 2.0).max(0.0) * BOXING_STEP,
        };
        Slot { offset, gap: boxing + (stalking - boxing) * moving }
    }
}
