//! Where a pursuer heads in a chase or a search, given only what it has seen, heard or been told.

use bevy::math::Vec2;
use rand::RngExt;

use super::route::{entry_node, is_off_road, road_ahead};
use crate::{
    level::{Level, NODE_SPACING, NodeId},
    sim::{Snapshot, VehicleState},
    units::{Place, Rng, Tick, place},
};

/// Seconds for which a sighting counts as still having the player in view.
const FRESH: f32 = 0.5;
/// Metres a second below which the player is taken to be going nowhere.
const STANDING: f32 = 1.5;
/// The leader aims this many metres plus this many seconds ahead of the player.
const LEAD_METRES: f32 = 30.0;
const LEAD_SECONDS: f32 = 5.0;
/// The seconds for one that means to cut them off.
const CUT_OFF_SECONDS: f32 = 18.0;
/// Out of sight, the player is assumed to go on along the road for up to this many seconds. So a
/// pursuer sweeps past one who has pulled off it.
const LONGEST_GUESS: f32 = 30.0;
/// Off the road, they are assumed to go straight on for up to this many seconds.
const LONGEST_OFF_ROAD_GUESS: f32 = 6.0;
/// Metres along the player's road within which a pursuer counts as being on it.
const SAME_ROAD: f32 = 1000.0;
/// Road nodes by which a pursuer must be ahead of the player to count as in front.
const IN_FRONT_NODES: usize = 3;
/// It is oncoming when the cosine between its way and the player's is under this.
const ONCOMING: f32 = -0.3;
/// Metres past the player at which one that meets them head on turns round.
const TURN_ROUND_AFTER: f32 = 60.0;
/// One that is in front plans this many metres on, plus this many times its distance from the player.
const IN_FRONT_METRES: f32 = 150.0;
const IN_FRONT_FACTOR: f32 = 1.5;
/// Road nodes round a searcher from which it picks where to look next.
const SEARCH_NODES: usize = 160;

/// Where the player was, and going which way.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub at: Place,
    pub velocity: Vec2,
    /// Radians a second, to the right.
    pub yaw_rate: f32,
    pub tick: Tick,
}

impl Sighting {
    pub fn of(snapshot: &Snapshot) -> Self {
        Self::of_vehicle(snapshot.player(), snapshot.tick)
    }

    pub fn of_vehicle(state: &VehicleState, tick: Tick) -> Self {
        Self { at: state.place(), velocity: place(state.velocity), yaw_rate: state.yaw_rate, tick }
    }

    pub fn is_fresh(&self, now: Tick) -> bool {
        now.seconds_since(self.tick) < FRESH
    }

    pub fn is_moving(&self) -> bool {
        self.velocity.length() > STANDING
    }

    /// Where the player is by now, if they have kept straight on.
    pub fn extrapolated(&self, now: Tick) -> Place {
        self.at + self.velocity * now.seconds_since(self.tick)
    }
}

/// What to do in a chase.
pub struct Pursuit {
    pub to: Place,
    /// The road that the player is expected to take.
    pub expected_nodes: Vec<NodeId>,
    pub approach: Approach,
}

/// How far on to look for a player who is out of sight.
#[derive(Clone, Copy)]
pub struct Guess {
    /// The least metres that it drives on past where it lost them.
    pub overrun: f32,
    /// The speed, in m/s, that they have lately shown.
    pub pace: f32,
    /// Seconds to allow beyond the usual, because it has been hanging back.
    pub extra_seconds: f32,
}

/// Where a pursuer is in relation to the player's road.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Approach {
    /// From behind, or by another road.
    Following,
    /// On the player's road, in front of them and going the same way.
    Leading,
    /// On the player's road, coming the other way.
    Meeting,
}

/// One that `is_cutting_off` aims far ahead, so that another road may get it there first.
pub fn chase(
    level: &Level,
    snapshot: &Snapshot,
    state: &VehicleState,
    player: Sighting,
    is_cutting_off: bool,
    guess: Guess,
) -> Pursuit {
    let directly = |to| Pursuit { to, expected_nodes: Vec::new(), approach: Approach::Following };
    if !player.is_moving() {
        return directly(player.at);
    }
    if is_off_road(level, player.at) {
        let unseen = snapshot.tick.seconds_since(player.tick).min(LONGEST_OFF_ROAD_GUESS);
        let guessed = Sighting { at: player.at + player.velocity * unseen, ..player };
        let bounds = level.bounds();
        return directly(
            off_road_aim(level, snapshot, state, guessed).clamp(bounds.min, bounds.max),
        );
    }
    let now = snapshot.tick;
    let speed = player.velocity.length();
    let from = entry_node(level, player.at, player.velocity);
    let approach = approach(level, state, player, from, now);
    let (direction, metres) = match approach {
        Approach::Meeting => (-player.velocity, TURN_ROUND_AFTER),
        Approach::Leading => {
            (player.velocity, IN_FRONT_METRES + IN_FRONT_FACTOR * player.at.distance(state.place()))
        }
        Approach::Following => {
            let guessed = now.seconds_since(player.tick).min(LONGEST_GUESS + guess.extra_seconds)
                * speed.max(guess.pace);
            let unseen = if player.is_fresh(now) { 0.0 } else { guessed.max(guess.overrun) };
            let seconds = if is_cutting_off { CUT_OFF_SECONDS } else { LEAD_SECONDS };
            (player.velocity, LEAD_METRES + unseen + speed * seconds)
        }
    };
    let expected_nodes: Vec<_> =
        road_ahead(level, from, direction, metres).map(|(id, _)| id).collect();
    let to = expected_nodes.last().map_or(player.at, |id| level.roads[*id].at);
    Pursuit { to, expected_nodes, approach }
}

/// Where to head for a player who is off the road. It gets on their tail first, and only then aims
/// far ahead.
fn off_road_aim(
    level: &Level,
    snapshot: &Snapshot,
    state: &VehicleState,
    player: Sighting,
) -> Place {
    /// Metres from the player's line within which it is on their tail.
    const ON_THE_TAIL: f32 = 4.0;
    /// Metres of room on each side that make the country open.
    const OPEN_MARGIN: f32 = 2.5;
    /// Until then it aims this many seconds ahead of them, and at most this many metres.
    const NEAR_SECONDS: f32 = 2.5;
    const NEAR_METRES: f32 = 15.0;

    let direction = player.velocity.normalize();
    let far = player.at + player.velocity * LEAD_SECONDS + direction * NEAR_METRES;
    let can_aim_far = (state.place() - player.at).perp_dot(direction).abs() < ON_THE_TAIL
        && level.bounds().contains(far)
        && level.query(snapshot.hidden).is_passable(player.at, far, OPEN_MARGIN);
    let near = player.at + (player.velocity * NEAR_SECONDS).clamp_length_max(NEAR_METRES);
    if can_aim_far { far } else { near }
}

/// `from` is the road node at which the player was.
fn approach(
    level: &Level,
    state: &VehicleState,
    player: Sighting,
    from: NodeId,
    now: Tick,
) -> Approach {
    let own = entry_node(level, state.place(), state.facing());
    let find_self = |direction, metres| {
        road_ahead(level, from, direction, metres).enumerate().find(|(_, (id, _))| *id == own)
    };
    // On a circuit it is both in front and behind, and the nearer counts.
    let behind = find_self(-player.velocity, SAME_ROAD);
    let metres_behind = behind.map_or(SAME_ROAD, |(steps, _)| steps as f32 * NODE_SPACING);
    match find_self(player.velocity, metres_behind).filter(|(steps, _)| *steps >= IN_FRONT_NODES) {
        Some((_, (_, direction))) if direction.dot(state.facing()) < ONCOMING => Approach::Meeting,
        Some(_) if player.is_fresh(now) => Approach::Leading,
        _ => Approach::Following,
    }
}

/// A stretch of road not far off, onward if possible, and away from where the others are heading.
pub fn search(
    level: &Level,
    state: &VehicleState,
    others: impl Iterator<Item = Place> + Clone,
    rng: &mut Rng,
) -> Option<Place> {
    /// A place scores a point for each metre from the others, up to this many.
    const ALONE_ENOUGH: f32 = 120.0;
    /// It scores this for each metre from the searcher, up to this many metres.
    const DISTANCE_SCORE: f32 = 0.6;
    const FAR_ENOUGH: f32 = 200.0;
    /// Points for lying straight ahead, and the most points by chance.
    const ONWARD_SCORE: f32 = 90.0;
    const CHANCE_SCORE: f32 = 30.0;

    let scored = |id: NodeId| {
        let at = level.roads[id].at;
        let alone = others.clone().map(|other| other.distance(at)).fold(ALONE_ENOUGH, f32::min);
        let offset = at - state.place();
        let onward = offset.normalize_or_zero().dot(state.facing());
        let score = offset.length().min(FAR_ENOUGH) * DISTANCE_SCORE
            + onward * ONWARD_SCORE
            + alone
            + rng.random::<f32>() * CHANCE_SCORE;
        (score, at)
    };
    let nodes = level.roads.reachable(level.roads.nearest(state.place())).take(SEARCH_NODES);
    nodes.map(scored).max_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, at)| at)
}
