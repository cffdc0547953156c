//! Parses and validates a recording (`*.replay`). `recorder` defines the format.

use std::{io, path::Path, sync::Arc};

use super::{
    ProcessorFamily,
    recorder::{FORMAT_VERSION, Header, Keyframe},
};
use crate::files::{Problem, Problems, Source};
use crate::{
    disk::read_limited,
    level::Level,
    sim::{BrokenProps, Controls, Event, Outcome, PreparedLevel, RunConfig, Snapshot},
    units::Tick,
};

/// The size of the largest recording that can be read.
pub const MAX_RECORDING_BYTES: u64 = 256 << 20;
/// The most ticks allowed between two keyframes.
const MAX_KEYFRAME_GAP: u32 = 600;

/// A parsed recording, with its level loaded.
pub struct Recording {
    pub prepared: Arc<PreparedLevel>,
    pub config: RunConfig,
    /// The version of the simulation that made it.
    pub simulation: u32,
    /// The kind of processor that made it.
    pub processor: ProcessorFamily,
    /// Whether the file is truncated: it lacks its last line, but is valid up to there.
    pub is_truncated: bool,
    /// The controls of each tick.
    pub controls: Vec<Controls>,
    pub events: Vec<Event>,
    /// Each keyframe with its line number in the file, counted from 1.
    pub(super) keyframes: Vec<(usize, Keyframe)>,
}

/// Rewords a JSON error. Each line is parsed alone, so the parser's own "at line 1" would mislead.
fn describe_json_error(error: &serde_json::Error) -> String {
    error
        .to_string()
        .replace(&format!(" at line {} column", error.line()), " at column")
        .replace("trailing characters", "a line end is missing")
}

/// Checks that `keyframe` can follow `previous`, and returns the reason if it cannot.
fn check_sequence(
    previous: Option<&Keyframe>,
    keyframe: &Keyframe,
    level: &Level,
) -> Result<(), String> {
    if previous.is_some_and(|previous| previous.end) {
        return Err("it goes on after its last line".into());
    }
    let start = previous.map_or(Tick(0), |previous| previous.tick);
    let ticks: u64 = keyframe.controls.iter().map(|(ticks, _)| u64::from(*ticks)).sum();
    if ticks > MAX_KEYFRAME_GAP.into() || u64::from(start.0) + ticks != u64::from(keyframe.tick.0) {
        return Err(format!(
            "tick {} does not follow from tick {} and these controls",
            keyframe.tick.0, start.0
        ));
    }
    keyframe.find_damage(start, level).map_or(Ok(()), |reason| Err(reason.into()))
}

impl Recording {
    /// Whether the path ends in `.replay`.
    pub fn matches_extension(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("replay"))
    }

    pub fn open(path: &Path) -> Result<Self, Problems> {
        Self::from_file(path, read_limited(path, MAX_RECORDING_BYTES))
    }

    /// Parses the result of reading the file at `path`.
    pub fn from_file(path: &Path, contents: io::Result<Vec<u8>>) -> Result<Self, Problems> {
        let name = path.display().to_string();
        let bytes =
            contents.map_err(|error| Problem::new(&name, format!("cannot read it: {error}")))?;
        Self::parse(&name, &bytes)
    }

    /// Parses a recording's contents. `name` is what to call it in error messages.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, Problems> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        // A power cut can leave zeros in place of the last thing written.
        let text = text.trim_end_matches('\0');
        let problem_at =
            |line: usize, message: String| Problem::new(format!("{name}:{line}:1"), message);
        let mut lines = (1..)
            .zip(text.split_inclusive('\n'))
            .filter(|(_, line)| !line.trim().is_empty())
            .peekable();
        let (_, first) =
            lines.next().ok_or_else(|| problem_at(1, "the recording is empty".into()))?;
        let header = Self::parse_header(first).map_err(|message| problem_at(1, message))?;
        let mut source = Source::stored(header.level);
        let level = Level::load(&mut source, Some(header.seed)).map_err(|mut problems| {
            let message = "the level in the recording's header does not load";
            problems.0.insert(0, problem_at(1, message.into()));
            problems
        })?;
        let config = RunConfig { difficulty: header.difficulty, start_override: header.moved };
        if !config.is_on_map(&level) {
            return Err(problem_at(1, "the header starts the car off the map".into()).into());
        }

        let mut controls = Vec::new();
        let mut events = Vec::new();
        let mut keyframes = Vec::<(usize, Keyframe)>::new();
        while let Some((number, line)) = lines.next() {
            let damaged =
                |why: String| problem_at(number, format!("the recording is damaged here: {why}"));
            let keyframe: Keyframe = match serde_json::from_str(line) {
                Ok(keyframe) => keyframe,
                // A half-written last line is truncation, not damage.
                Err(error) if lines.peek().is_none() && error.is_eof() => break,
                Err(error) => return Err(damaged(describe_json_error(&error)).into()),
            };
            let previous = keyframes.last().map(|(_, previous)| previous);
            check_sequence(previous, &keyframe, &level).map_err(damaged)?;
            for (ticks, held) in &keyframe.controls {
                controls.extend(std::iter::repeat_n(*held, usize::from(*ticks)));
            }
            events.extend(keyframe.events.iter().map(Event::from));
            keyframes.push((number, keyframe));
        }
        let is_truncated = !keyframes.last().is_some_and(|(_, last)| last.end);
        Ok(Self {
            prepared: PreparedLevel::new(level),
            config,
            simulation: header.simulation,
            processor: header.processor,
            is_truncated,
            controls,
            events,
            keyframes,
        })
    }

    fn parse_header(line: &str) -> Result<Header, String> {
        #[derive(serde::Deserialize)]
        struct Version {
            format: u64,
        }
        match serde_json::from_str(line) {
            Ok(Version { format }) if format > FORMAT_VERSION.into() => Err(format!(
                "recording format {format} is newer than this release reads ({FORMAT_VERSION}); update Rearview"
            )),
            Err(error) if error.is_eof() => {
                Err("the recording is cut short inside its header".into())
            }
            _ => serde_json::from_str(line).map_err(|error| {
                format!(
                    "this is not a recording, or its header is damaged: {}",
                    describe_json_error(&error)
                )
            }),
        }
    }

    /// The last recorded tick.
    pub fn end(&self) -> Tick {
        Tick(self.controls.len() as u32)
    }

    pub fn outcome(&self) -> Outcome {
        self.keyframes.last().map(|(_, last)| last.frame.outcome).unwrap_or_default()
    }

    /// A note for the user, if the recording is truncated.
    pub fn truncation_note(&self) -> Option<String> {
        self.is_truncated
            .then(|| format!("the recording is cut short at {:.2} s", self.end().seconds()))
    }

    /// The stored snapshots, in order.
    pub fn snapshots(&self) -> impl Iterator<Item = Snapshot> {
        let mut broken = BrokenProps::default();
        self.keyframes.iter().filter_map(move |(_, keyframe)| {
            let snapshot =
                keyframe.frame.to_snapshot(keyframe.tick, &self.prepared.level, broken.clone())?;
            broken.clone_from(&snapshot.broken);
            Some(snapshot)
        })
    }
}
