//! A pursuer's attack, as a state machine: stalk, line up, warn, strike, retreat. `plan` has the
//! choice of move and side, and `driving` the lane and speed for each phase.
//!
//! # Adding an attack
//!
//! 1. Add it to [`AttackMove`], and to the `moves` of a kind in `assets/pursuers`. The compiler then
//!    points to each place here, in those two files and in the result page that must handle it.
//! 2. Give it a [`Signal`] of its own, by which the rest of the game tells attacks apart. The compiler
//!    finds the matches on that. Append it to `SIGNALS` in `replay/stored_vehicle.rs`, and draw it in `view/cars/pose.rs`.
//! 3. Teach the bot to read it (`bot/perception.rs`), and describe it in `docs/driving.md`.

mod driving;
mod plan;

use rand::RngExt;

use super::chase_target::ChaseTarget;
use crate::{
    level::spec::{AttackMove, PursuerSpec},
    sim::Signal,
    units::{Rng, Tick},
};
use plan::Plan;

/// A player slower than this, in m/s, is boxed in and not attacked.
const SLOWEST_TARGET: f32 = 2.0;
/// Below this speed, in m/s, a player has grip to spare for an answer in any bend.
const MAX_SPEED_IN_A_BEND: f32 = 9.0;
/// The speed, in m/s, that a careful pursuer must have in hand to begin an attack.
const MIN_SPEED_MARGIN: f32 = 2.0;
/// An attack begins from no nearer than this share of the kind's `gap`.
const MIN_START_GAP_SHARE: f32 = 0.6;
/// It begins from no further back than the kind's `gap` plus this many metres.
const MAX_START_EXTRA_GAP: f32 = 4.0;
/// Metres to the side of a steady player within which a pursuer can begin.
const MAX_START_SIDEWAYS: f32 = 1.5;
/// It has lined up within this many metres of its lane.
const LINED_UP: f32 = 0.3;
/// A player is weaving when their mean speed sideways, over this many seconds, is this many m/s.
const WEAVE_SECONDS: f32 = 4.0;
const WEAVING_DRIFT: f32 = 0.85;
/// Seconds after its rest for which the player may still be getting back into lane.
const SETTLING_SECONDS: f32 = 1.0;
/// The most seconds that each phase may take.
const LONGEST_LINE_UP: f32 = 1.8;
const LONGEST_STRIKE: f32 = 4.5;
const LONGEST_TURN_IN: f32 = 1.6;
const LONGEST_RETREAT: f32 = 3.0;
/// Seconds for which a swipe pushes once it has landed: on the doors, and on the tail.
const SHOVE_SECONDS: f32 = 0.3;
const TAIL_SHOVE_SECONDS: f32 = 0.7;
/// Seconds by which a feint draws out its warning, to give the player time to fall for it.
const FEINT_WAIT: f32 = 0.9;
/// Seconds for which a swipe must be blocked before it is given up.
const BLOCKED_SECONDS: f32 = 0.5;
/// The least seconds of stalking: after a retreat, and after catching up with the player.
const STALK_AFTER_RETREAT: f32 = 0.5;
const STALK_AFTER_ARRIVING: f32 = 2.5;
/// How many attacks a pursuer makes in one turn.
const ATTACKS_IN_A_TURN: u32 = 3;
/// Seconds after its rest for which it then lets the others go first.
const DEFERS_FOR: f32 = 4.0;
/// A swiper that draws level this much faster than the player, in m/s, overshoots.
const OVERSHOOT: f32 = 8.0;
/// A swipe turns in with the player this many car lengths ahead.
const TURN_IN_AT: f32 = 0.7;
/// A swipe at the tail turns in sooner, with the player this many car lengths ahead.
const TURN_IN_AT_TAIL: f32 = 1.1;
/// A swipe has missed with the player this many lengths ahead. That is negative, since it has passed them.
const MISSED_AT: f32 = -0.4;
/// The share of its kind's `mistakes` that is its chance of a rash attack.
const RASH_SHARE: f32 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    Stalk,
    /// A ram moves over to its side, before it signals.
    LineUp(Plan),
    Warn(Plan),
    Strike(Plan),
    /// A swipe has drawn level, and turns in.
    TurnIn(Plan),
    /// A swipe has landed, and goes on pushing.
    Shove(Plan),
    Retreat,
}

/// A change in an attack that the pack hears of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AttackEvent {
    Signalled,
    /// The player has dodged it, blocked it or let it sail past.
    Answered,
    /// It has run out of time or of road. The run reports that as `foiled` too, but it earns no quiet.
    Abandoned,
}

#[derive(Debug)]
pub struct Attack {
    phase: Phase,
    phase_ends: Tick,
    /// When the rest after its last attack ends.
    rest_ends: Tick,
    /// Seconds of rest that follow this attack.
    rest: f32,
    /// The player's speed when it signalled.
    signalled_speed: f32,
    /// How many attacks it has begun.
    count: u32,
    blocked_seconds: f32,
    /// The player's mean speed sideways, and their mean lane, lately.
    mean_drift: f32,
    mean_lane: f32,
    /// Whether its next or present attack takes no heed of bends and obstacles.
    is_rash: bool,
    /// Multiplies the warning and the rests.
    time_scale: f32,
}

impl Attack {
    pub fn new(time_scale: f32) -> Self {
        Self {
            phase: Phase::Stalk,
            phase_ends: Tick(0),
            rest_ends: Tick(0),
            rest: 0.0,
            signalled_speed: 0.0,
            count: 0,
            blocked_seconds: 0.0,
            mean_drift: 0.0,
            mean_lane: 0.0,
            is_rash: false,
            time_scale,
        }
    }

    pub fn signal(&self) -> Option<Signal> {
        match self.phase {
            Phase::Warn(plan) | Phase::Strike(plan) | Phase::TurnIn(plan) | Phase::Shove(plan) => {
                Some(plan.signal())
            }
            Phase::Stalk | Phase::LineUp(_) | Phase::Retreat => None,
        }
    }

    /// Whether it has attacked so lately that another should have the next turn.
    pub fn has_had_its_turn(&self, now: Tick) -> bool {
        self.count.is_multiple_of(ATTACKS_IN_A_TURN) && now < self.rest_ends.after(DEFERS_FOR)
    }

    /// Seconds until it is ready for another attack.
    pub fn rest_left(&self, now: Tick) -> f32 {
        self.rest_ends.seconds_since(now)
    }

    pub fn is_under_way(&self) -> bool {
        self.phase != Phase::Stalk
    }

    /// Whether it has begun and has not yet landed or failed.
    pub fn is_in_progress(&self) -> bool {
        !matches!(self.phase, Phase::Stalk | Phase::Retreat)
    }

    /// Whether striking the player now is the blow landing.
    pub fn is_armed(&self) -> bool {
        matches!(self.phase, Phase::Strike(_) | Phase::TurnIn(_))
    }

    pub fn is_reckless(&self) -> bool {
        self.is_rash && self.is_armed()
    }

    fn enter(&mut self, phase: Phase, now: Tick, seconds: f32) {
        self.phase = phase;
        self.phase_ends = now.after(seconds);
    }

    /// Its blow has struck the player.
    pub fn land(&mut self, now: Tick) {
        match self.phase {
            Phase::TurnIn(plan) if plan.is_at_tail => {
                self.enter(Phase::Shove(plan), now, TAIL_SHOVE_SECONDS)
            }
            Phase::TurnIn(plan) => self.enter(Phase::Shove(plan), now, SHOVE_SECONDS),
            _ => self.retreat(now),
        }
    }

    fn retreat(&mut self, now: Tick) {
        self.enter(Phase::Retreat, now, LONGEST_RETREAT);
        self.rest_ends = now.after(self.rest);
    }

    /// Calls off any attack, because the player is out of reach. A pursuer that catches up again
    /// shows itself for a while before it attacks.
    pub fn stand_down(&mut self, now: Tick) {
        if self.is_in_progress() {
            self.rest_ends = now.after(self.rest);
        }
        let earliest = if self.phase == Phase::Stalk { self.phase_ends } else { now };
        self.phase = Phase::Stalk;
        self.phase_ends = earliest.max(now.after(STALK_AFTER_ARRIVING * self.time_scale));
    }

    /// Moves the attack on by a tick. `may_begin` is false while it must wait its turn.
    pub fn advance(
        &mut self,
        kind: &PursuerSpec,
        target: &ChaseTarget,
        now: Tick,
        may_begin: bool,
        rng: &mut Rng,
    ) -> Option<AttackEvent> {
        let is_due = now >= self.phase_ends;
        // An answer to an attack is not weaving, and nor is the return from one.
        let is_answering = self.is_under_way() || now < self.rest_ends.after(SETTLING_SECONDS);
        let drift = if is_answering { self.mean_drift } else { target.drift.abs() };
        self.mean_drift += (drift - self.mean_drift) * Tick::SECONDS / WEAVE_SECONDS;
        self.mean_lane += (target.lane - self.mean_lane) * Tick::SECONDS / WEAVE_SECONDS;
        match self.phase {
            Phase::Stalk if is_due && may_begin && self.is_in_position(kind, target) => {
                let plan = Plan::choose(
                    &kind.attack,
                    target,
                    self.is_weaving().then_some(self.mean_lane),
                    rng,
                );
                self.count += 1;
                let [least, most] = kind.attack.rest;
                self.rest = (least + (most - least) * rng.random::<f32>()) * self.time_scale;
                self.enter(Phase::LineUp(plan), now, LONGEST_LINE_UP);
            }
            Phase::LineUp(plan) if is_due || is_lined_up(&plan, target) => {
                self.warn(plan, kind, target, now);
                return Some(AttackEvent::Signalled);
            }
            Phase::Warn(mut plan) => {
                if plan.spring_feint(target) {
                    self.enter(Phase::LineUp(plan), now, LONGEST_LINE_UP);
                } else if is_due {
                    self.enter(Phase::Strike(plan), now, LONGEST_STRIKE);
                }
            }
            Phase::Strike(plan) => {
                let is_answered = match plan.attack {
                    AttackMove::Ram => self.advance_ram(plan, kind, target),
                    AttackMove::Swipe => self.advance_swipe(plan, target, now),
                };
                return self.end_if(is_answered, is_due, now);
            }
            Phase::TurnIn(_) => {
                return self.end_if(target.ahead < target.spacing.length * MISSED_AT, is_due, now);
            }
            Phase::Shove(_) if is_due => self.retreat(now),
            Phase::Retreat if is_due || target.gap() > kind.gap * MIN_START_GAP_SHARE => {
                self.enter(Phase::Stalk, now, STALK_AFTER_RETREAT);
                self.is_rash = rng.random::<f32>() < kind.mistakes * RASH_SHARE;
            }
            Phase::Stalk | Phase::LineUp(_) | Phase::Shove(_) | Phase::Retreat => {}
        }
        None
    }

    fn end_if(&mut self, is_answered: bool, is_overdue: bool, now: Tick) -> Option<AttackEvent> {
        (is_answered || is_overdue).then(|| {
            self.retreat(now);
            if is_answered { AttackEvent::Answered } else { AttackEvent::Abandoned }
        })
    }

    fn is_weaving(&self) -> bool {
        self.mean_drift > WEAVING_DRIFT
    }

    /// Whether a stalking pursuer is placed to attack, and the road and the player's speed allow it.
    fn is_in_position(&self, kind: &PursuerSpec, target: &ChaseTarget) -> bool {
        (kind.gap * MIN_START_GAP_SHARE..kind.gap + MAX_START_EXTRA_GAP).contains(&target.gap())
            && (target.sideways() < MAX_START_SIDEWAYS || self.is_weaving())
            && (target.is_straight || target.speed < MAX_SPEED_IN_A_BEND || target.is_among_trees())
            && target.speed >= SLOWEST_TARGET
            && (self.is_rash || target.speed < target.speed_limit - MIN_SPEED_MARGIN)
    }

    /// Commits to a lane, and starts the warning.
    fn warn(&mut self, mut plan: Plan, kind: &PursuerSpec, target: &ChaseTarget, now: Tick) {
        plan.commit(target);
        self.signalled_speed = target.speed;
        self.blocked_seconds = 0.0;
        let extra = if plan.is_feint { FEINT_WAIT } else { 0.0 };
        self.enter(Phase::Warn(plan), now, kind.attack.warning * self.time_scale + extra);
    }

    /// Steers a ram after the player, as far as its kind can. Returns whether it has gone past them.
    fn advance_ram(&mut self, mut plan: Plan, kind: &PursuerSpec, target: &ChaseTarget) -> bool {
        plan.follow(target, kind.attack.aim);
        self.phase = Phase::Strike(plan);
        // It waits alongside for a weaving player to swing back.
        target.gap() < 0.0 && target.sideways() > target.spacing.width && !plan.expects_weaving()
    }

    /// Turns a swipe in once it is level. Returns whether it has been blocked, or has overshot.
    fn advance_swipe(&mut self, plan: Plan, target: &ChaseTarget, now: Tick) -> bool {
        let is_blocked = is_blocked(&plan, target);
        self.blocked_seconds = if is_blocked { self.blocked_seconds + Tick::SECONDS } else { 0.0 };
        let turn_in_at = if plan.is_at_tail { TURN_IN_AT_TAIL } else { TURN_IN_AT };
        let is_level = !is_blocked && target.ahead < target.spacing.length * turn_in_at;
        if is_level {
            self.enter(Phase::TurnIn(plan), now, LONGEST_TURN_IN);
        }
        self.blocked_seconds > BLOCKED_SECONDS
            || (is_level && target.own_speed > target.speed + OVERSHOOT)
    }
}

/// Whether it is ready to signal. A swipe signals first, and then pulls out.
fn is_lined_up(plan: &Plan, target: &ChaseTarget) -> bool {
    match plan.attack {
        AttackMove::Ram => (target.own_lane - plan.line_up_lane(target)).abs() < LINED_UP,
        AttackMove::Swipe => true,
    }
}

/// Whether the player is in the lane that a swipe needs.
fn is_blocked(plan: &Plan, target: &ChaseTarget) -> bool {
    target.gap() > 0.0
        && (target.lane - plan.committed_lane(target, true)).abs() < target.spacing.width
}
