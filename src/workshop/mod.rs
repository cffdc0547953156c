//! The modding tools.

pub mod check;
pub mod generate;
pub mod import;
mod kind;
pub mod map;
pub mod starter;
mod trial;
mod writing;

pub use kind::{Kind, installed};
pub use writing::quoted;
