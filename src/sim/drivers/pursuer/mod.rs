//! One pursuer's driver: a state machine over [`AiState`]. This file drives it for a tick.
//! `planning` decides where it is going, and `chase` its lane and speed on the way.

mod chase;
mod disguise;
mod hang_back;
mod late_turn;
mod planning;
mod search;

use super::{
    attack::{Attack, AttackEvent},
    drive_target::DriveTarget,
    formation::PackPosition,
    path_follower::PathFollower,
    player_trail::PlayerTrail,
    pursuit::{Approach, Sighting},
    steering::pedals_for,
};
use crate::{
    level::{
        Level, NodeId, Role, VehicleId,
        spec::{Beams, PursuerSpec, StartMode},
    },
    sim::{AiState, Controls, Signal, Snapshot, VehicleState},
    units::{Place, Rng, Tick},
};
use disguise::Disguise;
use hang_back::PlayerEstimate;
use late_turn::LateTurn;
use search::Halt;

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
    pub trail: &'a PlayerTrail,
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
    estimate: PlayerEstimate,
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
            estimate: PlayerEstimate::default(),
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
    pub fn write_state(&self, state: &mut VehicleState) {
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
}
