use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::say;
use crate::{
    app,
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
        let home = UserDirs::find();
        let level_id = self
            .level
            .as_deref()
            .map(LevelId::named)
            .or(self.endless.map(|seed| LevelId::Endless { seed, round: 0 }));
        let Some(level_id) = level_id else { return app::run(GameMode::attract()?, home) };
        let drive = Drive::start(level_id, home.settings().difficulty, &home.recordings())?;
        drive.live.sim.level().warnings.0.iter().for_each(say);
        app::run(GameMode::Drive(Box::new(drive)), home)
    }
}
