//! Measures frames, mirrors and ticks, each beside its baseline.

pub mod tick;
