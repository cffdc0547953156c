//! `rearview completions`: prints a shell completion script, which clap generates.

use std::io::{Write, stdout};

use anyhow::Result;
use clap::{Args, Command};
use clap_complete::{Shell, generate};

use crate::console::ignore_closed_pipe;

/// Prints a script that completes these commands in a shell
#[derive(Args)]
#[command(after_help = "Example:\n  source <(rearview completions bash)")]
pub struct Completions {
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    /// `cli` describes the whole command line.
    pub fn run(self, mut cli: Command) -> Result<()> {
        // The generator panics when it cannot write, so it writes to a buffer first.
        let mut script = Vec::new();
        generate(self.shell, &mut cli, "rearview", &mut script);
        Ok(ignore_closed_pipe(stdout().write_all(&script))?)
    }
}
