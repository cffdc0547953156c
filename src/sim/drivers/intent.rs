//! Where a pursuer makes for, given only what it has seen, heard or been told.

use bevy::math::Vec2;
use rand::RngExt;

use super::{
    cross_country::is_open,
    route::{foothold, is_off_road, road_ahead},
};
use crate::{
    level::{Level, NodeId},
    sim::{CarState, Snapshot},
    units::{Dice, Place, Tick, place},
};

/// Seconds for which a sighting counts as still having the player in view.
const FRESH: f32 = 0.5;
/// Metres a second below which the player is taken to be going nowhere.
const DAWDLING: f32 = 1.5;
/// Seconds ahead of the player at which the leader aims, and one that means to cut them off.
const LEADING: f32 = 5.0;
const CUTTING: f32 = 18.0;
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
    /// Whether the pursuer is on that road already, in front of them.
    pub in_front: bool,
}

/// One that is `cutting` aims far ahead, so that another road may get it there first.
pub fn chase(
    level: &Level,
    snapshot: &Snapshot,
    state: &CarState,
    lead: Sighting,
    cutting: bool,
) -> Pursuit {
    let straight = |to| Pursuit { to, expected: Vec::new(), in_front: false };
    if !lead.is_moving() {
        return straight(lead.at);
    }
    if is_off_road(level, lead.at) {
        let far = lead.at + lead.velocity * LEADING + lead.velocity.normalize() * 15.0;
        let open =
            level.ground.bounds.contains(far) && is_open(level, lead.at, far, 2.5, snapshot.hidden);
        let near = lead.at + (lead.velocity * 2.5).clamp_length_max(15.0);
        return straight(if open { far } else { near });
    }
    let (roads, speed) = (&level.roads, lead.velocity.length());
    let from = foothold(level, lead.at, lead.velocity);
    let ahead = |metres| road_ahead(level, from, lead.velocity, metres);
    let own = foothold(level, state.place(), state.facing());
    let in_front = ahead(200.0 + speed * CUTTING).skip(3).find(|(id, _)| *id == own);
    let end = |road: &[NodeId]| road.last().map_or(lead.at, |id| roads[*id].at);
    let (way, metres) = match in_front {
        // One that is coming the other way drives on past the player, and turns round behind them.
        Some((_, way)) if way.dot(state.facing()) < -0.3 => (-lead.velocity, 40.0),
        Some(_) => (lead.velocity, 150.0 + 1.5 * lead.at.distance(state.place())),
        None => (lead.velocity, 30.0 + speed * if cutting { CUTTING } else { LEADING }),
    };
    let expected: Vec<_> = road_ahead(level, from, way, metres).map(|(id, _)| id).collect();
    Pursuit { to: end(&expected), expected, in_front: in_front.is_some() }
}

/// A stretch of road not far off, onward if possible, and away from where the others are bound.
pub fn search(
    level: &Level,
    state: &CarState,
    others: impl Iterator<Item = Place> + Clone,
    dice: &mut Dice,
) -> Option<Place> {
    let appeal = |id: NodeId| {
        let at = level.roads[id].at;
        let alone = others.clone().map(|other| other.distance(at)).fold(120.0, f32::min);
        let out = at - state.place();
        let onward = out.normalize_or_zero().dot(state.facing());
        (out.length().min(200.0) * 0.6 + onward * 90.0 + alone + dice.random::<f32>() * 30.0, at)
    };
    let nodes = level.roads.reachable(level.roads.nearest(state.place())).take(SEARCH_NODES);
    nodes.map(appeal).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at)| at)
}
