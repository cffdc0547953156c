//! Levels, assets and the modding commands, tested as a modder uses them. This file holds the
//! helpers that those tests share.

mod check_command;
mod commands;
mod docs;
mod file_kinds;
mod import_command;
mod level_building;
mod limits;
mod mutations;
mod pinned_levels;
mod text_encodings;
mod untrusted_levels;
mod warnings;

use std::{fs, path::Path};

use rearview::level::Level;

use crate::cli_fixture::{CliFixture, project_path};

/// The smallest valid level. It ends inside its `[[road]]` table, so appended text can add keys to
/// that road, and then more tables. Tests expect appended text to start at line 10.
const MINIMAL_LEVEL: &str = "format = 1\nname = \"Small\"\n\
    [player]\nat = [0, -90]\n[goal]\nat = [0, 90]\n\
    [[road]]\nname = \"main\"\npoints = [[0, -100], [0, 100]]\n";

#[track_caller]
fn parse_level(text: &str) -> Level {
    Level::parse("level.toml", text).unwrap_or_else(|problems| panic!("{problems}"))
}

#[track_caller]
fn open_level(path: &Path) -> Level {
    Level::open(path).unwrap_or_else(|problems| panic!("{problems}"))
}

/// The error messages for a level that must fail to load.
#[track_caller]
fn level_errors(text: &str) -> String {
    Level::parse("level.toml", text).map(drop).expect_err("it loaded").to_string()
}

/// The text of a file in `examples/mod`.
fn read_example(path: &str) -> String {
    fs::read_to_string(project_path(&format!("examples/mod/{path}"))).unwrap()
}

/// Copies the example mod into `folder` in the fixture.
fn install_example_mod(cli: &CliFixture, folder: &str) {
    let root = project_path("examples/mod");
    let entries = walkdir::WalkDir::new(&root).into_iter().flatten();
    for entry in entries.filter(|entry| entry.path().is_file()) {
        let relative = entry.path().strip_prefix(&root).unwrap().display();
        cli.write(&format!("{folder}/{relative}"), fs::read(entry.path()).unwrap());
    }
}

/// The corners of a square with this centre, as a TOML array.
fn square(east: i32, north: i32, half_side: i32) -> String {
    let corners = [[-1, -1], [1, -1], [1, 1], [-1, 1]];
    format!("{:?}", corners.map(|[x, y]| [east + x * half_side, north + y * half_side]))
}

#[track_caller]
fn assert_contains_all(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "`{phrase}` is not in:\n{text}");
    }
}

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}
