//! The things that happen in a run. Sound, menus and scenarios react to them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{level::VehicleId, units::Tick};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    pub tick: Tick,
    pub data: EventData,
}

/// What happened, and to whom. [`EventKind`] describes each variant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EventData {
    Spotted {
        by: VehicleId,
    },
    Lost,
    Signal {
        by: VehicleId,
    },
    Foiled {
        by: VehicleId,
    },
    Struck {
        by: VehicleId,
    },
    /// The change of speed is in whole metres a second.
    Hit {
        speed_change: u16,
    },
    /// An index among the mirrors of the player's car.
    MirrorBroken {
        mirror: usize,
    },
    /// An index among the level's checkpoints.
    Checkpoint {
        index: usize,
    },
    /// An index among the level's triggers.
    Trigger {
        index: usize,
    },
    Edge,
    Recovered,
    PursuerWrecked {
        pursuer: VehicleId,
    },
    PropBroken,
}

impl Event {
    pub fn kind(&self) -> EventKind {
        match self.data {
            EventData::Spotted { .. } => EventKind::Spotted,
            EventData::Lost => EventKind::Lost,
            EventData::Signal { .. } => EventKind::Signal,
            EventData::Foiled { .. } => EventKind::Foiled,
            EventData::Struck { .. } => EventKind::Struck,
            EventData::Hit { .. } => EventKind::Hit,
            EventData::MirrorBroken { .. } => EventKind::MirrorBroken,
            EventData::Checkpoint { .. } => EventKind::Checkpoint,
            EventData::Trigger { .. } => EventKind::Trigger,
            EventData::Edge => EventKind::Edge,
            EventData::Recovered => EventKind::Recovered,
            EventData::PursuerWrecked { .. } => EventKind::PursuerWrecked,
            EventData::PropBroken => EventKind::PropBroken,
        }
    }
}

/// The kinds of thing that happen in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    /// The pursuers have found the player.
    Spotted,
    /// They have lost the player.
    Lost,
    /// A pursuer has begun to signal an attack.
    Signal,
    /// An attack has failed.
    Foiled,
    /// An attack has landed.
    Struck,
    /// The player's car has taken a blow of any kind.
    Hit,
    /// A mirror has been knocked askew, cracked or torn off.
    MirrorBroken,
    /// The player has reached a checkpoint.
    Checkpoint,
    /// A trigger has fired.
    Trigger,
    /// The player has come to the edge of the world.
    Edge,
    /// The player's car has been put back on the road.
    Recovered,
    /// A pursuer has crashed out for good.
    PursuerWrecked,
    /// The player's car has broken a fence, a post or a sign.
    PropBroken,
}

impl EventKind {
    /// As files spell it.
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }
}

/// Collects the events of the tick that is under way.
#[derive(Default)]
pub(super) struct EventLog {
    tick: Tick,
    events: Vec<Event>,
}

impl EventLog {
    /// Forgets the last tick's events.
    pub fn begin(&mut self, tick: Tick) {
        self.tick = tick;
        self.events.clear();
    }

    pub fn add(&mut self, data: EventData) {
        self.events.push(Event { tick: self.tick, data });
    }

    pub fn events(&self) -> &[Event] {
        &self.events
    }
}
