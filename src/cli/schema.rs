//! `rearview schema`: prints a JSON Schema from `tools::schema`.

use anyhow::Result;
use clap::Args;

use crate::{console::print, level::FileKind, tools::schema};

/// Prints the JSON Schema of a kind of file, for completion in editors
#[derive(Args)]
#[command(after_help = "Example:\n  rearview schema level > level.schema.json")]
pub struct Schema {
    #[arg(ignore_case = true)]
    kind: FileKind,
}

impl Schema {
    pub fn run(self) -> Result<()> {
        Ok(print(format!("{:#}", schema::for_editors(self.kind)))?)
    }
}
