//! Turns a run into the lines of a recording, as it goes.

use serde::{Deserialize, Serialize};

use super::{frame::Frame, stored_event::StoredEvent};
use crate::files::Bundle;
use crate::{
    level::Level,
    sim::{self, Controls, Difficulty, Sim},
    units::{Heading, Place, Seed, Tick},
};

/// The version of the recording format that this release writes.
pub(super) const FORMAT: u32 = 1;
/// Ticks between checkpoints.
const INTERVAL: u32 = 15;

/// The first line.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Header {
    pub format: u32,
    pub simulation: u32,
    /// The level's name, for lists.
    #[serde(default)]
    pub name: String,
    pub seed: Seed,
    pub difficulty: Difficulty,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moved: Option<(Place, Heading)>,
    pub level: Bundle,
}

/// Each further line: the controls since the last one, and the state that they led to.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Keyframe {
    pub tick: Tick,
    /// How many ticks in a row had these controls.
    pub controls: Vec<(u16, Controls)>,
    pub hash: String,
    pub frame: Frame,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<StoredEvent>,
    /// Marks the last line, so that a file that was cut short can be told.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub end: bool,
}

impl Keyframe {
    /// What makes it impossible as the next after the one at `earlier`.
    pub(super) fn fault(&self, earlier: Tick, level: &Level) -> Option<&'static str> {
        let in_span = |event: &StoredEvent| earlier < event.tick && event.tick <= self.tick;
        if self.hash.len() != 16 || !self.hash.bytes().all(|it| it.is_ascii_hexdigit()) {
            Some("the hash is not 16 hexadecimal digits")
        } else if !self.events.iter().all(in_span) || !self.events.is_sorted_by_key(|it| it.tick) {
            Some("an event is out of its time")
        } else if self.frame.snapshot(self.tick, level).is_none() {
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
fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data") + "\n"
}

#[derive(Debug, Default)]
pub struct Recorder {
    noted: Tick,
    controls: Vec<(u16, Controls)>,
    events: Vec<StoredEvent>,
}

impl Recorder {
    /// Starts on a run that has not been stepped, and gives the header line.
    pub fn start(sim: &Sim) -> (Self, String) {
        let level = sim.level();
        let header = Header {
            format: FORMAT,
            simulation: sim::VERSION,
            name: level.file.name.clone(),
            seed: level.seed,
            difficulty: sim.config().difficulty,
            moved: sim.config().moved,
            level: level.bundle.clone(),
        };
        (Self::default(), line(&header))
    }

    /// Notes the tick that `controls` have just made, and gives a line if one is due.
    pub fn note(&mut self, sim: &Sim, controls: Controls) -> Option<String> {
        // A step after the run has ended makes no tick.
        if std::mem::replace(&mut self.noted, sim.snapshot().tick) == self.noted {
            return None;
        }
        match self.controls.last_mut() {
            Some((ticks, last)) if *last == controls => *ticks += 1,
            _ => self.controls.push((1, controls)),
        }
        self.events.extend(sim.events().iter().map(StoredEvent::from));
        sim.snapshot().tick.0.is_multiple_of(INTERVAL).then(|| self.keyframe(sim, false))
    }

    /// The last line.
    pub fn finish(mut self, sim: &Sim) -> String {
        self.keyframe(sim, true)
    }

    fn keyframe(&mut self, sim: &Sim, end: bool) -> String {
        let (controls, events) =
            (std::mem::take(&mut self.controls), std::mem::take(&mut self.events));
        line(&Keyframe {
            tick: sim.snapshot().tick,
            controls,
            hash: hash_text(sim),
            frame: Frame::of(sim.snapshot(), sim.level()),
            events,
            end,
        })
    }
}
