//! Scenarios, recordings, expectations and comparison. Nothing here draws.

mod expect;
mod frame;
mod recorder;
mod recording;
mod run;
mod scenario;
pub mod trace;
mod verdict;

pub use expect::{Expect, Photographer};
pub use recorder::Recorder;
pub use recording::{Parting, Recording};
pub use run::{Playback, Run};
pub use scenario::{Scenario, ScenarioFile};
pub use verdict::{Failure, Trail};
