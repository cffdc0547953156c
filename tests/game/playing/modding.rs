use std::fs;

use bevy::prelude::KeyCode::*;
use rearview::{game::Order, sim::Outcome, store::recordings::MOST_AUTOMATIC};

use super::{cockpit::Cockpit, lane};

fn name(cockpit: &Cockpit) -> &str {
    &cockpit.drive().live.sim.level().file.name
}

#[test]
fn a_save_is_on_screen_within_a_second_with_the_car_where_it_was() {
    let mut cockpit = Cockpit::new(Some(&lane("Before", 800, "")));
    cockpit.key(KeyW, true);
    cockpit.pass(3.0);
    cockpit.key(KeyW, false);
    cockpit.tap(&[Escape]);
    let was = cockpit.snapshot().player().place();
    fs::rename(
        cockpit.desk.write("level.tmp", lane("After all", 800, "")),
        cockpit.desk.path("level.toml"),
    )
    .unwrap();
    cockpit.pass(0.5);
    assert_eq!(name(&cockpit), "After all");
    assert!(was.y > 15.0 && cockpit.snapshot().player().place().distance(was) < 0.5);

    // A file that the level looked for and did not find counts too.
    cockpit.desk.write("cars/saloon.toml", "format = 1\nbase = \"saloon\"\n[body]\nmass = 1234\n");
    cockpit.pass(0.5);
    assert_eq!(cockpit.drive().live.sim.level().player.car.body.mass, 1234.0);
}

#[test]
fn a_save_never_ends_the_run_by_itself() {
    let mut cockpit = Cockpit::new(Some(&lane("Lane", 800, "")));
    cockpit.key(KeyW, true);
    cockpit.pass(4.0);
    cockpit.key(KeyW, false);
    let north = cockpit.snapshot().player().place().y as u32;
    let barn = format!("[[prop]]\nkind = \"barn\"\nat = [0, {north}]");
    for level in
        [lane("Barn", 800, &barn), lane("Goal", north, "").replace("radius = 6", "radius = 25")]
    {
        cockpit.desk.write("level.toml", level);
        cockpit.pass(1.5);
        assert_eq!(
            (cockpit.snapshot().outcome, cockpit.snapshot().damage),
            (Outcome::Driving, 0.0)
        );
    }
    assert_eq!(name(&cockpit), "Goal");
}

#[test]
fn a_broken_save_shows_its_error_over_the_last_good_level() {
    let mut cockpit = Cockpit::new(Some(&lane("Good", 800, "")));
    cockpit.desk.write("level.toml", lane("Bad", 800, "widht = 9"));
    cockpit.pass(0.5);
    assert_eq!(name(&cockpit), "Good");
    assert!(cockpit.words().contains("level.toml:7:1"), "{}", cockpit.words());
    cockpit.desk.write("level.toml", lane("Mended", 800, "width = 9"));
    cockpit.pass(0.5);
    assert!(name(&cockpit) == "Mended" && !cockpit.words().contains("level.toml"));
}

#[test]
fn an_edited_run_sets_no_record_and_is_recorded_on_both_sides_of_the_edit() {
    let mut cockpit = Cockpit::new(Some(&lane("Far", 800, "")));
    cockpit.key(KeyW, true);
    cockpit.pass(2.0);
    cockpit.desk.write("level.toml", lane("Nearer", 30, ""));
    cockpit.pass(6.0);
    assert_eq!(cockpit.snapshot().outcome, Outcome::Escaped);
    cockpit.order(Order::ToTitle);
    assert!(!cockpit.desk.path("home/progress.toml").exists());
    let said = cockpit.desk.ok(&["test", "home/replays"]).out;
    assert!(said.contains("2 passed") && said.contains("escaped"), "{said}");

    // Its controls escape only from where the edit found the car.
    let rest = cockpit.recordings().into_iter().find(|it| it.to_string_lossy().contains("nearer"));
    let scenario = format!(
        "format = 1\nlevel = 'level.toml'\nseconds = 60\ncontrols = {:?}\n\
         expect = [{{ outcome = 'escaped' }}]",
        rest.unwrap()
    );
    cockpit.desk.write("rest.scenario.toml", scenario);
    cockpit.desk.ok(&["test", "rest.scenario.toml"]);
}

#[test]
fn a_broken_mod_is_listed_with_its_error_and_harms_no_other() {
    let mut cockpit = Cockpit::new(None);
    cockpit.desk.write("home/levels/a/level.toml", lane("Broken", 800, "width = \"wide\""));
    cockpit.desk.write("home/levels/b/väg.toml", lane("Skogsväg é", 800, ""));
    cockpit.tap(&[ArrowDown, Enter]);
    cockpit
        .game()
        .levels
        .iter()
        .for_each(|entry| assert!(entry.preview.wait().is_ok() != entry.stem.starts_with('a')));
    cockpit.tap(&[ArrowUp, ArrowUp, ArrowUp, ArrowUp]);
    assert!(cockpit.words().contains("`width` must be a number"), "{}", cockpit.words());
    cockpit.tap(&[Enter, ArrowDown, Enter]);
    assert_eq!(name(&cockpit), "Skogsväg é");
}

#[test]
fn the_free_camera_shows_where_it_is_and_holds_the_run() {
    let mut cockpit = Cockpit::new(Some(&lane("Lane", 800, "")));
    cockpit.tap(&[F3]);
    assert!(cockpit.words().contains("at = [0, -14]"), "{}", cockpit.words());
    cockpit.key(KeyD, true);
    cockpit.pass(1.0);
    assert!(cockpit.words().contains("at = [30, -14]"), "{}", cockpit.words());
    assert_eq!(cockpit.snapshot().tick.0, 0);
}

#[test]
fn hot_reloads_push_out_no_earlier_run() {
    let mut cockpit = Cockpit::new(Some(&lane("Lane", 800, "")));
    for _ in 1..MOST_AUTOMATIC {
        cockpit.pass(0.1);
        cockpit.order(Order::Restart);
    }
    let earlier = cockpit.recordings();
    assert_eq!(earlier.len(), MOST_AUTOMATIC - 1);
    for edit in 1..=20 {
        cockpit.desk.write("level.toml", lane("Lane", 800, &"#".repeat(edit)));
        cockpit.pass(0.5);
    }
    cockpit.order(Order::ToTitle);
    assert!(cockpit.recordings().len() >= earlier.len() + 20);
    assert!(earlier.iter().all(|path| path.exists()));
}
