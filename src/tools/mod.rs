//! The work behind the commands that need a file system: checking, importing, testing and filming.

pub mod check;
pub mod film;
pub mod import;
pub mod map_file;
pub mod schema;
pub mod starter;
pub mod suite;
mod trial;
pub mod wav;
mod writing;
