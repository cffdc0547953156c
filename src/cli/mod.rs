//! The command line: one small file a command, and no logic. Results go to standard output,
//! messages and progress to standard error.

mod bench;
mod check;
mod completions;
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

use std::{
    io::{self, ErrorKind},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::Result;
use bevy::math::UVec2;
use clap::{Args, Parser, Subcommand};

use crate::{
    console::say,
    disk,
    files::{Problem, Problems},
    replay::Run,
    units::Seed,
    view::HeadlessRenderer,
};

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

/// The scenario or recording that a command works on.
#[derive(Args)]
struct RunArgs {
    /// A scenario (*.scenario.toml) or a recording (*.replay)
    run: PathBuf,
    /// Plays a scenario with this seed
    #[arg(long)]
    seed: Option<u64>,
}

impl RunArgs {
    fn open(&self) -> Result<Run> {
        let run = Run::open(&self.run, self.seed.map(Seed))?;
        run.remarks
            .iter()
            .for_each(|remark| say(format!("note: {}: {remark}", self.run.display())));
        Ok(run)
    }
}

/// Reads a size in pixels, such as `1280x720`.
fn size(text: &str) -> Result<UVec2, String> {
    let side = |side: &str| {
        side.trim().parse().ok().filter(|side| (1..=HeadlessRenderer::LARGEST).contains(side))
    };
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    sides.ok_or(format!(
        "write a size such as 1280x720, with each side from 1 to {}",
        HeadlessRenderer::LARGEST
    ))
}

fn seconds(text: &str) -> Result<f32, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|seconds| (0.0..1e6).contains(seconds))
        .ok_or("write seconds from the start, such as 4.5".into())
}

/// A bar on standard error, if that is a terminal.
fn progress(steps: u64) -> indicatif::ProgressBar {
    indicatif::ProgressBar::new(steps)
}

/// A failure that has been explained already, and needs only its exit status.
#[derive(Debug, thiserror::Error)]
#[error("failed")]
struct Reported;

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
        Command::Completions(command) => command.run(),
    }
}

pub fn main() -> ExitCode {
    let command = Cli::parse().command.unwrap_or(Command::Play(play::Play::default()));
    let Err(error) = run(command) else { return ExitCode::SUCCESS };
    let cause =
        error.chain().find_map(|cause| cause.downcast_ref::<io::Error>()).map(io::Error::kind);
    match cause {
        _ if error.is::<Reported>() => {}
        _ if error.is::<Problems>() || error.is::<Problem>() => say(error),
        Some(ErrorKind::StorageFull) => say(format!("error: {error:#}; free some space")),
        Some(ErrorKind::ReadOnlyFilesystem | ErrorKind::PermissionDenied) => {
            say(format!("error: {error:#}; use a folder that you can write to"))
        }
        _ => say(format!("error: {error:#}")),
    }
    ExitCode::FAILURE
}
