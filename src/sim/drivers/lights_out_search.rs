//! The glow of the player's headlamps shows over trees and crests. When it goes out, the pack knows
//! roughly where, and the last of them stops there to search.

use super::route::{entry_node, road_ahead};
use crate::{
    level::{Level, VehicleId, spec::Beams},
    sim::Snapshot,
    units::Place,
};

/// A pursuer sees the glow from as far as this share of the visibility.
const GLOW_RANGE: f32 = 0.8;
/// They take it that the player rolled on along the road for this many seconds.
const ROLLED_ON: f32 = 3.5;

#[derive(Default)]
pub struct LightsOutSearch {
    was_lit: bool,
    /// Who is to search, and where.
    search: Option<(VehicleId, Place)>,
}

impl LightsOutSearch {
    /// Watches the glow for a tick. `last` is the rearmost pursuer in the chase, if there is one.
    pub fn update(&mut self, level: &Level, snapshot: &Snapshot, last: Option<VehicleId>) {
        let player = snapshot.player();
        let is_lit = player.beams != Beams::Dark;
        let was_lit = std::mem::replace(&mut self.was_lit, is_lit && snapshot.tick.0 > 0);
        if is_lit {
            self.search = None;
        } else if was_lit {
            let range = snapshot.weather.visibility * GLOW_RANGE;
            // One that is set to overrun does not stop so soon.
            let searcher = last.filter(|id| {
                level.pursuer(*id).kind.overrun == 0.0
                    && snapshot.vehicles[*id].position.distance(player.position) < range
            });
            let from = entry_node(level, player.place(), player.facing());
            let spot = road_ahead(level, from, player.facing(), player.speed() * ROLLED_ON).last();
            self.search = searcher.zip(spot.map(|(node, _)| level.roads[node].at));
        }
    }

    /// Where this pursuer should stop to search, if it should.
    pub fn place_for(&self, id: VehicleId) -> Option<Place> {
        self.search.filter(|(searcher, _)| *searcher == id).map(|(_, at)| at)
    }

    /// The search has begun.
    pub fn clear(&mut self) {
        self.search = None;
    }
}
