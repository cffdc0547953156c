//! The measurements behind `rearview bench`: the cost of a frame, of the mirrors and of a tick.
//!
//! Each is reported relative to a baseline. The two are timed alternately, so that other load on
//! the machine slows both equally.

mod bot_run;
mod frames;
pub mod reflections;
mod report;
mod stock;
pub mod tick;
mod timing;

pub use bot_run::built_in_run;
pub use report::{PROGRESS_STEPS, Report, measure};
