//! What a modder uses while the game runs: hot reload, the list of user levels, and the free camera.

use std::fs;

use std::time::Duration;

use bevy::prelude::KeyCode::*;
use rearview::{game::GameCommand, profile::recordings::MAX_AUTOMATIC_RUNS, sim::Outcome};

use super::{headless_app::HeadlessApp, levels::straight_road};
use crate::subprocess::wait_for;

fn level_name(game: &HeadlessApp) -> &str {
    &game.drive().live.sim.level().file.name
}

#[test]
fn a_saved_level_reloads_within_a_second_and_the_car_stays_where_it_was() {
    let mut game = HeadlessApp::playing(&straight_road("Before", 800, ""));
    game.key_down(KeyW);
    game.run_for(3.0);
    game.key_up(KeyW);
    game.tap_keys(&[Escape]);
    let before = game.snapshot().player().place();
    // Saves as many editors do, by renaming a new file over the old one.
    let new_file = game.cli.write("level.tmp", straight_road("After all", 800, ""));
    fs::rename(new_file, game.cli.path("level.toml")).unwrap();
    game.run_for(0.5);
    assert_eq!(level_name(&game), "After all");
    assert!(before.y > 15.0);
    assert!(game.snapshot().player().place().distance(before) < 0.5);

    // Creating a file that the level looked for and did not find also reloads it.
    game.cli.write("cars/saloon.toml", "format = 1\nbase = \"saloon\"\n[body]\nmass = 1234\n");
    game.run_for(0.5);
    assert_eq!(game.drive().live.sim.level().player.car.body.mass, 1234.0);
}

#[test]
fn a_reload_that_puts_a_barn_or_the_goal_on_the_car_does_not_end_the_run() {
    let mut game = HeadlessApp::playing(&straight_road("Lane", 800, ""));
    game.key_down(KeyW);
    game.run_for(4.0);
    game.key_up(KeyW);
    let north = game.snapshot().player().place().y as u32;
    let barn = format!("[[prop]]\nkind = \"barn\"\nat = [0, {north}]");
    let barn_on_car = straight_road("Barn", 800, &barn);
    let goal_on_car = straight_road("Goal", north, "").replace("radius = 6", "radius = 25");
    for level in [barn_on_car, goal_on_car] {
        game.cli.write("level.toml", level);
        game.run_for(1.5);
        assert_eq!(game.snapshot().outcome, Outcome::Driving);
        assert_eq!(game.snapshot().damage(), 0.0);
    }
    assert_eq!(level_name(&game), "Goal");
}

#[test]
fn a_broken_save_shows_its_error_over_the_last_good_level() {
    let mut game = HeadlessApp::playing(&straight_road("Good", 800, ""));
    game.cli.write("level.toml", straight_road("Bad", 800, "widht = 9"));
    game.run_for(0.5);
    assert_eq!(level_name(&game), "Good");
    assert!(game.screen_text().contains("level.toml:7:1"), "{}", game.screen_text());

    game.cli.write("level.toml", straight_road("Mended", 800, "width = 9"));
    game.run_for(0.5);
    assert_eq!(level_name(&game), "Mended");
    assert!(!game.screen_text().contains("level.toml"));
}

#[test]
fn an_edited_run_sets_no_best_time_and_is_recorded_before_and_after_the_edit() {
    let mut game = HeadlessApp::playing(&straight_road("Far", 800, ""));
    game.key_down(KeyW);
    game.run_for(2.0);
    game.cli.write("level.toml", straight_road("Nearer", 30, ""));
    game.run_for(6.0);
    assert_eq!(game.snapshot().outcome, Outcome::Escaped);
    game.send_command(GameCommand::ToTitle);
    assert!(!game.cli.path("home/progress.toml").exists());
    let report = game.cli.ok(&["test", "home/replays"]).stdout;
    assert!(report.contains("2 passed") && report.contains("escaped"), "{report}");

    // The second recording's controls escape only from where the car was at the edit, so a scenario that
    // borrows them must start from there too.
    let recordings = game.recordings();
    let after_edit =
        recordings.iter().find(|path| path.to_string_lossy().contains("nearer")).unwrap();
    let scenario = format!(
        "format = 1\nlevel = 'level.toml'\nseconds = 60\ncontrols = {after_edit:?}\n\
         expect = [{{ outcome = 'escaped' }}]"
    );
    game.cli.write("rest.scenario.toml", scenario);
    game.cli.ok(&["test", "rest.scenario.toml"]);
}

#[test]
fn a_broken_mod_is_listed_with_its_error_and_other_mods_still_play() {
    let mut game = HeadlessApp::at_title();
    game.cli.write("home/levels/a/level.toml", straight_road("Broken", 800, "width = \"wide\""));
    game.cli.write("home/levels/b/väg.toml", straight_road("Skogsväg é", 800, ""));
    // Opens the list of levels.
    game.tap_keys(&[ArrowDown, Enter]);
    wait_for("the previews", || {
        game.run_frame(Duration::ZERO);
        !game.state().is_loading_previews()
    });
    for entry in game.state().levels.iter() {
        let is_broken = entry.stem.starts_with('a');
        assert_eq!(entry.preview.wait().is_ok(), !is_broken);
    }
    // Wraps round from the top of the list to the broken level.
    game.tap_keys(&[ArrowUp, ArrowUp, ArrowUp, ArrowUp]);
    assert!(game.screen_text().contains("`width` must be a number"), "{}", game.screen_text());
    // Tries to play that one, and then plays the next.
    game.tap_keys(&[Enter, ArrowDown, Enter]);
    assert_eq!(level_name(&game), "Skogsväg é");
}

#[test]
fn the_free_camera_shows_its_position_and_pauses_the_run() {
    let mut game = HeadlessApp::playing(&straight_road("Lane", 800, ""));
    game.tap_keys(&[F3]);
    assert!(game.screen_text().contains("at = [0, -14]"), "{}", game.screen_text());
    game.key_down(KeyD);
    game.run_for(1.0);
    assert!(game.screen_text().contains("at = [30, -14]"), "{}", game.screen_text());
    assert_eq!(game.snapshot().tick.0, 0);
}

#[test]
fn recordings_made_by_hot_reloads_evict_no_earlier_run() {
    let mut game = HeadlessApp::playing(&straight_road("Lane", 800, ""));
    // With the run in progress, this reaches the limit on automatic recordings.
    for _ in 1..MAX_AUTOMATIC_RUNS {
        game.run_for(0.1);
        game.send_command(GameCommand::Restart);
    }
    let earlier = game.recordings();
    assert_eq!(earlier.len(), MAX_AUTOMATIC_RUNS - 1);
    for edit in 1..=20 {
        game.cli.write("level.toml", straight_road("Lane", 800, &"#".repeat(edit)));
        game.run_for(0.5);
    }
    game.send_command(GameCommand::ToTitle);
    assert!(game.recordings().len() >= earlier.len() + 20);
    assert!(earlier.iter().all(|path| path.exists()));
}
