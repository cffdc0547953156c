//! The command line. Each command has one small file, which declares its arguments and calls the
//! rest of the crate; the doc comments on those arguments are its `--help` text. Results go to
//! standard output, and messages and progress to standard error.

mod args;
mod bench;
mod check;
mod completions;
mod error;
mod film;
mod generate;
mod import;
mod map;
mod new;
mod play;
mod record;
mod schema;
mod shot;
mod test;
mod trace;
mod watch;
#[cfg(windows)]
mod windows_console;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::disk;

const EXAMPLES: &str = "Examples:
  rearview                          open the game
  rearview play night-2             go straight to one level
  rearview new moor                 start a level of your own, with a scenario
  rearview test moor.scenario.toml  check that it still plays as expected";

/// A night driving game: cars hunt you, and all you know of them is the headlights in your mirrors.
#[derive(Parser)]
#[command(name = "rearview", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Play),
    Check(check::Check),
    Test(test::Test),
    Record(record::Record),
    Trace(trace::Trace),
    Shot(shot::Shot),
    Watch(watch::Watch),
    Film(film::Film),
    Bench(bench::Bench),
    New(new::New),
    Map(map::Map),
    Generate(generate::Generate),
    Import(import::Import),
    Schema(schema::Schema),
    Completions(completions::Completions),
}

fn run(command: Command) -> Result<()> {
    disk::remove_temporaries_on_ctrl_c()?;
    match command {
        Command::Play(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Test(command) => command.run(),
        Command::Record(command) => command.run(),
        Command::Trace(command) => command.run(),
        Command::Shot(command) => command.run(),
        Command::Watch(command) => command.run(),
        Command::Film(command) => command.run(),
        Command::Bench(command) => command.run(),
        Command::New(command) => command.run(),
        Command::Map(command) => command.run(),
        Command::Generate(command) => command.run(),
        Command::Import(command) => command.run(),
        Command::Schema(command) => command.run(),
        Command::Completions(command) => command.run(Cli::command()),
    }
}

/// Runs the command given on the command line, or opens the game if there is none.
pub fn main() -> ExitCode {
    #[cfg(windows)]
    windows_console::attach();
    let command = Cli::parse().command.unwrap_or(Command::Play(play::Play::default()));
    match run(command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            error::report(&failure);
            #[cfg(windows)]
            windows_console::show_if_unseen(&failure);
            ExitCode::FAILURE
        }
    }
}
