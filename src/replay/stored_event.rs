//! Converts a simulation event to and from the form that a keyframe stores.

use serde::{Deserialize, Serialize};

use crate::{
    level::VehicleId,
    sim::{Event, EventData, EventKind},
    units::Tick,
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct StoredEvent {
    pub tick: Tick,
    kind: EventKind,
    /// A vehicle id, a change of speed or an index, depending on `kind`.
    detail: u16,
}

impl From<&Event> for StoredEvent {
    fn from(event: &Event) -> Self {
        let detail = match event.data {
            EventData::Spotted { by }
            | EventData::Signal { by }
            | EventData::Foiled { by }
            | EventData::Struck { by }
            | EventData::PursuerWrecked { pursuer: by } => by.0,
            EventData::Hit { speed_change } => speed_change,
            EventData::MirrorBroken { mirror: index }
            | EventData::Checkpoint { index }
            | EventData::Trigger { index } => index as u16,
            EventData::Lost | EventData::Edge | EventData::Recovered | EventData::PropBroken => 0,
        };
        Self { tick: event.tick, kind: event.kind(), detail }
    }
}

impl From<&StoredEvent> for Event {
    fn from(&StoredEvent { tick, kind, detail }: &StoredEvent) -> Self {
        let data = match kind {
            EventKind::Spotted => EventData::Spotted { by: VehicleId(detail) },
            EventKind::Lost => EventData::Lost,
            EventKind::Signal => EventData::Signal { by: VehicleId(detail) },
            EventKind::Foiled => EventData::Foiled { by: VehicleId(detail) },
            EventKind::Struck => EventData::Struck { by: VehicleId(detail) },
            EventKind::Hit => EventData::Hit { speed_change: detail },
            EventKind::MirrorBroken => EventData::MirrorBroken { mirror: detail.into() },
            EventKind::Checkpoint => EventData::Checkpoint { index: detail.into() },
            EventKind::Trigger => EventData::Trigger { index: detail.into() },
            EventKind::Edge => EventData::Edge,
            EventKind::Recovered => EventData::Recovered,
            EventKind::PursuerWrecked => EventData::PursuerWrecked { pursuer: VehicleId(detail) },
            EventKind::PropBroken => EventData::PropBroken,
        };
        Self { tick, data }
    }
}
