//! The player's records, as saved in `progress.toml`. `game` updates them after each escape.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::files::Format;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Progress {
    format: Format,
    /// The most endless roads escaped in a row.
    pub endless: u32,
    /// The quickest escape in seconds, keyed by level and difficulty (see `LevelId::record_key`).
    pub best: BTreeMap<String, f32>,
}
