use std::fs;

use bevy::prelude::KeyCode::*;
use rearview::{game::GameCommand, profile::recordings::MOST_AUTOMATIC, sim::Outcome};

use super::{headless_app::HeadlessApp, lane};

fn name(headless: &HeadlessApp) -> &str {
    &headless.drive().live.sim.level().file.name
}

#[test]
fn a_save_is_on_screen_within_a_second_with_the_car_where_it_was() {
    let mut headless = HeadlessApp::new(Some(&lane("Before", 800, "")));
    headless.key(KeyW, true);
    headless.pass(3.0);
    headless.key(KeyW, false);
    headless.tap(&[Escape]);
    let was = headless.snapshot().player().place();
    fs::rename(
        headless.cli.write("level.tmp", lane("After all", 800, "")),
        headless.cli.path("level.toml"),
    )
    .unwrap();
    headless.pass(0.5);
    assert_eq!(name(&headless), "After all");
    assert!(was.y > 15.0 && headless.snapshot().player().place().distance(was) < 0.5);

    // A file that the level looked for and did not find counts too.
    headless.cli.write("cars/saloon.toml", "format = 1\nbase = \"saloon\"\n[body]\nmass = 1234\n");
    headless.pass(0.5);
    assert_eq!(headless.drive().live.sim.level().player.car.body.mass, 1234.0);
}

#[test]
fn a_save_never_ends_the_run_by_itself() {
    let mut headless = HeadlessApp::new(Some(&lane("Lane", 800, "")));
    headless.key(KeyW, true);
    headless.pass(4.0);
    headless.key(KeyW, false);
    let north = headless.snapshot().player().place().y as u32;
    let barn = format!("[[prop]]\nkind = \"barn\"\nat = [0, {north}]");
    for level in
        [lane("Barn", 800, &barn), lane("Goal", north, "").replace("radius = 6", "radius = 25")]
    {
        headless.cli.write("level.toml", level);
        headless.pass(1.5);
        assert_eq!(
            (headless.snapshot().outcome, headless.snapshot().damage),
            (Outcome::Driving, 0.0)
        );
    }
    assert_eq!(name(&headless), "Goal");
}

#[test]
fn a_broken_save_shows_its_error_over_the_last_good_level() {
    let mut headless = HeadlessApp::new(Some(&lane("Good", 800, "")));
    headless.cli.write("level.toml", lane("Bad", 800, "widht = 9"));
    headless.pass(0.5);
    assert_eq!(name(&headless), "Good");
    assert!(headless.words().contains("level.toml:7:1"), "{}", headless.words());
    headless.cli.write("level.toml", lane("Mended", 800, "width = 9"));
    headless.pass(0.5);
    assert!(name(&headless) == "Mended" && !headless.words().contains("level.toml"));
}

#[test]
fn an_edited_run_sets_no_record_and_is_recorded_on_both_sides_of_the_edit() {
    let mut headless = HeadlessApp::new(Some(&lane("Far", 800, "")));
    headless.key(KeyW, true);
    headless.pass(2.0);
    headless.cli.write("level.toml", lane("Nearer", 30, ""));
    headless.pass(6.0);
    assert_eq!(headless.snapshot().outcome, Outcome::Escaped);
    headless.order(GameCommand::ToTitle);
    assert!(!headless.cli.path("home/progress.toml").exists());
    let said = headless.cli.ok(&["test", "home/replays"]).out;
    assert!(said.contains("2 passed") && said.contains("escaped"), "{said}");

    // Its controls escape only from where the edit found the car.
    let rest = headless.recordings().into_iter().find(|it| it.to_string_lossy().contains("nearer"));
    let scenario = format!(
        "format = 1\nlevel = 'level.toml'\nseconds = 60\ncontrols = {:?}\n\
         expect = [{{ outcome = 'escaped' }}]",
        rest.unwrap()
    );
    headless.cli.write("rest.scenario.toml", scenario);
    headless.cli.ok(&["test", "rest.scenario.toml"]);
}

#[test]
fn a_broken_mod_is_listed_with_its_error_and_harms_no_other() {
    let mut headless = HeadlessApp::new(None);
    headless.cli.write("home/levels/a/level.toml", lane("Broken", 800, "width = \"wide\""));
    headless.cli.write("home/levels/b/väg.toml", lane("Skogsväg é", 800, ""));
    headless.tap(&[ArrowDown, Enter]);
    headless
        .game()
        .levels
        .iter()
        .for_each(|entry| assert!(entry.preview.wait().is_ok() != entry.stem.starts_with('a')));
    headless.tap(&[ArrowUp, ArrowUp, ArrowUp, ArrowUp]);
    assert!(headless.words().contains("`width` must be a number"), "{}", headless.words());
    headless.tap(&[Enter, ArrowDown, Enter]);
    assert_eq!(name(&headless), "Skogsväg é");
}

#[test]
fn the_free_camera_shows_where_it_is_and_holds_the_run() {
    let mut headless = HeadlessApp::new(Some(&lane("Lane", 800, "")));
    headless.tap(&[F3]);
    assert!(headless.words().contains("at = [0, -14]"), "{}", headless.words());
    headless.key(KeyD, true);
    headless.pass(1.0);
    assert!(headless.words().contains("at = [30, -14]"), "{}", headless.words());
    assert_eq!(headless.snapshot().tick.0, 0);
}

#[test]
fn hot_reloads_push_out_no_earlier_run() {
    let mut headless = HeadlessApp::new(Some(&lane("Lane", 800, "")));
    for _ in 1..MOST_AUTOMATIC {
        headless.pass(0.1);
        headless.order(GameCommand::Restart);
    }
    let earlier = headless.recordings();
    assert_eq!(earlier.len(), MOST_AUTOMATIC - 1);
    for edit in 1..=20 {
        headless.cli.write("level.toml", lane("Lane", 800, &"#".repeat(edit)));
        headless.pass(0.5);
    }
    headless.order(GameCommand::ToTitle);
    assert!(headless.recordings().len() >= earlier.len() + 20);
    assert!(earlier.iter().all(|path| path.exists()));
}
