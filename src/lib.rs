//! Rearview: a night driving game in which cars hunt you, and all you know of them is the
//! headlights in your mirrors.
//!
//! ```text
//! files ─► level ─► sim ─► Snapshot + events ─► view, mirror, audio, ui
//!                    ▲            ▲  │
//!                 Controls        │  ▼
//!       player, script or bot    replay
//! ```
//!
//! | Cargo feature | Adds |
//! |---|---|
//! | none | [`mirror`], for any Bevy game |
//! | `sim` | Levels, the simulation and replays |
//! | `game` | The playable game |
//! | `web` | The game in a web page |
//! | `desktop`, the default | The `rearview` program and its tools |
//!
//! `sim` also builds with no renderer, if `RUSTFLAGS` has `--cfg rearview_headless`. [`mirror`]
//! then has only its `optics` and `polygon` modules.
//!
//! `docs/architecture.md` says what each part does, and where a change goes.

pub mod mirror;

#[cfg(feature = "sim")]
pub mod disk;
#[cfg(feature = "sim")]
pub mod files;
#[cfg(feature = "sim")]
mod font;
#[cfg(feature = "sim")]
pub mod generate;
#[cfg(feature = "sim")]
pub mod level;
#[cfg(feature = "sim")]
pub mod replay;
#[cfg(feature = "sim")]
pub mod sim;
#[cfg(feature = "sim")]
pub mod units;

#[cfg(feature = "game")]
pub mod app;
#[cfg(feature = "game")]
pub mod audio;
#[cfg(feature = "game")]
mod console;
#[cfg(feature = "game")]
pub mod game;
#[cfg(feature = "game")]
pub mod input;
#[cfg(feature = "game")]
mod lettering;
#[cfg(feature = "game")]
pub mod map;
#[cfg(feature = "game")]
mod platform;
#[cfg(feature = "game")]
pub mod profile;
#[cfg(feature = "game")]
pub mod store;
#[cfg(feature = "game")]
pub mod ui;
#[cfg(feature = "game")]
pub mod view;

#[cfg(all(feature = "web", target_family = "wasm"))]
mod web;

#[cfg(feature = "desktop")]
pub mod bench;
#[cfg(feature = "desktop")]
pub mod cli;
#[cfg(feature = "desktop")]
pub mod tools;
