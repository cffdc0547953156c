//! Defines the recording format, and encodes a run in it as it is played. A recording is JSON
//! Lines: a [`Header`], then one [`Keyframe`] a line. The caller writes the lines to a file.

use serde::{Deserialize, Serialize};

use super::{ProcessorFamily, stored_event::StoredEvent, stored_snapshot::StoredSnapshot};
use crate::files::Bundle;
use crate::{
    level::Level,
    sim::{self, BrokenProps, Controls, Difficulty, Sim},
    units::{Heading, Place, Seed, Tick},
};

/// The version of the recording format that this release writes.
pub(super) const FORMAT_VERSION: u32 = 1;
/// Ticks between keyframes.
const KEYFRAME_INTERVAL: u32 = 15;

/// A recording's first line, which holds all that is needed to start the run again.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Header {
    pub format: u32,
    /// The version of the simulation that made the recording.
    pub simulation: u32,
    #[serde(default)]
    pub processor: ProcessorFamily,
    /// The level's name, for lists of recordings.
    #[serde(default)]
    pub name: String,
    pub seed: Seed,
    pub difficulty: Difficulty,
    /// Where the player's car starts, if not at the level's own start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moved: Option<(Place, Heading)>,
    /// A copy of the level's files.
    pub level: Bundle,
}

/// Each line after the header: the controls since the previous keyframe, and the resulting state.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Keyframe {
    pub tick: Tick,
    /// Run-length encoded: each entry is a number of ticks, and the controls held for them.
    pub controls: Vec<(u16, Controls)>,
    /// The simulation's hash of every tick so far, as 16 hexadecimal digits.
    pub hash: String,
    pub frame: StoredSnapshot,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<StoredEvent>,
    /// Marks the last line, so that a truncated file can be detected.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub end: bool,
}

impl Keyframe {
    /// Returns the reason, if this cannot be the keyframe that follows the one at tick `previous`.
    pub(super) fn find_damage(&self, previous: Tick, level: &Level) -> Option<&'static str> {
        let in_span = |event: &StoredEvent| previous < event.tick && event.tick <= self.tick;
        if self.hash.len() != 16 || !self.hash.bytes().all(|it| it.is_ascii_hexdigit()) {
            Some("the hash is not 16 hexadecimal digits")
        } else if !self.events.iter().all(in_span) || !self.events.is_sorted_by_key(|it| it.tick) {
            Some("an event is out of order, or outside this keyframe's ticks")
        } else if self.frame.to_snapshot(self.tick, level, BrokenProps::default()).is_none() {
            Some("the snapshot does not fit the level")
        } else {
            None
        }
    }
}

pub(super) fn hash_text(sim: &Sim) -> String {
    format!("{:016x}", sim.hash().0)
}

#[expect(
    clippy::expect_used,
    reason = "these types have no map keys but strings, so JSON can hold them"
)]
fn to_json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data") + "\n"
}

/// Collects a run's controls and events, and produces the lines of its recording.
#[derive(Debug, Default)]
pub struct Recorder {
    /// The last tick that was recorded.
    last_tick: Tick,
    last_keyframe: Tick,
    /// The controls and events since the last keyframe.
    controls: Vec<(u16, Controls)>,
    events: Vec<StoredEvent>,
}

impl Recorder {
    /// Starts recording a run that has not been stepped yet. Also returns the header line.
    pub fn start(sim: &Sim) -> (Self, String) {
        let level = sim.level();
        let header = Header {
            format: FORMAT_VERSION,
            simulation: sim::VERSION,
            processor: ProcessorFamily::CURRENT,
            name: level.file.name.clone(),
            seed: level.seed,
            difficulty: sim.config().difficulty,
            moved: sim.config().start_override,
            level: level.bundle.clone(),
        };
        (Self::default(), to_json_line(&header))
    }

    /// Records the tick that `sim` has just stepped with `controls`. Returns a keyframe line if
    /// one is due.
    pub fn record_tick(&mut self, sim: &Sim, controls: Controls) -> Option<String> {
        // Stepping a run that has ended does not advance its tick.
        if sim.snapshot().tick == self.last_tick {
            return None;
        }
        self.last_tick = sim.snapshot().tick;
        match self.controls.last_mut() {
            Some((ticks, last)) if *last == controls => *ticks += 1,
            _ => self.controls.push((1, controls)),
        }
        self.events.extend(sim.events().iter().map(StoredEvent::from));
        sim.snapshot()
            .tick
            .0
            .is_multiple_of(KEYFRAME_INTERVAL)
            .then(|| self.take_keyframe_line(sim, false))
    }

    /// Ends the recording, and returns its last line.
    pub fn finish(mut self, sim: &Sim) -> String {
        self.take_keyframe_line(sim, true)
    }

    fn take_keyframe_line(&mut self, sim: &Sim, end: bool) -> String {
        let controls = std::mem::take(&mut self.controls);
        let events = std::mem::take(&mut self.events);
        let previous = std::mem::replace(&mut self.last_keyframe, sim.snapshot().tick);
        to_json_line(&Keyframe {
            tick: sim.snapshot().tick,
            controls,
            hash: hash_text(sim),
            frame: StoredSnapshot::from_snapshot(sim.snapshot(), sim.level(), previous),
            events,
            end,
        })
    }
}
