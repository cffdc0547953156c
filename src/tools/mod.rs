//! The logic behind the command-line tools: checking, importing, testing and filming. `cli` parses
//! the arguments and calls these.

pub mod check;
pub mod film;
pub mod import;
pub mod map_file;
mod reachability;
pub mod schema;
pub mod starter;
pub mod suite;
mod toml_text;
pub mod wav;
