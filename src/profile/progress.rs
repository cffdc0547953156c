//! What the player has achieved.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::files::Format;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Progress {
    format: Format,
    /// The most endless roads escaped in a row.
    pub endless: u32,
    /// The quickest escape in seconds, by level and difficulty.
    pub best: BTreeMap<String, f32>,
}
