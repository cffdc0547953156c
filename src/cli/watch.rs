use anyhow::Result;
use clap::Args;

use super::RunArgs;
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
        app::run(GameMode::Watch(Box::new(ReplayPlayer::of(&self.run.open()?))), UserDirs::find())
    }
}
