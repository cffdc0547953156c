//! `rearview test`: finds scenarios and recordings (`discovery`, `selection`), runs them in
//! parallel (`runner`), and reports the results (`report`, `failure_files`).

mod backup;
mod bless;
mod case;
mod discovery;
mod failure_files;
mod renderer;
mod report;
mod runner;
mod selection;

pub use backup::back_up;
pub use case::Case;
pub use failure_files::FAILURES_FOLDER;
pub use renderer::HeadlessScreenshots;
pub use report::{TestResult, TestStatus, TestSummary, junit};
pub use runner::Suite;
pub use selection::{Selection, Shard};
