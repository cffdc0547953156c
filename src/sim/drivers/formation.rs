//! Where a pursuer holds itself in relation to a player that it can see.

use super::{attack::ChaseTarget, pursuit::Sighting};
use crate::{level::spec::PursuerSpec, sim::VehicleState, units::smoothstep};

/// Metres between the bumpers of one follower and the next, and to the side of the one in front.
const FILE_GAP: f32 = 8.5;
const STAGGER: f32 = 2.2;
/// Metres to the side at which a car is out of another's way.
pub const ASIDE: f32 = 2.7;

/// A pursuer's place in the pack.
#[derive(Clone, Copy, Debug, Default)]
pub struct Standing {
    /// How many others are due to get at the player first.
    pub rank: usize,
    /// Whether one of those is still behind it, and must be let by.
    pub yielding: bool,
    /// Seconds of rest that it has left after its own attack.
    pub lull: f32,
}

impl Standing {
    /// The lane, from the player's, and the gap to stalk in. Followers hang back on either side,
    /// where each shows in a mirror, and all close in on a player who stops.
    pub fn formation(self, kind: &PursuerSpec, chase_target: &ChaseTarget) -> (f32, f32) {
        let moving = smoothstep(1.0, 2.0, chase_target.speed);
        let side = [1.0, -1.0][self.rank % 2];
        let offset = match self.rank {
            0 => 0.0,
            _ if moving < 0.5 => side * ASIDE,
            _ if self.yielding => ASIDE * chase_target.free_side(),
            _ if !chase_target.calm => side * STAGGER / 2.0,
            _ => side * STAGGER,
        };
        let stalking = kind.gap
            + self.rank as f32 * (FILE_GAP + chase_target.spacing.length)
            + kind.attack.fall_back * smoothstep(2.0, 4.0, self.lull);
        let boxing =
            if self.rank == 0 { 1.0 } else { -3.0 + (self.rank as f32 - 2.0).max(0.0) * 6.0 };
        (offset, boxing + (stalking - boxing) * moving)
    }
}

/// Whether it is about to pull out across the player's path, and should let them by first.
pub fn must_give_way(state: &VehicleState, lead: Sighting) -> bool {
    let (speed, way) = (lead.velocity.length(), lead.velocity.normalize_or_zero());
    let out = state.place() - lead.at;
    let (ahead, aside) = (out.dot(way), out.perp_dot(way));
    let closing = -state.facing().perp_dot(way) * aside.signum();
    let stopping = 7.0 + state.speed() * state.speed() / 8.0;
    speed > 8.0
        && (0.0..speed * 2.5).contains(&ahead)
        && closing > 0.4
        && (4.0..4.0 + stopping * closing).contains(&aside.abs())
}
