//! How a run is won and lost, and what the level does on the way: triggers, checkpoints, weather.

use bevy::math::{Vec2, Vec3};

use super::{AiState, Difficulty, EventData, EventLog, Outcome, Snapshot, VehicleState};
use crate::{
    level::{Level, VehicleId, spec::Weather},
    units::{Place, Tick, approach, place, world},
};

/// The player is held when slower than this, in m/s, with a hunter this few metres from the body.
const HELD_SPEED: f32 = 2.0;
const HELD_REACH: f32 = 4.0;
/// The most damage that a car carries on from a checkpoint, so that a retry always has a chance.
const CHECKPOINT_DAMAGE: f32 = 0.4;
/// Seconds in which the weather mostly turns.
const WEATHER_CHANGE: f32 = 8.0;
/// Metres from the edge of the world at which the player is told of it.
pub const EDGE_WARNING: f32 = 15.0;

/// The force that slows a car as it nears the edge of the world, so that the edge does no harm.
pub(super) fn edge_cushion(level: &Level, player: &VehicleState) -> Vec3 {
    /// The outward speed allowed, in m/s, for each metre that is left.
    const EASING: f32 = 4.0;
    let (at, body) = (player.place(), &level.player.car.body);
    let room = (level.bounds().max - at.abs() - body.length / 2.0).max(Vec2::ZERO);
    let excess = (place(player.velocity) * at.signum() - room * EASING - 1.0).max(Vec2::ZERO);
    world(-excess * at.signum(), 0.0) * body.mass / Tick::SECONDS
}

pub(super) struct Rules {
    fired: Vec<bool>,
    passed: Vec<bool>,
    forecast: Weather,
    at_edge: bool,
}

impl Rules {
    pub fn new(level: &Level) -> Self {
        let (fired, passed) =
            (vec![false; level.file.trigger.len()], vec![false; level.file.checkpoint.len()]);
        Self { fired, passed, forecast: level.file.weather, at_edge: false }
    }

    /// Fires what is due, and returns the pursuers that it wakes. `from` is where the player was
    /// before this tick: all of the way from there counts, so that no car is quick enough to jump one.
    pub fn triggers(
        &mut self,
        level: &Level,
        from: Place,
        snapshot: &mut Snapshot,
        events: &mut EventLog,
    ) -> Vec<VehicleId> {
        let (at, mut woken) = (snapshot.player().place(), Vec::new());
        for (index, (trigger, effects)) in level.file.trigger.iter().zip(&level.effects).enumerate()
        {
            let due = || {
                trigger.circle().is_some_and(|circle| circle.meets(from, at))
                    || trigger.area.as_ref().is_some_and(|area| area.meets(from, at))
                    || trigger.time.is_some_and(|time| snapshot.tick >= Tick::nearest(time))
            };
            if self.fired[index] || !due() {
                continue;
            }
            self.fired[index] = true;
            woken.extend(&effects.wake);
            effects.show.iter().for_each(|group| snapshot.hidden.set(*group, false));
            effects.hide.iter().for_each(|group| snapshot.hidden.set(*group, true));
            self.forecast.visibility = trigger.visibility.unwrap_or(self.forecast.visibility);
            self.forecast.rain = trigger.rain.unwrap_or(self.forecast.rain);
            snapshot.line =
                trigger.say.as_ref().map(|_| (index as u16, snapshot.tick)).or(snapshot.line);
            events.add(EventData::Trigger { index });
        }
        let (weather, step) = (&mut snapshot.weather, Tick::SECONDS / WEATHER_CHANGE);
        weather.rain = approach(weather.rain, self.forecast.rain, step);
        weather.visibility =
            approach(weather.visibility, self.forecast.visibility, weather.visibility * step * 1.5);
        woken
    }

    pub fn judge(
        &mut self,
        level: &Level,
        difficulty: Difficulty,
        from: Place,
        snapshot: &mut Snapshot,
        events: &mut EventLog,
    ) {
        let player = *snapshot.player();
        for (index, checkpoint) in level.file.checkpoint.iter().enumerate() {
            if !self.passed[index]
                && checkpoint.meets(from, player.place())
                && snapshot.damage < 1.0
            {
                self.passed[index] = true;
                snapshot.damage = snapshot.damage.min(CHECKPOINT_DAMAGE);
                events.add(EventData::Checkpoint { index });
            }
        }
        let at_edge = !level.bounds().inflate(-EDGE_WARNING).contains(player.place());
        if at_edge && !self.at_edge {
            events.add(EventData::Edge);
        }
        self.at_edge = at_edge;
        let slow = player.speed() < HELD_SPEED;

        let beside = |car: &VehicleState| {
            car.ai_state == AiState::Chasing
                && (car.position.y - player.position.y).abs() < 3.0
                && car.bounding_box(level.car(car.id)).distance(player.place())
                    < HELD_REACH + level.player.car.body.length / 2.0
        };
        let held = slow && snapshot.pursuers().any(beside);
        let rate = if held { 1.0 / (3.0 * difficulty.mercy()) } else { -0.7 };
        snapshot.held = (snapshot.held + rate * Tick::SECONDS).clamp(0.0, 1.0);
        snapshot.outcome = match () {
            _ if level.file.goal.meets(from, player.place()) => Outcome::Escaped,
            _ if snapshot.damage >= 1.0 => Outcome::Wrecked,
            _ if snapshot.held >= 1.0 => Outcome::Caught,
            _ => Outcome::Driving,
        };
    }
}
