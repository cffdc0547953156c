//! Hot reload: while the player is driving, loads the level again whenever its files change.

use std::time::Duration;

use bevy::prelude::*;

use super::{Game, GameMode, Screen};
use crate::{console, profile::UserDirs, sim::PreparedLevel};

const POLL_INTERVAL: Duration = Duration::from_millis(200);

pub(super) fn reload_changed_level(
    mut game: ResMut<Game>,
    time: Res<Time<Real>>,
    user_dirs: Res<UserDirs>,
    mut last_poll: Local<Duration>,
) {
    let Game { mode: GameMode::Drive(drive), screens, .. } = &mut *game else { return };
    if time.elapsed() < *last_poll + POLL_INTERVAL {
        return;
    }
    *last_poll = time.elapsed();
    if !drive.watched.any_changed() {
        return;
    }
    // This comes before the load, so that a save during the load is noticed at the next poll.
    drive.watched.mark_unchanged();
    let (level, paths) = drive.level_id.load();
    drive.watched.add(paths);
    match level {
        Ok(level) if level.bundle == drive.live.sim.level().bundle => drive.reload_error = None,
        Ok(level) => {
            for warning in &level.warnings.0 {
                console::say(warning);
            }
            drive.reload(PreparedLevel::new(level), &user_dirs.recordings());
            screens.retain(|screen| *screen != Screen::Result);
        }
        Err(problems) => {
            console::say(&problems);
            drive.reload_error = Some(problems.to_string());
        }
    }
}
