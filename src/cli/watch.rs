//! `rearview watch`: opens the game's window in the replay viewer.

use anyhow::Result;
use clap::Args;

use super::args::RunArgs;
use crate::{
    app,
    game::{GameMode, ReplayPlayer},
    profile::UserDirs,
};

/// Opens a run in the replay viewer
#[derive(Args)]
#[command(after_help = "Example:\n  rearview watch bend.replay")]
pub struct Watch {
    #[command(flatten)]
    run: RunArgs,
}

impl Watch {
    pub fn run(self) -> Result<()> {
        let player = ReplayPlayer::new(&self.run.open()?);
        app::run(GameMode::Watch(Box::new(player)), UserDirs::find())
    }
}
