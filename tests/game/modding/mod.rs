//! Levels, assets and the modding tools, as a modder meets them.

mod building;
mod checking;
mod imports;
mod limits;
mod manuals;
mod mutations;
mod permanence;
mod safety;
mod saving;
mod tools;
mod warnings;

use std::{fs, path::Path};

use rearview::level::Level;

use crate::cli_fixture::{CliFixture, project};

/// The least that a level needs. More tables can follow it.
const SMALL: &str = "format = 1\nname = \"Small\"\n\
    [player]\nat = [0, -90]\n[goal]\nat = [0, 90]\n\
    [[road]]\nname = \"main\"\npoints = [[0, -100], [0, 100]]\n";

#[track_caller]
fn load(text: &str) -> Level {
    Level::parse("level.toml", text).unwrap_or_else(|problems| panic!("{problems}"))
}

#[track_caller]
fn open(path: &Path) -> Level {
    Level::open(path).unwrap_or_else(|problems| panic!("{problems}"))
}

/// What is said of a level that must not load.
#[track_caller]
fn refusal(text: &str) -> String {
    Level::parse("level.toml", text).map(drop).expect_err("it loaded").to_string()
}

fn example(path: &str) -> String {
    fs::read_to_string(project(&format!("examples/mod/{path}"))).unwrap()
}

/// Copies the example mod into `folder` on the desk.
fn install_example(cli: &CliFixture, folder: &str) {
    let root = project("examples/mod");
    for entry in walkdir::WalkDir::new(&root).into_iter().flatten().filter(|it| it.path().is_file())
    {
        let within = entry.path().strip_prefix(&root).unwrap().display();
        cli.write(&format!("{folder}/{within}"), fs::read(entry.path()).unwrap());
    }
}

/// A square's corners, as TOML.
fn square(east: i32, north: i32, half: i32) -> String {
    let corners = [[-1, -1], [1, -1], [1, 1], [-1, 1]];
    format!("{:?}", corners.map(|[x, y]| [east + x * half, north + y * half]))
}

#[track_caller]
fn assert_says(said: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(said.contains(phrase), "`{phrase}` is not in:\n{said}");
    }
}

#[track_caller]
fn assert_near(found: f32, expected: f32, within: f32) {
    assert!((found - expected).abs() <= within, "{found} is not within {within} of {expected}");
}
