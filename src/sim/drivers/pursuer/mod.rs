//! One pursuer's driver: a state machine over [`AiState`]. This file drives it for a tick, and
//! `planning` decides where it is going.

mod disguise;
mod hang_back;
mod late_turn;
mod planning;
mod search;

use super::{
    attack::{Attack, AttackEvent},
    chase_target::ChaseTarget,
    drive_target::{DriveTarget, LaneAndSpeed, closing_speed},
    formation::{ASIDE, PackPosition},
    give_way::must_give_way,
    path_follower::PathFollower,
    pursuit::{Approach, Sighting},
    route::{Going, is_off_road},
    spacing::Spacing,
    steering::pedals_for,
    track::Track,
    traffic::own_side,
};
use crate::{
    level::{
        Level, NodeId, Role, VehicleId,
        spec::{Beams, PursuerSpec, StartMode},
    },
    sim::{AiState, Controls, Signal, Snapshot, VehicleState},
    units::{Place, Rng, Tick, place, right_of},
};
use disguise::Disguise;
use hang_back::Reckoning;
use late_turn::LateTurn;
use search::Halt;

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

/// The most seconds to the next plan with the player turning off.
const TURN_OFF_REPLAN: f32 = 0.2;
/// The player has turned off when they are this many metres outside its course's leeway, and the
/// sine of their angle to the course is this.
const TURNED_OFF: f32 = 1.0;
const TURNING_AWAY: f32 = 0.35;
/// It attacks only where no bend in this many seconds is tighter than this radius in metres, so that
/// its signal shows in a mirror.
const STRAIGHT_SECONDS: f32 = 2.8;
const STRAIGHT_RADIUS: f32 = 65.0;
/// It waits for traffic that the player will meet within this many seconds, which would leave no answer.
const TRAFFIC_SECONDS: f32 = 7.0;
/// Seconds ahead at which it reads its own speed limit, for an attack.
const LIMIT_SECONDS: f32 = 2.0;
/// Metres further out than the player, or than the road's leeway, that it goes in a chase.
const CHASE_OVERSTEP: f32 = 0.7;
/// It does so only within this many metres of its usual gap.
const LEAVES_ROAD_WITHIN: f32 = 6.0;
/// The most, in m/s, by which it asks for less than its present speed to hang back. With more it would
/// brake too hard for the car behind.
const GENTLE_SLOWING: f32 = 1.5;
/// Ticks in one flash of its lamps. More than three a second can bring on a seizure.
const FLASH_PERIOD: u32 = 24;

/// What the rest of the pack means for one pursuer.
pub struct PackOrders<'a> {
    pub position: PackPosition,
    pub may_attack: bool,
    /// Metres behind the player at which to stay, if it is not to close in.
    pub hang_back: Option<f32>,
    /// A place on its way at which to stop and search.
    pub search_at: Option<Place>,
    /// The nodes of the leader's course, which a follower avoids in order to cut the player off.
    pub leader_nodes: &'a [NodeId],
    /// Where the others are heading, so that searchers spread out.
    pub destinations: &'a [Place],
    pub track: &'a Track,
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
    /// Seconds for which it has hung back since it last sensed the player.
    hung_back_seconds: f32,
    reckoning: Reckoning,
    disguise: Option<Disguise>,
    halt: Option<Halt>,
    late_turn: LateTurn,
    rng: Rng,
}

impl PursuerAi {
    pub fn new(level: &Level, id: VehicleId, time_scale: f32) -> Self {
        let pursuer = level.pursuer(id);
        let player_start = Sighting {
            at: level.player.at,
            velocity: level.player.heading.direction() * 0.1,
            yaw_rate: 0.0,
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
            hung_back_seconds: 0.0,
            reckoning: Reckoning::default(),
            disguise: pursuer.kind.disguised.then(Disguise::default),
            halt: None,
            late_turn: LateTurn::default(),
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
        self.halt = None;
    }

    /// Whether it still passes for traffic.
    pub fn is_disguised(&self) -> bool {
        self.disguise.is_some()
    }

    /// Whether it has stopped, or is stopping, to search.
    pub fn is_halting(&self) -> bool {
        self.halt.is_some()
    }

    /// Sets what can be seen of its mind.
    pub fn show(&self, state: &mut VehicleState) {
        state.ai_state = match self.state {
            _ if self.is_halting() => AiState::Searching,
            AiState::Chasing if self.is_disguised() => AiState::Patrolling,
            other => other,
        };
        state.signal = self.attack.signal();
        state.spotlight = self.halt.as_ref().and_then(Halt::spotlight);
    }

    /// Adds the engine, lamps and horn that go with its state.
    fn with_switches(
        &self,
        kind: &PursuerSpec,
        orders: &PackOrders,
        now: Tick,
        pedals: Controls,
    ) -> Controls {
        let is_active = self.state != AiState::Idle;
        let is_flashing = self.attack.signal() == Some(Signal::Flash);
        let beams = kind.beams;
        // A flash is the opposite of what it usually shows.
        let is_flicked = is_flashing && now.0 % FLASH_PERIOD < FLASH_PERIOD / 2;
        let has_the_turn = self.state == AiState::Chasing
            && !self.is_disguised()
            && orders.hang_back.is_none()
            && orders.position.rank == 0;
        Controls {
            engine: is_active,
            lights: is_active && (beams != Beams::Dark) != (is_flicked && beams != Beams::Dipped),
            main_beam: (beams == Beams::Main && has_the_turn) || is_flicked,
            horn: is_flashing && kind.attack.teaches,
            ..pedals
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
        let state = &snapshot.vehicles[self.id];
        let now = snapshot.tick;
        let mut event = None;
        self.halt.take_if(|halt| halt.advance(state));
        let late_turn = |player| self.late_turn.controls(level.car(self.id), state, player, now);
        let pedals = if self.state == AiState::Idle || self.follower.course.is_empty() {
            Controls { handbrake: true, ..Controls::default() }
        } else if let Some(controls) = self.sighting.and_then(late_turn) {
            self.attack.stand_down(now);
            controls
        } else {
            let target;
            (target, event) = self.choose_target(level, snapshot, orders);
            let is_chasing = self.state == AiState::Chasing;
            let is_bystander = |id: &VehicleId| {
                let car = &snapshot.vehicles[*id];
                is_chasing && (car.role == Role::Traffic || car.ai_state == AiState::Patrolling)
            };
            let target = DriveTarget { overtakes: &is_bystander, ..target };
            let pedals = self.follower.drive(level, snapshot, self.id, target);
            self.update_state(level, snapshot, orders);
            if self.halt.is_some() {
                pedals_for(state, 0.0).with_steer(pedals.steer())
            } else {
                pedals
            }
        };
        (self.with_switches(&level.pursuer(self.id).kind, orders, now, pedals), event)
    }

    /// Decides on its lane and speed, and moves any attack on.
    fn choose_target(
        &mut self,
        level: &Level,
        snapshot: &Snapshot,
        orders: &PackOrders,
    ) -> (DriveTarget<'static>, Option<AttackEvent>) {
        let kind = &level.pursuer(self.id).kind;
        let state = &snapshot.vehicles[self.id];
        let now = snapshot.tick;
        let sighting = self.fresh_sighting(now);
        self.disguise
            .take_if(|it| sighting.is_some_and(|player| it.is_tested(level, state, player)));
        // It does not steer round a player that it has not noticed, or one that it is stalking.
        let mut ignores_player = sighting.is_none();
        let mut extra_leeway = 0.0;
        let mut event = None;
        let mut line = match sighting
            .and_then(|it| self.chase_target(level, snapshot, it, orders.position.rank == 0))
        {
            Some(target) if target.speed < -ONCOMING => {
                self.attack.stand_down(now);
                LaneAndSpeed { lane: target.lane + 2.0 * ASIDE * target.free_side(), ..MEETING }
            }
            Some(target) => {
                ignores_player = true;
                self.reckoning.measure(target.ahead);
                if orders.position.rank == 0 && target.gap() < kind.gap + LEAVES_ROAD_WITHIN {
                    extra_leeway = (target.lane.abs() - target.leeway).max(0.0) + CHASE_OVERSTEP;
                }
                let may_begin =
                    orders.may_attack && !self.is_disguised() && !is_traffic_coming(snapshot);
                event = self.attack.advance(kind, &target, now, may_begin, &mut self.rng);
                self.attack.lane_and_speed(kind, &target, orders.position.slot(kind, &target))
            }
            None => {
                self.attack.stand_down(now);
                self.line_when_apart(level, state, sighting)
            }
        };
        self.keep_back(&mut line, state, orders, now);
        let others = snapshot.others().filter(|car| car.id != self.id);
        let mut others = others.map(|car| Sighting::of_vehicle(car, now)).chain(sighting);
        if !self.attack.is_under_way() && others.any(|other| must_give_way(level, state, other)) {
            line.speed = 0.0;
        }
        let mut target = DriveTarget {
            urgent: self.attack.is_pressing(),
            extra_leeway,
            is_reckless: self.attack.is_reckless(),
            ..DriveTarget::new(line)
        };
        if ignores_player {
            target.ignore = &|car| *car == VehicleId::PLAYER;
        }
        (target, event)
    }

    /// Holds it back from the player, on its own side of the road, if its orders or its disguise say so.
    fn keep_back(
        &mut self,
        line: &mut LaneAndSpeed,
        state: &VehicleState,
        orders: &PackOrders,
        now: Tick,
    ) {
        let position = self.follower.position;
        match self.fresh_sighting(now) {
            Some(player) => {
                self.reckoning.observe(
                    state.speed(),
                    player.velocity.length(),
                    player.at.distance(state.place()),
                );
                self.hung_back_seconds = 0.0;
            }
            None => {
                let limit = self.follower.course.speed_limit_ahead(&position, 0.0);
                self.reckoning.guess(state.speed(), limit);
            }
        }
        let as_traffic =
            self.fresh_sighting(now).filter(|_| self.is_disguised()).map(|_| disguise::GAP);
        let is_free = self.state == AiState::Chasing && !self.attack.is_under_way();
        let Some(gap) = orders.hang_back.or(as_traffic).filter(|_| is_free) else { return };
        self.hung_back_seconds += Tick::SECONDS * f32::from(self.fresh_sighting(now).is_none());
        line.speed =
            line.speed.min(self.reckoning.speed_to_keep(gap).max(state.speed() - GENTLE_SLOWING));
        if self.reckoning.is_well_behind() {
            line.lane = own_side(position.leeway);
        }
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

    /// The player's place along its course, if they are close by on the same one. A player who is
    /// turning off it may catch the leader out.
    fn chase_target(
        &mut self,
        level: &Level,
        snapshot: &Snapshot,
        sighting: Sighting,
        is_leading: bool,
    ) -> Option<ChaseTarget> {
        let state = &snapshot.vehicles[self.id];
        let own = self.follower.position;
        let at = sighting.extrapolated(snapshot.tick);
        let distance = at.distance(state.place());
        if distance > CLOSE_METRES + state.speed() * CLOSE_SECONDS {
            return None;
        }
        let there = self.follower.course.project(at, &own);
        let drift = sighting.velocity.dot(right_of(there.direction));
        let is_turning_off = there.going == Going::ClearRoad
            && (TURNED_OFF..OTHER_WAY).contains(&(there.lane.abs() - there.leeway))
            && drift * there.lane.signum() > TURNING_AWAY * sighting.velocity.length();
        if is_turning_off
            && there.along > own.along - FAR_IN_FRONT
            && is_leading
            && !self.is_disguised()
        {
            let chance = level.pursuer(self.id).kind.mistakes;
            // It passes the turning on the far side from the player.
            let turning =
                at - right_of(there.direction) * (there.lane + ASIDE / 2.0 * there.lane.signum());
            self.late_turn.consider(
                state,
                turning,
                there.direction,
                snapshot.tick,
                chance,
                &mut self.rng,
            );
        }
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
            drift,
            is_straight: curvature * STRAIGHT_RADIUS < 1.0,
            leeway: there.leeway,
            own_lane: own.lane,
            own_speed: state.forward_speed(),
            speed_limit: course.speed_limit_ahead(&own, state.speed() * LIMIT_SECONDS),
            spacing: Spacing::between(level.car(self.id), &level.player.car),
        })
    }
}

/// Whether the player is about to meet or to catch up with a traffic car.
fn is_traffic_coming(snapshot: &Snapshot) -> bool {
    let player = snapshot.player();
    snapshot.others().filter(|car| car.role == Role::Traffic).any(|car| {
        let offset = place(car.position - player.position);
        let closing = place(player.velocity - car.velocity).dot(offset.normalize_or_zero());
        car.speed() > ONCOMING && offset.length() < closing * TRAFFIC_SECONDS
    })
}
