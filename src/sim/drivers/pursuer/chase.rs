//! The lane and speed that a pursuer wants in one tick: on the player's tail, hanging back, or apart.

use super::{PackOrders, PursuerAi, disguise};
use crate::{
    level::{Level, Role, VehicleId},
    sim::{
        AiState, Snapshot, VehicleState,
        drivers::{
            attack::AttackEvent,
            chase_target::ChaseTarget,
            drive_target::{DriveTarget, LaneAndSpeed, closing_speed},
            formation::ASIDE,
            give_way::must_give_way,
            pursuit::{Approach, Sighting},
            route::{Going, is_off_road},
            spacing::Spacing,
            traffic::own_side,
        },
    },
    units::{Tick, place, right_of},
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
const ONCOMING_SPEED: f32 = 3.0;
/// Metres that it keeps behind a player who is off the road.
const OFF_ROAD_GAP: f32 = 15.0;
/// The most seconds to the next plan with the player turning off.
const TURN_OFF_REPLAN: f32 = 0.2;
/// The player has turned off when they are this many metres outside its course's leeway, and the
/// sine of their angle to the course is this.
const TURNED_OFF: f32 = 1.0;
const TURNING_AWAY: f32 = 0.35;
/// The road counts as straight where no bend in this many seconds is tighter than this radius in
/// metres. A signal then shows in a mirror.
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

impl PursuerAi {
    /// Decides on its lane and speed, and moves any attack on.
    pub(super) fn choose_target(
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
            Some(target) if target.speed < -ONCOMING_SPEED => {
                self.attack.stand_down(now);
                LaneAndSpeed { lane: target.lane + 2.0 * ASIDE * target.free_side(), ..MEETING }
            }
            Some(target) => {
                ignores_player = true;
                self.estimate.measure(target.ahead);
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
            urgent: self.attack.is_in_progress(),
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
                self.estimate.observe(
                    state.speed(),
                    player.velocity.length(),
                    player.at.distance(state.place()),
                );
                self.hung_back_seconds = 0.0;
            }
            None => {
                let limit = self.follower.course.speed_limit_ahead(&position, 0.0);
                self.estimate.guess(state.speed(), limit);
            }
        }
        let as_traffic =
            self.fresh_sighting(now).filter(|_| self.is_disguised()).map(|_| disguise::GAP);
        let is_free = self.state == AiState::Chasing && !self.attack.is_under_way();
        let Some(gap) = orders.hang_back.or(as_traffic).filter(|_| is_free) else { return };
        self.hung_back_seconds += Tick::SECONDS * f32::from(self.fresh_sighting(now).is_none());
        line.speed =
            line.speed.min(self.estimate.speed_to_keep(gap).max(state.speed() - GENTLE_SLOWING));
        if self.estimate.is_well_behind() {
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
        car.speed() > ONCOMING_SPEED && offset.length() < closing * TRAFFIC_SECONDS
    })
}
