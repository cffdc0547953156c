//! A pursuer's worst mistake. The player turns off; it overshoots the turning, and then swings after
//! them across whatever lies between, with its foot down.

use bevy::math::Vec2;
use rand::RngExt;

use crate::{
    level::spec::CarSpec,
    sim::{
        Controls, VehicleState,
        drivers::{
            pursuit::Sighting,
            steering::{pedals_for, steer_for},
        },
    },
    units::{Place, Rng, Tick, right_of},
};

/// It can be caught out within this many metres of the player.
const RANGE: f32 = 55.0;
/// Metres by which it overshoots the turning.
const OVERSHOOT: f32 = 16.0;
/// The most seconds for which the mistake lasts.
const SECONDS: f32 = 8.0;
/// Seconds before another turn can catch it out, so that each turn is one chance.
const PAUSE: f32 = 12.0;
/// Seconds ahead of the player at which it aims, to cut them off.
const LEAD_SECONDS: f32 = 2.0;
/// The speed, in m/s, that it tries for.
const SPEED: f32 = 30.0;
/// Once it has swung, it comes to its senses at under this many m/s, or this many metres from the player.
const JOLTED_SPEED: f32 = 4.0;
const CAUGHT_UP: f32 = 9.0;

#[derive(Debug)]
struct Mistake {
    /// The point of its own road at which it swings, and that road's direction.
    swings_at: Place,
    direction: Vec2,
    has_swung: bool,
    ends: Tick,
}

#[derive(Debug, Default)]
pub struct LateTurn {
    mistake: Option<Mistake>,
    next_chance: Tick,
}

impl LateTurn {
    /// The player has just turned off a road that goes in `direction`, at `turning`. It makes the
    /// mistake with this `chance`.
    pub fn consider(
        &mut self,
        state: &VehicleState,
        turning: Place,
        direction: Vec2,
        now: Tick,
        chance: f32,
        rng: &mut Rng,
    ) {
        if now >= self.next_chance && turning.distance(state.place()) < RANGE {
            self.next_chance = now.after(PAUSE);
            let swings_at = turning + direction * OVERSHOOT;
            self.mistake = (rng.random::<f32>() < chance).then(|| Mistake {
                swings_at,
                direction,
                has_swung: false,
                ends: now.after(SECONDS),
            });
        }
    }

    /// Its controls, while the mistake lasts.
    pub fn controls(
        &mut self,
        car: &CarSpec,
        state: &VehicleState,
        player: Sighting,
        now: Tick,
    ) -> Option<Controls> {
        let is_done = state.speed() < JOLTED_SPEED || player.at.distance(state.place()) < CAUGHT_UP;
        self.mistake.take_if(|mistake| now >= mistake.ends || (mistake.has_swung && is_done));
        let mistake = self.mistake.as_mut()?;
        mistake.has_swung |= (state.place() - mistake.swings_at).dot(mistake.direction) > 0.0;
        let aim = if mistake.has_swung {
            player.extrapolated(now.after(LEAD_SECONDS))
        } else {
            mistake.swings_at + mistake.direction * OVERSHOOT
        };
        let offset = aim - state.place();
        // It steers as for a point no further off than the overshoot, so that it turns hard.
        let curvature = 2.0 * offset.normalize_or_zero().dot(right_of(state.facing())) / OVERSHOOT;
        Some(pedals_for(state, SPEED).with_steer(steer_for(car, state, curvature)))
    }
}
