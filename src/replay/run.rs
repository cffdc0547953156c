//! A scenario or a recording, played tick by tick.

use std::{collections::VecDeque, path::Path, sync::Arc};

use super::{
    Recorder, Recording, Scenario,
    script::{DriverKind, Input, Script},
};
use crate::files::{Problem, Problems, Source};
use crate::{
    level::Level,
    sim::{Bot, BotMode, Controls, Event, Outcome, PreparedLevel, RunConfig, Sim, Snapshot},
    units::{Seed, Tick},
};

#[derive(Clone)]
enum Plan {
    Scripted {
        driver: DriverKind,
        inputs: Vec<Input>,
    },
    Recorded(Arc<[Controls]>),
    /// A recording that today's simulation no longer repeats.
    Stored(Arc<Recording>),
}

/// Anything that can be played again and again with the same result.
#[derive(Clone)]
pub struct Run {
    pub prepared: Arc<PreparedLevel>,
    pub config: RunConfig,
    /// It may end sooner.
    pub end: Tick,
    plan: Plan,
    /// What a user should be told about it.
    pub remarks: Vec<String>,
}

impl Run {
    /// `seed` replaces a scenario's own.
    pub fn open(path: &Path, seed: Option<Seed>) -> Result<Self, Problems> {
        if Scenario::is_named_by(path) {
            return Self::of_scenario(&Scenario::open(path)?, seed);
        }
        if !path.exists() && Source::built_in(&path.to_string_lossy()).is_some() {
            let help =
                format!("write a *.scenario.toml with `level = {path:?}` and `driver = \"bot\"`");
            let message = "this is a level, not a scenario or a recording";
            return Err(Problem::new(path.display(), message).help(help).into());
        }
        let recording = Recording::open(path)?;
        let own = recording.prepared.level.seed;
        if seed.is_some_and(|seed| seed != own) {
            let message = format!("a recording plays only with its own seed, {}", own.0);
            return Err(Problem::new(path.display(), message).help("leave `--seed` out").into());
        }
        let mut run = Self::of_controls(&recording);
        run.remarks.extend(recording.remark());
        if let Err(divergence) = recording.verify() {
            run.remarks.push(format!("playing from the stored snapshots, because {divergence}"));
            run.plan = Plan::Stored(Arc::new(recording));
        }
        Ok(run)
    }

    pub fn of_scenario(scenario: &Scenario, seed: Option<Seed>) -> Result<Self, Problems> {
        let inputs = &scenario.file.input;
        let plan = match &scenario.recorded {
            None => Plan::Scripted { driver: scenario.file.driver, inputs: inputs.clone() },
            Some(recorded) => {
                let mut script = Script::new(inputs);
                let ticks = (0..).map(Tick).zip(recorded.iter());
                Plan::Recorded(ticks.map(|(tick, it)| script.overrule(tick, *it)).collect())
            }
        };
        Ok(Self {
            prepared: scenario.prepared(seed)?,
            config: scenario.config(),
            end: scenario.end(),
            plan,
            remarks: Vec::new(),
        })
    }

    /// A recording's controls, under today's simulation.
    pub fn of_controls(recording: &Recording) -> Self {
        let plan = Plan::Recorded(recording.controls.as_slice().into());
        Self {
            prepared: recording.prepared.clone(),
            config: recording.config,
            end: recording.end(),
            plan,
            remarks: Vec::new(),
        }
    }

    pub fn of_bot(prepared: Arc<PreparedLevel>, bot_mode: BotMode, end: Tick) -> Self {
        let driver = if bot_mode == BotMode::Blind { DriverKind::Blind } else { DriverKind::Bot };
        Self {
            prepared,
            config: RunConfig::default(),
            end,
            plan: Plan::Scripted { driver, inputs: Vec::new() },
            remarks: Vec::new(),
        }
    }

    pub fn level(&self) -> &Level {
        &self.prepared.level
    }

    pub fn play(&self) -> Playback {
        let sim = Sim::new(self.prepared.clone(), self.config);
        let source = match &self.plan {
            Plan::Scripted { driver, inputs } => Driver::Script {
                bot: match driver {
                    DriverKind::Script => None,
                    DriverKind::Bot => Some(Box::new(Bot::new(BotMode::Watchful))),
                    DriverKind::Blind => Some(Box::new(Bot::new(BotMode::Blind))),
                },
                script: Script::new(inputs),
            },
            Plan::Recorded(controls) => Driver::Controls(controls.clone()),
            Plan::Stored(recording) => Driver::Snapshots {
                stored: [sim.snapshot().clone()].into_iter().chain(recording.snapshots()).collect(),
                now: sim.snapshot().clone(),
                recording: recording.clone(),
            },
        };
        Playback { sim, driver: source, end: self.end, controls: Controls::default() }
    }

    /// The snapshot at `tick`, or the last one if the run ends first.
    pub fn at(&self, tick: Tick) -> Snapshot {
        let mut playback = self.play();
        while playback.snapshot().tick < tick && playback.advance() {}
        playback.snapshot().clone()
    }

    /// Plays it through the simulation, and gives the text of its recording and the last snapshot.
    pub fn record(&self) -> (String, Snapshot) {
        let mut playback = match &self.plan {
            Plan::Stored(recording) => Self::of_controls(recording).play(),
            _ => self.play(),
        };
        let (mut recorder, mut text) = Recorder::start(&playback.sim);
        while playback.advance() {
            text.extend(recorder.note(&playback.sim, playback.controls));
        }
        (text + &recorder.finish(&playback.sim), playback.snapshot().clone())
    }
}

enum Driver {
    Script {
        bot: Option<Box<Bot>>,
        script: Script,
    },
    Controls(Arc<[Controls]>),
    /// `stored` starts with the last snapshot that is not after `now`.
    Snapshots {
        stored: VecDeque<Snapshot>,
        now: Snapshot,
        recording: Arc<Recording>,
    },
}

pub struct Playback {
    sim: Sim,
    driver: Driver,
    end: Tick,
    controls: Controls,
}

impl Playback {
    pub fn snapshot(&self) -> &Snapshot {
        match &self.driver {
            Driver::Snapshots { now, .. } => now,
            _ => self.sim.snapshot(),
        }
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &[Event] {
        match &self.driver {
            Driver::Snapshots { now, recording, .. } => {
                let from = recording.events.partition_point(|event| event.tick < now.tick);
                let rest = &recording.events[from..];
                &rest[..rest.partition_point(|event| event.tick <= now.tick)]
            }
            _ => self.sim.events(),
        }
    }

    /// The controls of the last tick.
    pub fn controls(&self) -> Controls {
        self.controls
    }

    /// Moves on one tick, unless the run is over.
    pub fn advance(&mut self) -> bool {
        let tick = self.snapshot().tick;
        if tick >= self.end || self.snapshot().outcome != Outcome::Driving {
            return false;
        }
        self.controls = match &mut self.driver {
            Driver::Script { bot, script } => {
                let own = bot.as_mut().map(|bot| bot.drive(self.sim.level(), self.sim.snapshot()));
                script.overrule(tick, own.unwrap_or_default())
            }
            Driver::Controls(controls) => controls[tick.index()],
            Driver::Snapshots { stored, now, recording } => {
                while stored.get(1).is_some_and(|next| next.tick <= tick.next()) {
                    stored.pop_front();
                }
                let (from, to) = (&stored[0], stored.get(1).unwrap_or(&stored[0]));
                let share =
                    (tick.next().0 - from.tick.0) as f32 / (to.tick.0 - from.tick.0).max(1) as f32;
                *now = Snapshot { tick: tick.next(), ..from.blend(to, share) };
                self.controls = recording.controls[tick.index()];
                return true;
            }
        };
        self.sim.step(self.controls);
        true
    }
}
