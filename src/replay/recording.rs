//! Reads a recording, and holds it against today's simulation.

use std::{fmt, path::Path, sync::Arc};

use super::{
    frame::Frame,
    recorder::{Checkpoint, FORMAT, Header, hash_text},
};
use crate::{
    level::{
        Level,
        files::{Problem, Problems, Source, read_limited},
    },
    sim::{self, Arena, Controls, Difficulty, Event, Outcome, Sim, Snapshot},
    units::Tick,
};

const LARGEST: u64 = 256 << 20;
/// No checkpoint is further than this many ticks from the last.
const LONGEST_GAP: u32 = 600;

pub struct Recording {
    pub arena: Arc<Arena>,
    pub difficulty: Difficulty,
    /// The version of the simulation that made it.
    pub simulation: u32,
    /// Whether it stops without its closing line.
    pub cut_short: bool,
    /// One for each tick.
    pub controls: Vec<Controls>,
    pub events: Vec<Event>,
    /// Each with its line in the file, from 1.
    checkpoints: Vec<(usize, Checkpoint)>,
}

/// Where today's simulation first differs from a recording.
#[derive(Clone, Debug, PartialEq)]
pub struct Parting {
    pub tick: Tick,
    pub line: usize,
    /// The last checkpoint that still agreed.
    pub agreed: Tick,
    /// The car that is furthest out of place there (0 is the player's), and by how many metres.
    pub car: usize,
    pub metres: f32,
    /// Whether the run agrees, so that it is the stored snapshot which must be damaged.
    pub only_frame: bool,
    pub simulation: u32,
}

impl fmt::Display for Parting {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { tick, agreed, car, metres, simulation, .. } = *self;
        if self.only_frame {
            return write!(
                out,
                "the recording is damaged: its snapshot at {:.2} s is not of the run that it records",
                tick.seconds()
            );
        }
        let who = if car == 0 { "the player's car".to_owned() } else { format!("pursuer {car}") };
        let far = if metres < 0.01 { "under 0.01 m".to_owned() } else { format!("{metres:.2} m") };
        write!(
            out,
            "the run parts from the recording at {:.2} s (tick {}), having agreed at {:.2} s: ",
            tick.seconds(),
            tick.0,
            agreed.seconds()
        )?;
        write!(out, "{who} is {far} from where it was recorded; ")?;
        match simulation == sim::VERSION {
            true => write!(out, "the simulation version is the same ({simulation})"),
            false => write!(
                out,
                "the simulation version differs (recorded with {simulation}, now {})",
                sim::VERSION
            ),
        }
    }
}

impl Recording {
    pub fn open(path: &Path) -> Result<Self, Problems> {
        let name = path.display().to_string();
        let bytes = read_limited(path, LARGEST)
            .map_err(|error| Problem::new(&name, format!("cannot read it: {error}")))?;
        Self::parse(&name, &bytes)
    }

    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, Problems> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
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

        let (mut controls, mut events, mut checkpoints) =
            (Vec::new(), Vec::new(), Vec::<(usize, Checkpoint)>::new());
        while let Some((number, line)) = lines.next() {
            let damaged = |why: &dyn fmt::Display| {
                fault(number, format!("the recording is damaged here: {why}"))
            };
            let checkpoint: Checkpoint = match serde_json::from_str(line) {
                Ok(checkpoint) => checkpoint,
                Err(error)
                    if lines.peek().is_none() && (error.is_eof() || !line.ends_with('\n')) =>
                {
                    break;
                }
                Err(error) => return Err(damaged(&error).into()),
            };
            let ticks: u64 = checkpoint.controls.iter().map(|(ticks, _)| u64::from(*ticks)).sum();
            if checkpoints.last().is_some_and(|(_, last)| last.end) {
                return Err(damaged(&"it goes on after its last line").into());
            } else if ticks > LONGEST_GAP.into()
                || controls.len() as u64 + ticks != u64::from(checkpoint.tick.0)
            {
                return Err(damaged(&format!(
                    "tick {} does not follow from tick {} and these controls",
                    checkpoint.tick.0,
                    controls.len()
                ))
                .into());
            } else if checkpoint.frame.snapshot(checkpoint.tick, &level).is_none() {
                return Err(damaged(&"the snapshot does not fit the level").into());
            }
            controls.extend(
                checkpoint.controls.iter().flat_map(|(ticks, controls)| {
                    std::iter::repeat_n(*controls, usize::from(*ticks))
                }),
            );
            events.extend(&checkpoint.events);
            checkpoints.push((number, checkpoint));
        }
        let cut_short = !checkpoints.last().is_some_and(|(_, last)| last.end);
        Ok(Self {
            arena: Arena::new(level),
            difficulty: header.difficulty,
            simulation: header.simulation,
            cut_short,
            controls,
            events,
            checkpoints,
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
                format!("this is not a recording, or its header is damaged: {error}")
            }),
        }
    }

    pub fn end(&self) -> Tick {
        Tick(self.controls.len() as u32)
    }

    pub fn outcome(&self) -> Outcome {
        self.checkpoints.last().map(|(_, last)| last.frame.outcome).unwrap_or_default()
    }

    /// The stored snapshots, in order.
    pub fn snapshots(&self) -> impl Iterator<Item = Snapshot> {
        self.checkpoints.iter().filter_map(|(_, it)| it.frame.snapshot(it.tick, &self.arena.level))
    }

    /// Runs the stored controls, and compares at each checkpoint.
    pub fn verify(&self) -> Result<(), Parting> {
        let mut sim = Sim::new(self.arena.clone(), self.difficulty);
        let mut agreed = Tick(0);
        for (line, checkpoint) in &self.checkpoints {
            self.controls[agreed.index()..checkpoint.tick.index()]
                .iter()
                .for_each(|controls| sim.step(*controls));
            let same_run =
                sim.snapshot().tick == checkpoint.tick && hash_text(&sim) == checkpoint.hash;
            if !same_run || Frame::of(sim.snapshot()) != checkpoint.frame {
                let stored =
                    checkpoint.frame.snapshot(checkpoint.tick, sim.level()).unwrap_or_default();
                let apart = stored
                    .cars
                    .iter()
                    .zip(&sim.snapshot().cars)
                    .map(|(then, now)| then.position.distance(now.position));
                // Positions are stored to the centimetre, so less than that singles no car out.
                let (car, metres) = apart.enumerate().fold((0, 0.0), |worst, it| {
                    if it.1 > f32::max(worst.1, 0.01) { it } else { worst }
                });
                return Err(Parting {
                    tick: checkpoint.tick,
                    line: *line,
                    agreed,
                    car,
                    metres,
                    only_frame: same_run,
                    simulation: self.simulation,
                });
            }
            agreed = checkpoint.tick;
        }
        Ok(())
    }
}
