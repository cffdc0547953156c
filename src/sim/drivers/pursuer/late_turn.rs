//! A pursuer's worst mistake. The player turns off; it overshoots the turning, swings after them, and
//! tries to draw level through whatever stands beside their road, with its foot down. That is in the
//! player's door mirror.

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
const OVERSHOOT: f32 = 5.0;
/// Metres to the side of the player's line at which it then runs.
const BESIDE: f32 = 8.5;
/// The most seconds for which the mistake lasts.
const LONGEST_MISTAKE: f32 = 9.0;
/// Seconds before another turn can catch it out, so that each turn is one chance.
const PAUSE: f32 = 12.0;
/// Metres ahead at which it aims.
const AIM: f32 = 12.0;
/// Its speed, in m/s, while it overshoots and swings.
const SWINGING_SPEED: f32 = 12.0;
/// It has finished swinging when the cosine of its angle to its aim is over this.
const FACING: f32 = 0.9;
/// The speed, in m/s, that it then tries for.
const SPEED: f32 = 30.0;
/// Once it has swung, it comes to its senses at under this many m/s, or on drawing level.
const JOLTED_SPEED: f32 = 3.0;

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
                ends: now.after(LONGEST_MISTAKE),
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
        let their_way = player.velocity.normalize_or(state.facing());
        let behind = (player.at - state.place()).dot(their_way);
        let is_done = state.speed() < JOLTED_SPEED || behind < 0.0;
        self.mistake.take_if(|mistake| now >= mistake.ends || (mistake.has_swung && is_done));
        let mistake = self.mistake.as_mut()?;
        mistake.has_swung |=
            (state.place() - mistake.swings_at).dot(mistake.direction) > 0.0 && behind > AIM / 2.0;
        let aim = if mistake.has_swung {
            // It keeps to the side on which it overshot.
            let outwards =
                right_of(their_way) * right_of(their_way).dot(mistake.direction).signum();
            player.at + their_way * (AIM - behind) + outwards * BESIDE
        } else {
            mistake.swings_at + mistake.direction * AIM * 2.0
        };
        let bearing = (aim - state.place()).normalize_or_zero();
        let is_lined_up = mistake.has_swung && bearing.dot(state.facing()) > FACING;
        let curvature = 2.0 * bearing.dot(right_of(state.facing())) / AIM;
        let pedals = pedals_for(state, if is_lined_up { SPEED } else { SWINGING_SPEED });
        Some(pedals.with_steer(steer_for(car, state, curvature)))
    }
}
