//! Scenarios, recordings, expectations and comparison. Nothing here draws.

mod amount;
mod expect;
mod frame;
mod parting;
mod picture;
mod recorder;
mod recording;
mod run;
mod scenario;
mod script;
pub mod suite;
mod summary;
pub mod trace;
mod verdict;

pub use expect::Expect;
pub use parting::Parting;
pub use picture::Photographer;
pub use recorder::Recorder;
pub use recording::Recording;
pub use run::{Playback, Run};
pub use scenario::{Scenario, ScenarioFile};
pub use summary::Summary;
pub use verdict::{Failure, Trail};
