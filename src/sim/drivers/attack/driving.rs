//! The lane and speed that each phase of an attack calls for.

use super::{Attack, Phase, is_blocked};
use crate::{
    level::spec::{AttackMove, PursuerSpec},
    sim::drivers::{
        chase_target::ChaseTarget,
        drive_target::{LaneAndSpeed, closing_speed},
        formation::Slot,
    },
};

/// How much faster than the player it goes, in m/s: to ram, to ram among trees, to overtake, when
/// level, and turning in.
const RAM_CLOSING_SPEED: f32 = 8.0;
const TIGHT_RAM_CLOSING_SPEED: f32 = 5.0;
const OVERTAKE_SPEED: f32 = 5.0;
const ALONGSIDE_SPEED: f32 = 3.5;
const TURN_IN_SPEED: f32 = 0.5;
/// The most by which it goes slower than the player, in m/s: stalking, and retreating.
const STALK_DROP_BACK: f32 = 5.0;
const RETREAT_DROP_BACK: f32 = 4.0;
/// The share of the player's speed at which one that is in front lets them by.
const YIELD_SPEED_SHARE: f32 = 0.4;
/// It then matches their speed, this many car lengths behind.
const TAIL_STATION: f32 = 0.72;
/// Metres past the player's middle at which a swipe aims.
const FOLLOW_THROUGH: f32 = 3.0;
/// Metres that it creeps closer while it warns.
const WARNING_CREEP: f32 = 1.0;
/// A bumper gap of less than this many metres counts as alongside.
const ALONGSIDE_GAP: f32 = 0.5;
/// Metres of extra room that it leaves when it drops back past the player.
const EXTRA_CLEARANCE: f32 = 0.3;

impl Attack {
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
            Phase::Stalk | Phase::Retreat if self.is_weaving() => {
                (self.mean_lane + slot.offset, dropping_back(STALK_DROP_BACK))
            }
            Phase::Stalk => (target.lane + slot.offset, dropping_back(STALK_DROP_BACK)),
            Phase::Retreat => (target.lane, dropping_back(RETREAT_DROP_BACK)),
            Phase::LineUp(plan) => (plan.line_up_lane(target), to_hold(kind.gap)),
            Phase::Warn(plan) => {
                (plan.committed_lane(target, false), to_hold(kind.gap - WARNING_CREEP))
            }
            Phase::Strike(plan) => {
                let speed = match plan.attack {
                    AttackMove::Ram if target.is_among_trees() => {
                        target.speed + TIGHT_RAM_CLOSING_SPEED
                    }
                    AttackMove::Ram if target.gap() < 0.0 => {
                        closing_speed(target.speed, target.ahead)
                    }
                    AttackMove::Ram => target.speed + RAM_CLOSING_SPEED,
                    AttackMove::Swipe if is_blocked(&plan, target) => {
                        to_hold(kind.gap - WARNING_CREEP)
                    }
                    // It keeps its foot down, so a player who brakes hard sees it sail past.
                    AttackMove::Swipe => {
                        let extra = if is_alongside { ALONGSIDE_SPEED } else { OVERTAKE_SPEED };
                        target.speed.max(self.signalled_speed) + extra
                    }
                };
                (plan.committed_lane(target, true), speed)
            }
            Phase::TurnIn(plan) | Phase::Shove(plan) => {
                let to_tail = target.ahead - target.spacing.length * TAIL_STATION;
                let speed = if plan.is_at_tail {
                    closing_speed(target.speed, to_tail)
                } else {
                    target.speed
                };
                (target.lane - plan.sign() * FOLLOW_THROUGH, speed + TURN_IN_SPEED)
            }
        };
        LaneAndSpeed { lane, speed }
    }
}
