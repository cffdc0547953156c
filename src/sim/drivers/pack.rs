//! The pursuers together: what they tell each other, and whose turn it is to attack.

use super::{
    attack::News,
    formation::Standing,
    pursuer::{Orders, PursuerAi},
    pursuit::Sighting,
    senses,
};
use crate::{
    level::{Level, VehicleId, spec::Beams},
    sim::{AiState, Controls, Difficulty, EventData, EventLog, Ignition, Snapshot, VehicleState},
    units::{Place, Tick},
};

/// A pursuer looks and listens once in this many ticks.
const GLANCE: usize = 6;
/// Metres over which one pursuer's call brings in another that is not already after the player.
const CALL_RANGE: f32 = 350.0;
/// Seconds without any sign of the player after which they have lost them.
const LOST_AFTER: f32 = 4.0;

/// Metres by which the last to attack counts as further off, so that they take turns.
const TURN_TAKEN: f32 = 45.0;

pub struct Pack {
    /// One for each pursuer that is in the run, in order of id.
    ais: Vec<PursuerAi>,
    /// Where each of `ais` is making for.
    bound_for: Vec<Place>,
    /// When any of them last saw or heard the player, unless they have lost them since.
    contact: Option<Tick>,
    /// The last to attack.
    attacker: Option<VehicleId>,
    /// The last to plan a course. One plans in a tick, in turn, so that no tick is slow.
    planner: usize,
    /// Multiplies the harm of their blows.
    ferocity: f32,
}

impl Pack {
    pub fn new(level: &Level, difficulty: Difficulty) -> Self {
        let ids = level.pursuers.iter().map(|pursuer| pursuer.spawn.id);
        let ais: Vec<_> = ids.map(|id| PursuerAi::new(level, id, difficulty.mercy())).collect();
        let bound_for = ais.iter().map(|ai| ai.bound_for).collect();
        Self {
            ais,
            bound_for,
            contact: None,
            attacker: None,
            planner: 0,
            ferocity: difficulty.harm(),
        }
    }

    fn position(&self, id: VehicleId) -> Option<usize> {
        self.ais.binary_search_by_key(&id, |ai| ai.id).ok()
    }

    /// Gives a driver to a pursuer that has entered the run.
    pub fn add(&mut self, level: &Level, id: VehicleId, difficulty: Difficulty) {
        let index = self.ais.partition_point(|ai| ai.id < id);
        let ai = PursuerAi::new(level, id, difficulty.mercy());
        self.bound_for.insert(index, ai.bound_for);
        self.ais.insert(index, ai);
    }

    pub fn remove(&mut self, id: VehicleId) {
        if let Some(index) = self.position(id) {
            self.ais.remove(index);
            self.bound_for.remove(index);
        }
    }

    /// Sets the lamps and engine that a pursuer starts with.
    pub(in crate::sim) fn set_initial_state(&self, level: &Level, state: &mut VehicleState) {
        let Some(index) = self.position(state.id) else { return };
        state.ai_state = self.ais[index].ai_state;
        state.beams = level.pursuer(state.id).kind.beams;
        if state.ai_state == AiState::Idle {
            state.beams = Beams::Dark;
            state.ignition = Ignition::Off;
            state.rpm = 0.0;
        }
    }

    pub fn routes(&self) -> impl Iterator<Item = Vec<Place>> {
        self.ais
            .iter()
            .filter(|ai| ai.ai_state != AiState::Idle)
            .map(|ai| ai.follower.course.places())
    }

    pub fn wake(&mut self, id: VehicleId, snapshot: &Snapshot) {
        if let Some(index) = self.position(id) {
            self.ais[index].learn(Sighting::of(snapshot));
        }
    }

    fn sense(&mut self, level: &Level, snapshot: &Snapshot, events: &mut EventLog) {
        let now = snapshot.tick;
        for index in (now.index() % GLANCE..self.ais.len()).step_by(GLANCE) {
            let ai = &self.ais[index];
            let state = &snapshot.vehicles[ai.id];
            // One that has just been told where the player is has no need to look.
            let told = ai.lead.is_some_and(|lead| now.0 - lead.tick.0 < GLANCE as u32)
                && self.contact.is_some();
            if ai.asleep || told || !senses::notices(level, level.pursuer(ai.id), state, snapshot) {
                continue;
            }
            for other in self.ais.iter_mut().filter(|other| !other.asleep) {
                if other.lead.is_some()
                    || snapshot.vehicles[other.id].position.distance(state.position) < CALL_RANGE
                {
                    other.learn(Sighting::of(snapshot));
                }
            }
            if self.contact.replace(now).is_none() {
                events.add(EventData::Spotted { by: state.id });
            }
        }
        if self.contact.take_if(|last| now.seconds_since(*last) > LOST_AFTER).is_some() {
            events.add(EventData::Lost);
        }
    }

    /// Those that are chasing, in the order in which they get at the player, each with its distance.
    fn queue(&self, snapshot: &Snapshot) -> Vec<(usize, f32)> {
        let mut queue: Vec<_> = (self.ais.iter().enumerate())
            .filter(|(_, ai)| ai.ai_state == AiState::Chasing)
            .filter_map(|(index, ai)| {
                Some((index, snapshot.vehicles[ai.id].place().distance(ai.lead?.at)))
            })
            .collect();
        let turn = |&(index, metres): &(usize, f32)| match self.ais[index].attack.is_under_way() {
            true => 0.0,
            false
                if self.attacker == Some(self.ais[index].id)
                    && self.ais[index].attack.has_had_its_turn(snapshot.tick)
                    && snapshot.player().speed() > 5.0 =>
            {
                metres + TURN_TAKEN
            }
            false => metres,
        };
        queue.sort_by(|a, b| turn(a).total_cmp(&turn(b)));
        queue
    }

    /// Decides each pursuer's controls for this tick, and puts them into `all_controls` by its id.
    pub(in crate::sim) fn drive(
        &mut self,
        level: &Level,
        snapshot: &mut Snapshot,
        events: &mut EventLog,
        all_controls: &mut [Controls],
    ) {
        // Before the first tick the player has had no chance to switch anything off.
        if snapshot.tick > Tick(0) {
            self.sense(level, snapshot, events);
        }
        let (queue, count, now) = (self.queue(snapshot), self.ais.len(), snapshot.tick);
        let attacker = self.attacker.and_then(|id| self.position(id));
        let lull = attacker.map_or(0.0, |index| self.ais[index].attack.rest_left(now));
        let mut standings = vec![Standing::default(); count];
        let mut furthest = 0.0_f32;
        for (rank, &(index, metres)) in queue.iter().enumerate() {
            standings[index] = Standing {
                rank,
                yielding: metres < furthest + 6.0,
                lull: self.ais[index].attack.rest_left(now),
            };
            furthest = furthest.max(metres);
        }
        let planner = (1..=count)
            .map(|step| (self.planner + step) % count)
            .find(|index| self.ais[*index].wants_course(now));
        self.planner = planner.unwrap_or(self.planner);
        let at_peace = lull == 0.0 && !self.ais.iter().any(|ai| ai.attack.is_under_way());
        for (index, standing) in standings.into_iter().enumerate() {
            let planning = planner == Some(index);
            let leader = queue
                .first()
                .filter(|_| planning && standing.rank > 0)
                .map(|(leader, _)| self.ais[*leader].follower.course.nodes.clone())
                .unwrap_or_default();
            let may_attack = at_peace && standing.rank == 0;
            let orders =
                Orders { standing, may_attack, leader: &leader, bound_for: &self.bound_for };
            let ai = &mut self.ais[index];
            if planning {
                ai.plan(level, snapshot, &orders);
            }
            let (controls, news) = ai.drive(level, snapshot, &orders);
            match news {
                Some(News::Signalled) => {
                    self.attacker = Some(ai.id);
                    events.add(EventData::Signal { by: ai.id });
                }
                Some(News::Foiled) => events.add(EventData::Foiled { by: ai.id }),
                None => {}
            }
            all_controls[ai.id.index()] = controls;
            self.bound_for[index] = ai.bound_for;
            (snapshot.vehicles[ai.id].ai_state, snapshot.vehicles[ai.id].signal) =
                (ai.ai_state, ai.attack.signal());
        }
    }

    pub(in crate::sim) fn land_blows(
        &mut self,
        level: &Level,
        touches: impl Fn(VehicleId) -> bool,
        snapshot: &mut Snapshot,
        events: &mut EventLog,
    ) {
        for ai in &mut self.ais {
            if ai.attack.is_armed() && touches(ai.id) {
                ai.attack.retreat(snapshot.tick);
                snapshot.damage = (snapshot.damage
                    + level.pursuer(ai.id).kind.attack.harm * self.ferocity)
                    .min(1.0);
                events.add(EventData::Struck { by: ai.id });
            }
        }
    }
}
