//! Scenarios, recordings, expectations and comparison. Nothing here draws.

mod amount;
mod assess;
mod divergence;
mod expect;
mod frame;
mod picture;
mod recorder;
mod recording;
mod run;
mod scenario;
mod script;
mod stored_event;
mod summary;
pub mod trace;

pub use assess::{Failure, Trail};
pub use divergence::Divergence;
pub use expect::Expect;
pub use picture::Screenshots;
pub use recorder::Recorder;
pub use recording::Recording;
pub use run::{Playback, Run};
pub use scenario::{Scenario, ScenarioFile};
pub use summary::Summary;
