//! Builds levels from TOML text for the driving tests. A level that does not load fails the test.

use std::sync::Arc;

use rearview::{level::Level, sim::PreparedLevel};

/// A level that is ready to run, from all of its text but the `format` and `name` lines.
pub fn prepare_level(body: &str) -> Arc<PreparedLevel> {
    PreparedLevel::new(parse_level(&format!("format = 1\nname = \"Test\"\n{body}")))
}

/// A straight road north with `extra_toml` added. The player starts at `player_at`, facing north.
pub fn straight_road(player_at: &str, extra_toml: &str) -> Arc<PreparedLevel> {
    prepare_level(&format!(
        "terrain = {{ size = [400, 2000] }}\nplayer = {{ at = {player_at}, heading = 0 }}\n\
         goal = {{ at = [0, 950] }}\nroad = [{{ points = [[0, -950], [0, 950]] }}]\n{extra_toml}"
    ))
}

pub fn parse_level(text: &str) -> Level {
    Level::parse("test.toml", text).unwrap_or_else(|problems| panic!("{problems}"))
}

/// Parses a level, and asserts that `check` would give no warnings for it.
pub fn parse_without_warnings(text: &str) -> Level {
    let level = parse_level(text);
    assert!(level.warnings.0.is_empty(), "{}", level.warnings);
    level
}

/// The text of a flat level of one surface, on which the car starts at [0, -2400] facing north.
///
/// It ends inside the `[player]` table, so that more of the player's keys can be appended.
pub fn flat_level(surface: &str) -> String {
    format!(
        r#"format = 1
name = "Plain"
terrain = {{ size = [1000, 5000], surface = "{surface}" }}
goal = {{ at = [480, 2400] }}
road = [{{ points = [[0, -2450], [0, 2400], [480, 2400]], surface = "{surface}" }}]
[player]
at = [0, -2400]
heading = 0
"#
    )
}
