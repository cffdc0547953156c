//! Proves a level's goal reachable by having the bot drive there, with nobody after it.

use crate::{
    level::Level,
    replay::Run,
    sim::{BotMode, Outcome, PreparedLevel},
    units::{Place, Tick},
};

/// The least mean speed, in m/s, at which the bot may cover all the roads.
const CRAWL: f32 = 4.0;
/// It is stuck when it stays this many seconds within this many metres of one place.
const PATIENCE: f32 = 90.0;
const RUT: f32 = 40.0;
/// The most seconds that it waits for a timed trigger to clear the way.
const LONGEST_WAIT: f32 = 600.0;

#[derive(Debug, thiserror::Error)]
#[error(
    "the bot did not reach the goal: it {how} at [{:.0}, {:.0}], {short:.0} m from it, after {:.0} s",
    at.x.round() + 0.0, at.y.round() + 0.0, when.seconds()
)]
pub struct Shortfall {
    how: &'static str,
    at: Place,
    short: f32,
    when: Tick,
}

/// How long the bot took.
pub fn drive(mut level: Level) -> Result<Tick, Shortfall> {
    level.pursuers.clear();
    level.file.pursuer.clear();
    level.effects.iter_mut().for_each(|effects| effects.wake.clear());
    let clearing = level.file.trigger.iter().filter(|trigger| !trigger.hide.is_empty());
    let wait = clearing.filter_map(|trigger| trigger.time).fold(0.0, f32::max).min(LONGEST_WAIT);
    let goal = level.file.goal.at;
    let metres: f32 = level.roads.roads.iter().map(|road| road.length).sum();
    let end = Tick::nearest(wait + PATIENCE + (metres + level.player.at.distance(goal)) / CRAWL);
    let (mut rut, mut since) = (level.player.at, Tick::nearest(wait));
    let mut playback = Run::of_bot(PreparedLevel::new(level), BotMode::Blind, end).play();
    while playback.snapshot().tick.seconds_since(since) < PATIENCE && playback.advance() {
        let now = playback.snapshot();
        if now.player().place().distance(rut) > RUT {
            (rut, since) = (now.player().place(), since.max(now.tick));
        }
    }
    let (last, at) = (playback.snapshot(), playback.snapshot().player().place());
    let how = match last.outcome {
        Outcome::Escaped => return Ok(last.tick),
        Outcome::Wrecked => "was wrecked",
        _ if last.tick < end => "was stuck",
        _ => "was still wandering",
    };
    Err(Shortfall { how, at, short: at.distance(goal), when: last.tick })
}
