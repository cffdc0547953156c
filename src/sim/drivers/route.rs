//! Chooses the way to a place: along the roads, and across country at either end.

use bevy::math::Vec2;

use super::cross_country;
use crate::{
    level::{HiddenGroups, Level, NODE_SPACING, NodeId},
    sim::{Snapshot, VehicleState, car::surface_grip},
    units::Place,
};

/// Metres within which a place off the road is driven to directly: among trees, and in the open.
const DIRECT_WITHIN: f32 = 45.0;
const DIRECT_IN_THE_OPEN: f32 = 300.0;
/// The most speed, in m/s, at which a car turns off the road.
const TURNING_OFF: f32 = 11.0;
/// Metres that a car may stray from its line in the open.
const OPEN_LEEWAY: f32 = 6.0;
/// The same, past something at the side of the road that needs no slowing down for.
const SQUEEZE: f32 = 0.3;
/// Metres that a driver would go round rather than pass a blocked node.
const ROADBLOCK_TOLL: f32 = 3000.0;
/// Metres from a road's edge at which a car has left it.
const OFF_ROAD: f32 = 2.5;

/// Where to go, and how boldly.
pub struct RouteRequest<'a> {
    pub to: Place,
    /// Whether to stop there, or drive on through.
    pub stop: bool,
    /// The share of the grip to use in bends.
    pub daring: f32,
    /// Road nodes, sorted, to keep off if another way is not much longer.
    pub shun: &'a [NodeId],
}

#[derive(Clone, Copy, Debug)]
pub struct Waypoint {
    pub at: Place,
    /// Metres that a car's middle may stray to either side: none among trees.
    pub leeway: f32,
    /// Whether it is on a road with nothing in the way.
    pub clear: bool,
}

impl Waypoint {
    pub fn rough(at: Place, leeway: f32) -> Self {
        Self { at, leeway, clear: false }
    }
}

pub fn is_off_road(level: &Level, at: Place) -> bool {
    level.query(level.hidden).verge(at) > OFF_ROAD
}

/// The nearest place across the road at which a car can pass this node.
fn passage(level: &Level, id: NodeId, hidden: HiddenGroups) -> Option<Place> {
    let node = &level.roads[id];
    let offsets = (0..(node.half_width.min(12.0) * 4.0) as u8 + 8)
        .map(|step| f32::from(step.div_ceil(2)) * if step % 2 == 0 { 0.5 } else { -0.5 });
    offsets.map(|right| node.beside(right)).find(|at| level.query(hidden).is_clear(*at, 2.2))
}

/// The node by which a car at `at`, going `way`, is on the roads. Where two roads meet, that is on
/// the one that it is going along, though the other may be nearer.
pub fn foothold(level: &Level, at: Place, way: Vec2) -> NodeId {
    let (roads, way) = (&level.roads, way.normalize_or_zero());
    let nearest = roads.nearest(at);
    let misfit = |id: &NodeId| {
        roads.verge(*id, at).max(-1.5)
            + roads[*id].at.distance(at) * 0.3
            + roads[*id].direction.perp_dot(way).abs() * 8.0
    };
    if roads[nearest].to_junction > 2.0 * NODE_SPACING {
        return nearest;
    }
    let round = roads.within(at - 2.0 * NODE_SPACING, at + 2.0 * NODE_SPACING);
    round.min_by(|a, b| misfit(a).total_cmp(&misfit(b)).then(a.cmp(b))).unwrap_or(nearest)
}

/// The nodes that follow `from` for `metres`, going roughly `way`, each with the way of travel
/// there. Where its road ends, it goes on along the road that turns least.
pub fn road_ahead(
    level: &Level,
    from: NodeId,
    way: Vec2,
    metres: f32,
) -> impl Iterator<Item = (NodeId, Vec2)> {
    let roads = &level.roads;
    let going =
        |id: NodeId, way: Vec2| (id, roads[id].direction * roads[id].direction.dot(way).signum());
    let onward = move |(id, way): (NodeId, Vec2)| {
        if roads[id].direction.dot(way) > 0.0 { roads[id].next } else { roads[id].previous }
    };
    let step = move |&(id, way): &(NodeId, Vec2)| {
        let turning = || {
            let others = roads[id].linked().filter(|link| roads[*link].road != roads[id].road);
            let open = others.map(|link| going(link, way)).filter(|it| onward(*it).is_some());
            open.max_by(|a, b| a.1.dot(way).total_cmp(&b.1.dot(way)))
        };
        onward((id, way)).map(|next| going(next, way)).or_else(turning)
    };
    std::iter::successors(Some(going(from, way)), step).take((metres / NODE_SPACING) as usize + 1)
}

/// The quickest run of road nodes from the car to the errand's end.
fn by_road(
    level: &Level,
    snapshot: &Snapshot,
    state: &VehicleState,
    request: &RouteRequest,
) -> Vec<NodeId> {
    let roads = &level.roads;
    // Turning round costs time, so the road just behind the car carries a toll.
    let behind = state.place() - state.facing() * 2.0 * NODE_SPACING;
    let toll = |id: NodeId| {
        let node = &roads[id];
        let grip = surface_grip(level, roads.roads[node.road].surface, 0.0).clamp(0.2, 1.0);
        let tolls = [
            (true, NODE_SPACING * (1.0 / grip - 1.0) * 0.6),
            (node.at.distance_squared(behind) < 20.0, 15.0 + state.speed() * 2.0),
            (request.shun.binary_search(&id).is_ok(), NODE_SPACING),
            (passage(level, id, snapshot.hidden).is_none(), ROADBLOCK_TOLL),
        ];
        tolls.into_iter().filter_map(|(due, toll)| due.then_some(toll)).sum()
    };
    roads
        .route(foothold(level, state.place(), state.facing()), roads.nearest(request.to), toll)
        .unwrap_or_default()
}

/// The waypoints of an errand, and the road nodes among them.
pub fn find(
    level: &Level,
    snapshot: &Snapshot,
    state: &VehicleState,
    request: &RouteRequest,
) -> (Vec<Waypoint>, Vec<NodeId>) {
    let (hidden, from) = (snapshot.hidden, state.place());
    let (astray, leaving) = (is_off_road(level, from), is_off_road(level, request.to));
    let in_the_open = |from: Place, to: Place| level.query(hidden).is_passable(from, to, 2.5);
    let across = |from: Place, to: Place| {
        let leeway =
            if in_the_open(from, to) && from.distance(to) > 20.0 { OPEN_LEEWAY } else { 0.0 };
        let way = cross_country::way(level, from, to, hidden);
        [from].into_iter().chain(way).map(move |at| Waypoint::rough(at, leeway))
    };
    let distance = from.distance(request.to);
    // At speed it keeps to the road, unless the way across is open and nearly straight on.
    let slow = astray || state.speed() < TURNING_OFF;
    let straight_on = (request.to - from).dot(state.facing()) > 0.9 * distance;
    let direct = ((astray || leaving) && slow && distance < DIRECT_WITHIN)
        || (leaving
            && (slow || straight_on)
            && distance < DIRECT_IN_THE_OPEN
            && in_the_open(from, request.to));
    let nodes = if direct { Vec::new() } else { by_road(level, snapshot, state, request) };
    if nodes.len() < 2 {
        return (across(from, request.to).collect(), nodes);
    }
    let on_road = |id: &NodeId| {
        let node = &level.roads[*id];
        match passage(level, *id, hidden).unwrap_or(node.at) {
            at if at == node.at => {
                Waypoint { at, leeway: (node.half_width - 0.9).max(2.2), clear: true }
            }
            at if at.distance(node.at) < 1.2 => Waypoint::rough(at, SQUEEZE),
            at => Waypoint::rough(at, 0.0),
        }
    };
    // A car off the road joins it at a slant.
    let skipped = if astray { 2.min(nodes.len() - 1) } else { 0 };
    let mut line: Vec<_> = nodes[skipped..].iter().map(on_road).collect();
    if astray {
        line.splice(..1, across(from, line[0].at));
    }
    if leaving {
        line.extend(across(line[line.len() - 1].at, request.to).skip(1));
    }
    (line, nodes)
}
