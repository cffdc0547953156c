//! The scenario file: a level, a driver, and what is expected.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Expect, Recording,
    script::{DriverKind, Input},
};
use crate::files::{Document, Format, Problem, Problems, Source, portable, read_text};
use crate::{
    level::{FileKind, Level},
    sim::{Controls, Difficulty, PreparedLevel, RunConfig},
    units::{Heading, Place, Seed, Tick},
};

/// Seconds.
const LONGEST: f32 = 7200.0;
const MOST_SEEDS: u64 = 10_000;

/// A Rearview scenario: a run that needs no player, and what is expected of it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScenarioFile {
    pub format: Format,
    /// The level's path from this file, a built-in level's name, or a recording that holds it.
    pub level: String,
    /// How long to run, unless the run ends first.
    #[schemars(range(min = 0, max = LONGEST))]
    pub seconds: f32,
    #[serde(default)]
    pub driver: DriverKind,
    /// A recording whose controls drive the car. Its seed and difficulty are used too, unless
    /// this file has its own.
    pub controls: Option<String>,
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

#[derive(Clone, Debug)]
pub struct Scenario {
    pub path: PathBuf,
    /// With its inputs in order of time.
    pub file: ScenarioFile,
    pub(super) document: Document,
    /// Those of the recording that `controls` names.
    pub(super) recorded: Option<Arc<[Controls]>>,
    /// Where that recording starts the car, if not at the level's start.
    moved: Option<(Place, Heading)>,
}

impl Scenario {
    /// Whether a run's path is a scenario's. Any other is opened as a recording.
    pub fn is_named_by(path: &Path) -> bool {
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
    }

    pub fn open(path: &Path) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let (name, text) = (path.display().to_string(), read_text(path)?);
        if FileKind::of_text(&text) == Some(FileKind::Level) {
            let help = "a scenario is a *.scenario.toml that names a level, with `level = \"…\"`";
            return Err(Problem::new(name, "this is a level, not a scenario").help(help).into());
        }
        let document = Document::parse::<ScenarioFile>(&name, text, &mut problems);
        let mut scenario = document.and_then(|document| {
            let mut file: ScenarioFile = document.typed(&mut problems)?;
            file.input.sort_by(|a, b| a.at.total_cmp(&b.at));
            Some(Self { path: path.to_owned(), file, document, recorded: None, moved: None })
        });
        // A faulty key has been left out, which would make its table look faulty too.
        if let Some(scenario) = scenario.as_mut().filter(|_| !problems.has_errors()) {
            scenario.audit(&mut problems);
            scenario.take_controls()?;
        }
        problems.judge(scenario).map(|(scenario, _)| scenario)
    }

    /// The recording that the value of `key` names.
    fn recording(&self, key: &str, name: &str) -> Result<Recording, Problems> {
        Recording::open(&self.beside(name)).map_err(|mut problems| {
            problems.0.insert(0, self.document.problem(key, "this recording does not open"));
            problems
        })
    }

    fn take_controls(&mut self) -> Result<(), Problems> {
        let Some(name) = &self.file.controls else { return Ok(()) };
        let recording = self.recording("/controls", name)?;
        if self.file.seeds.is_none() {
            self.file.seed.get_or_insert(recording.prepared.level.seed);
        }
        if self.document.value.get("difficulty").is_none() {
            self.file.difficulty = recording.config.difficulty;
        }
        self.moved = recording.config.moved;
        self.recorded = Some(recording.controls.into());
        Ok(())
    }

    fn audit(&self, problems: &mut Problems) {
        if self.file.controls.is_some() && self.file.driver != DriverKind::Script {
            let problem =
                self.document.problem("/driver", "a bot and a recording cannot both drive");
            problems.push(problem.help("keep `driver` or `controls`"));
        }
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

    /// What is allowed, and yet is probably not what its writer meant.
    pub fn doubts(&self, has_failed: bool) -> impl Iterator<Item = &'static str> {
        let ScenarioFile { input, expect, seconds, driver, controls, .. } = &self.file;
        let unmanned = input.is_empty() && controls.is_none() && *driver == DriverKind::Script;
        let late = input.iter().any(|input| input.at > *seconds);
        [
            (expect.is_empty(), "it has no [[expect]], so it shows only that it runs"),
            (late, "an [[input]] comes after `seconds`, so it does nothing"),
            (unmanned && has_failed, "nobody drives: it has no `driver`, `controls` or [[input]]"),
        ]
        .into_iter()
        .filter_map(|(holds, doubt)| holds.then_some(doubt))
    }

    /// The seeds that `test` runs it with; `None` is the level's own.
    pub fn seeds(&self) -> Vec<Option<Seed>> {
        self.file.seeds.map_or(vec![self.file.seed], |[first, last]| {
            (first.0..=last.0).map(|seed| Some(Seed(seed))).collect()
        })
    }

    pub fn end(&self) -> Tick {
        let recorded = self.recorded.as_ref().map_or(u32::MAX, |controls| controls.len() as u32);
        Tick::nearest(self.file.seconds).min(Tick(recorded))
    }

    pub(super) fn config(&self) -> RunConfig {
        RunConfig { difficulty: self.file.difficulty, moved: self.moved }
    }

    /// A file that it names.
    pub fn beside(&self, path: &str) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(portable(path))
    }

    /// Loads its level with `seed`, or else with its own first seed.
    pub fn prepared(&self, seed: Option<Seed>) -> Result<Arc<PreparedLevel>, Problems> {
        let path = self.beside(&self.file.level);
        let mut seed = seed.or(self.file.seed).or(self.file.seeds.map(|seeds| seeds[0]));
        let source = if Recording::is_named_by(&path) {
            let recording = self.recording("/level", &self.file.level)?;
            seed.get_or_insert(recording.prepared.level.seed);
            Some(Source::stored(recording.prepared.level.bundle.clone()))
        } else if path.is_file() {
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
        let level = Level::load(&mut source, seed)?;
        let mut problems = Problems::default();
        if !self.config().is_on_map(&level) {
            let message = "this recording starts the car off the level's map";
            let help = "it began at a hot reload of a larger level; record the run again";
            problems.push(self.document.problem("/controls", message).help(help));
        }
        for (index, expect) in self.file.expect.iter().enumerate() {
            if let Some((key, fault, cure)) = expect.misfit(&level) {
                problems.push(
                    self.document.problem(&format!("/expect/{index}/{key}"), fault).help(cure),
                );
            }
        }
        problems.judge(Some(level)).map(|(level, _)| PreparedLevel::new(level))
    }
}
