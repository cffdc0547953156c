//! `rearview play`: opens the game's window, at the menu or in a level. It is the default command.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::{
    app,
    console::say,
    game::{Drive, GameMode, LevelId},
    profile::UserDirs,
};

/// Opens the game, or one level. A level file reloads whenever it is saved
#[derive(Args, Default)]
#[command(
    after_help = "Examples:\n  rearview play night-3\n  rearview play my-level.toml\n  rearview play --endless 4711"
)]
pub struct Play {
    /// A level file, or a built-in level's name
    level: Option<PathBuf>,
    /// Starts the endless road with this seed
    #[arg(long, value_name = "SEED", conflicts_with = "level")]
    endless: Option<u32>,
}

impl Play {
    pub fn run(self) -> Result<()> {
        let user_dirs = UserDirs::find();
        let level_id = self
            .level
            .as_deref()
            .map(LevelId::named)
            .or(self.endless.map(|seed| LevelId::Endless { seed, round: 0 }));
        let Some(level_id) = level_id else { return app::run(GameMode::attract()?, user_dirs) };
        let drive =
            Drive::start(level_id, user_dirs.settings().difficulty, &user_dirs.recordings())?;
        for warning in &drive.live.sim.level().warnings.0 {
            say(warning);
        }
        app::run(GameMode::Drive(Box::new(drive)), user_dirs)
    }
}
