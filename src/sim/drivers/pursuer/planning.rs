//! Where a pursuer is going: when it plans a course, to where, and what it does on arriving.

use super::{PackOrders, PursuerAi, search::Halt};
use crate::{
    level::{Level, NodeId},
    sim::{
        AiState, Snapshot, VehicleState,
        drivers::{
            course::Course,
            drive_target::stopping_distance,
            pursuit::{self, Approach, Guess, Sighting},
            route::{Going, RouteRequest, is_off_road},
        },
    },
    units::Tick,
};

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
/// The most seconds to the next plan: off its course, and at a patrol's corner.
const LOST_REPLAN: f32 = 0.4;
const PATROL_REPLAN: f32 = 0.1;
/// It has arrived with this many metres of course left, this near its destination. Each grows by a
/// second of its travel.
const ARRIVED_COURSE_LEFT: f32 = 4.0;
const ARRIVED_RADIUS: f32 = 40.0;
/// It needs a new course with this many metres left.
const COURSE_RUNS_OUT: f32 = 2.0;
/// Below this speed, in m/s, it has parked.
const PARKED: f32 = 2.0;
/// Seconds between plans on the player's trail, and the speed in m/s at the end of one.
const TRAIL_REPLAN: f32 = 0.3;
const TRAIL_END_SPEED: f32 = 25.0;
/// It starts to stop for a search within this many metres, plus what braking at this many m/s² takes.
const STOPS_WITHIN: f32 = 15.0;
const STOPPING: f32 = 8.0;

impl PursuerAi {
    pub fn wants_course(&self, now: Tick) -> bool {
        // In open country a new course would move the lane that an attack has committed to.
        let position = self.follower.position;
        let has_fixed_lanes = position.going == Going::ClearRoad || position.leeway == 0.0;
        self.state != AiState::Idle
            && now >= self.next_plan
            && (has_fixed_lanes || !self.attack.is_in_progress())
    }

    /// Decides where to go next, and plans the course.
    pub fn plan(&mut self, level: &Level, snapshot: &Snapshot, orders: &PackOrders) {
        if self.follow_trail(level, snapshot, orders) {
            return;
        }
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
        let request =
            RouteRequest { stop, avoid: &avoid, ..RouteRequest::new(self.destination, daring) };
        self.follower.plan(level, snapshot, state, &request);
        let for_length =
            (self.follower.course.length() - LONG_COURSE) / LONG_COURSE_METRES_PER_SECOND;
        self.next_plan = now.after(interval.max(for_length));
    }

    fn chase_replan_interval(&self, state: &VehicleState, last: Sighting, now: Tick) -> f32 {
        let is_steady = self.follower.position.going == Going::ClearRoad
            && last.is_moving()
            && last.is_fresh(now);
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
        let is_cutting_off =
            orders.position.rank > 0 && orders.hang_back.is_none() && last.is_fresh(snapshot.tick);
        let guess = Guess {
            overrun: level.pursuer(self.id).kind.overrun,
            pace: self.estimate.pace(),
            extra_seconds: self.hung_back_seconds,
        };
        let pursuit = pursuit::chase(level, snapshot, state, last, is_cutting_off, guess);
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

    pub(super) fn replan_within(&mut self, now: Tick, seconds: f32) {
        self.next_plan = self.next_plan.min(now.after(seconds));
    }

    /// Changes state on arriving where it was going, or on running out of patience.
    pub(super) fn update_state(&mut self, level: &Level, snapshot: &Snapshot, orders: &PackOrders) {
        let pursuer = level.pursuer(self.id);
        let state = &snapshot.vehicles[self.id];
        let now = snapshot.tick;
        let has_arrived = now < self.next_plan
            && self.follower.remaining() < ARRIVED_COURSE_LEFT + state.speed()
            && self.destination.distance(state.place()) < ARRIVED_RADIUS + state.speed();
        let stopping = STOPS_WITHIN + stopping_distance(state.speed(), STOPPING);
        if self.halt.is_none()
            && orders.search_at.is_some_and(|at| at.distance(state.place()) < stopping)
        {
            self.halt = Some(Halt::new(&mut self.rng));
        }
        // Finding nobody at the start, a hunter takes it that the player has driven off.
        if let Some(start) =
            self.sighting.as_mut().filter(|it| has_arrived && it.tick == Tick(0) && !it.is_moving())
        {
            start.velocity = level.player.heading.direction() * self.estimate.pace();
            self.next_plan = Tick(0);
            return;
        }
        match self.state {
            AiState::Chasing if self.fresh_sighting(now).is_none() && has_arrived => {
                self.halt = Some(Halt::new(&mut self.rng));
                self.state = AiState::Searching;
                self.search_ends = now.after(pursuer.kind.patience);
                self.pick_place_to_search(level, state, orders);
            }
            AiState::Searching if self.halt.is_some() => {}
            AiState::Searching if now >= self.search_ends => {
                self.state = AiState::Patrolling;
                self.sighting = None;
                self.next_plan = Tick(0);
            }
            AiState::Searching if has_arrived => {
                self.halt = Some(Halt::new(&mut self.rng));
                self.pick_place_to_search(level, state, orders);
            }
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

    /// Takes the player's own line as its course, if they are off the road and it can get onto that.
    fn follow_trail(&mut self, level: &Level, snapshot: &Snapshot, orders: &PackOrders) -> bool {
        let state = &snapshot.vehicles[self.id];
        let waypoints = self
            .fresh_sighting(snapshot.tick)
            .filter(|player| player.is_moving() && is_off_road(level, player.at))
            .and_then(|player| orders.trail.waypoints(level.query(snapshot.hidden), state, player));
        let Some(waypoints) = waypoints else { return false };
        self.destination = waypoints[waypoints.len() - 1].at;
        self.approach = Approach::Following;
        let daring = level.pursuer(self.id).kind.daring;
        let course = Course::through(level, snapshot, state, waypoints, daring, TRAIL_END_SPEED);
        self.follower.follow(course, state);
        self.next_plan = snapshot.tick.after(TRAIL_REPLAN);
        true
    }
}
