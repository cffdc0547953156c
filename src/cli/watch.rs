use anyhow::Result;
use clap::Args;

use super::RunArgs;
use crate::{
    app,
    game::{Reel, Show},
    store::Home,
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
        app::run(Show::Watch(Box::new(Reel::of(&self.run.open()?))), Home::find())
    }
}
