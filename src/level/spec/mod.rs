//! The level, car, pursuer, surface and prop file formats, as Rust types.
//!
//! These types are the only definition of the formats. Their JSON Schema is what editors complete
//! from and what [`crate::files::Document`] validates each file against. So field and variant names
//! are the TOML keys and must not change, and doc comments are shown to modders, both in editors
//! and in error messages.
//!
//! # Adding a level key
//!
//! 1. Add a field to the struct for its table. The top level is [`LevelFile`] in `level.rs`; under
//!    it, `terrain.rs` has `[terrain]`, `[[patch]]`, `[[forest]]` and `[[pool]]`; `placement.rs` has
//!    `[[pursuer]]`, `[[prop]]` and `[[mirror]]`; `circle.rs` has `[goal]` and `[[checkpoint]]`.
//!    `[[road]]`, `[[traffic]]` and `[[trigger]]` have their own files.
//! 2. Make it an `Option` or give it a `#[serde(default)]`, so that existing levels load unchanged.
//! 3. Write its doc comment for a modder, with the unit, and declare its limits with
//!    `#[schemars(range(..))]` or `#[schemars(length(..))]`. Type and range errors need no code.
//! 4. Add its row to `docs/reference.md`. A test fails until the row is there.
//! 5. Read it from `Level::file` where it is needed. If it names an asset or another entry, resolve
//!    the name in `level/lookup.rs`. A rule that involves several keys goes in `level/audit`, and a
//!    cap on a total in `level/limits.rs`. A value that changes during a run, as the weather does, is
//!    also part of `sim::Snapshot`.

mod area;
mod car;
mod car_checks;
mod circle;
mod common;
mod level;
mod placement;
mod prop;
mod pursuer;
mod road;
mod surface;
mod terrain;
mod traffic;
mod trigger;

pub use area::*;
pub use car::*;
pub use car_checks::CarFault;
pub use circle::*;
pub use common::Paint;
pub use level::*;
pub use placement::*;
pub use prop::*;
pub use pursuer::*;
pub use road::*;
pub use surface::*;
pub use terrain::*;
pub use traffic::TrafficEntry;
pub use trigger::*;
