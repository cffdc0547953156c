//! One pursuer's mind: where it goes, given only what it has seen, heard or been told.

use bevy::math::Vec2;
use rand::RngExt;

use super::{
    attack::{Attack, News, Quarry},
    course::{Errand, road_ahead},
    pilot::{Pilot, Wish},
};
use crate::{
    level::{
        Level, NodeId, Pursuer,
        spec::{Beams, Opening},
    },
    sim::{Controls, Mood, Signal, Snapshot},
    units::{Dice, Place, Tick, place},
};

/// Seconds for which a sighting counts as still having the player in view.
pub const FRESH: f32 = 0.5;
/// Metres within which a pursuer that has the player in view drives by eye.
const CLOSE: f32 = 90.0;
const PATROL_SPEED: f32 = 12.0;
const SEARCH_SPEED: f32 = 14.0;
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
        Self {
            at: snapshot.player().place(),
            velocity: place(snapshot.player().velocity),
            tick: snapshot.tick,
        }
    }
}

/// What the rest of the pack means for one pursuer.
pub struct Orders<'a> {
    /// How many chasing pursuers are nearer to the player.
    pub rank: usize,
    pub may_attack: bool,
    /// The nodes of the leader's course, which a follower shuns in order to cut the player off.
    pub leader: &'a [NodeId],
    /// Where the others are bound, so that searchers spread out.
    pub bound_for: &'a [Place],
}

pub struct Mind {
    /// Its index among the cars.
    pub car: usize,
    pub mood: Mood,
    pub asleep: bool,
    pub lead: Option<Sighting>,
    pub attack: Attack,
    pub pilot: Pilot,
    pub bound_for: Place,
    gives_up: Tick,
    replan: Tick,
    /// The next place of its patrol.
    leg: usize,
    dice: Dice,
}

impl Mind {
    pub fn new(level: &Level, index: usize, mercy: f32) -> Self {
        let pursuer = &level.pursuers[index];
        let start = Sighting {
            at: level.player.at,
            velocity: level.player.heading.direction() * 0.1,
            tick: Tick(0),
        };
        Self {
            car: index + 1,
            mood: match pursuer.opening {
                Opening::Hunt => Mood::Chasing,
                Opening::Patrol => Mood::Patrolling,
                Opening::Wait | Opening::Sleep => Mood::Idle,
            },
            asleep: pursuer.opening == Opening::Sleep,
            lead: (pursuer.opening == Opening::Hunt).then_some(start),
            attack: Attack::new(mercy),
            pilot: Pilot::default(),
            bound_for: pursuer.berth.at,
            gives_up: Tick(0),
            replan: Tick(0),
            leg: 0,
            dice: level.seed.dice("pursuer", index),
        }
    }

    pub fn learn(&mut self, sighting: Sighting) {
        if self.mood != Mood::Chasing {
            self.replan = Tick(0);
        }
        (self.lead, self.mood, self.asleep) = (Some(sighting), Mood::Chasing, false);
    }

    /// The switches that go with its mood.
    pub fn switches(&self, pursuer: &Pursuer, now: Tick, pedals: Controls) -> Controls {
        let awake = self.mood != Mood::Idle;
        let flashing = self.attack.signal() == Some(Signal::Flash);
        let beams = pursuer.kind.beams;
        // A flash is the opposite of what it usually shows, four times a second.
        let flicked = flashing && now.0 % 15 < 8;
        Controls {
            engine: awake,
            lights: awake && (beams != Beams::Dark) != (flicked && beams != Beams::Dipped),
            main_beam: (beams == Beams::Main && self.mood == Mood::Chasing) || flicked,
            horn: flashing,
            ..pedals
        }
    }

    pub fn wants_course(&self, now: Tick) -> bool {
        self.mood != Mood::Idle && (now >= self.replan || self.pilot.course.is_empty())
    }

    /// Decides where to go next, and plans the way.
    pub fn plan(&mut self, level: &Level, snapshot: &Snapshot, orders: &Orders) {
        let (pursuer, state, now) =
            (&level.pursuers[self.car - 1], &snapshot.cars[self.car], snapshot.tick);
        let mut errand =
            Errand { to: self.bound_for, stop: false, daring: pursuer.kind.daring, shun: &[] };
        let mut shun = Vec::new();
        let mut interval = 4.0;
        match (self.mood, self.lead) {
            (Mood::Chasing, Some(lead)) => {
                let (distance, speed) = (lead.at.distance(state.place()), lead.velocity.length());
                interval = (0.5 + distance / 150.0).min(4.0);
                errand.to = lead.at;
                if level.ground.verge(&level.roads, lead.at) > 2.5 {
                    errand.to += (lead.velocity * 1.5).clamp_length_max(15.0);
                } else if speed > 3.0 {
                    // It expects the player to keep to this road; a follower aims far along it.
                    let cutting = orders.rank > 0 && now.seconds_since(lead.tick) < FRESH;
                    let metres = 30.0 + speed * if cutting { 16.0 } else { 5.0 };
                    shun.extend(road_ahead(
                        level,
                        level.roads.nearest(lead.at),
                        lead.velocity,
                        metres,
                    ));
                    errand.to = shun.last().map_or(lead.at, |id| level.roads[*id].at);
                    if cutting {
                        shun.extend(orders.leader);
                        shun.sort_unstable();
                        errand.shun = &shun;
                    }
                }
                errand.stop = speed <= 3.0 && now.seconds_since(lead.tick) < FRESH;
            }
            (Mood::Patrolling, _) => {
                errand.to = pursuer.patrol.get(self.leg).copied().unwrap_or(pursuer.berth.at);
                errand.stop = pursuer.patrol.len() < 2;
            }
            _ => {}
        }
        (self.bound_for, self.replan) = (errand.to, now.after(interval));
        self.pilot.plan(level, snapshot, &pursuer.berth.car, state, &errand);
    }

    /// A stretch of road not far off, onward if possible, and away from the other searchers.
    fn pick_search(&mut self, level: &Level, snapshot: &Snapshot, orders: &Orders) {
        let state = &snapshot.cars[self.car];
        let nodes = level.roads.reachable(level.roads.nearest(state.place())).take(SEARCH_NODES);
        let appeal = |id: NodeId| {
            let at = level.roads[id].at;
            let others = orders.bound_for.iter().filter(|other| **other != self.bound_for);
            let alone = others.map(|other| other.distance(at)).fold(150.0, f32::min);
            let out = at - state.place();
            (
                out.length().min(200.0) * 0.6
                    + out.normalize_or_zero().dot(state.facing()) * 60.0
                    + alone
                    + self.dice.random::<f32>() * 30.0,
                at,
            )
        };
        self.bound_for = nodes
            .map(appeal)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(self.bound_for, |(_, at)| at);
        self.replan = Tick(0);
    }

    /// Changes its mood on arriving where it was going, or running out of patience.
    fn reconsider(&mut self, level: &Level, snapshot: &Snapshot, orders: &Orders, fresh: bool) {
        let (pursuer, state, now) =
            (&level.pursuers[self.car - 1], &snapshot.cars[self.car], snapshot.tick);
        let arrived = self.pilot.remaining() < 4.0 + state.speed()
            && self.bound_for.distance(state.place()) < 40.0 + state.speed();
        match self.mood {
            Mood::Chasing if !fresh && arrived => {
                (self.mood, self.gives_up) = (Mood::Searching, now.after(pursuer.kind.patience));
                self.pick_search(level, snapshot, orders);
            }
            Mood::Searching if now >= self.gives_up => {
                (self.mood, self.lead, self.replan) = (Mood::Patrolling, None, Tick(0))
            }
            Mood::Searching if arrived => self.pick_search(level, snapshot, orders),
            Mood::Patrolling if arrived && pursuer.patrol.len() >= 2 => {
                (self.leg, self.replan) = ((self.leg + 1) % pursuer.patrol.len(), now.after(0.1));
                self.bound_for = pursuer.patrol[self.leg];
            }
            Mood::Patrolling if arrived && state.speed() < 2.0 => self.mood = Mood::Idle,
            _ => {}
        }
        if self.pilot.is_lost() || self.pilot.remaining() < 2.0 {
            self.replan = self.replan.min(now.after(0.4));
        }
    }

    pub fn drive(
        &mut self,
        level: &Level,
        snapshot: &Snapshot,
        orders: &Orders,
    ) -> (Controls, Option<News>) {
        let (pursuer, now) = (&level.pursuers[self.car - 1], snapshot.tick);
        if self.mood == Mood::Idle {
            return (
                self.switches(pursuer, now, Controls { handbrake: true, ..Controls::default() }),
                None,
            );
        }
        let lead = self.lead.filter(|lead| now.seconds_since(lead.tick) < FRESH);
        let (lane, speed) = match self.mood {
            Mood::Patrolling => (1.4, PATROL_SPEED),
            Mood::Searching => (0.0, SEARCH_SPEED),
            _ => (0.0, f32::MAX),
        };
        // A player that it has not noticed is no more to it than the dark.
        let mut wish = Wish { lane, speed, ignore: &|car| *car == 0 && lead.is_none() };
        let mut news = None;
        match lead.and_then(|lead| self.quarry(snapshot, lead)) {
            Some(quarry) => {
                news = self.attack.advance(
                    &pursuer.kind,
                    &quarry,
                    now,
                    orders.may_attack,
                    &mut self.dice,
                );
                // Followers hang back on either side, and all close in on a player who slows.
                let room = (quarry.speed / 10.0).clamp(0.0, 1.0);
                let rank = orders.rank as f32;
                let offset = if orders.rank == 0 {
                    0.0
                } else {
                    [-1.0, 1.0][orders.rank % 2] * (2.6 - room * 0.8)
                };
                let gap = 1.0 - rank.min(1.0) * 4.0 * (1.0 - room)
                    + (pursuer.kind.gap - 1.0 + rank * 13.0) * room;
                (wish.lane, wish.speed) = self.attack.line(&quarry, (offset, gap));
                wish.ignore = &|car| *car == 0;
            }
            None => self.attack.stand_down(now),
        }
        let pedals = self.pilot.drive(level, snapshot, self.car, &pursuer.berth.car, wish);
        self.reconsider(level, snapshot, orders, lead.is_some());
        (self.switches(pursuer, now, pedals), news)
    }

    /// The player's place along its course, if it is close behind on the same one.
    fn quarry(&mut self, snapshot: &Snapshot, lead: Sighting) -> Option<Quarry> {
        let (state, own) = (&snapshot.cars[self.car], self.pilot.fix);
        let at = lead.at + lead.velocity * snapshot.tick.seconds_since(lead.tick);
        if at.distance(state.place()) > CLOSE + state.speed() * 3.0 {
            return None;
        }
        let there = self.pilot.course.fix(at, &own);
        if there.lane.abs() > there.leeway + 4.0 {
            if at.distance(state.place()) < 30.0 {
                self.replan = self.replan.min(snapshot.tick.after(0.2));
            }
            return None;
        }
        let (_, limit) = self.pilot.course.ahead(&own, state.speed() * 2.0, 0.0);
        let ahead = there.along - own.along;
        // One that has got in front of the player lets the player come to it.
        (ahead > -30.0).then_some(Quarry {
            ahead,
            lane: there.lane,
            speed: lead.velocity.dot(there.direction).max(0.0),
            leeway: there.leeway,
            own_lane: own.lane,
            limit,
        })
    }
}
