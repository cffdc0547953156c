//! Scenarios, recordings, expectations and comparison. Nothing here draws.

mod expect;
mod frame;
mod parting;
mod recorder;
mod recording;
mod run;
mod scenario;
pub mod suite;
mod summary;
pub mod trace;
mod verdict;

pub use expect::{Expect, Photographer};
pub use parting::Parting;
pub use recorder::Recorder;
pub use recording::Recording;
pub use run::{Playback, Run};
pub use scenario::{Scenario, ScenarioFile};
pub use summary::Summary;
pub use verdict::{Failure, Trail};

/// Whether a path is named as a level, a scenario or a recording is, which no report may replace.
pub fn is_input(path: &std::path::Path) -> bool {
    Scenario::is_named_by(path)
        || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("replay"))
}
