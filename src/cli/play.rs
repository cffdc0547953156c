use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::say;
use crate::{
    app,
    game::{Choice, Drive, Show},
    store::Home,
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
        let home = Home::find();
        let choice = self
            .level
            .as_deref()
            .map(Choice::named)
            .or(self.endless.map(|seed| Choice::Endless { seed, round: 0 }));
        let Some(choice) = choice else { return app::run(Show::attract()?, home) };
        let drive = Drive::start(choice, home.settings().difficulty, &home.recordings())?;
        drive.live.sim.level().warnings.0.iter().for_each(say);
        app::run(Show::Drive(Box::new(drive)), home)
    }
}
