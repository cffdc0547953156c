//! Files that are dropped on the game: what opens, and what is said when nothing can.

use std::fs;

use bevy::prelude::KeyCode::Escape;
use rearview::{
    game::{GameCommand, GameMode, Screen},
    level::{Level, folder::files_under},
};

use super::{headless_app::HeadlessApp, levels::straight_road};
use crate::cli_fixture::project_path;

fn drop_files<T: Into<Vec<u8>>>(game: &mut HeadlessApp, files: Vec<(&str, T)>) {
    let files = files.into_iter().map(|(path, bytes)| (path.to_owned(), bytes.into())).collect();
    game.send_command(GameCommand::OpenDropped(files));
}

#[test]
fn a_mods_folder_loads_the_same_files_as_it_does_from_disk() {
    let examples = project_path("examples");
    let paths: Vec<_> = files_under(project_path("examples/mod").as_ref(), 3)
        .into_iter()
        .map(Result::unwrap)
        .collect();
    let name = |path: &std::path::Path| path.strip_prefix(&examples).unwrap().display().to_string();
    let files = paths.iter().map(|path| (name(path), fs::read(path).unwrap())).collect();
    let mut game = HeadlessApp::at_title();
    game.send_command(GameCommand::OpenDropped(files));
    let from_disk = Level::open(project_path("examples/mod/last-fare.toml").as_ref()).unwrap();
    assert!(game.drive().live.sim.level().bundle == from_disk.bundle);
}

#[test]
fn a_recording_dropped_on_a_run_plays_and_leaves_that_run_paused() {
    let mut game = HeadlessApp::playing(&straight_road("Lane", 800, ""));
    let recording = fs::read(project_path("tests/released/straight.jsonl")).unwrap();
    for _ in 0..2 {
        drop_files(&mut game, vec![("A.REPLAY", recording.clone())]);
        assert!(matches!(game.state().mode, GameMode::Watch(_)));
    }
    game.tap_keys(&[Escape]);
    assert_eq!(game.screen(), Some(Screen::Pause));
    assert_eq!(game.drive().live.sim.level().file.name, "Lane");
}

#[test]
fn a_drop_that_cannot_be_opened_says_why_and_changes_nothing() {
    let mut game = HeadlessApp::at_title();
    let with_model = straight_road("Lane", 800, "[[prop]]\nkind = \"a.glb\"\nat = [9, 9]");
    let reaching_out = with_model.replace("a.glb", "../a.glb");
    for (files, cause) in [
        (vec![("cat.png", "".to_owned())], "cat.png: this is not a level or a recording"),
        (vec![("a.replay", "hello".into())], "a.replay:1:1: this is not a recording"),
        (vec![("a.toml", straight_road("Lane", 800, "widht = 3"))], "a.toml:7:1"),
        (vec![("a.toml", " ".repeat(5 << 20))], "over the limit of 4 MB"),
        (vec![("a.toml", with_model)], "there is no such file"),
        (vec![("mod/a.toml", reaching_out), ("a.glb", "".into())], "outside the level's folder"),
    ] {
        drop_files(&mut game, files);
        assert!(game.screen_text().contains(cause), "{}", game.screen_text());
        assert_eq!(game.screen(), Some(Screen::Title));
    }
}
