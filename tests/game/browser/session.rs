//! Playing in the browser from the title on, and what the browser keeps.

use std::fs;

use rearview::{
    game::LevelId,
    replay::{ProcessorFamily, Recording},
    sim::Outcome,
};
use serde_json::json;

use super::chromium::{Chromium, SMALL_WINDOW};
use crate::{
    playing::levels::{CLOSE_PURSUER, straight_road},
    subprocess::wait_for,
};

/// Waits for a recording to be downloaded, and reads it.
fn downloaded_recording(browser: &Chromium) -> Recording {
    let find = || {
        let files = fs::read_dir(browser.cli.path("downloads")).ok()?;
        files.flatten().map(|file| file.path()).find(|path| Recording::matches_extension(path))
    };
    wait_for("the download", || find().is_some());
    Recording::open(&find().unwrap()).unwrap()
}

/// From the title, switches over the setting that is this many rows from the end, and returns.
fn change_setting(browser: &Chromium, rows_from_end: usize) {
    browser.navigate("Up Enter", "Settings");
    browser.navigate(&format!("{}Enter Escape", "Up ".repeat(rows_from_end)), "Title");
}

#[test]
#[ignore = "needs the site; run scripts/test-web"]
fn a_whole_session_survives_a_reload_and_its_recording_verifies_on_the_desktop() {
    let browser = Chromium::new();
    browser.open("", "Title");
    browser.navigate("Up Enter", "Settings");
    browser.navigate("Enter", "Controls");
    browser.navigate("Enter", "Press a key");
    browser.navigate("i", "Controls");
    browser.navigate("Escape", "Settings");
    browser.navigate("Escape", "Title");
    browser.navigate("Down Down Enter", "Levels");
    browser.navigate("Enter", "The quiet road");
    assert_eq!(browser.evaluate("location.search"), "?level=night-1");

    // Drives into a wall with a pursuer behind.
    let trap = format!("{CLOSE_PURSUER}[[prop]]\nkind = \"barn\"\nat = [0, 24]");
    browser.drop_file(browser.cli.write("trap.toml", straight_road("Trap", 800, &trap)));
    browser.wait_for_screen("Trap");
    browser.key("keyDown", "i");
    browser.navigate("f", "Trap");
    browser.wait_for_result("Caught");
    browser.key("keyUp", "i");
    browser.navigate("Down Enter", "Replay of Trap");
    browser.navigate("Escape", "Caught");

    browser.open("", "Title");
    browser.navigate("Down Down Down Enter", "Replays");
    browser.navigate("Enter", "Replay");
    browser.navigate("Down Down Enter", "Replay");
    let recording = downloaded_recording(&browser);
    assert_eq!(
        (recording.processor, recording.outcome()),
        (ProcessorFamily::Wasm, Outcome::Caught)
    );
    assert!(recording.snapshots().last().is_some_and(|it| it.dip && it.player().place().y > 10.0));
    if ProcessorFamily::CURRENT.agrees_with(ProcessorFamily::Wasm) {
        assert!(browser.cli.ok(&["test", "downloads"]).stdout.contains("1 passed"));
    }

    // The new key still drives, and the win is still there after another reload.
    browser.drop_file(browser.cli.write("stroll.toml", straight_road("Stroll", 20, "")));
    browser.wait_for_screen("Stroll");
    browser.key("keyDown", "i");
    browser.wait_for_result("Escaped");
    browser.open("", "Title");
    assert!(browser.stored("progress.toml").contains("-normal"));
    assert_eq!(browser.take_warnings(), "");
}

#[test]
#[ignore = "needs the site; run scripts/test-web"]
fn a_hidden_tab_pauses_and_two_tabs_keep_each_others_settings() {
    let browser = Chromium::new();
    let (level, _) = LevelId::Endless { seed: 4711, round: 0 }.load();
    browser.open("?endless=4711", &level.unwrap().file.name);
    let first_tab =
        browser.devtools("Target.getTargetInfo", json!({}))["targetInfo"]["targetId"].take();
    let second_tab = browser.webdriver("window/new", json!({ "type": "tab" }))["handle"].take();
    browser.webdriver("window", json!({ "handle": second_tab }));
    browser.resize(SMALL_WINDOW);
    browser.open("", "Title");
    change_setting(&browser, 2);

    browser.webdriver("window", json!({ "handle": first_tab }));
    browser.wait_for_screen("Paused");
    browser.navigate("Up Enter", "Title");
    change_setting(&browser, 3);
    browser.open("", "Title");
    let settings = browser.stored("settings.toml");
    assert!(
        settings.contains("mph = true") && settings.contains("right_hand_drive = true"),
        "{settings}"
    );
}

#[test]
#[ignore = "needs the site; run scripts/test-web"]
fn a_full_store_gets_a_message_and_the_change_lasts_for_the_visit() {
    let browser = Chromium::new();
    browser.devtools(
        "Storage.overrideQuotaForOrigin",
        json!({ "origin": browser.origin, "quotaSize": 1 }),
    );
    browser.open("", "Title");
    change_setting(&browser, 2);
    browser.wait_for_warning("its storage is full");
    assert!(browser.stored("settings.toml").contains("mph = true"));
}

#[test]
#[ignore = "needs the site; run scripts/test-web"]
fn a_blocked_store_gets_a_message_and_the_run_can_still_be_watched() {
    let browser =
        Chromium::with(&[], json!({ "profile.default_content_setting_values.cookies": 2 }));
    browser.open("", "Title");
    browser.wait_for_warning("its storage is blocked");
    browser.drop_file(browser.cli.write("trap.toml", straight_road("Trap", 800, CLOSE_PURSUER)));
    browser.wait_for_result("Caught");
    browser.navigate("Down Enter", "Replay of Trap");
}
