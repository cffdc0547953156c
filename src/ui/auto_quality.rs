//! The graphics quality that was detected for this machine. `app` inserts it, `display` applies it,
//! and the settings page shows it.

use bevy::prelude::*;

use crate::view::Quality;

/// The quality that is used when the quality setting is "auto".
#[derive(Resource)]
pub struct AutoQuality(pub Quality);
