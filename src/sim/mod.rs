//! The simulation of one run: cars, pursuers and rules.
//!
//! [`Controls`] go into [`Sim::step`] 60 times a second, and a [`Snapshot`] and [`Event`]s come out.
//! The same level and controls always give the same bits. Nothing here knows of frames, windows,
//! files or the clock.

mod bare_rapier;
mod breakables;
mod breakage;
mod broken_props;
mod car;
mod colliders;
mod config;
mod controls;
mod damage;
mod drivers;
mod event;
mod look_ahead;
mod physics;
pub mod rear_view;
mod recovery;
mod rules;
mod simulation;
mod snapshot;
mod state_hash;
mod vehicle;

pub use bare_rapier::BareRapier;
pub use broken_props::{BrokenProp, BrokenProps};
pub use car::wheel_rays;
pub use colliders::PreparedLevel;
pub use config::{Difficulty, RunConfig};
pub use controls::Controls;
pub use damage::Damage;
pub use drivers::{Bot, BotConfig, Sense, Stop, Via, hearing_range, sight_range};
use event::EventLog;
pub use event::{Event, EventData, EventKind};
pub use recovery::{has_room, nearest_free_road};
pub use rules::EDGE_WARNING;
pub use simulation::{Sim, VERSION};
pub use snapshot::{HuntPhase, MirrorCondition, Outcome, Snapshot};
pub use state_hash::StateHash;
pub use vehicle::{AiState, Ignition, Signal, VehicleState, Vehicles};
