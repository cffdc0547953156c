//! The links that start a level: `?level=NAME` and `?endless=SEED`.

use bevy::prelude::*;

use super::page;
use crate::{
    files::{Source, built_in_levels, did_you_mean},
    game::{Game, GameMode, LevelId},
};

const LEVEL: &str = "level";
const ENDLESS: &str = "endless";

/// The level that the page's address names, if it names one. The error is for the player.
pub fn linked_level() -> Result<Option<LevelId>, String> {
    match (page::query_parameter(LEVEL), page::query_parameter(ENDLESS)) {
        (None, None) => Ok(None),
        (Some(name), None) if Source::built_in(&name).is_some() => {
            Ok(Some(LevelId::named(name.as_ref())))
        }
        (Some(name), None) => Err(format!(
            "The link names a level that is not in the game, `{name}`: {}",
            did_you_mean(&name.to_lowercase(), built_in_levels())
        )),
        (None, Some(seed)) => match seed.trim().parse() {
            Ok(seed) => Ok(Some(LevelId::Endless { seed, round: 0 })),
            Err(_) => Err(format!(
                "The link's seed must be a whole number from 0 to {}, not `{seed}`.",
                u32::MAX
            )),
        },
        (Some(_), Some(_)) => {
            Err(format!("A link can have `{LEVEL}` or `{ENDLESS}`, but not both."))
        }
    }
}

/// Keeps the page's address a link to the level that is being driven.
pub fn update_link(game: Res<Game>, mut shown: Local<Option<(&'static str, String)>>) {
    let link = match &game.mode {
        GameMode::Watch(_) => return,
        GameMode::Attract(_) => None,
        GameMode::Drive(drive) => match &drive.level_id {
            LevelId::BuiltIn(name) => Some((LEVEL, name.clone())),
            LevelId::Endless { seed, .. } => Some((ENDLESS, seed.to_string())),
            LevelId::File(_) | LevelId::Dropped { .. } => None,
        },
    };
    if *shown != link {
        let (name, value) = link.clone().unwrap_or_default();
        page::set_link(name, &value);
        *shown = link;
    }
}
