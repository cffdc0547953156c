//! Notices that a computer driver is getting nowhere, and reverses it out.

use super::drive_target::CRAWL;
use crate::{
    level::{SpatialQuery, spec::CarSpec},
    sim::{Controls, VehicleState},
    units::Tick,
};

/// A driver reverses after this many seconds at under this speed, in m/s.
const STUCK_AFTER: f32 = 0.9;
const STUCK_SPEED: f32 = 0.6;
/// How much faster that time counts when it can see that the way is blocked.
const BLOCKED_HASTE: f32 = 2.5;
/// It reverses for this many seconds, and up to three steps of this many more.
const SHORTEST_REVERSE: f32 = 1.8;
const REVERSE_STEP: f32 = 0.4;
/// It gives up reversing if it is under this speed, in m/s, after this many seconds.
const JAMMED_SPEED: f32 = 0.2;
const JAMMED_AFTER: f32 = 1.0;
/// It looks this many metres back from a point this share of its length behind its middle.
const LOOK_BACK: f32 = 0.8;
const TAIL: f32 = 0.4;
/// The pedal in reverse: to get going, and once it is at a crawl.
const REVERSE_PEDAL: f32 = 0.7;
const COASTING_PEDAL: f32 = 0.1;

#[derive(Clone, Copy, Debug)]
struct Reverse {
    from: Tick,
    until: Tick,
    steer: f32,
}

#[derive(Debug, Default)]
pub struct Unstick {
    stalled_seconds: f32,
    reverse: Option<Reverse>,
    /// How often it has had to reverse since it last got going.
    tries: u32,
}

impl Unstick {
    /// Follows a tick of driving forwards. Returns whether it is now stuck.
    pub fn is_stuck(&mut self, speed: f32, wants_to_move: bool, is_blocked: bool) -> bool {
        if wants_to_move && (speed.abs() < STUCK_SPEED || (is_blocked && speed < CRAWL)) {
            self.stalled_seconds += Tick::SECONDS * if is_blocked { BLOCKED_HASTE } else { 1.0 };
        } else {
            self.stalled_seconds = 0.0;
        }
        if speed > 2.0 * CRAWL {
            self.tries = 0;
        }
        self.stalled_seconds > STUCK_AFTER
    }

    /// Starts to reverse so that the nose swings towards `side`, which is -1 or 1. Returns the side
    /// to which it really swings: to break a deadlock, every fourth try goes the other way, and
    /// their lengths vary from try to try and from car to car.
    pub fn start_reversing(&mut self, state: &VehicleState, side: f32, now: Tick) -> f32 {
        self.tries += 1;
        let steer = if self.tries.is_multiple_of(4) { side } else { -side };
        let steps = (self.tries as usize + state.id.index()) % 4;
        let until = now.after(SHORTEST_REVERSE + REVERSE_STEP * steps as f32);
        self.reverse = Some(Reverse { from: now, until, steer });
        self.stalled_seconds = 0.0;
        -steer
    }

    /// The controls for this tick, if it is reversing.
    pub fn reverse(
        &mut self,
        query: SpatialQuery,
        car: &CarSpec,
        state: &VehicleState,
        now: Tick,
        is_lined_up: bool,
    ) -> Option<Controls> {
        let reverse = self.reverse?;
        let speed = state.forward_speed();
        let tail = state.place() - state.facing() * car.body.length * TAIL;
        let is_jammed =
            speed.abs() < JAMMED_SPEED && now.seconds_since(reverse.from) > JAMMED_AFTER;
        let is_boxed_in = speed < -1.0
            && !query.is_passable(tail, tail - state.facing() * LOOK_BACK, car.body.width / 2.0);
        if now >= reverse.until || is_boxed_in || is_jammed {
            self.reverse = None;
            return None;
        }
        let pedal = if speed < -CRAWL { COASTING_PEDAL } else { REVERSE_PEDAL };
        let steer = reverse.steer * if is_lined_up { 0.5 } else { 1.0 };
        Some(Controls::default().with_brake(pedal).with_steer(steer))
    }
}
