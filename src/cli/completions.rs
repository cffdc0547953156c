use std::io::{Write, stdout};

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::{Shell, generate};

use super::Cli;
use crate::console::ignore_closed_pipe;

/// Prints a script that completes these commands in a shell
#[derive(Args)]
#[command(after_help = "Example:\n  source <(rearview completions bash)")]
pub struct Completions {
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        // The generator panics when it cannot write, so it is not given the real output.
        let mut script = Vec::new();
        generate(self.shell, &mut Cli::command(), "rearview", &mut script);
        Ok(ignore_closed_pipe(stdout().write_all(&script))?)
    }
}
