//! A pursuer's attack, as a state machine: stalk, warn, strike, retreat.
//!
//! The pursuer commits to a lane when it signals, which is what lets a driver who saw the signal
//! answer it.
//!
//! # Adding an attack
//!
//! 1. Add it to [`AttackMove`], and to the `moves` of a kind in `assets/pursuers`.
//! 2. Give it a [`Signal`] of its own, by which the rest of the game tells attacks apart, and append
//!    that to `SIGNALS` in `replay/stored_snapshot.rs`.
//! 3. Choose its lane in [`Attack::begin`], and give it its phases in [`Attack::advance`],
//!    [`Attack::lane_and_speed`] and [`Attack::is_armed`].
//! 4. Teach the bot the answer (`bot.rs`), and the player (`ui/pages/result.rs`, `docs/driving.md`).

use rand::RngExt;

use super::{
    chase_target::ChaseTarget,
    drive_target::{LaneAndSpeed, closing_speed},
    formation::Slot,
};
use crate::{
    level::spec::{AttackMove, PursuerSpec},
    sim::Signal,
    units::{Rng, Tick, approach},
};

/// A player slower than this, in m/s, is boxed in and not attacked.
const SLOWEST_TARGET: f32 = 2.0;
/// Below this speed, in m/s, a player has grip to spare for an answer in any bend.
const MAX_SPEED_IN_A_BEND: f32 = 7.0;
/// The speed, in m/s, that a pursuer must have in hand to begin an attack.
const MIN_SPEED_MARGIN: f32 = 2.0;

/// An attack begins from no nearer than this share of the kind's `gap`.
const MIN_START_GAP_SHARE: f32 = 0.6;
/// It begins from no further back than the kind's `gap` plus this many metres.
const MAX_START_EXTRA_GAP: f32 = 3.0;
/// Metres to the side of the player within which a pursuer is lined up to begin.
const LINED_UP: f32 = 1.2;
/// Metres past the course's leeway within which the player can be attacked.
const REACH_PAST_LEEWAY: f32 = 2.0;
/// A player who is this many metres off the middle of the road is swiped from the roomier side.
const OFF_CENTRE: f32 = 0.6;

/// Seconds from a signal to the end of the attack, as a rule.
const TYPICAL_ATTACK_SECONDS: f32 = 3.0;
/// The most seconds that each phase may take.
const LONGEST_STRIKE: f32 = 4.5;
const LONGEST_TURN_IN: f32 = 1.6;
const LONGEST_RETREAT: f32 = 3.0;
/// The least seconds of stalking: after a retreat, and after catching up with the player.
const STALK_AFTER_RETREAT: f32 = 1.0;
const STALK_AFTER_ARRIVING: f32 = 2.5;
/// Seconds after its rest for which a pursuer lets the others go first.
const DEFERS_FOR: f32 = 4.0;

/// How much faster than the player it goes, in m/s: to ram, to overtake, when level, and turning in.
const RAM_CLOSING_SPEED: f32 = 8.0;
const OVERTAKE_SPEED: f32 = 5.0;
const ALONGSIDE_SPEED: f32 = 3.5;
const TURN_IN_SPEED: f32 = 0.5;
/// The most by which it goes slower than the player, in m/s: stalking, and retreating.
const STALK_DROP_BACK: f32 = 5.0;
const RETREAT_DROP_BACK: f32 = 4.0;
/// A swiper that draws level this much faster than the player, in m/s, overshoots.
const OVERSHOOT: f32 = 8.0;
/// The share of the player's speed at which one that is in front lets them by.
const YIELD_SPEED_SHARE: f32 = 0.4;

/// A swipe turns in with the player this many car lengths ahead.
const TURN_IN_AT: f32 = 0.6;
/// It has missed with the player this many ahead. That is negative, since it has passed them.
const MISSED_AT: f32 = -0.4;
/// Metres past the player's middle at which a swipe aims.
const FOLLOW_THROUGH: f32 = 0.6;
/// Metres that it creeps closer while it warns.
const WARNING_CREEP: f32 = 1.0;
/// A bumper gap of less than this many metres counts as alongside.
const ALONGSIDE_GAP: f32 = 0.5;
/// Metres of extra room that it leaves when it drops back past the player.
const EXTRA_CLEARANCE: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    Stalk,
    Warn,
    Strike,
    /// A swipe has drawn level, and turns in.
    TurnIn,
    Retreat,
}

/// A change in an attack that the run reports as an event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AttackEvent {
    Signalled,
    Foiled,
}

#[derive(Debug)]
pub struct Attack {
    phase: Phase,
    phase_ends: Tick,
    /// When the rest after its last attack ends.
    rest_ends: Tick,
    signal: Signal,
    /// The lane that it has committed to.
    lane: f32,
    /// The player's speed when it signalled.
    signalled_speed: f32,
    /// Multiplies the warning and the rests.
    time_scale: f32,
}

impl Attack {
    pub fn new(time_scale: f32) -> Self {
        Self {
            phase: Phase::Stalk,
            phase_ends: Tick(0),
            rest_ends: Tick(0),
            signal: Signal::Flash,
            lane: 0.0,
            signalled_speed: 0.0,
            time_scale,
        }
    }

    pub fn signal(&self) -> Option<Signal> {
        matches!(self.phase, Phase::Warn | Phase::Strike | Phase::TurnIn).then_some(self.signal)
    }

    /// Whether it has attacked so lately that another should have the next turn.
    pub fn has_had_its_turn(&self, now: Tick) -> bool {
        now < self.rest_ends.after(DEFERS_FOR)
    }

    /// Seconds until it is ready for another attack.
    pub fn rest_left(&self, now: Tick) -> f32 {
        self.rest_ends.seconds_since(now)
    }

    pub fn is_under_way(&self) -> bool {
        self.phase != Phase::Stalk
    }

    /// Whether touching the player now is the blow landing.
    pub fn is_armed(&self) -> bool {
        self.phase == Phase::TurnIn || (self.phase == Phase::Strike && self.is_ram())
    }

    fn is_ram(&self) -> bool {
        self.signal == Signal::Flash
    }

    fn enter(&mut self, phase: Phase, now: Tick, seconds: f32) {
        self.phase = phase;
        self.phase_ends = now.after(seconds);
    }

    pub fn retreat(&mut self, now: Tick) {
        self.enter(Phase::Retreat, now, LONGEST_RETREAT);
    }

    /// Calls off any attack, because the player is out of reach. A pursuer that catches up again
    /// shows itself for a while before it attacks.
    pub fn stand_down(&mut self, now: Tick) {
        let earliest = if self.phase == Phase::Stalk { self.phase_ends } else { now };
        self.phase = Phase::Stalk;
        self.phase_ends = earliest.max(now.after(STALK_AFTER_ARRIVING * self.time_scale));
    }

    /// Moves the attack on by a tick. `may_begin` is false while another pursuer has the turn.
    pub fn advance(
        &mut self,
        kind: &PursuerSpec,
        target: &ChaseTarget,
        now: Tick,
        may_begin: bool,
        rng: &mut Rng,
    ) -> Option<AttackEvent> {
        let is_due = now >= self.phase_ends;
        let has_failed = match self.phase {
            Phase::Stalk if is_due && may_begin && is_in_position(kind, target) => {
                self.begin(kind, target, now, rng);
                return Some(AttackEvent::Signalled);
            }
            Phase::Warn if is_due => {
                self.enter(Phase::Strike, now, LONGEST_STRIKE);
                false
            }
            Phase::Strike if self.is_ram() => self.advance_ram(kind, target) || is_due,
            Phase::Strike => self.advance_swipe(target, now) || is_due,
            Phase::TurnIn => is_due || target.ahead < target.spacing.length * MISSED_AT,
            Phase::Retreat if is_due || target.gap() > kind.gap * MIN_START_GAP_SHARE => {
                self.enter(Phase::Stalk, now, STALK_AFTER_RETREAT);
                false
            }
            Phase::Stalk | Phase::Warn | Phase::Retreat => false,
        };
        if !has_failed {
            return None;
        }
        self.lane = target.own_lane;
        self.retreat(now);
        Some(AttackEvent::Foiled)
    }

    /// Picks a move, commits to its lane, and starts the warning.
    fn begin(&mut self, kind: &PursuerSpec, target: &ChaseTarget, now: Tick, rng: &mut Rng) {
        let side = if target.lane.abs() > OFF_CENTRE {
            -target.lane.signum()
        } else if rng.random() {
            1.0
        } else {
            -1.0
        };
        let moves = &kind.attack.moves;
        match moves[rng.random_range(0..moves.len() as u32) as usize] {
            AttackMove::Swipe if target.leeway > target.spacing.width => {
                self.signal = if side > 0.0 { Signal::Right } else { Signal::Left };
                self.lane = target.lane + side * target.spacing.passing();
            }
            // Among trees there is no room to draw level.
            AttackMove::Ram | AttackMove::Swipe => {
                self.signal = Signal::Flash;
                self.lane = target.lane;
            }
        }
        self.signalled_speed = target.speed;
        let [least, most] = kind.attack.rest;
        let rest = (least + (most - least) * rng.random::<f32>()) * self.time_scale;
        self.rest_ends = now.after(TYPICAL_ATTACK_SECONDS + rest);
        self.enter(Phase::Warn, now, kind.attack.warning * self.time_scale);
    }

    /// Steers a ram after the player, as far as its kind can. Returns whether it has gone past them.
    fn advance_ram(&mut self, kind: &PursuerSpec, target: &ChaseTarget) -> bool {
        self.lane = approach(self.lane, target.lane, kind.attack.aim * Tick::SECONDS);
        target.gap() < 0.0 && target.sideways() > target.spacing.width
    }

    /// Turns a swipe in once it is level. Returns whether it has been blocked, or has overshot.
    fn advance_swipe(&mut self, target: &ChaseTarget, now: Tick) -> bool {
        let is_blocked =
            target.gap() > 0.0 && (target.lane - self.lane).abs() < target.spacing.width;
        let is_level = target.ahead < target.spacing.length * TURN_IN_AT;
        if is_level {
            self.enter(Phase::TurnIn, now, LONGEST_TURN_IN);
        }
        is_blocked || (is_level && target.own_speed > target.speed + OVERSHOOT)
    }

    /// Where to drive in the present phase. `slot` is where it stalks from.
    pub fn lane_and_speed(
        &self,
        kind: &PursuerSpec,
        target: &ChaseTarget,
        slot: Slot,
    ) -> LaneAndSpeed {
        let to_hold = |gap: f32| closing_speed(target.speed.max(0.0), target.gap() - gap);
        let dropping_back = |most: f32| to_hold(slot.gap).max(target.speed - most);
        let is_in_front = target.ahead < -target.spacing.length;
        let is_alongside = target.ahead < target.spacing.length + ALONGSIDE_GAP;
        let must_keep_clear = is_alongside && (target.ahead < 0.0 || target.is_in_another_lane());
        let (lane, speed) = match self.phase {
            Phase::Stalk | Phase::Retreat if is_in_front => {
                (target.leeway * target.free_side(), (target.speed * YIELD_SPEED_SHARE).max(0.0))
            }
            Phase::Stalk | Phase::Retreat if must_keep_clear => {
                let clearance = target.spacing.passing() + EXTRA_CLEARANCE;
                (target.lane + clearance * target.free_side(), dropping_back(STALK_DROP_BACK))
            }
            Phase::Stalk => (target.lane + slot.offset, dropping_back(STALK_DROP_BACK)),
            Phase::Retreat => (target.lane, dropping_back(RETREAT_DROP_BACK)),
            Phase::Warn => (self.lane, to_hold(kind.gap - WARNING_CREEP)),
            Phase::Strike if self.is_ram() => (self.lane, target.speed + RAM_CLOSING_SPEED),
            // It keeps its foot down, so a player who brakes hard sees it sail past.
            Phase::Strike => {
                let extra = if is_alongside { ALONGSIDE_SPEED } else { OVERTAKE_SPEED };
                (self.lane, target.speed.max(self.signalled_speed) + extra)
            }
            Phase::TurnIn => {
                let side = (self.lane - target.lane).signum();
                (target.lane - side * FOLLOW_THROUGH, target.speed + TURN_IN_SPEED)
            }
        };
        LaneAndSpeed { lane, speed }
    }
}

/// Whether a stalking pursuer is placed to attack, and the road and the player's speed allow it.
fn is_in_position(kind: &PursuerSpec, target: &ChaseTarget) -> bool {
    (kind.gap * MIN_START_GAP_SHARE..kind.gap + MAX_START_EXTRA_GAP).contains(&target.gap())
        && target.lane.abs() < target.leeway + REACH_PAST_LEEWAY
        && target.sideways() < LINED_UP
        && (target.is_straight || target.speed < MAX_SPEED_IN_A_BEND)
        && (SLOWEST_TARGET..target.speed_limit - MIN_SPEED_MARGIN).contains(&target.speed)
}
