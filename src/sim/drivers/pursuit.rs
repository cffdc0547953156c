//! Where a pursuer makes for, given only what it has seen, heard or been told.

use bevy::math::Vec2;
use rand::RngExt;

use super::route::{foothold, is_off_road, road_ahead};
use crate::{
    level::{Level, NODE_SPACING, NodeId},
    sim::{Snapshot, VehicleState},
    units::{Place, Rng, Tick, place},
};

/// Seconds for which a sighting counts as still having the player in view.
const FRESH: f32 = 0.5;
/// Metres a second below which the player is taken to be going nowhere.
const DAWDLING: f32 = 1.5;
/// Seconds ahead of the player at which the leader aims, and one that means to cut them off.
const LEADING: f32 = 5.0;
const CUTTING: f32 = 18.0;
/// Out of sight, the player is reckoned to go on along the road for up to this many seconds. So a
/// pursuer sweeps past one who has pulled off it.
const RECKONED_FOR: f32 = 30.0;
/// Metres along the player's road within which a pursuer counts as being on it.
const SAME_ROAD: f32 = 1000.0;
/// Road nodes round a searcher from which it picks where to look next.
const SEARCH_NODES: usize = 160;

/// Where the player was, and going which way.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub at: Place,
    pub velocity: Vec2,
    pub tick: Tick,
}

impl Sighting {
    pub fn of(snapshot: &Snapshot) -> Self {
        let player = snapshot.player();
        Self { at: player.place(), velocity: place(player.velocity), tick: snapshot.tick }
    }

    pub fn is_fresh(&self, now: Tick) -> bool {
        now.seconds_since(self.tick) < FRESH
    }

    pub fn is_moving(&self) -> bool {
        self.velocity.length() > DAWDLING
    }

    /// Where the player is by now, if they have kept straight on.
    pub fn reckoned(&self, now: Tick) -> Place {
        self.at + self.velocity * now.seconds_since(self.tick)
    }
}

/// What to do in a chase.
pub struct Pursuit {
    pub to: Place,
    /// The road that the player is expected to take.
    pub expected: Vec<NodeId>,
    pub approach: Approach,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Approach {
    /// From behind, or by another road.
    Following,
    /// On the player's road, in front of them and going the same way.
    Leading,
    /// On the player's road, coming the other way.
    Meeting,
}

/// One that is `cutting` aims far ahead, so that another road may get it there first.
pub fn chase(
    level: &Level,
    snapshot: &Snapshot,
    state: &VehicleState,
    lead: Sighting,
    cutting: bool,
    overrun: f32,
) -> Pursuit {
    let straight = |to| Pursuit { to, expected: Vec::new(), approach: Approach::Following };
    if !lead.is_moving() {
        return straight(lead.at);
    }
    if is_off_road(level, lead.at) {
        // It gets on the player's tail first, and only then looks far ahead.
        let way = lead.velocity.normalize();
        let far = lead.at + lead.velocity * LEADING + way * 15.0;
        let open = (state.place() - lead.at).perp_dot(way).abs() < 4.0
            && level.bounds().contains(far)
            && level.query(snapshot.hidden).is_passable(lead.at, far, 2.5);
        let near = lead.at + (lead.velocity * 2.5).clamp_length_max(15.0);
        return straight(if open { far } else { near });
    }
    let (roads, speed) = (&level.roads, lead.velocity.length());
    let from = foothold(level, lead.at, lead.velocity);
    let own = foothold(level, state.place(), state.facing());
    // On a circuit it is both in front and behind, and the nearer counts.
    let find = |way, metres| {
        road_ahead(level, from, way, metres).enumerate().find(|(_, (id, _))| *id == own)
    };
    let behind =
        find(-lead.velocity, SAME_ROAD).map_or(SAME_ROAD, |(steps, _)| steps as f32 * NODE_SPACING);
    let approach = match find(lead.velocity, behind).filter(|(steps, _)| *steps >= 3) {
        Some((_, (_, way))) if way.dot(state.facing()) < -0.3 => Approach::Meeting,
        Some(_) if lead.is_fresh(snapshot.tick) => Approach::Leading,
        _ => Approach::Following,
    };
    let reckoned = snapshot.tick.seconds_since(lead.tick).min(RECKONED_FOR) * speed;
    let unseen = if lead.is_fresh(snapshot.tick) { 0.0 } else { reckoned.max(overrun) };
    let (way, metres) = match approach {
        // It drives on past the player, and turns round behind them.
        Approach::Meeting => (-lead.velocity, 60.0),
        Approach::Leading => (lead.velocity, 150.0 + 1.5 * lead.at.distance(state.place())),
        Approach::Following => {
            (lead.velocity, 30.0 + unseen + speed * if cutting { CUTTING } else { LEADING })
        }
    };
    let expected: Vec<_> = road_ahead(level, from, way, metres).map(|(id, _)| id).collect();
    Pursuit { to: expected.last().map_or(lead.at, |id| roads[*id].at), expected, approach }
}

/// A stretch of road not far off, onward if possible, and away from where the others are bound.
pub fn search(
    level: &Level,
    state: &VehicleState,
    others: impl Iterator<Item = Place> + Clone,
    rng: &mut Rng,
) -> Option<Place> {
    let appeal = |id: NodeId| {
        let at = level.roads[id].at;
        let alone = others.clone().map(|other| other.distance(at)).fold(120.0, f32::min);
        let out = at - state.place();
        let onward = out.normalize_or_zero().dot(state.facing());
        (out.length().min(200.0) * 0.6 + onward * 90.0 + alone + rng.random::<f32>() * 30.0, at)
    };
    let nodes = level.roads.reachable(level.roads.nearest(state.place())).take(SEARCH_NODES);
    nodes.map(appeal).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at)| at)
}
