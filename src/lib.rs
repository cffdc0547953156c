//! Rearview: a night driving game in which cars hunt you, and all you know of them is the
//! headlights in your mirrors.
//!
//! ```text
//! files ─► level ─► sim ─► Snapshot + events ─► view, mirror, audio, ui
//!                    ▲            ▲  │
//!                 Controls        │  ▼
//!       player, script or bot    replay
//! ```

pub mod app;

pub mod audio;

pub mod bench;

pub mod cli;

mod console;

pub mod disk;

pub mod film;

mod font;

pub mod game;

pub mod input;

mod lettering;
pub mod level;

pub mod mirror;

pub mod replay;

pub mod sim;

pub mod store;

pub mod ui;

pub mod units;

pub mod view;

pub mod workshop;
