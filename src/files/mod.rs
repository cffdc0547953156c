//! Turns users' files into typed values, or into problems that name the line and the cause.

mod document;
mod problem;
mod source;
mod syntax;
mod validate;

pub use document::{Document, FORMAT, Format, schema};
pub use problem::{Problem, Problems, Severity, printable};
pub use source::{Bundle, FileKey, Source, built_in_levels, decode, read_text};
pub use source::{LARGEST_TEXT, built_in_names, portable};
pub use syntax::LONGEST_RECOVERY;
pub use validate::nearest;
