//! Reads the user's TOML files into typed values, or into errors that name the line and the cause.
//!
//! A [`Source`] supplies a file's bytes, a [`Document`] validates them against the JSON Schema of a
//! Rust type, and whatever is wrong is collected in [`Problems`]. Levels, assets and scenarios all
//! load this way.
//!
//! A value in a file is addressed by a path in the style of a JSON Pointer, such as `/road/0/width`.

mod bundle;
mod document;
mod memory_folder;
mod problem;
mod schema;
mod source;
mod suggest;
mod syntax;
mod text;
mod validate;

pub use bundle::{Bundle, FileKey, portable_path};
pub use document::{Document, FORMAT, Format};
pub use memory_folder::MemoryFolder;
pub use problem::{Problem, Problems, Severity, printable};
pub use schema::schema;
pub use source::{Source, built_in_levels, built_in_names};
pub use suggest::did_you_mean;
pub use syntax::MAX_RECOVERY_BYTES;
pub use text::{MAX_TEXT_BYTES, decode, read_text};
