//! Hot reload. It looks at the files by path a few times a second, which also notices an editor
//! that saves by renaming, and a file that did not exist before.

use std::{
    path::PathBuf,
    time::{Duration, SystemTime},
};

use bevy::prelude::*;

use super::{Game, GameMode, Screen};
use crate::{profile::UserDirs, sim::PreparedLevel};

const INTERVAL: Duration = Duration::from_millis(200);

type Stamp = Option<(SystemTime, u64)>;

#[derive(Clone)]
pub(super) struct Watched(Vec<(PathBuf, Stamp)>);

fn stamp(path: &PathBuf) -> Stamp {
    std::fs::metadata(path).and_then(|about| Ok((about.modified()?, about.len()))).ok()
}

impl Watched {
    pub fn new(mut paths: Vec<PathBuf>) -> Self {
        paths.sort();
        paths.dedup();
        Self(paths.into_iter().map(|path| (path.clone(), stamp(&path))).collect())
    }
}

pub(super) fn watch(
    mut game: ResMut<Game>,
    (time, home): (Res<Time<Real>>, Res<UserDirs>),
    mut last: Local<Duration>,
) {
    let Game { mode: GameMode::Drive(drive), screens, .. } = &mut *game else { return };
    if time.elapsed() < *last + INTERVAL {
        return;
    }
    *last = time.elapsed();
    if drive.watched.0.iter().all(|(path, known)| stamp(path) == *known) {
        return;
    }
    // Stamped before it is read, so that a save during the load is seen at the next look.
    let before = Watched::new(drive.watched.0.iter().map(|(path, _)| path.clone()).collect());
    let (level, paths) = drive.level_id.load();
    let fresh = Watched::new(paths)
        .0
        .into_iter()
        .filter(|(path, _)| before.0.iter().all(|known| known.0 != *path));
    drive.watched = Watched(before.0.iter().cloned().chain(fresh).collect());
    match level {
        Ok(level) if level.bundle == drive.live.sim.level().bundle => drive.broken = None,
        Ok(level) => {
            level.warnings.0.iter().for_each(crate::console::say);
            drive.reload(PreparedLevel::new(level), &home.recordings());
            screens.retain(|screen| *screen != Screen::Result);
        }
        Err(problems) => {
            crate::console::say(&problems);
            drive.broken = Some(problems.to_string());
        }
    }
}
