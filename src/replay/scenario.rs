//! The scenario file: a level, a driver, and what is expected.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use schemars::JsonSchema;
use serde::Deserialize;

use super::Expect;
use crate::{
    level::{
        Level,
        files::{Document, Format, Problems, Source, portable, read_text},
    },
    sim::{Arena, Controls, Difficulty},
    units::{Seed, Tick},
};

/// Seconds.
const LONGEST: f32 = 7200.0;
const MOST_SEEDS: u64 = 10_000;

/// A Rearview scenario: a run that needs no player, and what is expected of it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScenarioFile {
    pub format: Format,
    /// The level's path from this file, or a built-in level's name.
    pub level: String,
    /// How long to run, unless the run ends first.
    #[schemars(range(min = 0, max = LONGEST))]
    pub seconds: f32,
    #[serde(default)]
    pub driver: DriverKind,
    #[serde(default)]
    pub difficulty: Difficulty,
    /// Replaces the level's seed.
    pub seed: Option<Seed>,
    /// [first, last]: `rearview test` runs the scenario once with each seed.
    pub seeds: Option<[Seed; 2]>,
    #[serde(default)]
    pub input: Vec<Input>,
    #[serde(default)]
    #[schemars(length(max = 10_000))]
    pub expect: Vec<Expect>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DriverKind {
    /// Follows the [[input]] tables.
    #[default]
    Script,
    /// Drives to the goal by itself, watching its mirrors.
    Bot,
    /// The same bot with no rear view.
    Blind,
}

/// Each value holds until a later input changes it. With a bot, it overrules the bot.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// Seconds from the start.
    #[schemars(range(min = 0))]
    pub at: f32,
    #[schemars(range(min = 0, max = 1))]
    throttle: Option<f32>,
    /// Held at a standstill, it reverses.
    #[schemars(range(min = 0, max = 1))]
    brake: Option<f32>,
    /// -1 is left, 1 is right.
    #[schemars(range(min = -1, max = 1))]
    steer: Option<f32>,
    handbrake: Option<bool>,
    lights: Option<bool>,
    engine: Option<bool>,
    main_beam: Option<bool>,
    /// Dips the centre mirror.
    dip: Option<bool>,
    horn: Option<bool>,
    /// Puts a stuck car back on the road.
    recover: Option<bool>,
}

impl Input {
    /// This input, over what earlier ones have set.
    pub fn over(&self, earlier: &Self) -> Self {
        Self {
            at: self.at,
            throttle: self.throttle.or(earlier.throttle),
            brake: self.brake.or(earlier.brake),
            steer: self.steer.or(earlier.steer),
            handbrake: self.handbrake.or(earlier.handbrake),
            lights: self.lights.or(earlier.lights),
            engine: self.engine.or(earlier.engine),
            main_beam: self.main_beam.or(earlier.main_beam),
            dip: self.dip.or(earlier.dip),
            horn: self.horn.or(earlier.horn),
            recover: self.recover.or(earlier.recover),
        }
    }

    pub fn apply(&self, mut controls: Controls) -> Controls {
        controls = self.throttle.map_or(controls, |it| controls.with_throttle(it));
        controls = self.brake.map_or(controls, |it| controls.with_brake(it));
        controls = self.steer.map_or(controls, |it| controls.with_steer(it));
        controls.handbrake = self.handbrake.unwrap_or(controls.handbrake);
        controls.lights = self.lights.unwrap_or(controls.lights);
        controls.engine = self.engine.unwrap_or(controls.engine);
        controls.main_beam = self.main_beam.unwrap_or(controls.main_beam);
        controls.dip = self.dip.unwrap_or(controls.dip);
        controls.horn = self.horn.unwrap_or(controls.horn);
        controls.recover = self.recover.unwrap_or(controls.recover);
        controls
    }
}

#[derive(Clone, Debug)]
pub struct Scenario {
    pub path: PathBuf,
    /// With its inputs in order of time.
    pub file: ScenarioFile,
    pub(super) document: Document,
}

impl Scenario {
    /// Whether a run's path is a scenario's. Any other is a recording's.
    pub fn is_named_by(path: &Path) -> bool {
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
    }

    pub fn open(path: &Path) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let document = Document::parse::<ScenarioFile>(
            &path.display().to_string(),
            read_text(path)?,
            &mut problems,
        );
        let scenario = document.and_then(|document| {
            let mut file: ScenarioFile = document.typed(&mut problems)?;
            file.input.sort_by(|a, b| a.at.total_cmp(&b.at));
            Some(Self { path: path.to_owned(), file, document })
        });
        // A faulty key has been left out, which would make its table look faulty too.
        if let Some(scenario) = scenario.as_ref().filter(|_| !problems.has_errors()) {
            scenario.audit(&mut problems);
        }
        problems.judge(scenario).map(|(scenario, _)| scenario)
    }

    fn audit(&self, problems: &mut Problems) {
        if let Some([first, last]) = self.file.seeds
            && (self.file.seed.is_some()
                || last.0.checked_sub(first.0).is_none_or(|span| span >= MOST_SEEDS))
        {
            let help = format!(
                "give either `seed`, or `seeds = [first, last]` with at most {MOST_SEEDS} between them"
            );
            problems.push(
                self.document
                    .problem("/seeds", "this is not a range of seeds that can be run")
                    .help(help),
            );
        }
        for (index, expect) in self.file.expect.iter().enumerate() {
            for (key, fault, cure) in expect.faults() {
                problems.push(
                    self.document.problem(&format!("/expect/{index}/{key}"), fault).help(cure),
                );
            }
        }
    }

    /// The seeds that `test` runs it with; `None` is the level's own.
    pub fn seeds(&self) -> Vec<Option<Seed>> {
        self.file.seeds.map_or(vec![self.file.seed], |[first, last]| {
            (first.0..=last.0).map(|seed| Some(Seed(seed))).collect()
        })
    }

    pub fn end(&self) -> Tick {
        Tick::nearest(self.file.seconds)
    }

    /// A file that it names.
    pub fn beside(&self, path: &str) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(portable(path))
    }

    /// Loads its level with `seed`, or else with its own first seed.
    pub fn arena(&self, seed: Option<Seed>) -> Result<Arc<Arena>, Problems> {
        let path = self.beside(&self.file.level);
        let source = if path.is_file() {
            Some(Source::file(&path))
        } else {
            Source::built_in(&self.file.level)
        };
        let mut source = source.ok_or_else(|| {
            let problem =
                self.document.problem("/level", format!("there is no level `{}`", self.file.level));
            problem.help(format!(
                "{} is not a file, and no built-in level has that name",
                path.display()
            ))
        })?;
        let level = Level::load(
            &mut source,
            seed.or(self.file.seed).or(self.file.seeds.map(|seeds| seeds[0])),
        )?;
        let mut problems = Problems::default();
        for (index, expect) in self.file.expect.iter().enumerate() {
            if let Some((key, fault, cure)) = expect.misfit(&level) {
                problems.push(
                    self.document.problem(&format!("/expect/{index}/{key}"), fault).help(cure),
                );
            }
        }
        problems.judge(Some(level)).map(|(level, _)| Arena::new(level))
    }
}
