//! Reads a recording.

use std::{fmt, path::Path, sync::Arc};

use super::recorder::{FORMAT, Header, Keyframe};
use crate::files::{Problem, Problems, Source};
use crate::{
    disk::read_limited,
    level::Level,
    sim::{Controls, Event, Outcome, PreparedLevel, RunConfig, Snapshot},
    units::Tick,
};

pub(super) const LARGEST: u64 = 256 << 20;
/// No checkpoint is further than this many ticks from the last.
const LONGEST_GAP: u32 = 600;

pub struct Recording {
    pub prepared: Arc<PreparedLevel>,
    pub config: RunConfig,
    /// The version of the simulation that made it.
    pub simulation: u32,
    /// Whether it stops without its closing line.
    pub cut_short: bool,
    /// One for each tick.
    pub controls: Vec<Controls>,
    pub events: Vec<Event>,
    /// Each with its line in the file, from 1.
    pub(super) keyframes: Vec<(usize, Keyframe)>,
}

/// Each line is parsed alone, so the parser's own "at line 1" would mislead.
fn cause(error: &serde_json::Error) -> String {
    error
        .to_string()
        .replace(&format!(" at line {} column", error.line()), " at column")
        .replace("trailing characters", "a line end is missing")
}

impl Recording {
    pub fn is_named_by(path: &Path) -> bool {
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("replay"))
    }

    pub fn open(path: &Path) -> Result<Self, Problems> {
        let name = path.display().to_string();
        let bytes = read_limited(path, LARGEST)
            .map_err(|error| Problem::new(&name, format!("cannot read it: {error}")))?;
        Self::parse(&name, &bytes)
    }

    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, Problems> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        // A power cut can leave zeros in place of the last thing written.
        let text = text.trim_end_matches('\0');
        let fault =
            |line: usize, message: String| Problem::new(format!("{name}:{line}:1"), message);
        let mut lines = (1..)
            .zip(text.split_inclusive('\n'))
            .filter(|(_, line)| !line.trim().is_empty())
            .peekable();
        let (_, first) = lines.next().ok_or_else(|| fault(1, "the recording is empty".into()))?;
        let header = Self::header(first).map_err(|message| fault(1, message))?;
        let mut source = Source::stored(header.level);
        let level = Level::load(&mut source, Some(header.seed)).map_err(|mut problems| {
            problems
                .0
                .insert(0, fault(1, "the level in the recording's header does not load".into()));
            problems
        })?;

        let config = RunConfig { difficulty: header.difficulty, moved: header.moved };
        if !config.is_on_map(&level) {
            return Err(fault(1, "the header starts the car off the map".into()).into());
        }
        let (mut controls, mut events, mut keyframes) =
            (Vec::new(), Vec::new(), Vec::<(usize, Keyframe)>::new());
        while let Some((number, line)) = lines.next() {
            let damaged = |why: &dyn fmt::Display| {
                fault(number, format!("the recording is damaged here: {why}"))
            };
            let keyframe: Keyframe = match serde_json::from_str(line) {
                Ok(keyframe) => keyframe,
                Err(error) if lines.peek().is_none() && error.is_eof() => break,
                Err(error) => return Err(damaged(&cause(&error)).into()),
            };
            let ticks: u64 = keyframe.controls.iter().map(|(ticks, _)| u64::from(*ticks)).sum();
            if keyframes.last().is_some_and(|(_, last)| last.end) {
                return Err(damaged(&"it goes on after its last line").into());
            } else if ticks > LONGEST_GAP.into()
                || controls.len() as u64 + ticks != u64::from(keyframe.tick.0)
            {
                return Err(damaged(&format!(
                    "tick {} does not follow from tick {} and these controls",
                    keyframe.tick.0,
                    controls.len()
                ))
                .into());
            } else if let Some(fault) = keyframe.fault(Tick(controls.len() as u32), &level) {
                return Err(damaged(&fault).into());
            }
            controls.extend(
                keyframe.controls.iter().flat_map(|(ticks, controls)| {
                    std::iter::repeat_n(*controls, usize::from(*ticks))
                }),
            );
            events.extend(keyframe.events.iter().map(Event::from));
            keyframes.push((number, keyframe));
        }
        let cut_short = !keyframes.last().is_some_and(|(_, last)| last.end);
        Ok(Self {
            prepared: PreparedLevel::new(level),
            config,
            simulation: header.simulation,
            cut_short,
            controls,
            events,
            keyframes,
        })
    }

    fn header(line: &str) -> Result<Header, String> {
        #[derive(serde::Deserialize)]
        struct Version {
            format: u64,
        }
        match serde_json::from_str(line) {
            Ok(Version { format }) if format > FORMAT.into() => Err(format!(
                "recording format {format} is newer than this release reads ({FORMAT}); update Rearview"
            )),
            Err(error) if error.is_eof() => {
                Err("the recording is cut short inside its header".into())
            }
            _ => serde_json::from_str(line).map_err(|error| {
                format!("this is not a recording, or its header is damaged: {}", cause(&error))
            }),
        }
    }

    pub fn end(&self) -> Tick {
        Tick(self.controls.len() as u32)
    }

    pub fn outcome(&self) -> Outcome {
        self.keyframes.last().map(|(_, last)| last.frame.outcome).unwrap_or_default()
    }

    /// What a user should be told about it.
    pub fn remark(&self) -> Option<String> {
        self.cut_short
            .then(|| format!("the recording is cut short at {:.2} s", self.end().seconds()))
    }

    /// The stored snapshots, in order.
    pub fn snapshots(&self) -> impl Iterator<Item = Snapshot> {
        self.keyframes.iter().filter_map(|(_, it)| it.frame.snapshot(it.tick, &self.prepared.level))
    }
}
