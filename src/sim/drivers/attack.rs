//! A pursuer's attack, from the signal to the retreat. It commits to a lane when it signals, which
//! is what lets a driver who saw the signal answer it.

use rand::RngExt;

use super::{path_follower::closing_speed, spacing::Spacing};
use crate::{
    level::spec::{Move, PursuerSpec},
    sim::Signal,
    units::{Rng, Tick, approach},
};

/// The slowest player, in m/s, who is worth attacking rather than boxing in.
const SLOWEST_QUARRY: f32 = 2.0;
/// Below this speed, in m/s, a player has grip to spare for an answer in any bend.
const DAWDLING: f32 = 7.0;
/// Seconds from a signal to the end of the attack, as a rule.
const USUAL_ATTACK: f32 = 3.0;
/// Seconds that a strike may take before it is called off.
const LONGEST_STRIKE: f32 = 4.5;

/// Metres a second by which a swiper that draws level too fast overshoots.
const OVERSHOOT: f32 = 8.0;

/// The player, as seen along the pursuer's course.
#[derive(Clone, Copy, Debug)]
pub struct ChaseTarget {
    /// Metres ahead, middle to middle.
    pub ahead: f32,
    pub lane: f32,
    /// Negative if they are coming the other way.
    pub speed: f32,
    /// Whether the road ahead is straight enough for an attack to be seen and answered.
    pub calm: bool,
    /// Metres that a car may stray from the course here.
    pub leeway: f32,
    /// The pursuer's own lane and speed, and the speed that the coming bends allow it.
    pub own_lane: f32,
    pub own_speed: f32,
    pub limit: f32,
    pub spacing: Spacing,
}

impl ChaseTarget {
    /// The side of the player on which to keep clear: its own, if the road has room there.
    pub fn free_side(&self) -> f32 {
        let own = (self.own_lane - self.lane).signum();
        let alongside =
            self.ahead.abs() < 2.0 * self.spacing.length && (self.own_lane - self.lane).abs() > 1.0;
        if alongside || self.lane * own + self.spacing.passing() < self.leeway + 0.6 {
            own
        } else {
            -own
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    Stalk,
    Warn,
    Strike,
    /// A swipe has drawn level, and turns in.
    TurnIn,
    Retreat,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum News {
    Signalled,
    Foiled,
}

#[derive(Debug)]
pub struct Attack {
    phase: Phase,
    until: Tick,
    /// When the rest after its last attack ends.
    rested: Tick,
    signal: Signal,
    lane: f32,
    /// The player's speed when it signalled.
    pace: f32,
    /// Multiplies the warning and the rests.
    mercy: f32,
}

impl Attack {
    pub fn new(mercy: f32) -> Self {
        Self {
            phase: Phase::Stalk,
            until: Tick(0),
            rested: Tick(0),
            signal: Signal::Flash,
            lane: 0.0,
            pace: 0.0,
            mercy,
        }
    }

    pub fn signal(&self) -> Option<Signal> {
        matches!(self.phase, Phase::Warn | Phase::Strike | Phase::TurnIn).then_some(self.signal)
    }

    /// Whether it has attacked so lately that another should have the next turn.
    pub fn has_had_its_turn(&self, now: Tick) -> bool {
        now < self.rested.after(4.0)
    }

    /// Seconds until it is ready for another attack.
    pub fn rest_left(&self, now: Tick) -> f32 {
        self.rested.seconds_since(now)
    }

    pub fn is_under_way(&self) -> bool {
        self.phase != Phase::Stalk
    }

    /// Whether touching the player now is the blow landing.
    pub fn is_armed(&self) -> bool {
        self.phase == Phase::TurnIn || (self.phase == Phase::Strike && self.signal == Signal::Flash)
    }

    fn enter(&mut self, phase: Phase, now: Tick, seconds: f32) {
        (self.phase, self.until) = (phase, now.after(seconds));
    }

    pub fn retreat(&mut self, now: Tick) {
        self.enter(Phase::Retreat, now, 3.0);
    }

    /// The player is out of reach. A pursuer that catches up shows itself a while before it attacks.
    pub fn stand_down(&mut self, now: Tick) {
        let until = if self.phase == Phase::Stalk { self.until } else { now };
        (self.phase, self.until) = (Phase::Stalk, until.max(now.after(2.5 * self.mercy)));
    }

    /// Moves the attack on. `may_begin` is false while another pursuer has the turn.
    pub fn advance(
        &mut self,
        kind: &PursuerSpec,
        chase_target: &ChaseTarget,
        now: Tick,
        may_begin: bool,
        rng: &mut Rng,
    ) -> Option<News> {
        let (due, gap, apart) = (
            now >= self.until,
            chase_target.ahead - chase_target.spacing.length,
            (chase_target.lane - chase_target.own_lane).abs(),
        );
        let ram = self.signal == Signal::Flash;
        let blocked =
            !ram && gap > 0.0 && (chase_target.lane - self.lane).abs() < chase_target.spacing.width;
        let failed = match self.phase {
            Phase::Stalk => {
                let placed = (kind.gap * 0.6..kind.gap + 3.0).contains(&gap)
                    && chase_target.lane.abs() < chase_target.leeway + 2.0
                    && apart < 1.2;
                if !(due
                    && may_begin
                    && placed
                    && (chase_target.calm || chase_target.speed < DAWDLING)
                    && (SLOWEST_QUARRY..chase_target.limit - 2.0).contains(&chase_target.speed))
                {
                    return None;
                }
                let side = if chase_target.lane.abs() > 0.6 {
                    -chase_target.lane.signum()
                } else if rng.random() {
                    1.0
                } else {
                    -1.0
                };
                (self.signal, self.lane) = match kind.attack.moves
                    [rng.random_range(0..kind.attack.moves.len() as u32) as usize]
                {
                    Move::Swipe if chase_target.leeway > chase_target.spacing.width => (
                        if side > 0.0 { Signal::Right } else { Signal::Left },
                        chase_target.lane + side * chase_target.spacing.passing(),
                    ),
                    // Among trees there is no room to draw level.
                    Move::Ram | Move::Swipe => (Signal::Flash, chase_target.lane),
                };
                self.pace = chase_target.speed;
                let [least, most] = kind.attack.rest;
                self.rested = now.after(
                    USUAL_ATTACK + (least + (most - least) * rng.random::<f32>()) * self.mercy,
                );
                self.enter(Phase::Warn, now, kind.attack.warning * self.mercy);
                return Some(News::Signalled);
            }
            Phase::Warn => {
                if due {
                    self.enter(Phase::Strike, now, LONGEST_STRIKE);
                }
                false
            }
            Phase::Strike if ram => {
                self.lane = approach(self.lane, chase_target.lane, kind.attack.aim * Tick::SECONDS);
                due || (gap < 0.0 && apart > chase_target.spacing.width)
            }
            Phase::Strike => {
                let level = chase_target.ahead < chase_target.spacing.length * 0.6;
                if level {
                    self.enter(Phase::TurnIn, now, 1.6);
                }
                due || blocked || (level && chase_target.own_speed > chase_target.speed + OVERSHOOT)
            }
            Phase::TurnIn => due || chase_target.ahead < -chase_target.spacing.length * 0.4,
            Phase::Retreat => {
                if due || gap > kind.gap * 0.6 {
                    self.enter(Phase::Stalk, now, 1.0);
                }
                false
            }
        };
        failed.then(|| {
            self.lane = chase_target.own_lane;
            self.retreat(now);
            News::Foiled
        })
    }

    /// The lane and speed to hold. `station` is the lane, from the player's, and the gap to stalk in.
    pub fn line(
        &self,
        kind: &PursuerSpec,
        chase_target: &ChaseTarget,
        (offset, gap): (f32, f32),
    ) -> (f32, f32) {
        let at_gap = |gap: f32| {
            closing_speed(
                chase_target.speed.max(0.0),
                chase_target.ahead - chase_target.spacing.length - gap,
            )
        };
        let alongside = chase_target.ahead < chase_target.spacing.length + 0.5;
        let clear_of =
            chase_target.lane + (chase_target.spacing.passing() + 0.3) * chase_target.free_side();
        match self.phase {
            // One that is in front makes way, and lets the player by.
            Phase::Stalk | Phase::Retreat if chase_target.ahead < -chase_target.spacing.length => (
                chase_target.leeway * chase_target.free_side(),
                (chase_target.speed * 0.4).max(0.0),
            ),
            Phase::Stalk | Phase::Retreat
                if alongside
                    && (chase_target.ahead < 0.0
                        || (chase_target.own_lane - chase_target.lane).abs() > 1.0) =>
            {
                (clear_of, at_gap(gap).max(chase_target.speed - 5.0))
            }
            Phase::Stalk => (chase_target.lane + offset, at_gap(gap).max(chase_target.speed - 5.0)),
            Phase::Retreat => (chase_target.lane, at_gap(gap).max(chase_target.speed - 4.0)),
            Phase::Warn => (self.lane, at_gap(kind.gap - 1.0)),
            Phase::Strike if self.signal == Signal::Flash => (self.lane, chase_target.speed + 8.0),
            // It keeps its foot down, so a player who brakes hard sees it sail past.
            Phase::Strike if alongside => (self.lane, chase_target.speed.max(self.pace) + 3.5),
            Phase::Strike => (self.lane, chase_target.speed.max(self.pace) + 5.0),
            Phase::TurnIn => (
                chase_target.lane - (self.lane - chase_target.lane).signum() * 0.6,
                chase_target.speed + 0.5,
            ),
        }
    }
}
