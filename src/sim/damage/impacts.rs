//! Turns the impulses that Rapier reports into damage, for every car.
//!
//! A *blow* is a run of ticks in which one thing keeps pushing hard on a car. Its size is the change
//! of speed that it makes. Each thing deals its own blow, so a shove never cancels a crash.

use bevy::math::Vec3;

use super::Zone;
use crate::{
    level::{Level, Role, VehicleId},
    sim::{Difficulty, EventData, EventLog, Snapshot, VehicleState, physics::Physics},
    units::{Tick, smoothstep},
};

/// A tick's change of speed, in m/s, below which a contact is a lean and not a blow: with the ground
/// or the scenery, where a car's own weight gives 0.16, and with another car.
const SLIGHTEST_JOLT: f32 = 0.3;
const SLIGHTEST_SHOVE: f32 = 0.12;
/// Two cars that bounce apart and meet again within this many seconds are still in one blow.
const REBOUND: f32 = 0.6;
/// The size of blow, in m/s, that the bumpers take with no harm.
const BUMPERS: f32 = 2.0;
/// The size of blow, in m/s, from which it is reported as an event.
const NOTICEABLE_BLOW: f32 = 1.0;
/// The share of its car's toughness that another driver gets: they give up sooner than the player.
const OTHERS_TOUGHNESS: f32 = 0.45;

/// The size, in m/s, of a pursuer's usual blow to the tail and to a flank. It does its kind's `harm`.
const USUAL_RAM: f32 = 2.9;
const USUAL_SWIPE: f32 = 1.2;
/// Between these shares of the usual blow, a nudge starts to do harm.
const HARMLESS_SHARE: f32 = 0.2;
const HARMFUL_SHARE: f32 = 0.7;
/// The most times its `harm` that a pursuer's blow does, unless it is a crash that would do more.
const HARDEST_BLOW: f32 = 1.5;

/// The car that a crash wrecks digs in and is thrown: upwards at this share of the blow, at up to
/// this many m/s, and rolling at this many radians a second for each of those.
const THROW_SHARE: f32 = 0.3;
const FASTEST_THROW: f32 = 4.5;
const THROW_ROLL: f32 = 1.3;
/// Another driver is out once their car's up vector is lower than this, at under this many m/s.
const OVERTURNED_UP: f32 = 0.3;
const OVERTURNED_SPEED: f32 = 2.0;

#[derive(Clone, Copy)]
struct Blow {
    victim: VehicleId,
    /// `None` for the ground and the scenery.
    dealt_by: Option<VehicleId>,
    zone: Zone,
    /// The change of speed so far, in m/s.
    size: f32,
    /// The last tick in which it pushed.
    tick: Tick,
}

#[derive(Default)]
pub struct Impacts {
    /// The blows that may still be going on.
    blows: Vec<Blow>,
}

impl Impacts {
    /// Harms each car for what pushed on it in the last step. `earlier_velocities` are those from
    /// before the step, by vehicle id.
    pub fn update(
        &mut self,
        level: &Level,
        difficulty: Difficulty,
        physics: &mut Physics,
        earlier_velocities: &[Vec3],
        snapshot: &mut Snapshot,
        events: &mut EventLog,
    ) {
        let now = snapshot.tick;
        let earlier = std::mem::take(&mut self.blows);
        for state in snapshot.vehicles.iter_mut() {
            let was_wrecked = state.damage.is_wrecked();
            let first = self.blows.len();
            self.measure(level, physics, state, now);
            self.clamp_to_speed_change(first, state, earlier_velocities[state.id.index()]);
            for blow in &mut self.blows[first..] {
                let before = blow.continue_from(&earlier);
                let harm_at = |size| harm(level, difficulty, state.role, Blow { size, ..*blow });
                let blow_harm = harm_at(blow.size);
                state.damage.add(blow.zone, blow_harm - harm_at(before), blow_harm);
                if state.role == Role::Player {
                    if before < NOTICEABLE_BLOW && blow.size >= NOTICEABLE_BLOW {
                        events.add(EventData::Hit { speed_change: blow.size.round() as u16 });
                    }
                } else if state.damage.is_wrecked() && !was_wrecked {
                    throw(physics, state, *blow);
                    break;
                }
            }
            let up = state.rotation * Vec3::Y;
            if state.role != Role::Player
                && up.y < OVERTURNED_UP
                && state.speed() < OVERTURNED_SPEED
            {
                state.damage.total = 1.0;
            }
        }
        for blow in earlier {
            let may_rebound = blow.dealt_by.is_some() && now.seconds_since(blow.tick) < REBOUND;
            if may_rebound && !self.blows.iter().any(|later| later.is_same_pair(&blow)) {
                self.blows.push(blow);
            }
        }
    }

    /// Adds this tick's part of each blow to a car.
    fn measure(&mut self, level: &Level, physics: &Physics, state: &VehicleState, now: Tick) {
        let first = self.blows.len();
        for contact in physics.contacts(state.id) {
            let size = contact.impulse / level.car(state.id).body.mass;
            if size < if contact.vehicle.is_some() { SLIGHTEST_SHOVE } else { SLIGHTEST_JOLT } {
                continue;
            }
            // The ground and the scenery are several colliders, which deal one blow together.
            match self.blows[first..].iter_mut().find(|blow| blow.dealt_by == contact.vehicle) {
                Some(blow) => blow.size += size,
                None => {
                    let zone = Zone::of(contact.point, state.rotation.inverse() * contact.normal);
                    self.blows.push(Blow {
                        victim: state.id,
                        dealt_by: contact.vehicle,
                        zone,
                        size,
                        tick: now,
                    });
                }
            }
        }
    }

    /// Holds each of a car's blows, from index `first` on, to what its change of speed can account
    /// for. Rapier's impulse also counts the push that only moves two bodies out of an overlap.
    fn clamp_to_speed_change(
        &mut self,
        first: usize,
        state: &VehicleState,
        earlier_velocity: Vec3,
    ) {
        let blows = &mut self.blows[first..];
        let total: f32 = blows.iter().map(|blow| blow.size).sum();
        for blow in blows {
            let opposed = total - blow.size;
            blow.size = blow.size.min(state.velocity.distance(earlier_velocity) + opposed);
        }
    }

    /// Whether this car is dealing the player a blow, or has just done so.
    pub fn is_striking_player(&self, id: VehicleId) -> bool {
        self.blows.iter().any(|blow| blow.victim == VehicleId::PLAYER && blow.dealt_by == Some(id))
    }
}

impl Blow {
    fn is_same_pair(&self, other: &Self) -> bool {
        self.victim == other.victim && self.dealt_by == other.dealt_by
    }

    /// Joins this to the same blow among `earlier`, if it is there. Returns the size that it had.
    fn continue_from(&mut self, earlier: &[Self]) -> f32 {
        let Some(before) = earlier.iter().find(|it| it.is_same_pair(self)) else { return 0.0 };
        self.zone = before.zone;
        self.size += before.size;
        before.size
    }
}

/// The damage that a whole blow does to a car that has this role.
fn harm(level: &Level, difficulty: Difficulty, role: Role, blow: Blow) -> f32 {
    let toughness = level.car(blow.victim).body.toughness;
    if role != Role::Player {
        return crash_harm(blow.size, toughness * OTHERS_TOUGHNESS);
    }
    let crash = crash_harm(blow.size, toughness);
    let usual = match blow.zone {
        Zone::Tail => USUAL_RAM,
        Zone::Flank(_) => USUAL_SWIPE,
        Zone::Nose(_) | Zone::Shell => return crash,
    };
    let pursuer = blow.dealt_by.and_then(|id| level.find_pursuer(id));
    let Some(pursuer) = pursuer else { return crash };
    let share = blow.size / usual;
    let strength =
        share.sqrt().min(HARDEST_BLOW) * smoothstep(HARMLESS_SHARE, HARMFUL_SHARE, share);
    crash.max(pursuer.kind.attack.harm * difficulty.harm_scale() * strength)
}

/// The damage of a crash that changes the speed by `size`. One of `toughness` does 1.
fn crash_harm(size: f32, toughness: f32) -> f32 {
    let share = (size - BUMPERS).max(0.0) / (toughness - BUMPERS).max(0.1);
    share * share.sqrt()
}

/// Throws a car that a blow has just wrecked into a roll, away from the side that was hit. A rigid
/// box has no corner to collapse and dig in, and would only slide.
fn throw(physics: &mut Physics, state: &VehicleState, blow: Blow) {
    let (Zone::Nose(side) | Zone::Flank(side)) = blow.zone else { return };
    let lift = (blow.size * THROW_SHARE).min(FASTEST_THROW);
    let roll = state.forward() * -side.sign() * lift * THROW_ROLL;
    physics.add_velocity(state.id, Vec3::Y * lift, roll);
}
