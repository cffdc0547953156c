//! A [`Run`] is a level together with what drives the car: a script, a bot or a recording. The
//! replay viewer and most commands open one, and play it with a [`Playback`].

use std::{path::Path, sync::Arc};

use super::{
    Playback, Recorder, Recording, Scenario,
    playback::TickSource,
    script::{Input, Script},
};
use crate::{
    files::{Problem, Problems, Source},
    level::Level,
    sim::{Bot, BotConfig, Controls, PreparedLevel, RunConfig, Sim, Snapshot},
    units::{Seed, Tick},
};

/// What drives the player's car.
#[derive(Clone)]
enum RunDriver {
    /// A scenario's inputs, which override the bot if there is one.
    Scripted { bot: Option<BotConfig>, inputs: Vec<Input> },
    /// The controls of each tick.
    Recorded(Arc<[Controls]>),
    /// A recording that the current simulation diverges from, so its snapshots are shown instead.
    Diverged(Arc<Recording>),
}

/// A run that can be played any number of times with the same result.
#[derive(Clone)]
pub struct Run {
    pub prepared: Arc<PreparedLevel>,
    pub config: RunConfig,
    /// The tick at which it stops, unless it is won or lost sooner.
    pub end: Tick,
    run_driver: RunDriver,
    /// Notes for the user, such as that the recording is truncated.
    pub notes: Vec<String>,
}

impl Run {
    /// Opens a scenario or a recording. `seed` overrides a scenario's own.
    pub fn open(path: &Path, seed: Option<Seed>) -> Result<Self, Problems> {
        if Scenario::matches_extension(path) {
            return Self::from_scenario(&Scenario::open(path)?, seed);
        }
        if !path.exists() && Source::built_in(&path.to_string_lossy()).is_some() {
            let help =
                format!("write a *.scenario.toml with `level = {path:?}` and `driver = \"bot\"`");
            let message = "this is a level, not a scenario or a recording";
            return Err(Problem::new(path.display(), message).help(help).into());
        }
        let recording = Recording::open(path)?;
        let own_seed = recording.prepared.level.seed;
        if seed.is_some_and(|seed| seed != own_seed) {
            let message = format!("a recording plays only with its own seed, {}", own_seed.0);
            return Err(Problem::new(path.display(), message).help("leave `--seed` out").into());
        }
        Ok(Self::from_recording(recording))
    }

    /// Plays a recording through the simulation if it still repeats, and otherwise from its
    /// snapshots.
    pub fn from_recording(recording: Recording) -> Self {
        let mut run = Self::from_recorded_controls(&recording);
        run.notes.extend(recording.truncation_note());
        if let Err(divergence) = recording.verify() {
            run.notes.push(format!("playing from the stored snapshots, because {divergence}"));
            run.run_driver = RunDriver::Diverged(Arc::new(recording));
        }
        run
    }

    pub fn from_scenario(scenario: &Scenario, seed: Option<Seed>) -> Result<Self, Problems> {
        let inputs = &scenario.file.input;
        let run_driver = match &scenario.recorded_controls {
            None => RunDriver::Scripted { bot: scenario.bot(), inputs: inputs.clone() },
            Some(recorded) => {
                let mut script = Script::new(inputs);
                let ticks = (0..).map(Tick).zip(recorded.iter());
                RunDriver::Recorded(
                    ticks.map(|(tick, it)| script.override_controls(tick, *it)).collect(),
                )
            }
        };
        Ok(Self {
            prepared: scenario.load_level(seed)?,
            config: scenario.config(),
            end: scenario.end(),
            run_driver,
            notes: Vec::new(),
        })
    }

    /// A run of a recording's controls through the current simulation, without verifying it.
    pub fn from_recorded_controls(recording: &Recording) -> Self {
        let run_driver = RunDriver::Recorded(recording.controls.as_slice().into());
        Self {
            prepared: recording.prepared.clone(),
            config: recording.config,
            end: recording.end(),
            run_driver,
            notes: Vec::new(),
        }
    }

    /// A run in which the bot drives until `end`.
    pub fn with_bot(prepared: Arc<PreparedLevel>, bot: BotConfig, end: Tick) -> Self {
        Self {
            prepared,
            config: RunConfig::default(),
            end,
            run_driver: RunDriver::Scripted { bot: Some(bot), inputs: Vec::new() },
            notes: Vec::new(),
        }
    }

    pub fn level(&self) -> &Level {
        &self.prepared.level
    }

    /// Starts playing from the first tick.
    pub fn play(&self) -> Playback {
        let sim = Sim::new(self.prepared.clone(), self.config);
        let source = match &self.run_driver {
            RunDriver::Scripted { bot, inputs } => TickSource::Script {
                bot: bot.clone().map(|config| Box::new(Bot::new(self.level(), config))),
                script: Script::new(inputs),
            },
            RunDriver::Recorded(controls) => TickSource::Controls(controls.clone()),
            RunDriver::Diverged(recording) => TickSource::Snapshots {
                stored: [sim.snapshot().clone()].into_iter().chain(recording.snapshots()).collect(),
                current: sim.snapshot().clone(),
                recording: recording.clone(),
            },
        };
        Playback::new(sim, source, self.end)
    }

    /// The snapshot at `tick`, or the last one if the run ends first.
    pub fn at(&self, tick: Tick) -> Snapshot {
        let mut playback = self.play();
        while playback.snapshot().tick < tick && playback.advance() {}
        playback.snapshot().clone()
    }

    /// Simulates the whole run. Returns the text of its recording, and the last snapshot.
    pub fn record(&self) -> (String, Snapshot) {
        let mut playback = match &self.run_driver {
            RunDriver::Diverged(recording) => Self::from_recorded_controls(recording).play(),
            _ => self.play(),
        };
        let (mut recorder, mut text) = Recorder::start(playback.sim());
        while playback.advance() {
            text.extend(recorder.record_tick(playback.sim(), playback.controls()));
        }
        (text + &recorder.finish(playback.sim()), playback.snapshot().clone())
    }
}
