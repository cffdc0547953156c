//! One pursuer's driver: a state machine over [`AiState`], which plans a course and drives it.

use super::{
    attack::{Attack, AttackEvent},
    chase_target::ChaseTarget,
    drive_target::{DriveTarget, LaneAndSpeed, closing_speed},
    formation::{ASIDE, PackPosition, must_give_way},
    path_follower::PathFollower,
    pursuit::{self, Approach, Sighting},
    route::{RouteRequest, is_off_road},
    spacing::Spacing,
};
use crate::{
    level::{
        Level, NodeId, Pursuer, VehicleId,
        spec::{Beams, StartMode},
    },
    sim::{AiState, Controls, Signal, Snapshot, VehicleState},
    units::{Place, Rng, Tick},
};

/// How it drives on patrol, on a search, on the road in front of the player, and to catch up.
const PATROLLING: LaneAndSpeed = LaneAndSpeed { lane: 2.0, speed: 12.0 };
const SEARCHING: LaneAndSpeed = LaneAndSpeed { lane: 0.0, speed: 14.0 };
const MEETING: LaneAndSpeed = LaneAndSpeed { lane: ASIDE, speed: 10.0 };
const FLAT_OUT: LaneAndSpeed = LaneAndSpeed { lane: 0.0, speed: f32::MAX };

/// It drives by eye within this many metres of the player, plus this many seconds of its travel.
const CLOSE_METRES: f32 = 90.0;
const CLOSE_SECONDS: f32 = 3.0;
/// Metres outside the leeway of its course at which the player is on another way.
const OTHER_WAY: f32 = 4.0;
/// It plans again at once for such a player within this many metres.
const REPLAN_RANGE: f32 = 30.0;
/// Metres in front of the player beyond which it lets them come to it.
const FAR_IN_FRONT: f32 = 30.0;
/// The player is oncoming when moving towards it at over this many m/s.
const ONCOMING: f32 = 3.0;
/// Metres that it keeps behind a player who is off the road.
const OFF_ROAD_GAP: f32 = 15.0;

/// It attacks only where no bend in this many seconds is tighter than this radius in metres, or
/// takes more of the player's grip than this many m/s². Then the signal shows in a mirror, and there
/// is grip left to answer it.
const STRAIGHT_SECONDS: f32 = 2.8;
const STRAIGHT_RADIUS: f32 = 65.0;
const STRAIGHT_TURN: f32 = 4.8;
/// Seconds ahead at which it reads its own speed limit, for an attack.
const LIMIT_SECONDS: f32 = 2.0;

/// Seconds between plans: as a rule, in a steady chase on a road, and in any other chase.
const USUAL_REPLAN: f32 = 4.0;
const STEADY_REPLAN: f32 = 1.2;
const HASTY_REPLAN: f32 = 0.5;
/// Metres to the player that add a second between plans.
const METRES_PER_REPLAN_SECOND: f32 = 150.0;
/// A course of over this many metres is kept a second for each so many more, so that the cost of a
/// tick does not grow with the map.
const LONG_COURSE: f32 = 600.0;
const LONG_COURSE_METRES_PER_SECOND: f32 = 60.0;
/// The most seconds to the next plan: off its course, with the player turning off, and at a
/// patrol's corner.
const LOST_REPLAN: f32 = 0.4;
const TURN_OFF_REPLAN: f32 = 0.2;
const PATROL_REPLAN: f32 = 0.1;
/// It has arrived with this many metres of course left, this near its destination. Each grows by a
/// second of its travel.
const ARRIVED_COURSE_LEFT: f32 = 4.0;
const ARRIVED_RADIUS: f32 = 40.0;
/// It needs a new course with this many metres left.
const COURSE_RUNS_OUT: f32 = 2.0;
/// Below this speed, in m/s, it has parked.
const PARKED: f32 = 2.0;
/// Ticks in one flash of its lamps. More than three a second can bring on a seizure.
const FLASH_PERIOD: u32 = 24;

/// What the rest of the pack means for one pursuer.
pub struct PackOrders<'a> {
    pub position: PackPosition,
    pub may_attack: bool,
    /// The nodes of the leader's course, which a follower avoids in order to cut the player off.
    pub leader_nodes: &'a [NodeId],
    /// Where the others are heading, so that searchers spread out.
    pub destinations: &'a [Place],
}

pub struct PursuerAi {
    pub id: VehicleId,
    pub state: AiState,
    /// Whether it senses nothing until a trigger wakes it.
    pub is_asleep: bool,
    /// The last that it knew of the player.
    pub sighting: Option<Sighting>,
    pub attack: Attack,
    pub follower: PathFollower,
    pub destination: Place,
    approach: Approach,
    search_ends: Tick,
    next_plan: Tick,
    /// The index of the next place of its patrol.
    patrol_leg: usize,
    rng: Rng,
}

impl PursuerAi {
    pub fn new(level: &Level, id: VehicleId, time_scale: f32) -> Self {
        let pursuer = level.pursuer(id);
        let player_start = Sighting {
            at: level.player.at,
            velocity: level.player.heading.direction() * 0.1,
            tick: Tick(0),
        };
        Self {
            id,
            state: match pursuer.start_mode {
                StartMode::Hunt => AiState::Chasing,
                StartMode::Patrol => AiState::Patrolling,
                StartMode::Wait | StartMode::Sleep => AiState::Idle,
            },
            is_asleep: pursuer.start_mode == StartMode::Sleep,
            sighting: (pursuer.start_mode == StartMode::Hunt).then_some(player_start),
            attack: Attack::new(time_scale),
            follower: PathFollower::default(),
            destination: pursuer.spawn.at,
            approach: Approach::Following,
            search_ends: Tick(0),
            next_plan: Tick(0),
            patrol_leg: 0,
            rng: level.seed.rng("pursuer", id.index() - 1),
        }
    }

    /// Takes in where the player is, and gives chase.
    pub fn learn(&mut self, sighting: Sighting) {
        if self.state != AiState::Chasing {
            self.next_plan = Tick(0);
            self.approach = Approach::Following;
        }
        self.sighting = Some(sighting);
        self.state = AiState::Chasing;
        self.is_asleep = false;
    }

    /// Adds the engine, lamps and horn that go with its state.
    fn with_switches(&self, pursuer: &Pursuer, now: Tick, pedals: Controls) -> Controls {
        let is_active = self.state != AiState::Idle;
        let is_flashing = self.attack.signal() == Some(Signal::Flash);
        let beams = pursuer.kind.beams;
        // A flash is the opposite of what it usually shows.
        let is_flicked = is_flashing && now.0 % FLASH_PERIOD < FLASH_PERIOD / 2;
        Controls {
            engine: is_active,
            lights: is_active && (beams != Beams::Dark) != (is_flicked && beams != Beams::Dipped),
            main_beam: (beams == Beams::Main && self.state == AiState::Chasing) || is_flicked,
            horn: is_flashing,
            ..pedals
        }
    }

    pub fn wants_course(&self, now: Tick) -> bool {
        self.state != AiState::Idle
            && now >= self.next_plan
            && (self.follower.position.is_clear_road || !self.attack.is_under_way())
    }

    /// Decides where to go next, and plans the course.
    pub fn plan(&mut self, level: &Level, snapshot: &Snapshot, orders: &PackOrders) {
        let pursuer = level.pursuer(self.id);
        let state = &snapshot.vehicles[self.id];
        let now = snapshot.tick;
        let mut stop = true;
        let mut avoid = Vec::new();
        let mut interval = USUAL_REPLAN;
        match (self.state, self.sighting) {
            // Having missed the player head on, it does not turn back for them.
            (AiState::Chasing, Some(last))
                if self.approach == Approach::Meeting && !last.is_fresh(now) =>
            {
                stop = false;
            }
            (AiState::Chasing, Some(last)) => {
                interval = self.chase_replan_interval(state, last, now);
                avoid = self.aim_chase(level, snapshot, last, orders);
                stop = !last.is_moving() && last.is_fresh(now);
            }
            (AiState::Patrolling, _) => {
                let next = pursuer.patrol.get(self.patrol_leg);
                self.destination = next.copied().unwrap_or(pursuer.spawn.at);
            }
            _ => {}
        }
        let daring = pursuer.kind.daring;
        let request = RouteRequest { to: self.destination, stop, daring, avoid: &avoid };
        self.follower.plan(level, snapshot, state, &request);
        let for_length =
            (self.follower.course.length() - LONG_COURSE) / LONG_COURSE_METRES_PER_SECOND;
        self.next_plan = now.after(interval.max(for_length));
    }

    fn chase_replan_interval(&self, state: &VehicleState, last: Sighting, now: Tick) -> f32 {
        let is_steady =
            self.follower.position.is_clear_road && last.is_moving() && last.is_fresh(now);
        let least = if is_steady { STEADY_REPLAN } else { HASTY_REPLAN };
        least + last.at.distance(state.place()) / METRES_PER_REPLAN_SECOND
    }

    /// Sets its destination in a chase. Returns the road nodes, sorted, that it should keep off.
    fn aim_chase(
        &mut self,
        level: &Level,
        snapshot: &Snapshot,
        last: Sighting,
        orders: &PackOrders,
    ) -> Vec<NodeId> {
        let state = &snapshot.vehicles[self.id];
        let is_cutting_off = orders.position.rank > 0 && last.is_fresh(snapshot.tick);
        let overrun = level.pursuer(self.id).kind.overrun;
        let pursuit = pursuit::chase(level, snapshot, state, last, is_cutting_off, overrun);
        self.destination = pursuit.to;
        self.approach = pursuit.approach;
        if !is_cutting_off || self.approach != Approach::Following {
            return Vec::new();
        }
        let mut avoid = pursuit.expected_nodes;
        avoid.extend(orders.leader_nodes);
        avoid.sort_unstable();
        avoid
    }

    fn pick_place_to_search(&mut self, level: &Level, state: &VehicleState, orders: &PackOrders) {
        let others = orders.destinations.iter().copied().filter(|other| *other != self.destination);
        let next = pursuit::search(level, state, others, &mut self.rng);
        self.destination = next.unwrap_or(self.destination);
        self.next_plan = Tick(0);
    }

    fn replan_within(&mut self, now: Tick, seconds: f32) {
        self.next_plan = self.next_plan.min(now.after(seconds));
    }

    /// Changes state on arriving where it was going, or on running out of patience.
    fn update_state(&mut self, level: &Level, snapshot: &Snapshot, orders: &PackOrders) {
        let pursuer = level.pursuer(self.id);
        let state = &snapshot.vehicles[self.id];
        let now = snapshot.tick;
        let has_arrived = now < self.next_plan
            && self.follower.remaining() < ARRIVED_COURSE_LEFT + state.speed()
            && self.destination.distance(state.place()) < ARRIVED_RADIUS + state.speed();
        match self.state {
            AiState::Chasing if has_arrived && self.fresh_sighting(now).is_none() => {
                self.state = AiState::Searching;
                self.search_ends = now.after(pursuer.kind.patience);
                self.pick_place_to_search(level, state, orders);
            }
            AiState::Searching if now >= self.search_ends => {
                self.state = AiState::Patrolling;
                self.sighting = None;
                self.next_plan = Tick(0);
            }
            AiState::Searching if has_arrived => self.pick_place_to_search(level, state, orders),
            AiState::Patrolling if has_arrived && pursuer.patrol.len() >= 2 => {
                self.patrol_leg = (self.patrol_leg + 1) % pursuer.patrol.len();
                self.destination = pursuer.patrol[self.patrol_leg];
                self.next_plan = now.after(PATROL_REPLAN);
            }
            AiState::Patrolling if has_arrived && state.speed() < PARKED => {
                self.state = AiState::Idle
            }
            _ => {}
        }
        if self.follower.is_lost() || self.follower.remaining() < COURSE_RUNS_OUT {
            self.replan_within(now, LOST_REPLAN);
        }
    }

    fn fresh_sighting(&self, now: Tick) -> Option<Sighting> {
        self.sighting.filter(|sighting| sighting.is_fresh(now))
    }

    /// Drives for one tick.
    pub fn drive(
        &mut self,
        level: &Level,
        snapshot: &Snapshot,
        orders: &PackOrders,
    ) -> (Controls, Option<AttackEvent>) {
        let pursuer = level.pursuer(self.id);
        let state = &snapshot.vehicles[self.id];
        let now = snapshot.tick;
        if self.state == AiState::Idle || self.follower.course.is_empty() {
            let parked = Controls { handbrake: true, ..Controls::default() };
            return (self.with_switches(pursuer, now, parked), None);
        }
        let urgent = self.attack.signal().is_some();
        let sighting = self.fresh_sighting(now);
        // It does not steer round a player that it has not noticed, or one that it is stalking.
        let mut ignores_player = sighting.is_none();
        let mut event = None;
        let mut line = match sighting.and_then(|it| self.chase_target(level, snapshot, it)) {
            Some(target) if target.speed < -ONCOMING => {
                self.attack.stand_down(now);
                LaneAndSpeed { lane: target.lane + 2.0 * ASIDE * target.free_side(), ..MEETING }
            }
            Some(target) => {
                let kind = &pursuer.kind;
                ignores_player = true;
                event = self.attack.advance(kind, &target, now, orders.may_attack, &mut self.rng);
                self.attack.lane_and_speed(kind, &target, orders.position.slot(kind, &target))
            }
            None => {
                self.attack.stand_down(now);
                self.line_when_apart(level, state, sighting)
            }
        };
        if !self.attack.is_under_way() && sighting.is_some_and(|it| must_give_way(state, it)) {
            line.speed = 0.0;
        }
        let ignore = &|car: &VehicleId| ignores_player && *car == VehicleId::PLAYER;
        let target = DriveTarget { lane: line.lane, speed: line.speed, urgent, ignore };
        let pedals = self.follower.drive(level, snapshot, self.id, target);
        self.update_state(level, snapshot, orders);
        (self.with_switches(pursuer, now, pedals), event)
    }

    /// How it drives when the player is not close by on its own course.
    fn line_when_apart(
        &self,
        level: &Level,
        state: &VehicleState,
        sighting: Option<Sighting>,
    ) -> LaneAndSpeed {
        let mut line = match self.state {
            AiState::Patrolling => PATROLLING,
            AiState::Searching => SEARCHING,
            _ if self.approach != Approach::Following && sighting.is_some() => MEETING,
            _ => FLAT_OUT,
        };
        // Off the road it has no lane to judge by, and must still not overshoot.
        if let Some(player) = sighting.filter(|it| it.is_moving() && is_off_road(level, it.at)) {
            let spare = (player.at.distance(state.place()) - OFF_ROAD_GAP).max(0.0);
            line.speed = closing_speed(player.velocity.length(), spare);
        }
        line
    }

    /// The player's place along its course, if they are close by on the same one.
    fn chase_target(
        &mut self,
        level: &Level,
        snapshot: &Snapshot,
        sighting: Sighting,
    ) -> Option<ChaseTarget> {
        let state = &snapshot.vehicles[self.id];
        let own = self.follower.position;
        let at = sighting.extrapolated(snapshot.tick);
        let distance = at.distance(state.place());
        if distance > CLOSE_METRES + state.speed() * CLOSE_SECONDS {
            return None;
        }
        let there = self.follower.course.project(at, &own);
        if there.lane.abs() > there.leeway + OTHER_WAY {
            if distance < REPLAN_RANGE {
                self.replan_within(snapshot.tick, TURN_OFF_REPLAN);
            }
            return None;
        }
        let course = &self.follower.course;
        let ahead = there.along - own.along;
        let speed = sighting.velocity.dot(there.direction);
        let stretch = ahead + sighting.velocity.length() * STRAIGHT_SECONDS;
        let curvature = course.sharpest_curvature(&own, stretch);
        (ahead > -FAR_IN_FRONT).then(|| ChaseTarget {
            ahead,
            lane: there.lane,
            speed,
            is_straight: curvature * STRAIGHT_RADIUS < 1.0
                && curvature * speed * speed < STRAIGHT_TURN,
            leeway: there.leeway,
            own_lane: own.lane,
            own_speed: state.forward_speed(),
            speed_limit: course.speed_limit_ahead(&own, state.speed() * LIMIT_SECONDS),
            spacing: Spacing::between(level.car(self.id), &level.player.car),
        })
    }
}
