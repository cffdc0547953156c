//! Runs that need no player. A [`Scenario`] is a hand-written test, and a [`Recording`] is a stored
//! run that can be verified against the simulation. Either becomes a [`Run`], which the replay
//! viewer and the command-line tools play tick by tick. Nothing here renders.

mod columns;
mod divergence;
mod evaluate;
mod expect;
mod expect_validation;
mod expected_amount;
mod failure;
mod playback;
mod processor;
mod recorder;
mod recording;
mod run;
mod scenario;
mod screenshot;
mod script;
mod stored_event;
mod stored_snapshot;
mod stored_vehicle;
mod summary;
pub mod trace;
mod trail;

pub use divergence::Divergence;
pub use expect::Expect;
pub use failure::Failure;
pub use playback::Playback;
pub use processor::ProcessorFamily;
pub use recorder::Recorder;
pub use recording::{MAX_RECORDING_BYTES, Recording};
pub use run::Run;
pub use scenario::{Scenario, ScenarioFile};
pub use screenshot::Screenshots;
pub use summary::Summary;
pub use trail::Trail;
