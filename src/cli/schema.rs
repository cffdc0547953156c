use anyhow::Result;
use clap::Args;

use crate::{console::print, workshop::Kind};

/// Prints the JSON Schema of a kind of file, for completion in editors
#[derive(Args)]
#[command(after_help = "Example:\n  rearview schema level > level.schema.json")]
pub struct Schema {
    #[arg(ignore_case = true)]
    kind: Kind,
}

impl Schema {
    pub fn run(self) -> Result<()> {
        Ok(print(format!("{:#}", self.kind.schema()))?)
    }
}
