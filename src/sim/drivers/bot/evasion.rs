//! The bot's answers to attacks: which lane it takes, how soon, and for how long.

use super::perception::Threat;
use crate::{
    level::spec::AttackMove,
    units::{Side, Tick},
};

/// Metres that it moves: away from a ram's side, out of the way of one from dead behind, and across
/// to block a swipe.
const SIDESTEP: f32 = 2.0;
const FULL_DODGE: f32 = 2.7;
const BLOCK: f32 = 1.9;
/// Seconds for which it holds its lane after the last sign of the attack.
const MEMORY: f32 = 1.6;
/// An attack that has shown no sign for this many seconds, beyond the time between looks, has paused.
/// Its next sign is a new one.
const PAUSE: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
struct Answer {
    threat: Threat,
    lane: f32,
    /// When it starts to steer.
    from: Tick,
    last_sign: Tick,
}

#[derive(Debug, Default)]
pub struct Evasion {
    answer: Option<Answer>,
    /// The lane of the answer that it is steering for now, which lags by its reaction time.
    lane: Option<f32>,
}

impl Evasion {
    pub fn is_answering(&self) -> bool {
        self.answer.is_some()
    }

    /// Takes in a sign of an attack, while it is in `own_lane`. `glance` is the seconds between looks.
    pub fn notice(&mut self, threat: Threat, own_lane: f32, now: Tick, reaction: f32, glance: f32) {
        if let Some(answer) = &mut self.answer {
            // Until it starts to steer, a second look can show a side that the first did not.
            if now < answer.from && answer.threat.side.is_none() && threat.side.is_some() {
                answer.threat = threat;
                answer.lane = own_lane + step(threat, own_lane);
            }
            // Its own move changes where a ram seems to be, so it does not change its mind about
            // the side while it is still moving, unless the flashing has paused.
            let is_unbroken = now.seconds_since(answer.last_sign) < glance + PAUSE;
            let is_same_ram = threat.attack == AttackMove::Ram
                && answer.threat.attack == AttackMove::Ram
                && (threat.side.is_none()
                    || answer.threat.side.is_none()
                    || now < answer.from.after(MEMORY));
            if (is_unbroken && is_same_ram) || threat == answer.threat {
                answer.last_sign = now;
                return;
            }
        }
        self.answer = Some(Answer {
            threat,
            lane: own_lane + step(threat, own_lane),
            from: now.after(reaction),
            last_sign: now,
        });
    }

    /// The lane to steer for in this tick, if it is answering an attack.
    pub fn lane(&mut self, now: Tick, glance: f32) -> Option<f32> {
        self.answer.take_if(|answer| now.seconds_since(answer.last_sign) > MEMORY + glance);
        if self.answer.is_none_or(|answer| now >= answer.from) {
            self.lane = self.answer.map(|answer| answer.lane);
        }
        self.lane
    }
}

/// Metres to the right that answer a threat.
fn step(threat: Threat, own_lane: f32) -> f32 {
    match (threat.attack, threat.side) {
        (AttackMove::Ram, Some(side)) => -side.sign() * SIDESTEP,
        (AttackMove::Swipe, Some(side)) => side.sign() * BLOCK,
        (_, None) => Side::of(-own_lane).sign() * FULL_DODGE,
    }
}
