//! The modding tools.

pub mod generate;
pub mod map;
