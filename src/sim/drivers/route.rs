//! Chooses the route to a place: along the roads, and across country at either end.

use bevy::math::Vec2;

use super::cross_country;
use crate::{
    level::{HiddenGroups, Level, NODE_SPACING, NodeId},
    sim::{Snapshot, VehicleState, car::surface_grip},
    units::{Place, approach, right_of},
};

/// Metres within which a place off the road is driven to directly: among trees, and in the open.
const DIRECT_WITHIN: f32 = 45.0;
const DIRECT_IN_THE_OPEN: f32 = 300.0;
/// The most speed, in m/s, at which a car turns off the road.
const TURNING_OFF: f32 = 11.0;
/// A place is straight on when the cosine of its bearing is over this.
const STRAIGHT_ON: f32 = 0.9;
/// A line is in the open with this many metres of room on each side.
const OPEN_MARGIN: f32 = 2.5;
/// On such a line of over this many metres, a car may stray by this many.
const OPEN_LENGTH: f32 = 20.0;
const OPEN_LEEWAY: f32 = 6.0;
/// On a road, a car's middle keeps this many metres from the edge, and may always stray by this many.
const EDGE_MARGIN: f32 = 0.9;
const LEAST_ROAD_LEEWAY: f32 = 2.2;
/// Metres that a car's middle needs from an obstacle on the road.
const PASSING_ROOM: f32 = 2.2;
/// A swerve of under this many metres needs no slowing down, and leaves this much leeway.
const SLIGHT_SWERVE: f32 = 1.2;
const SQUEEZE_LEEWAY: f32 = 0.3;
/// Metres from a road's edge at which a car has left it.
const OFF_ROAD: f32 = 2.5;
/// Road nodes ahead at which a car that is off the road joins it, so that it does so at a slant.
const JOIN_AHEAD: usize = 2;

/// The same for leaving it, if the way from there has this many metres of room on each side.
const LEAVE_BEFORE: usize = 4;
const SLANT_ROOM: f32 = 1.6;
/// Metres that a route across country is planned ahead.
const DIRECT_LEG: f32 = 90.0;

/// Where to go, and how boldly.
pub struct RouteRequest<'a> {
    pub to: Place,
    /// Whether to stop there, or drive on through.
    pub stop: bool,
    /// The share of the grip to use in bends.
    pub daring: f32,
    /// Road nodes, sorted, to keep off if another way is not much longer.
    pub avoid: &'a [NodeId],
    /// A place to go on to afterwards, if the road allows that without turning round.
    pub then: Option<Place>,
    /// Metres to the right of the road's middle to keep, where that is off the road.
    pub offset: f32,
    /// Whether to go straight across country, and ignore the roads.
    pub is_direct: bool,
}

impl RouteRequest<'_> {
    /// By the quickest roads, without stopping.
    pub fn new(to: Place, daring: f32) -> Self {
        Self { to, stop: false, daring, avoid: &[], then: None, offset: 0.0, is_direct: false }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Waypoint {
    pub at: Place,
    /// Metres that a car's middle may stray to either side: none among trees.
    pub leeway: f32,
    pub going: Going,
}

/// What a part of a route runs over.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Going {
    /// A road with nothing in the way.
    ClearRoad,
    /// The line that the player has just driven, which must be passable.
    PlayerTrail,
    /// Any other ground, on which a driver has to look out for obstacles.
    #[default]
    Rough,
}

impl Waypoint {
    /// One that is off the road, or goes round something on it.
    pub fn off_road(at: Place, leeway: f32) -> Self {
        Self { at, leeway, going: Going::Rough }
    }

    pub fn on_trail(at: Place, leeway: f32) -> Self {
        Self { at, leeway, going: Going::PlayerTrail }
    }

    fn at_node(level: &Level, id: NodeId, hidden: HiddenGroups) -> Self {
        let node = &level.roads[id];
        let at = gap_at(level, id, hidden).unwrap_or(node.at);
        if at == node.at {
            // Something may stand on one side of the road, and leave the middle clear.
            let is_narrowed =
                !level.query(hidden).is_clear(at, node.half_width - EDGE_MARGIN / 2.0);
            let open = (node.half_width - EDGE_MARGIN).max(LEAST_ROAD_LEEWAY);
            let leeway = if is_narrowed { SQUEEZE_LEEWAY } else { open };
            Self { at, leeway, going: Going::ClearRoad }
        } else if at.distance(node.at) < SLIGHT_SWERVE {
            Self::off_road(at, SQUEEZE_LEEWAY)
        } else {
            Self::off_road(at, 0.0)
        }
    }
}

pub fn is_off_road(level: &Level, at: Place) -> bool {
    level.query(level.hidden).verge(at) > OFF_ROAD
}

/// The place nearest the middle of the road at which a car can pass this node.
fn gap_at(level: &Level, id: NodeId, hidden: HiddenGroups) -> Option<Place> {
    /// It tries places this many metres apart, on alternate sides.
    const STEP: f32 = 0.5;
    /// They go out to the road's edge or this many metres, and then this many steps more in all.
    const WIDEST: f32 = 12.0;
    const EXTRA_STEPS: u8 = 8;

    let node = &level.roads[id];
    let steps = (node.half_width.min(WIDEST) * (2.0 / STEP)) as u8 + EXTRA_STEPS;
    let offset =
        |step: u8| f32::from(step.div_ceil(2)) * if step.is_multiple_of(2) { STEP } else { -STEP };
    let mut places = (0..steps).map(|step| node.beside(offset(step)));
    places.find(|at| level.query(hidden).is_clear(*at, PASSING_ROOM))
}

/// The node at which a car at `at`, going in `direction`, is on the road network. Where two roads
/// meet, that is on the one that it is going along, though the other may be nearer.
pub fn entry_node(level: &Level, at: Place, direction: Vec2) -> NodeId {
    /// Metres inside a road's edge beyond which a car is no more on it.
    const WELL_INSIDE: f32 = 1.5;
    /// The cost of each metre to the node, and of its road lying square across the car's way.
    const DISTANCE_COST: f32 = 0.3;
    const CROSSWISE_COST: f32 = 8.0;

    let roads = &level.roads;
    let nearest = roads.nearest(at);
    if roads[nearest].to_junction > 2.0 * NODE_SPACING {
        return nearest;
    }
    let direction = direction.normalize_or_zero();
    let cost = |id: &NodeId| {
        roads.verge(*id, at).max(-WELL_INSIDE)
            + roads[*id].at.distance(at) * DISTANCE_COST
            + roads[*id].direction.perp_dot(direction).abs() * CROSSWISE_COST
    };
    let nearby = roads.within(at - 2.0 * NODE_SPACING, at + 2.0 * NODE_SPACING);
    nearby.min_by(|a, b| cost(a).total_cmp(&cost(b)).then(a.cmp(b))).unwrap_or(nearest)
}

/// The nodes that follow `from` for `metres`, going roughly in `direction`, each with the direction
/// of travel there. Where its road ends, it goes on along the road that turns least.
pub fn road_ahead(
    level: &Level,
    from: NodeId,
    direction: Vec2,
    metres: f32,
) -> impl Iterator<Item = (NodeId, Vec2)> {
    let roads = &level.roads;
    let oriented = |id: NodeId, direction: Vec2| {
        (id, roads[id].direction * roads[id].direction.dot(direction).signum())
    };
    let next_on_road = move |(id, direction): (NodeId, Vec2)| {
        if roads[id].direction.dot(direction) > 0.0 { roads[id].next } else { roads[id].previous }
    };
    let step = move |&(id, direction): &(NodeId, Vec2)| {
        let straightest_turning = || {
            let others = roads[id].linked().filter(|link| roads[*link].road != roads[id].road);
            others
                .map(|link| oriented(link, direction))
                .filter(|turning| next_on_road(*turning).is_some())
                .max_by(|(_, a), (_, b)| a.dot(direction).total_cmp(&b.dot(direction)))
        };
        let next = next_on_road((id, direction));
        next.map(|next| oriented(next, direction)).or_else(straightest_turning)
    };
    let count = (metres / NODE_SPACING) as usize + 1;
    std::iter::successors(Some(oriented(from, direction)), step).take(count)
}

/// The quickest run of road nodes from the car to where it is going.
fn by_road(
    level: &Level,
    snapshot: &Snapshot,
    state: &VehicleState,
    request: &RouteRequest,
) -> Vec<NodeId> {
    /// Metres that a driver would go round rather than pass a blocked node.
    const ROADBLOCK_COST: f32 = 3000.0;
    /// Turning round costs this many metres, plus this many seconds of travel.
    const U_TURN_METRES: f32 = 15.0;
    const U_TURN_SECONDS: f32 = 2.0;
    /// That is charged at nodes within the root of this many metres of a point behind the car.
    const BEHIND_RADIUS_SQUARED: f32 = 20.0;
    /// How much of a surface's lack of grip counts as extra length, and the least grip counted.
    const SLIPPERY_COST: f32 = 0.6;
    const LEAST_GRIP: f32 = 0.2;

    let roads = &level.roads;
    let behind = state.place() - state.facing() * 2.0 * NODE_SPACING;
    let extra_metres = |id: NodeId| {
        let node = &roads[id];
        let grip = surface_grip(level, roads.roads[node.road].surface, 0.0).clamp(LEAST_GRIP, 1.0);
        let mut cost = NODE_SPACING * (1.0 / grip - 1.0) * SLIPPERY_COST;
        if node.at.distance_squared(behind) < BEHIND_RADIUS_SQUARED {
            cost += U_TURN_METRES + state.speed() * U_TURN_SECONDS;
        }
        if request.avoid.binary_search(&id).is_ok() {
            cost += NODE_SPACING;
        }
        if gap_at(level, id, snapshot.hidden).is_none() {
            cost += ROADBLOCK_COST;
        }
        cost
    };
    let from = entry_node(level, state.place(), state.facing());
    let to = roads.nearest(request.to);
    let mut nodes = roads.route(from, to, extra_metres).unwrap_or_default();
    if let Some(then) = request.then.filter(|_| !is_off_road(level, request.to)) {
        let onward = roads.route(to, roads.nearest(then), extra_metres).unwrap_or_default();
        let turns_round = onward.get(1).is_some_and(|next| nodes.iter().nth_back(1) == Some(next));
        if !turns_round && !nodes.is_empty() {
            nodes.extend(onward.iter().skip(1));
        }
    }
    nodes
}

/// The waypoints across country, both ends included.
fn across_country(
    level: &Level,
    hidden: HiddenGroups,
    from: Place,
    to: Place,
) -> impl Iterator<Item = Waypoint> + use<> {
    let is_open = level.query(hidden).is_passable(from, to, OPEN_MARGIN);
    let leeway = if is_open && from.distance(to) > OPEN_LENGTH { OPEN_LEEWAY } else { 0.0 };
    let places = [from].into_iter().chain(cross_country::path(level, from, to, hidden));
    places.map(move |at| Waypoint::off_road(at, leeway))
}

/// Narrows the leeway gradually before each narrow place, so that a car has time to move in.
fn funnel(line: &mut [Waypoint]) {
    /// Metres of leeway gained at each waypoint further back.
    const WIDENING: f32 = 0.25;
    for index in (1..line.len()).rev() {
        line[index - 1].leeway = line[index - 1].leeway.min(line[index].leeway + WIDENING);
    }
}

/// The waypoints that keep the request's `offset` from a line along the road, going round whatever
/// stands there, and come back to it at the end.
fn beside_road(
    level: &Level,
    hidden: HiddenGroups,
    from: Place,
    road: &[Waypoint],
    request: &RouteRequest,
) -> Vec<Waypoint> {
    /// Metres of room that it needs to keep up its speed.
    const ROOM: f32 = 1.3;
    /// The leeway that it then has, which is too little to use but counts as open country.
    const LEEWAY: f32 = 0.2;
    /// It leaves the road and comes back to it at this many metres sideways for each metre along.
    const SLANT: f32 = 0.3;
    let query = level.query(hidden);
    let mut line = vec![Waypoint::off_road(from, 0.0)];
    let first_step = (road[1.min(road.len() - 1)].at - road[0].at).normalize_or_zero();
    let start_offset = (from - road[0].at).dot(right_of(first_step));
    for (index, pair) in road.windows(2).enumerate().skip(1) {
        let from_start = index as f32 * NODE_SPACING * SLANT;
        let from_end = (road.len() - 2 - index) as f32 * NODE_SPACING * SLANT;
        let offset = approach(start_offset, request.offset, from_start).clamp(-from_end, from_end);
        let direction = (pair[1].at - pair[0].at).normalize_or_zero();
        let at = pair[0].at + right_of(direction) * offset;
        let last = line[line.len() - 1].at;
        // On the inside of a tight bend the line would run backwards.
        if (at - last).dot(direction) < 1.0 || !query.is_clear(at, ROOM) || query.is_deep_water(at)
        {
            continue;
        }
        if query.is_passable(last, at, ROOM) && last.distance(at) < 2.0 * NODE_SPACING {
            line.push(Waypoint::off_road(at, LEEWAY));
        } else {
            line.extend(across_country(level, hidden, last, at).skip(1));
        }
    }
    line.extend(across_country(level, hidden, line[line.len() - 1].at, request.to).skip(1));
    line
}

/// The waypoints of a route, and the road nodes among them.
pub fn find(
    level: &Level,
    snapshot: &Snapshot,
    state: &VehicleState,
    request: &RouteRequest,
) -> (Vec<Waypoint>, Vec<NodeId>) {
    let hidden = snapshot.hidden;
    let from = state.place();
    if request.is_direct {
        let to = from + (request.to - from).clamp_length_max(DIRECT_LEG);
        return (across_country(level, hidden, from, to).collect(), Vec::new());
    }
    let starts_off_road = is_off_road(level, from);
    let ends_off_road = is_off_road(level, request.to);
    let distance = from.distance(request.to);
    // At speed it keeps to the road, unless the way across is open and nearly straight on.
    let can_turn_off = starts_off_road || state.speed() < TURNING_OFF;
    let is_straight_on = (request.to - from).dot(state.facing()) > STRAIGHT_ON * distance;
    let is_near = (starts_off_road || ends_off_road) && can_turn_off && distance < DIRECT_WITHIN;
    let is_open = || {
        ends_off_road
            && (can_turn_off || is_straight_on)
            && distance < DIRECT_IN_THE_OPEN
            && level.query(hidden).is_passable(from, request.to, OPEN_MARGIN)
    };
    let nodes =
        if is_near || is_open() { Vec::new() } else { by_road(level, snapshot, state, request) };
    if nodes.len() < 2 {
        return (across_country(level, hidden, from, request.to).collect(), nodes);
    }
    let skipped = if starts_off_road { JOIN_AHEAD.min(nodes.len() - 1) } else { 0 };
    let mut line: Vec<_> =
        nodes[skipped..].iter().map(|id| Waypoint::at_node(level, *id, hidden)).collect();
    funnel(&mut line);
    if request.offset != 0.0 {
        return (beside_road(level, hidden, from, &line, request), nodes);
    }
    if starts_off_road {
        line.splice(..1, across_country(level, hidden, from, line[0].at));
    }
    if ends_off_road {
        let slant = line.len().saturating_sub(LEAVE_BEFORE + 1);
        if slant > 0 && level.query(hidden).is_passable(line[slant].at, request.to, SLANT_ROOM) {
            line.truncate(slant + 1);
        }
        line.extend(across_country(level, hidden, line[line.len() - 1].at, request.to).skip(1));
    }
    (line, nodes)
}
