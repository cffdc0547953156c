//! A pursuer that passes for traffic. Real traffic would overtake a player who slows, and carry on
//! past one who turns off, so either test gives it away.

use crate::{
    level::{Level, NodeId},
    sim::{
        VehicleState,
        drivers::{
            pursuit::Sighting,
            route::{entry_node, is_off_road},
        },
    },
    units::Tick,
};

/// Metres behind the player at which it follows.
pub const GAP: f32 = 48.0;
/// A test counts within this many metres.
const TEST_RANGE: f32 = 90.0;
/// It is found out behind a player who stays under this many m/s for this many seconds.
const DAWDLING: f32 = 9.0;
const DAWDLING_SECONDS: f32 = 4.0;
/// It is found out by a player who has turned off by a road that is this many metres narrower.
const NARROWER: f32 = 0.4;
/// A move onto any other road counts too, if the cosine of the angle between the two is under this.
const TURNING: f32 = 0.87;

#[derive(Debug, Default)]
pub struct Disguise {
    dawdled_seconds: f32,
    /// The road node at which it last saw the player.
    last_node: Option<NodeId>,
}

impl Disguise {
    /// Follows a tick in which it can sense the player. Returns whether they have tested it.
    pub fn is_tested(&mut self, level: &Level, state: &VehicleState, player: Sighting) -> bool {
        let roads = &level.roads;
        let node = entry_node(level, player.at, player.velocity);
        let has_turned_off = self.last_node.replace(node).is_some_and(|last| {
            roads[last].road != roads[node].road
                && (roads[last].half_width - roads[node].half_width > NARROWER
                    || roads[last].direction.dot(roads[node].direction).abs() < TURNING)
        });
        let is_near = player.at.distance(state.place()) < TEST_RANGE;
        let is_dawdling = is_near && player.velocity.length() < DAWDLING;
        self.dawdled_seconds = if is_dawdling { self.dawdled_seconds + Tick::SECONDS } else { 0.0 };
        self.dawdled_seconds > DAWDLING_SECONDS
            || (is_near && (has_turned_off || is_off_road(level, player.at)))
    }
}
