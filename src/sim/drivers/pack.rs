//! The pursuers together: what they tell each other, and whose turn it is to attack or to plan.

use super::{
    attack::AttackEvent,
    director::{Director, Pressure},
    formation::PackPosition,
    lights_out_search::LightsOutSearch,
    player_trail::PlayerTrail,
    pursuer::{PackOrders, PursuerAi},
    pursuit::Sighting,
    route::is_off_road,
    senses,
};
use crate::{
    level::{Level, VehicleId, spec::Beams},
    sim::{
        AiState, Controls, Difficulty, EventData, EventLog, HuntPhase, Ignition, Snapshot,
        VehicleState,
    },
    units::{Place, Tick},
};

/// A pursuer looks and listens once in this many ticks.
const SENSE_INTERVAL: usize = 6;
/// Metres over which one pursuer's call brings in another that is not already after the player.
const CALL_RANGE: f32 = 350.0;
/// Seconds without any sign of the player after which they have lost them.
const LOST_AFTER: f32 = 4.0;
/// Seconds after a quiet for which they do not expect any sign.
const CATCHING_UP_SECONDS: f32 = 14.0;
/// Metres by which the last to attack counts as further off, so that they take turns.
const TURN_PENALTY: f32 = 45.0;
/// They take turns only while the player is faster than this, in m/s.
const TURNS_FROM_SPEED: f32 = 5.0;
/// A pursuer yields until it is this many metres behind all that rank before it.
const YIELD_MARGIN: f32 = 6.0;
/// Metres behind the player at which the first of them stays: in a quiet, as distant lights, and in a
/// respite.
const QUIET_GAP: f32 = 190.0;
const DISTANT_GAP: f32 = 95.0;
const RESPITE_GAP: f32 = 35.0;
/// Metres within which they are on the player's tail.
const CLOSE: f32 = 40.0;
/// Metres further back for each of the others.
const FILE_GAP: f32 = 22.0;
/// As distant lights, they hurry once they have had no sign of the player for this many seconds.
const UNEASY_AFTER: f32 = 6.0;
/// They stop to search only after this many seconds with no sign.
const OUT_OF_TOUCH: f32 = 2.0;
/// They press a player whom they sense going across country at over this many m/s.
const BOLTING_SPEED: f32 = 4.0;

pub struct Pack {
    /// One for each pursuer that is in the run, in order of id.
    ais: Vec<PursuerAi>,
    /// Where each of `ais` is heading.
    destinations: Vec<Place>,
    /// When any of them last saw or heard the player, unless they have lost them since.
    last_contact: Option<Tick>,
    last_attacker: Option<VehicleId>,
    /// The index of the last to plan a course. One plans in a tick, in turn, so that no tick is slow.
    last_planner: usize,
    /// Whether they have lost the player, and not found them again.
    is_lost: bool,
    /// The last tick of the last quiet.
    last_quiet: Option<Tick>,
    director: Director,
    trail: PlayerTrail,
    lights_out_search: LightsOutSearch,
}

/// A pursuer that is chasing.
struct Chaser {
    /// In [`Pack::ais`].
    index: usize,
    /// Metres to where it believes the player is.
    distance: f32,
}

impl Pack {
    pub fn new(level: &Level, difficulty: Difficulty) -> Self {
        let ids = level.pursuers.iter().map(|pursuer| pursuer.spawn.id);
        let ais: Vec<_> =
            ids.map(|id| PursuerAi::new(level, id, difficulty.time_scale())).collect();
        Self {
            destinations: ais.iter().map(|ai| ai.destination).collect(),
            ais,
            last_contact: None,
            last_attacker: None,
            last_planner: 0,
            is_lost: false,
            last_quiet: None,
            director: Director::new(level.seed, difficulty),
            trail: PlayerTrail::default(),
            lights_out_search: LightsOutSearch::default(),
        }
    }

    fn index_of(&self, id: VehicleId) -> Option<usize> {
        self.ais.binary_search_by_key(&id, |ai| ai.id).ok()
    }

    /// Gives a driver to a pursuer that has entered the run.
    pub fn add(&mut self, level: &Level, id: VehicleId, difficulty: Difficulty) {
        let index = self.ais.partition_point(|ai| ai.id < id);
        let ai = PursuerAi::new(level, id, difficulty.time_scale());
        self.destinations.insert(index, ai.destination);
        self.ais.insert(index, ai);
    }

    pub fn remove(&mut self, id: VehicleId) {
        if let Some(index) = self.index_of(id) {
            self.ais.remove(index);
            self.destinations.remove(index);
        }
    }

    /// Takes out a pursuer that has crashed for good.
    pub fn lose_to_wreck(&mut self, id: VehicleId, now: Tick) {
        self.remove(id);
        self.director.note_wreck(now);
    }

    /// Sets the lamps and engine that a pursuer starts with.
    pub(in crate::sim) fn set_initial_state(&self, level: &Level, state: &mut VehicleState) {
        let Some(index) = self.index_of(state.id) else { return };
        self.ais[index].write_state(state);
        state.beams = level.pursuer(state.id).kind.beams;
        if state.ai_state == AiState::Idle {
            state.beams = Beams::Dark;
            state.ignition = Ignition::Off;
            state.rpm = 0.0;
        }
    }

    pub fn routes(&self) -> impl Iterator<Item = Vec<Place>> {
        let active = self.ais.iter().filter(|ai| ai.state != AiState::Idle);
        active.map(|ai| ai.follower.course.places())
    }

    /// Tells a pursuer where the player is, as a trigger does.
    pub fn wake(&mut self, id: VehicleId, snapshot: &Snapshot) {
        if let Some(index) = self.index_of(id) {
            self.ais[index].learn(Sighting::of(snapshot));
        }
    }

    /// Lets some of them look and listen, and tells the rest what those notice.
    fn sense(&mut self, level: &Level, snapshot: &Snapshot, events: &mut EventLog) {
        let now = snapshot.tick;
        for index in (now.index() % SENSE_INTERVAL..self.ais.len()).step_by(SENSE_INTERVAL) {
            let ai = &self.ais[index];
            let state = &snapshot.vehicles[ai.id];
            // One that has just been told where the player is has no need to look.
            let was_told = self.last_contact.is_some()
                && ai.sighting.is_some_and(|last| now.0 - last.tick.0 < SENSE_INTERVAL as u32);
            if ai.is_asleep
                || was_told
                || !senses::notices(level, level.pursuer(ai.id), state, snapshot)
            {
                continue;
            }
            if ai.is_disguised() {
                self.ais[index].learn(Sighting::of(snapshot));
                continue;
            }
            self.trail.add(Sighting::of(snapshot));
            self.is_lost = false;
            for other in self.ais.iter_mut().filter(|other| !other.is_asleep) {
                let distance = snapshot.vehicles[other.id].position.distance(state.position);
                if other.sighting.is_some() || distance < CALL_RANGE {
                    other.learn(Sighting::of(snapshot));
                }
            }
            if self.last_contact.replace(now).is_none() {
                events.add(EventData::Spotted { by: state.id });
            }
        }
    }

    /// Tells the director what it needs to know, and notices when they have lost the player.
    fn direct(
        &mut self,
        level: &Level,
        snapshot: &Snapshot,
        has_chasers: bool,
        events: &mut EventLog,
    ) {
        let now = snapshot.tick;
        let player = snapshot.player();
        let is_bolting = || {
            self.last_contact == Some(now)
                && player.speed() > BOLTING_SPEED
                && is_off_road(level, player.place())
        };
        if !has_chasers || (self.director.pressure() != Pressure::Press && is_bolting()) {
            self.director.start_pressing();
        }
        let is_close = snapshot.nearest_pursuer().is_some_and(|metres| metres < CLOSE);
        self.director.update(now, is_close);
        if self.director.pressure() == Pressure::Quiet {
            self.last_quiet = Some(now);
        }
        let is_catching_up =
            self.last_quiet.is_some_and(|last| now.seconds_since(last) < CATCHING_UP_SECONDS);
        if !is_catching_up
            && self.last_contact.take_if(|last| now.seconds_since(*last) > LOST_AFTER).is_some()
        {
            self.is_lost = true;
            events.add(EventData::Lost);
        }
    }

    fn seconds_unsensed(&self, now: Tick) -> f32 {
        self.last_contact.map_or(f32::MAX, |last| now.seconds_since(last))
    }

    /// Metres behind the player at which the first of them should stay, if they are not to close in.
    fn hang_back_gap(&self, now: Tick) -> Option<f32> {
        match self.director.pressure() {
            Pressure::Quiet => Some(QUIET_GAP),
            Pressure::Distant if self.seconds_unsensed(now) < UNEASY_AFTER => Some(DISTANT_GAP),
            Pressure::Respite => Some(RESPITE_GAP),
            Pressure::Distant | Pressure::Press => None,
        }
    }

    fn phase(&self, has_chasers: bool) -> HuntPhase {
        let is_searching = self.ais.iter().any(|ai| ai.state == AiState::Searching);
        match self.director.pressure() {
            _ if self.ais.iter().any(|ai| ai.attack.is_in_progress()) => HuntPhase::Attack,
            _ if self.ais.iter().any(PursuerAi::is_halting) => HuntPhase::Searching,
            _ if is_searching && (self.is_lost || !has_chasers) => HuntPhase::Searching,
            _ if !has_chasers => HuntPhase::Quiet,
            _ if self.is_lost => HuntPhase::Lost,
            Pressure::Quiet => HuntPhase::Quiet,
            Pressure::Distant => HuntPhase::Distant,
            Pressure::Respite | Pressure::Press => HuntPhase::Stalking,
        }
    }

    /// Those that are chasing, in the order in which they get at the player.
    fn chasers(&self, snapshot: &Snapshot) -> Vec<Chaser> {
        let mut chasers = Vec::new();
        for (index, ai) in self.ais.iter().enumerate() {
            let is_hunting = ai.state == AiState::Chasing && !ai.is_disguised();
            if let Some(sighting) = ai.sighting.filter(|_| is_hunting) {
                let distance = snapshot.vehicles[ai.id].place().distance(sighting.at);
                chasers.push(Chaser { index, distance });
            }
        }
        let order = |chaser: &Chaser| {
            let ai = &self.ais[chaser.index];
            if ai.attack.is_under_way() {
                return 0.0;
            }
            let defers = self.last_attacker == Some(ai.id)
                && ai.attack.has_had_its_turn(snapshot.tick)
                && snapshot.player().speed() > TURNS_FROM_SPEED;
            chaser.distance + if defers { TURN_PENALTY } else { 0.0 }
        };
        chasers.sort_by(|a, b| order(a).total_cmp(&order(b)));
        chasers
    }

    /// A position for each of [`Self::ais`].
    fn positions(&self, chasers: &[Chaser], now: Tick) -> Vec<PackPosition> {
        let mut positions = vec![PackPosition::default(); self.ais.len()];
        let mut furthest = 0.0_f32;
        for (rank, chaser) in chasers.iter().enumerate() {
            positions[chaser.index] = PackPosition {
                rank,
                is_yielding: chaser.distance < furthest + YIELD_MARGIN,
                rest_left: self.ais[chaser.index].attack.rest_left(now),
            };
            furthest = furthest.max(chaser.distance);
        }
        positions
    }

    /// The index of the one that plans its course in this tick, if any wants to.
    fn next_planner(&mut self, now: Tick) -> Option<usize> {
        let count = self.ais.len();
        let mut in_turn = (1..=count).map(|step| (self.last_planner + step) % count);
        self.last_planner = in_turn.find(|index| self.ais[*index].wants_course(now))?;
        Some(self.last_planner)
    }

    /// Whether no attack is under way, and the last attacker's rest is over.
    fn is_ready_to_attack(&self, now: Tick) -> bool {
        let attacker = self.last_attacker.and_then(|id| self.index_of(id));
        attacker.is_none_or(|index| self.ais[index].attack.rest_left(now) == 0.0)
            && !self.ais.iter().any(|ai| ai.attack.is_under_way())
    }

    /// Decides each pursuer's controls for this tick, and puts them into `all_controls` by its id.
    pub(in crate::sim) fn drive(
        &mut self,
        level: &Level,
        snapshot: &mut Snapshot,
        events: &mut EventLog,
        all_controls: &mut [Controls],
    ) {
        let now = snapshot.tick;
        // Before the first tick the player has had no chance to switch anything off.
        if now > Tick(0) {
            self.sense(level, snapshot, events);
        }
        let chasers = self.chasers(snapshot);
        self.direct(level, snapshot, !chasers.is_empty(), events);
        let rearmost = chasers.iter().max_by(|a, b| a.distance.total_cmp(&b.distance));
        self.lights_out_search.update(level, snapshot, rearmost.map(|it| self.ais[it.index].id));
        let is_unsensed = self.seconds_unsensed(now) > OUT_OF_TOUCH;
        let hang_back = self.hang_back_gap(now);
        let is_pressing = self.director.pressure() == Pressure::Press;

        let planner = self.next_planner(now);
        let is_ready = self.is_ready_to_attack(now);
        for (index, position) in self.positions(&chasers, now).into_iter().enumerate() {
            let is_planning = planner == Some(index);
            let leader = chasers.first().filter(|_| is_planning && position.rank > 0);
            let leader_nodes = leader.map(|it| self.ais[it.index].follower.course.nodes.clone());
            let kind = &level.pursuer(self.ais[index].id).kind;
            let is_directed = !kind.relentless && !self.ais[index].is_disguised();
            let orders = PackOrders {
                position,
                may_attack: is_ready && position.rank == 0 && (is_pressing || kind.relentless),
                hang_back: hang_back
                    .filter(|_| is_directed)
                    .map(|gap| gap + FILE_GAP * position.rank as f32),
                search_at: self
                    .lights_out_search
                    .place_for(self.ais[index].id)
                    .filter(|_| is_unsensed),
                trail: &self.trail,

                leader_nodes: &leader_nodes.unwrap_or_default(),
                destinations: &self.destinations,
            };
            let ai = &mut self.ais[index];
            if is_planning {
                ai.plan(level, snapshot, &orders);
            }
            let was_disguised = ai.is_disguised();
            let (controls, event) = ai.drive(level, snapshot, &orders);
            if was_disguised && !ai.is_disguised() {
                self.director.start_pressing();
            }
            if ai.is_halting() && self.lights_out_search.place_for(ai.id).is_some() {
                self.lights_out_search.clear();
            }
            match event {
                Some(AttackEvent::Signalled) => {
                    self.last_attacker = Some(ai.id);
                    events.add(EventData::Signal { by: ai.id });
                }
                Some(AttackEvent::Answered) => {
                    self.director.note_foil();
                    events.add(EventData::Foiled { by: ai.id });
                }
                Some(AttackEvent::Abandoned) => events.add(EventData::Foiled { by: ai.id }),
                None => {}
            }
            all_controls[ai.id.index()] = controls;
            self.destinations[index] = ai.destination;
            ai.write_state(&mut snapshot.vehicles[ai.id]);
        }
        snapshot.hunt = self.phase(!chasers.is_empty());
    }

    /// Ends the attack of each pursuer whose blow has landed. Its harm comes from the impulse.
    pub(in crate::sim) fn land_blows(
        &mut self,
        is_striking_player: impl Fn(VehicleId) -> bool,
        now: Tick,
        events: &mut EventLog,
    ) {
        for ai in self.ais.iter_mut().filter(|ai| ai.attack.is_armed() && is_striking_player(ai.id))
        {
            ai.attack.land(now);
            self.director.note_blow(now);
            events.add(EventData::Struck { by: ai.id });
        }
    }
}
