//! What the bot makes out of the cars behind it. It has only what is drawn in a mirror or can be
//! heard, and it judges positions with a person's error.

use bevy::math::ops;
use rand::RngExt;

use crate::{
    level::{
        Level, VehicleId,
        spec::{AttackMove, Beams},
    },
    sim::{
        Signal, Snapshot, VehicleState,
        drivers::path_follower::PathFollower,
        rear_view::{BLINDING, Dazzle, RearView},
    },
    units::{Rng, Side, Tick},
};

/// Metres within which a car is worth looking at.
const MIRROR_RANGE: f32 = 60.0;
/// Metres within which a car could be attacking.
const ATTACK_RANGE: f32 = 22.0;
/// The standard deviation, in degrees, of a bearing that is judged in a mirror, and by ear.
const SIGHT_ERROR: f32 = 1.2;
const HEARING_ERROR: f32 = 12.0;
/// A ram that seems nearer than this many metres to dead behind has no side.
const DEAD_BEHIND: f32 = 0.3;
/// A car that seems this many metres to one side, and between these many behind, has pulled out.
const PULLED_OUT: f32 = 1.4;
const PULLED_OUT_BEHIND: [f32; 2] = [7.0, 14.0];
/// A car that is slower by more than this many m/s is falling back, and is no threat.
const FALLING_BACK: f32 = 1.0;
/// An engine roars at this much throttle, in a car that is gaining at this many m/s.
const ROARING: f32 = 0.95;
const GAINING: f32 = 1.5;
/// The dazzle at which it dips the mirror, and the dazzle in a dipped one that keeps it so.
const DIP_AT: f32 = BLINDING * 0.9;
const STAY_DIPPED_AT: f32 = BLINDING / 16.0;
/// Seconds for which it leaves the mirror dipped after the glare has left it.
const DIP_HOLD: f32 = 4.0;

/// Seconds for which it can follow an unlit car into a door mirror, after losing it from the centre one.
const FOLLOWS_UNLIT: f32 = 5.0;

/// An attack that the bot believes is coming.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threat {
    pub attack: AttackMove,
    /// `None` for a ram from dead behind.
    pub side: Option<Side>,
}

pub struct Perception {
    eyes: Dazzle,
    dipped_until: Tick,
    /// The unlit car that it last made out, and when.
    last_unlit: Option<(VehicleId, Tick)>,
    rng: Rng,
}

/// Where another car seems to be.
struct Position {
    /// Metres to the right of the bot's own lane.
    right: f32,
    behind: f32,
}

impl Perception {
    pub fn new(rng: Rng) -> Self {
        Self { eyes: Dazzle::default(), dipped_until: Tick(0), last_unlit: None, rng }
    }

    pub fn wants_mirror_dipped(&self, now: Tick) -> bool {
        now < self.dipped_until
    }

    /// A random number with a mean of 0 and a standard deviation of 1.
    pub fn error(&mut self) -> f32 {
        (0..3).map(|_| self.rng.random_range(-1.0..1.0_f32)).sum()
    }

    /// Judges where a car is, with this many degrees of error in its bearing.
    fn locate(&mut self, car: &VehicleState, follower: &PathFollower, degrees: f32) -> Position {
        let there = follower.course.project(car.place(), &follower.position);
        let behind = follower.position.along - there.along;
        let error = behind * ops::tan((self.error() * degrees).to_radians());
        Position { right: there.lane - follower.position.lane + error, behind }
    }

    /// Looks in the mirrors, this many seconds after the last look, and dips against any glare.
    pub fn look(
        &mut self,
        level: &Level,
        snapshot: &Snapshot,
        follower: &PathFollower,
        seconds: f32,
    ) -> Option<Threat> {
        if cars_within(snapshot, MIRROR_RANGE).next().is_none() {
            self.eyes.update(0.0, seconds);
            return None;
        }
        let view = RearView::new(level, snapshot);
        // A dipped mirror still shows how bright the lamps in it are.
        let dazzle = view.worst_dazzle();
        self.eyes.update(dazzle, seconds);
        if dazzle > if snapshot.dip { STAY_DIPPED_AT } else { DIP_AT } {
            self.dipped_until = snapshot.tick.after(DIP_HOLD + seconds);
        }
        if self.eyes.is_blinded() {
            return None;
        }
        cars_within(snapshot, ATTACK_RANGE).find_map(|car| {
            if !self.makes_out(&view, car, snapshot.tick) {
                return None;
            }
            let position = self.locate(car, follower, SIGHT_ERROR);
            let is_keeping_up = car.speed() > snapshot.player().speed() - FALLING_BACK;
            // Of the signal, only the flashing and the indicator are drawn.
            if car.signal == Some(Signal::Flash) {
                Some(position.as_ram())
            } else if car.beams == Beams::Dark {
                position.as_swipe().filter(|_| is_keeping_up)
            } else {
                car.indicator().map(|side| Threat { attack: AttackMove::Swipe, side: Some(side) })
            }
        })
    }

    fn makes_out(&mut self, view: &RearView, car: &VehicleState, now: Tick) -> bool {
        let is_clear = view.can_read_signal(car.id);
        if is_clear && car.beams == Beams::Dark {
            self.last_unlit = Some((car.id, now));
        }
        let is_known = |(id, when)| id == car.id && now.seconds_since(when) < FOLLOWS_UNLIT;
        is_clear || (self.last_unlit.is_some_and(is_known) && view.shows_faintly(car.id))
    }

    /// Listens for a horn. If it has nothing better, it also heeds an engine that roars close behind.
    pub fn listen(
        &mut self,
        snapshot: &Snapshot,
        follower: &PathFollower,
        heeds_engines: bool,
    ) -> Option<Threat> {
        let is_roaring = |car: &VehicleState| {
            heeds_engines
                && car.throttle > ROARING
                && car.speed() > snapshot.player().speed() + GAINING
        };
        let car = cars_within(snapshot, ATTACK_RANGE).find(|car| car.horn || is_roaring(car))?;
        let position = self.locate(car, follower, HEARING_ERROR);
        let swipe = position.as_swipe().filter(|_| !car.horn);
        (position.behind > 0.0).then(|| swipe.unwrap_or_else(|| position.as_ram()))
    }
}

impl Position {
    fn as_ram(&self) -> Threat {
        let side = (self.right.abs() > DEAD_BEHIND).then(|| Side::of(self.right));
        Threat { attack: AttackMove::Ram, side }
    }

    fn as_swipe(&self) -> Option<Threat> {
        let [nearest, furthest] = PULLED_OUT_BEHIND;
        (self.right.abs() > PULLED_OUT && (nearest..furthest).contains(&self.behind))
            .then(|| Threat { attack: AttackMove::Swipe, side: Some(Side::of(self.right)) })
    }
}

fn cars_within(snapshot: &Snapshot, metres: f32) -> impl Iterator<Item = &VehicleState> {
    let at = snapshot.player().position;
    snapshot.others().filter(move |car| car.position.distance_squared(at) < metres * metres)
}
