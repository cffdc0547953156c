//! Chooses where the player, the pursuer and the goal go on the roads of an imported level.

use crate::{
    level::{NODE_SPACING, NodeId, Roads},
    units::Place,
};

/// Metres along the route at which the player starts, if the route is long enough.
const HEAD_START: f32 = 80.0;
/// On a short route, the head start is at most the route's length divided by this.
const HEAD_START_DIVISOR: f32 = 5.0;
/// There is no pursuer unless it would start more than this many metres from the player.
const MIN_LEAD: f32 = 25.0;
/// The shortest route, in metres, that makes a level.
const MIN_ROUTE_LENGTH: f32 = 45.0;

pub struct ChaseLayout {
    pub player: Place,
    /// `None` if the road is too short to give the player a lead.
    pub pursuer: Option<Place>,
    pub goal: Place,
}

/// The nodes of the largest connected network of roads.
fn largest_network(roads: &Roads) -> Vec<NodeId> {
    let mut visited = vec![false; roads.nodes.len()];
    let mut largest = Vec::new();
    for id in roads.ids() {
        if visited[id.0 as usize] {
            continue;
        }
        let network: Vec<_> = roads.reachable(id).collect();
        for id in &network {
            visited[id.0 as usize] = true;
        }
        if network.len() > largest.len() {
            largest = network;
        }
    }
    largest
}

/// Lays the chase along the longest route on the largest network. A GPS track is driven in the
/// direction that it was recorded. Returns `None` if the route is too short.
pub fn choose(roads: &Roads, is_gps_track: bool, notes: &mut Vec<String>) -> Option<ChaseLayout> {
    let network = largest_network(roads);
    if network.len() < roads.nodes.len() {
        let percent = 100.0 * (1.0 - network.len() as f32 / roads.nodes.len() as f32);
        notes
            .push(format!("{percent:.0}% of the road does not join the part that the chase is on"));
    }
    let start = *if is_gps_track { network.first() } else { network.last() }?;
    let route_to = |goal: NodeId| roads.route(start, goal, |_| 0.0);
    let furthest = route_to(roads.reachable(start).last()?)?;
    // Prefer the track's own end, unless it is near the start, as on a round trip.
    let to_track_end =
        route_to(*network.iter().max()?).filter(|it| is_gps_track && it.len() * 2 > furthest.len());
    let route = to_track_end.unwrap_or(furthest);
    let metres = route.len() as f32 * NODE_SPACING;
    let at = |metres: f32| roads[route[(metres / NODE_SPACING) as usize]].at;
    let player = at(HEAD_START.min(metres / HEAD_START_DIVISOR));
    (metres >= MIN_ROUTE_LENGTH).then(|| ChaseLayout {
        player,
        pursuer: Some(at(NODE_SPACING)).filter(|it| it.distance(player) > MIN_LEAD),
        goal: at(metres - NODE_SPACING),
    })
}
