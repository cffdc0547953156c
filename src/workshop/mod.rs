//! The modding tools.

pub mod generate;
