//! Loads and validates a scenario (`*.scenario.toml`): a level, a driver, and what is expected of
//! the run. Doc comments on [`ScenarioFile`] are shown in its JSON Schema.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Expect, Recording,
    expect_validation::InvalidKey,
    script::{DriverKind, Input},
};
use crate::files::{Document, Format, Problem, Problems, Source, portable_path, read_text};
use crate::{
    level::{FileKind, Level},
    sim::{BotConfig, Controls, Difficulty, PreparedLevel, RunConfig, Stop},
    units::{Heading, Place, Seed, Tick},
};

const MAX_SECONDS: f32 = 7200.0;
const MAX_SEEDS: u64 = 10_000;

/// A Rearview scenario: a run that needs no player, and what is expected of it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScenarioFile {
    pub format: Format,
    /// The level's path from this file, a built-in level's name, or a recording that holds it.
    pub level: String,
    /// How long to run, unless the run ends first.
    #[schemars(range(min = 0, max = MAX_SECONDS))]
    pub seconds: f32,
    #[serde(default)]
    pub driver: DriverKind,
    /// How the bot drives, if `driver` is "bot" or "blind".
    pub bot: Option<BotConfig>,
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

/// A scenario file that has been parsed and validated.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub path: PathBuf,
    /// The file's contents, with its inputs sorted by time.
    pub file: ScenarioFile,
    /// The source text, so that a problem can point at a line.
    pub(super) document: Document,
    /// The controls from the recording that the `controls` key names.
    pub(super) recorded_controls: Option<Arc<[Controls]>>,
    /// Where that recording starts the car, if not at the level's start.
    start_override: Option<(Place, Heading)>,
}

impl Scenario {
    /// Whether the path ends in `.toml`. A run with any other path is opened as a recording.
    pub fn matches_extension(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
    }

    pub fn open(path: &Path) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let name = path.display().to_string();
        let text = read_text(path)?;
        if FileKind::of_text(&text) == Some(FileKind::Level) {
            let help = "a scenario is a *.scenario.toml that names a level, with `level = \"…\"`";
            return Err(Problem::new(name, "this is a level, not a scenario").help(help).into());
        }
        let document = Document::parse::<ScenarioFile>(&name, text, &mut problems);
        let mut scenario = document.and_then(|document| {
            let mut file: ScenarioFile = document.typed(&mut problems)?;
            file.input.sort_by(|a, b| a.at.total_cmp(&b.at));
            Some(Self {
                path: path.to_owned(),
                file,
                document,
                recorded_controls: None,
                start_override: None,
            })
        });
        // Parsing drops invalid keys, so validating after an error would report false mistakes.
        if let Some(scenario) = scenario.as_mut().filter(|_| !problems.has_errors()) {
            scenario.validate(&mut problems);
            scenario.load_controls()?;
        }
        problems.into_result(scenario).map(|(scenario, _)| scenario)
    }

    /// Opens the recording `name`. If that fails, the first problem points at `key`.
    fn open_recording(&self, key: &str, name: &str) -> Result<Recording, Problems> {
        Recording::open(&self.resolve_path(name)).map_err(|mut problems| {
            problems.0.insert(0, self.document.problem(key, "this recording does not open"));
            problems
        })
    }

    /// Loads the recording that `controls` names. Its seed and difficulty become the defaults.
    fn load_controls(&mut self) -> Result<(), Problems> {
        let Some(name) = &self.file.controls else { return Ok(()) };
        let recording = self.open_recording("/controls", name)?;
        if self.file.seeds.is_none() {
            self.file.seed.get_or_insert(recording.prepared.level.seed);
        }
        if self.document.value.get("difficulty").is_none() {
            self.file.difficulty = recording.config.difficulty;
        }
        self.start_override = recording.config.start_override;
        self.recorded_controls = Some(recording.controls.into());
        Ok(())
    }

    /// Checks the rules that the schema cannot express.
    fn validate(&self, problems: &mut Problems) {
        if self.file.controls.is_some() && self.file.driver != DriverKind::Script {
            let problem =
                self.document.problem("/driver", "a bot and a recording cannot both drive");
            problems.push(problem.help("keep `driver` or `controls`"));
        }
        if self.file.bot.is_some() && self.file.driver == DriverKind::Script {
            let problem = self.document.problem("/bot", "no bot drives in this scenario");
            problems.push(problem.help("add `driver = \"bot\"` above the first table"));
        }
        let lists_senses = (self.document.value.pointer("/bot/senses"))
            .is_some_and(|senses| senses.as_array().is_some_and(|list| !list.is_empty()));
        if lists_senses && self.file.driver == DriverKind::Blind {
            let problem = self.document.problem("/bot/senses", "a blind bot has no senses");
            problems.push(problem.help("use `driver = \"bot\"`, or leave `senses` out"));
        }
        if let Some([first, last]) = self.file.seeds
            && (self.file.seed.is_some()
                || last.0.checked_sub(first.0).is_none_or(|span| span >= MAX_SEEDS))
        {
            let help = format!(
                "give either `seed`, or `seeds = [first, last]` with at most {MAX_SEEDS} between them"
            );
            problems.push(
                self.document
                    .problem("/seeds", "this is not a range of seeds that can be run")
                    .help(help),
            );
        }
        for (index, expect) in self.file.expect.iter().enumerate() {
            for error in expect.validate() {
                problems.push(self.expect_problem(index, error));
            }
        }
    }

    /// Converts a mistake in the `[[expect]]` table at `index` to a problem that points at its line.
    fn expect_problem(&self, index: usize, error: InvalidKey) -> Problem {
        let InvalidKey { key, message, help } = error;
        self.document.problem(&format!("/expect/{index}/{key}"), message).help(help)
    }

    /// Notes on things that are allowed, but that the author probably did not intend.
    pub fn lints(&self, has_failed: bool) -> impl Iterator<Item = &'static str> {
        let ScenarioFile { input, expect, seconds, driver, controls, .. } = &self.file;
        let has_no_driver = input.is_empty() && controls.is_none() && *driver == DriverKind::Script;
        let has_late_input = input.iter().any(|input| input.at > *seconds);
        [
            (expect.is_empty(), "it has no [[expect]], so it shows only that it runs"),
            (has_late_input, "an [[input]] comes after `seconds`, so it does nothing"),
            (
                has_no_driver && has_failed,
                "nobody drives: it has no `driver`, `controls` or [[input]]",
            ),
        ]
        .into_iter()
        .filter_map(|(applies, lint)| applies.then_some(lint))
    }

    /// The seeds that `rearview test` runs it with. `None` stands for the level's own.
    pub fn seeds(&self) -> Vec<Option<Seed>> {
        self.file.seeds.map_or(vec![self.file.seed], |[first, last]| {
            (first.0..=last.0).map(|seed| Some(Seed(seed))).collect()
        })
    }

    /// The tick at which the run stops: after `seconds`, or when the recorded controls run out.
    pub fn end(&self) -> Tick {
        let recorded_ticks =
            self.recorded_controls.as_ref().map_or(u32::MAX, |controls| controls.len() as u32);
        Tick::nearest(self.file.seconds).min(Tick(recorded_ticks))
    }

    /// How the bot drives, if one does.
    pub(super) fn bot(&self) -> Option<BotConfig> {
        let config = self.file.bot.clone().unwrap_or_default();
        match self.file.driver {
            DriverKind::Script => None,
            DriverKind::Bot => Some(config),
            DriverKind::Blind => Some(BotConfig { senses: Vec::new(), ..config }),
        }
    }

    pub(super) fn config(&self) -> RunConfig {
        RunConfig { difficulty: self.file.difficulty, start_override: self.start_override }
    }

    /// Resolves a path written in the scenario, which is relative to the scenario's folder.
    pub fn resolve_path(&self, path: &str) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(portable_path(path))
    }

    /// Loads the level with `seed`, or else with the scenario's first seed.
    pub fn load_level(&self, seed: Option<Seed>) -> Result<Arc<PreparedLevel>, Problems> {
        let path = self.resolve_path(&self.file.level);
        let mut seed = seed.or(self.file.seed).or(self.file.seeds.map(|seeds| seeds[0]));
        let source = if Recording::matches_extension(&path) {
            let recording = self.open_recording("/level", &self.file.level)?;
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
        for (index, via) in self.file.bot.iter().flat_map(|bot| &bot.via).enumerate() {
            if !level.bounds().contains(Stop::from(*via).at) {
                let problem = self
                    .document
                    .problem(&format!("/bot/via/{index}"), "this place is off the map");
                problems.push(
                    problem.help("a place is [east, north], in metres from the map's middle"),
                );
            }
        }
        for (index, expect) in self.file.expect.iter().enumerate() {
            if let Some(error) = expect.validate_against(&level) {
                problems.push(self.expect_problem(index, error));
            }
        }
        problems.into_result(Some(level)).map(|(level, _)| PreparedLevel::new(level))
    }
}
