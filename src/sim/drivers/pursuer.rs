//! One pursuer's mind: its mood, and what it does in each.

use super::{
    attack::{Attack, ChaseTarget, News},
    formation::{ASIDE, Standing, must_give_way},
    path_follower::{DriveTarget, PathFollower, closing_speed},
    pursuit::{self, Approach, Sighting},
    route::{RouteRequest, is_off_road},
    spacing::Spacing,
};
use crate::{
    level::{
        Level, NodeId, Pursuer, VehicleId,
        spec::{Beams, StartMode},
    },
    sim::{AiState, Controls, Signal, Snapshot},
    units::{Place, Rng, Tick},
};

/// Metres within which a pursuer that has the player in view drives by eye.
const CLOSE: f32 = 90.0;
const PATROL_SPEED: f32 = 12.0;
const SEARCH_SPEED: f32 = 14.0;
/// Its speed, in m/s, on the road in front of the player.
const MEETING_SPEED: f32 = 10.0;
/// It attacks only where no bend to come is tighter than this radius, or takes more of the player's
/// grip than this many m/s², so that the signal shows in a mirror and there is grip left to answer.
const CALM_RADIUS: f32 = 65.0;
const CALM_TURN: f32 = 4.8;

/// What the rest of the pack means for one pursuer.
pub struct Orders<'a> {
    pub standing: Standing,
    pub may_attack: bool,
    /// The nodes of the leader's course, which a follower shuns in order to cut the player off.
    pub leader: &'a [NodeId],
    /// Where the others are bound, so that searchers spread out.
    pub bound_for: &'a [Place],
}

pub struct PursuerAi {
    pub id: VehicleId,
    pub ai_state: AiState,
    pub asleep: bool,
    pub lead: Option<Sighting>,
    pub attack: Attack,
    pub follower: PathFollower,
    pub bound_for: Place,
    approach: Approach,
    gives_up: Tick,
    replan: Tick,
    /// The next place of its patrol.
    leg: usize,
    rng: Rng,
}

impl PursuerAi {
    pub fn new(level: &Level, id: VehicleId, mercy: f32) -> Self {
        let pursuer = level.pursuer(id);
        let start = Sighting {
            at: level.player.at,
            velocity: level.player.heading.direction() * 0.1,
            tick: Tick(0),
        };
        Self {
            id,
            ai_state: match pursuer.start_mode {
                StartMode::Hunt => AiState::Chasing,
                StartMode::Patrol => AiState::Patrolling,
                StartMode::Wait | StartMode::Sleep => AiState::Idle,
            },
            asleep: pursuer.start_mode == StartMode::Sleep,
            lead: (pursuer.start_mode == StartMode::Hunt).then_some(start),
            attack: Attack::new(mercy),
            follower: PathFollower::default(),
            bound_for: pursuer.spawn.at,
            approach: Approach::Following,
            gives_up: Tick(0),
            replan: Tick(0),
            leg: 0,
            rng: level.seed.rng("pursuer", id.index() - 1),
        }
    }

    pub fn learn(&mut self, sighting: Sighting) {
        if self.ai_state != AiState::Chasing {
            (self.replan, self.approach) = (Tick(0), Approach::Following);
        }
        (self.lead, self.ai_state, self.asleep) = (Some(sighting), AiState::Chasing, false);
    }

    /// The switches that go with its mood.
    pub fn switches(&self, pursuer: &Pursuer, now: Tick, pedals: Controls) -> Controls {
        let awake = self.ai_state != AiState::Idle;
        let flashing = self.attack.signal() == Some(Signal::Flash);
        let beams = pursuer.kind.beams;
        // A flash is the opposite of what it usually shows, five times in two seconds:
        // more than three a second can bring on a seizure.
        let flicked = flashing && now.0 % 24 < 12;
        Controls {
            engine: awake,
            lights: awake && (beams != Beams::Dark) != (flicked && beams != Beams::Dipped),
            main_beam: (beams == Beams::Main && self.ai_state == AiState::Chasing) || flicked,
            horn: flashing,
            ..pedals
        }
    }

    pub fn wants_course(&self, now: Tick) -> bool {
        self.ai_state != AiState::Idle
            && now >= self.replan
            && (self.follower.fix.clear || !self.attack.is_under_way())
    }

    /// Decides where to go next, and plans the way.
    pub fn plan(&mut self, level: &Level, snapshot: &Snapshot, orders: &Orders) {
        let (pursuer, state, now) =
            (level.pursuer(self.id), &snapshot.vehicles[self.id], snapshot.tick);
        let mut request =
            RouteRequest { to: self.bound_for, stop: true, daring: pursuer.kind.daring, shun: &[] };
        let mut shun;
        let mut interval = 4.0;
        match (self.ai_state, self.lead) {
            // Having missed the player head on, it does not turn back for them.
            (AiState::Chasing, Some(lead))
                if self.approach == Approach::Meeting && !lead.is_fresh(now) =>
            {
                request.stop = false
            }
            (AiState::Chasing, Some(lead)) => {
                let steady = self.follower.fix.clear && lead.is_moving() && lead.is_fresh(now);
                interval = if steady { 1.2 } else { 0.5 } + lead.at.distance(state.place()) / 150.0;
                let cutting = orders.standing.rank > 0 && lead.is_fresh(now);
                let pursuit =
                    pursuit::chase(level, snapshot, state, lead, cutting, pursuer.kind.overrun);
                (request.to, shun, self.approach) =
                    (pursuit.to, pursuit.expected, pursuit.approach);
                if cutting && self.approach == Approach::Following {
                    shun.extend(orders.leader);
                    shun.sort_unstable();
                    request.shun = &shun;
                }
                request.stop = !lead.is_moving() && lead.is_fresh(now);
            }
            (AiState::Patrolling, _) => {
                request.to = pursuer.patrol.get(self.leg).copied().unwrap_or(pursuer.spawn.at);
            }
            _ => {}
        }
        self.follower.plan(level, snapshot, &pursuer.spawn.car, state, &request);
        // A long way is planned seldom, so that the cost of a tick does not grow with the map.
        let interval = interval.max((self.follower.course.length() - 600.0) / 60.0);
        (self.bound_for, self.replan) = (request.to, now.after(interval));
    }

    fn pick_search(&mut self, level: &Level, snapshot: &Snapshot, orders: &Orders) {
        let others = orders.bound_for.iter().copied().filter(|other| *other != self.bound_for);
        let next = pursuit::search(level, &snapshot.vehicles[self.id], others, &mut self.rng);
        (self.bound_for, self.replan) = (next.unwrap_or(self.bound_for), Tick(0));
    }

    /// Changes its mood on arriving where it was going, or running out of patience.
    fn reconsider(&mut self, level: &Level, snapshot: &Snapshot, orders: &Orders, fresh: bool) {
        let (pursuer, state, now) =
            (level.pursuer(self.id), &snapshot.vehicles[self.id], snapshot.tick);
        let arrived = now < self.replan
            && self.follower.remaining() < 4.0 + state.speed()
            && self.bound_for.distance(state.place()) < 40.0 + state.speed();
        match self.ai_state {
            AiState::Chasing if !fresh && arrived => {
                (self.ai_state, self.gives_up) =
                    (AiState::Searching, now.after(pursuer.kind.patience));
                self.pick_search(level, snapshot, orders);
            }
            AiState::Searching if now >= self.gives_up => {
                (self.ai_state, self.lead, self.replan) = (AiState::Patrolling, None, Tick(0))
            }
            AiState::Searching if arrived => self.pick_search(level, snapshot, orders),
            AiState::Patrolling if arrived && pursuer.patrol.len() >= 2 => {
                (self.leg, self.replan) = ((self.leg + 1) % pursuer.patrol.len(), now.after(0.1));
                self.bound_for = pursuer.patrol[self.leg];
            }
            AiState::Patrolling if arrived && state.speed() < 2.0 => self.ai_state = AiState::Idle,
            _ => {}
        }
        if self.follower.is_lost() || self.follower.remaining() < 2.0 {
            self.replan = self.replan.min(now.after(0.4));
        }
    }

    pub fn drive(
        &mut self,
        level: &Level,
        snapshot: &Snapshot,
        orders: &Orders,
    ) -> (Controls, Option<News>) {
        let (pursuer, now) = (level.pursuer(self.id), snapshot.tick);
        if self.ai_state == AiState::Idle || self.follower.course.is_empty() {
            return (
                self.switches(pursuer, now, Controls { handbrake: true, ..Controls::default() }),
                None,
            );
        }
        let lead = self.lead.filter(|lead| lead.is_fresh(now));
        let (lane, speed) = match self.ai_state {
            AiState::Patrolling => (2.0, PATROL_SPEED),
            AiState::Searching => (0.0, SEARCH_SPEED),
            _ if self.approach != Approach::Following && lead.is_some() => (ASIDE, MEETING_SPEED),
            _ => (0.0, f32::MAX),
        };
        // A player that it has not noticed is no more to it than the dark.
        let mut drive_target = DriveTarget {
            lane,
            speed,
            urgent: self.attack.signal().is_some(),
            ignore: &|car| *car == VehicleId::PLAYER && lead.is_none(),
        };
        let mut news = None;
        match lead.and_then(|lead| self.chase_target(level, snapshot, lead)) {
            Some(chase_target) if chase_target.speed < -3.0 => {
                (drive_target.lane, drive_target.speed) =
                    (chase_target.lane + 2.0 * ASIDE * chase_target.free_side(), MEETING_SPEED);
                self.attack.stand_down(now);
            }
            Some(chase_target) => {
                news = self.attack.advance(
                    &pursuer.kind,
                    &chase_target,
                    now,
                    orders.may_attack,
                    &mut self.rng,
                );
                (drive_target.lane, drive_target.speed) = self.attack.line(
                    &pursuer.kind,
                    &chase_target,
                    orders.standing.formation(&pursuer.kind, &chase_target),
                );
                drive_target.ignore = &|car| *car == VehicleId::PLAYER;
            }
            None => {
                self.attack.stand_down(now);
                // Off the road it has no lane to judge by, and must still not overshoot.
                if let Some(lead) =
                    lead.filter(|lead| lead.is_moving() && is_off_road(level, lead.at))
                {
                    let apart = lead.at.distance(snapshot.vehicles[self.id].place());
                    drive_target.speed =
                        closing_speed(lead.velocity.length(), (apart - 15.0).max(0.0));
                }
            }
        }
        if !self.attack.is_under_way()
            && lead.is_some_and(|lead| must_give_way(&snapshot.vehicles[self.id], lead))
        {
            drive_target.speed = 0.0;
        }
        let pedals =
            self.follower.drive(level, snapshot, self.id, &pursuer.spawn.car, drive_target);
        self.reconsider(level, snapshot, orders, lead.is_some());
        (self.switches(pursuer, now, pedals), news)
    }

    /// The player's place along its course, if it is close behind on the same one.
    fn chase_target(
        &mut self,
        level: &Level,
        snapshot: &Snapshot,
        lead: Sighting,
    ) -> Option<ChaseTarget> {
        let (state, own) = (&snapshot.vehicles[self.id], self.follower.fix);
        let at = lead.reckoned(snapshot.tick);
        if at.distance(state.place()) > CLOSE + state.speed() * 3.0 {
            return None;
        }
        let there = self.follower.course.fix(at, &own);
        if there.lane.abs() > there.leeway + 4.0 {
            if at.distance(state.place()) < 30.0 {
                self.replan = self.replan.min(snapshot.tick.after(0.2));
            }
            return None;
        }
        let (_, limit) = self.follower.course.ahead(&own, state.speed() * 2.0, 0.0);
        let ahead = there.along - own.along;
        let (speed, bend) = (
            lead.velocity.dot(there.direction),
            self.follower.course.sharpest(&own, ahead + lead.velocity.length() * 2.8),
        );
        let calm = bend * CALM_RADIUS < 1.0 && bend * speed * speed < CALM_TURN;
        // One that has got in front of the player lets the player come to it.
        (ahead > -30.0).then_some(ChaseTarget {
            ahead,
            lane: there.lane,
            speed,
            calm,
            leeway: there.leeway,
            own_lane: own.lane,
            own_speed: state.onward_speed(),
            limit,
            spacing: Spacing::between(level.car(self.id), &level.player.car),
        })
    }
}
