//! The pursuers together: what they tell each other, and whose turn it is to attack.

use super::{
    attack::News,
    intent::Sighting,
    pursuer::{Mind, Orders},
    senses,
    station::Standing,
};
use crate::{
    level::{Level, spec::Beams},
    sim::{Controls, Difficulty, EventKind, Events, Ignition, Mood, Snapshot},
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
    minds: Vec<Mind>,
    controls: Vec<Controls>,
    bound_for: Vec<Place>,
    /// When any of them last saw or heard the player, unless they have lost them since.
    contact: Option<Tick>,
    /// The last to attack.
    attacker: Option<usize>,
    /// The last to plan a course. One plans in a tick, in turn, so that no tick is slow.
    planner: usize,
    /// Multiplies the harm of their blows.
    ferocity: f32,
}

impl Pack {
    pub fn new(level: &Level, difficulty: Difficulty) -> Self {
        let minds: Vec<_> = (0..level.pursuers.len())
            .map(|index| Mind::new(level, index, difficulty.mercy()))
            .collect();
        let (controls, bound_for) = (
            vec![Controls::default(); minds.len()],
            minds.iter().map(|mind| mind.bound_for).collect(),
        );
        Self {
            minds,
            controls,
            bound_for,
            contact: None,
            attacker: None,
            planner: 0,
            ferocity: difficulty.harm(),
        }
    }

    /// Sets the lamps and engines that they start with.
    pub(in crate::sim) fn open(&self, level: &Level, snapshot: &mut Snapshot) {
        for (mind, pursuer) in self.minds.iter().zip(&level.pursuers) {
            let state = &mut snapshot.cars[mind.car];
            (state.mood, state.beams) = (mind.mood, pursuer.kind.beams);
            if mind.mood == Mood::Idle {
                (state.beams, state.ignition, state.rpm) = (Beams::Dark, Ignition::Off, 0.0);
            }
        }
    }

    pub fn routes(&self) -> impl Iterator<Item = Vec<Place>> {
        self.minds
            .iter()
            .filter(|mind| mind.mood != Mood::Idle)
            .map(|mind| mind.pilot.course.places())
    }

    pub fn wake(&mut self, pursuer: usize, snapshot: &Snapshot) {
        self.minds[pursuer].learn(Sighting::of(snapshot));
    }

    fn sense(&mut self, level: &Level, snapshot: &Snapshot, events: &mut Events) {
        let now = snapshot.tick;
        for index in (now.index() % GLANCE..self.minds.len()).step_by(GLANCE) {
            let (mind, state) = (&self.minds[index], &snapshot.pursuers()[index]);
            // One that has just been told where the player is has no need to look.
            let told = mind.lead.is_some_and(|lead| now.0 - lead.tick.0 < GLANCE as u32)
                && self.contact.is_some();
            if mind.asleep
                || told
                || !senses::notices(level, &level.pursuers[index], state, snapshot)
            {
                continue;
            }
            for other in self.minds.iter_mut().filter(|other| !other.asleep) {
                if other.lead.is_some()
                    || snapshot.cars[other.car].position.distance(state.position) < CALL_RANGE
                {
                    other.learn(Sighting::of(snapshot));
                }
            }
            if self.contact.replace(now).is_none() {
                events.add(EventKind::Spotted, index + 1);
            }
        }
        if self.contact.take_if(|last| now.seconds_since(*last) > LOST_AFTER).is_some() {
            events.add(EventKind::Lost, 0);
        }
    }

    /// Those that are chasing, in the order in which they get at the player, each with its distance.
    fn queue(&self, snapshot: &Snapshot) -> Vec<(usize, f32)> {
        let mut queue: Vec<_> = (self.minds.iter().enumerate())
            .filter(|(_, mind)| mind.mood == Mood::Chasing)
            .filter_map(|(index, mind)| {
                Some((index, snapshot.cars[mind.car].place().distance(mind.lead?.at)))
            })
            .collect();
        let turn = |&(index, metres): &(usize, f32)| match self.minds[index].attack.is_under_way() {
            true => 0.0,
            false
                if self.attacker == Some(index)
                    && self.minds[index].attack.has_had_its_turn(snapshot.tick)
                    && snapshot.player().speed() > 5.0 =>
            {
                metres + TURN_TAKEN
            }
            false => metres,
        };
        queue.sort_by(|a, b| turn(a).total_cmp(&turn(b)));
        queue
    }

    /// Each pursuer's controls for this tick.
    pub(in crate::sim) fn drive(
        &mut self,
        level: &Level,
        snapshot: &mut Snapshot,
        events: &mut Events,
    ) -> &[Controls] {
        // Before the first tick the player has had no chance to switch anything off.
        if snapshot.tick > Tick(0) {
            self.sense(level, snapshot, events);
        }
        let (queue, count, now) = (self.queue(snapshot), self.minds.len(), snapshot.tick);
        let lull = self.attacker.map_or(0.0, |index| self.minds[index].attack.rest_left(now));
        let mut standings = vec![Standing::default(); count];
        let mut furthest = 0.0_f32;
        for (rank, &(index, metres)) in queue.iter().enumerate() {
            standings[index] = Standing {
                rank,
                yielding: metres < furthest + 6.0,
                lull: self.minds[index].attack.rest_left(now),
            };
            furthest = furthest.max(metres);
        }
        let planner = (1..=count)
            .map(|step| (self.planner + step) % count)
            .find(|index| self.minds[*index].wants_course(now));
        self.planner = planner.unwrap_or(self.planner);
        let at_peace = lull == 0.0 && !self.minds.iter().any(|mind| mind.attack.is_under_way());
        for (index, standing) in standings.into_iter().enumerate() {
            let planning = planner == Some(index);
            let leader = queue
                .first()
                .filter(|_| planning && standing.rank > 0)
                .map(|(leader, _)| self.minds[*leader].pilot.course.nodes.clone())
                .unwrap_or_default();
            let may_attack = at_peace && standing.rank == 0;
            let orders =
                Orders { standing, may_attack, leader: &leader, bound_for: &self.bound_for };
            let mind = &mut self.minds[index];
            if planning {
                mind.plan(level, snapshot, &orders);
            }
            let (controls, news) = mind.drive(level, snapshot, &orders);
            match news {
                Some(News::Signalled) => {
                    self.attacker = Some(index);
                    events.add(EventKind::Signal, mind.car);
                }
                Some(News::Foiled) => events.add(EventKind::Foiled, mind.car),
                None => {}
            }
            (self.controls[index], self.bound_for[index]) = (controls, mind.bound_for);
            (snapshot.cars[mind.car].mood, snapshot.cars[mind.car].signal) =
                (mind.mood, mind.attack.signal());
        }
        &self.controls
    }

    pub(in crate::sim) fn land_blows(
        &mut self,
        level: &Level,
        touches: impl Fn(usize) -> bool,
        snapshot: &mut Snapshot,
        events: &mut Events,
    ) {
        for (mind, pursuer) in self.minds.iter_mut().zip(&level.pursuers) {
            if mind.attack.is_armed() && touches(mind.car) {
                mind.attack.retreat(snapshot.tick);
                snapshot.damage =
                    (snapshot.damage + pursuer.kind.attack.harm * self.ferocity).min(1.0);
                events.add(EventKind::Struck, mind.car);
            }
        }
    }
}
