//! How a run is won and lost, and what the level does on the way: triggers, checkpoints, weather.

use bevy::math::{Vec2, Vec3};

use super::{AiState, Difficulty, EventData, EventLog, Outcome, Snapshot, VehicleState};
use crate::{
    level::{Level, VehicleId, spec::Weather},
    units::{Place, Tick, approach, place, world},
};

/// The player is held when slower than this, in m/s, with a chasing pursuer within this many metres
/// of the body, and within this many above or below.
const HELD_SPEED: f32 = 2.0;
const HELD_REACH: f32 = 4.0;
const HELD_HEIGHT: f32 = 3.0;
/// Seconds of being held, on normal, after which the player is caught.
const CAUGHT_AFTER: f32 = 3.0;
/// The share of that count which a second of being free undoes.
const HELD_RECOVERY: f32 = 0.7;
/// The most damage that a car carries on from a checkpoint, so that a retry always has a chance.
const CHECKPOINT_DAMAGE: f32 = 0.4;
/// Seconds that the rain takes to go from none to its heaviest.
const WEATHER_CHANGE: f32 = 8.0;
/// In that time the visibility changes by this many times itself, compounded.
const VISIBILITY_CHANGE: f32 = 1.5;
/// Metres from the edge of the world at which the player is told of it.
pub const EDGE_WARNING: f32 = 15.0;

/// The force that slows a car as it nears the edge of the world, so that the edge does no harm.
pub(super) fn edge_cushion(level: &Level, player: &VehicleState) -> Vec3 {
    /// The outward speed allowed, in m/s, for each metre that is left.
    const EASING: f32 = 4.0;
    let at = player.place();
    let body = &level.player.car.body;
    let room = (level.bounds().max - at.abs() - body.length / 2.0).max(Vec2::ZERO);
    let excess = (place(player.velocity) * at.signum() - room * EASING - 1.0).max(Vec2::ZERO);
    world(-excess * at.signum(), 0.0) * body.mass / Tick::SECONDS
}

pub(super) struct Rules {
    fired_triggers: Vec<bool>,
    passed_checkpoints: Vec<bool>,
    /// What the weather is turning to.
    forecast: Weather,
    was_at_edge: bool,
}

impl Rules {
    pub fn new(level: &Level) -> Self {
        Self {
            fired_triggers: vec![false; level.file.trigger.len()],
            passed_checkpoints: vec![false; level.file.checkpoint.len()],
            forecast: level.file.weather,
            was_at_edge: false,
        }
    }

    /// Fires what is due, and returns the pursuers that it wakes. `from` is where the player was
    /// before this tick: all of the way from there counts, so that no car is quick enough to jump one.
    pub fn fire_triggers(
        &mut self,
        level: &Level,
        from: Place,
        snapshot: &mut Snapshot,
        events: &mut EventLog,
    ) -> Vec<VehicleId> {
        let to = snapshot.player().place();
        let mut woken = Vec::new();
        for (index, (trigger, effects)) in
            level.file.trigger.iter().zip(&level.trigger_effects).enumerate()
        {
            let is_due = || {
                trigger.circle().is_some_and(|circle| circle.intersects_segment(from, to))
                    || trigger.area.as_ref().is_some_and(|area| area.intersects_segment(from, to))
                    || trigger.time.is_some_and(|time| snapshot.tick >= Tick::nearest(time))
            };
            if self.fired_triggers[index] || !is_due() {
                continue;
            }
            self.fired_triggers[index] = true;
            woken.extend(&effects.wake);
            for group in &effects.show {
                snapshot.hidden.set(*group, false);
            }
            for group in &effects.hide {
                snapshot.hidden.set(*group, true);
            }
            self.forecast.visibility = trigger.visibility.unwrap_or(self.forecast.visibility);
            self.forecast.rain = trigger.rain.unwrap_or(self.forecast.rain);
            if trigger.say.is_some() {
                snapshot.spoken_line = Some((index as u16, snapshot.tick));
            }
            events.add(EventData::Trigger { index });
        }
        woken
    }

    /// Moves the weather a tick's way towards what the triggers have asked for.
    pub fn update_weather(&self, weather: &mut Weather) {
        let step = Tick::SECONDS / WEATHER_CHANGE;
        weather.rain = approach(weather.rain, self.forecast.rain, step);
        let visibility_step = weather.visibility * step * VISIBILITY_CHANGE;
        weather.visibility =
            approach(weather.visibility, self.forecast.visibility, visibility_step);
    }

    /// Passes checkpoints, counts how long the player is held, and decides the outcome.
    pub fn update(
        &mut self,
        level: &Level,
        difficulty: Difficulty,
        from: Place,
        snapshot: &mut Snapshot,
        events: &mut EventLog,
    ) {
        let to = snapshot.player().place();
        for (index, checkpoint) in level.file.checkpoint.iter().enumerate() {
            if !self.passed_checkpoints[index]
                && checkpoint.intersects_segment(from, to)
                && !snapshot.player().damage.is_wrecked()
            {
                self.passed_checkpoints[index] = true;
                snapshot.player_mut().damage.repair_to(CHECKPOINT_DAMAGE);
                events.add(EventData::Checkpoint { index });
            }
        }
        let is_at_edge = !level.bounds().inflate(-EDGE_WARNING).contains(to);
        if is_at_edge && !self.was_at_edge {
            events.add(EventData::Edge);
        }
        self.was_at_edge = is_at_edge;

        let rate = if is_held(level, snapshot) {
            1.0 / (CAUGHT_AFTER * difficulty.time_scale())
        } else {
            -HELD_RECOVERY
        };
        snapshot.caught_progress =
            (snapshot.caught_progress + rate * Tick::SECONDS).clamp(0.0, 1.0);
        snapshot.outcome = if level.file.goal.intersects_segment(from, to) {
            Outcome::Escaped
        } else if snapshot.player().damage.is_wrecked() {
            Outcome::Wrecked
        } else if snapshot.caught_progress >= 1.0 {
            Outcome::Caught
        } else {
            Outcome::Driving
        };
    }
}

/// Whether the player is nearly still, beside a pursuer that is chasing them.
fn is_held(level: &Level, snapshot: &Snapshot) -> bool {
    let player = snapshot.player();
    let reach = HELD_REACH + level.player.car.body.length / 2.0;
    let is_beside = |car: &VehicleState| {
        car.ai_state == AiState::Chasing
            && (car.position.y - player.position.y).abs() < HELD_HEIGHT
            && car.bounding_box(level.car(car.id)).distance(player.place()) < reach
    };
    player.speed() < HELD_SPEED && snapshot.pursuers().any(is_beside)
}
