//! What a pursuer means to do in one attack: which move, on which side, and in which lane.
//!
//! It commits to a lane when it signals, which is what lets a driver who has read the side answer.

use rand::RngExt;

use crate::{
    level::spec::{AttackMove, AttackSpec},
    sim::{Signal, drivers::chase_target::ChaseTarget},
    units::{Rng, Side, Tick, approach},
};

/// Metres to one side of the player's middle at which a ram lines up, and at which it lands.
const RAM_LINE_UP_OFFSET: f32 = 0.95;
const RAM_STRIKE_OFFSET: f32 = 0.55;
/// Seconds by which a ram leads a player who is moving sideways.
const LEAD_SECONDS: f32 = 0.45;
/// The share of a weaving player's swing that it follows. With more it would lose control.
const WEAVE_FOLLOWED: f32 = 0.35;
/// The share of swipes that go for the rear quarter.
const AT_TAIL_CHANCE: f32 = 0.3;
/// A player has answered once they have moved this many metres the right way, and have slowed to this
/// many m/s sideways.
const ANSWERED_METRES: f32 = 0.7;
const SETTLED_DRIFT: f32 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    pub attack: AttackMove,
    /// `None` for a ram from straight behind.
    side: Option<Side>,
    /// The player's lane when it signalled.
    anchor: f32,
    /// The lane about which the player is weaving, if they are. It charges down that one.
    weave_middle: Option<f32>,
    /// Whether it will change sides once the player has answered.
    pub is_feint: bool,
    /// Whether a swipe goes for the rear quarter, to spin the player, and not for the doors.
    pub is_at_tail: bool,
}

impl Plan {
    pub fn choose(
        spec: &AttackSpec,
        target: &ChaseTarget,
        weave_middle: Option<f32>,
        rng: &mut Rng,
    ) -> Self {
        let wanted = spec.moves[rng.random_range(0..spec.moves.len() as u32) as usize];
        let preferred = if rng.random() { Side::Left } else { Side::Right };
        let is_feint = rng.random::<f32>() < spec.feints;
        let side_with_room = |attack| {
            let has_room = |side: &Side| target.has_room_at(line_up_lane(attack, *side, target));
            [preferred, preferred.opposite()]
                .into_iter()
                .find(has_room)
                .filter(|_| !target.is_among_trees())
        };
        // There is no drawing level with a car that weaves, or that is among trees.
        let can_swipe = weave_middle.is_none() && side_with_room(AttackMove::Swipe).is_some();
        let attack = match wanted {
            AttackMove::Swipe if can_swipe => AttackMove::Swipe,
            AttackMove::Swipe | AttackMove::Ram => AttackMove::Ram,
        };
        let is_straight = attack == AttackMove::Ram && (spec.teaches || weave_middle.is_some());
        Self {
            attack,
            side: side_with_room(attack).filter(|_| !is_straight),
            anchor: target.lane,
            weave_middle: weave_middle.filter(|_| !spec.teaches),
            is_feint,
            is_at_tail: rng.random::<f32>() < AT_TAIL_CHANCE,
        }
    }

    pub fn signal(&self) -> Signal {
        match (self.attack, self.side) {
            (AttackMove::Swipe, Some(side)) => Signal::towards(side),
            (AttackMove::Ram, _) | (_, None) => Signal::Flash,
        }
    }

    pub fn expects_weaving(&self) -> bool {
        self.weave_middle.is_some()
    }

    /// -1 or 1 for its side, or 0 if it has none.
    pub fn sign(&self) -> f32 {
        self.side.map_or(0.0, Side::sign)
    }

    /// Commits to where the player is now.
    pub fn commit(&mut self, target: &ChaseTarget) {
        self.anchor = target.lane;
    }

    /// Gives up its commitment at this many metres a second.
    pub fn follow(&mut self, target: &ChaseTarget, speed: f32) {
        self.anchor = approach(self.anchor, target.lane, speed * Tick::SECONDS);
    }

    /// Changes sides, if this is a feint that the player has fallen for. Returns whether it has.
    pub fn spring_feint(&mut self, target: &ChaseTarget) -> bool {
        let Some(side) = self.side.filter(|_| self.is_feint) else { return false };
        let answer = match self.attack {
            AttackMove::Ram => side.opposite(),
            AttackMove::Swipe => side,
        };
        let springs = (target.lane - self.anchor) * answer.sign() > ANSWERED_METRES
            && target.drift.abs() < SETTLED_DRIFT
            && target.has_room_at(line_up_lane(self.attack, side.opposite(), target));
        if springs {
            self.side = Some(side.opposite());
            self.is_feint = false;
        }
        springs
    }

    /// Where it sits before it has committed.
    pub fn line_up_lane(&self, target: &ChaseTarget) -> f32 {
        let straight = self.weave_middle.unwrap_or(target.lane);
        self.side.map_or(straight, |side| line_up_lane(self.attack, side, target))
    }

    /// Where it drives once it has committed. A ram follows a player who moves towards its side.
    pub fn committed_lane(&self, target: &ChaseTarget, is_striking: bool) -> f32 {
        let expected = target.lane + target.drift * LEAD_SECONDS;
        let offset = if is_striking { RAM_STRIKE_OFFSET } else { RAM_LINE_UP_OFFSET };
        match (self.attack, self.side) {
            (AttackMove::Swipe, _) => self.anchor + self.sign() * target.spacing.passing(),

            (AttackMove::Ram, None) => self
                .weave_middle
                .map_or(self.anchor, |middle| middle + (expected - middle) * WEAVE_FOLLOWED),
            (AttackMove::Ram, Some(Side::Left)) => (self.anchor - offset).min(expected),
            (AttackMove::Ram, Some(Side::Right)) => (self.anchor + offset).max(expected),
        }
    }
}

fn line_up_lane(attack: AttackMove, side: Side, target: &ChaseTarget) -> f32 {
    let offset = match attack {
        AttackMove::Ram => RAM_LINE_UP_OFFSET,
        AttackMove::Swipe => target.spacing.passing(),
    };
    target.lane + side.sign() * offset
}
