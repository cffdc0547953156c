//! `rearview check --drive`: proves that a level's goal can be reached, by having the bot drive
//! there with the pursuers and traffic removed.

use crate::{
    level::Level,
    replay::Run,
    sim::{BotConfig, Outcome, PreparedLevel},
    units::{Place, Tick},
};

/// Metres a second. The time limit allows for driving all of the level's roads at this speed.
const MIN_MEAN_SPEED: f32 = 4.0;
/// The bot is stuck when it stays for this many seconds...
const STUCK_SECONDS: f32 = 90.0;
/// ...within this many metres of one place.
const STUCK_RADIUS: f32 = 40.0;
/// The most seconds to wait for a timed trigger to clear the way.
const MAX_TRIGGER_WAIT: f32 = 600.0;

// Adding 0 turns -0 into 0.
#[derive(Debug, thiserror::Error)]
#[error(
    "the bot did not reach the goal: it {reason} at [{:.0}, {:.0}], {metres_left:.0} m from it, after {:.0} s",
    at.x.round() + 0.0, at.y.round() + 0.0, tick.seconds()
)]
pub struct GoalNotReached {
    reason: &'static str,
    at: Place,
    metres_left: f32,
    tick: Tick,
}

/// Returns how long the bot took to reach the goal.
pub fn drive_to_goal(mut level: Level) -> Result<Tick, GoalNotReached> {
    level.remove_other_vehicles();
    let wait = trigger_wait(&level);
    let goal = level.file.goal.at;
    let road_length: f32 = level.roads.roads.iter().map(|road| road.length).sum();
    let distance = road_length + level.player.at.distance(goal);
    let end = Tick::nearest(wait + STUCK_SECONDS + distance / MIN_MEAN_SPEED);

    // Where and when the bot last made progress.
    let mut progress_place = level.player.at;
    let mut progress_tick = Tick::nearest(wait);
    let mut playback = Run::with_bot(PreparedLevel::new(level), BotConfig::blind(), end).play();
    while playback.snapshot().tick.seconds_since(progress_tick) < STUCK_SECONDS
        && playback.advance()
    {
        let now = playback.snapshot();
        if now.player().place().distance(progress_place) > STUCK_RADIUS {
            progress_place = now.player().place();
            progress_tick = progress_tick.max(now.tick);
        }
    }

    let last = playback.snapshot();
    let at = last.player().place();
    let reason = match last.outcome {
        Outcome::Escaped => return Ok(last.tick),
        Outcome::Wrecked => "was wrecked",
        _ if last.tick < end => "was stuck",
        _ => "was still wandering",
    };
    Err(GoalNotReached { reason, at, metres_left: at.distance(goal), tick: last.tick })
}

/// Seconds until the last timed trigger that hides scenery, which may be what blocks the road.
fn trigger_wait(level: &Level) -> f32 {
    let hiding = level.file.trigger.iter().filter(|trigger| !trigger.hide.is_empty());
    hiding.filter_map(|trigger| trigger.time).fold(0.0, f32::max).min(MAX_TRIGGER_WAIT)
}
