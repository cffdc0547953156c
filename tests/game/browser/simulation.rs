//! The browser build simulates and reflects as the desktop build does.

use std::fs;

use bevy::math::{UVec2, uvec2};
use rearview::{
    game::NIGHTS,
    replay::{ProcessorFamily, Recording, Run},
};

use super::chromium::Chromium;
use crate::{
    cli_fixture::project_path,
    playing::levels::straight_road,
    rendering::{
        car_mirrors::{CLEAR_SPOTS, assert_accurate},
        geometry::FrameGeometry,
        scene::beacon,
        screenshot::Screenshot,
    },
};

/// The game verifies each recording that it opens, and says so if one does not repeat.
#[test]
#[ignore = "needs the site; run scripts/test-web"]
fn the_shipped_recordings_verify_and_one_that_was_altered_does_not() {
    let browser = Chromium::new();
    browser.open("", "Title");
    let files = fs::read_dir(project_path("tests/nights")).unwrap().map(|it| it.unwrap().path());
    let recordings: Vec<_> = files.filter(|path| Recording::matches_extension(path)).collect();
    assert!(recordings.len() >= 5);
    for path in &recordings {
        browser.drop_file(path);
        let name = Recording::open(path).unwrap().prepared.level.file.name.clone();
        browser.wait_for_screen(&format!("Replay of {name}"));
        assert_eq!(browser.take_warnings(), "", "{name}");
    }
    let text = fs::read_to_string(&recordings[0]).unwrap();
    let altered = text.replacen("\"difficulty\":\"normal\"", "\"difficulty\":\"hard\"", 1);
    browser.drop_file(browser.cli.write("altered.replay", altered));
    browser.wait_for_warning("diverges from the recording");
}

/// The winning runs touch nothing but other cars.
#[test]
#[ignore = "needs the site; run scripts/test-web"]
fn runs_that_crash_through_the_scenery_on_the_desktop_repeat_in_the_browser() {
    if !ProcessorFamily::CURRENT.agrees_with(ProcessorFamily::Wasm) {
        return;
    }
    let browser = Chromium::new();
    browser.open("", "Title");
    for night in NIGHTS {
        let swerve = "driver = \"bot\"\n[[input]]\nat = 15\nthrottle = 1\nsteer = 0.25\n";
        let scenario = format!("format = 1\nlevel = \"{night}\"\nseconds = 60\n{swerve}");
        let run = Run::open(&browser.cli.write("swerve.scenario.toml", scenario), None).unwrap();
        let (text, last) = run.record();
        assert!(last.player().damage.total > 0.0, "{night}");
        browser.drop_file(browser.cli.write(&format!("{night}.replay"), text));
        browser.wait_for_screen(&format!("Replay of {}", run.level().file.name));
        assert_eq!(browser.take_warnings(), "", "{night}");
    }
}

#[test]
#[ignore = "needs the site; run scripts/test-web"]
fn each_mirror_shows_its_beacon_where_the_law_of_reflection_puts_it() {
    const SIZE: UVec2 = uvec2(1280, 720);
    let browser = Chromium::new();
    let cli = &browser.cli;
    let level =
        |props: &str| straight_road("Yard", 800, &format!("[terrain]\nrelief = 0\n{props}"));
    cli.write("yard.toml", level(""));
    cli.write("yard.scenario.toml", "format = 1\nlevel = \"yard.toml\"\nseconds = 3\n");
    let shot = [
        "shot",
        "yard.scenario.toml",
        "--at",
        "3",
        "--size",
        "1280x720",
        "--out",
        "a.png",
        "--json",
    ];
    let geometry: FrameGeometry = serde_json::from_str(&cli.ok(&shot).stdout).unwrap();
    let beacons = CLEAR_SPOTS.map(|(name, uv)| geometry.point_seen_at(name, uv, 20.0));
    let path = cli.write("yard.toml", level(&beacons.map(|at| beacon(at, 0.35)).concat()));

    // Chooses `low` in place of "auto", which would draw fewer pixels here.
    browser.open("", "Title");
    browser.navigate("Up Enter", "Settings");
    browser.navigate("Down Enter", "Picture");
    browser.navigate("Right", "Picture");
    browser.drop_file(path);
    browser.wait_for_screen("Yard");
    browser.wait_for_frames(60);
    browser.resize(SIZE);
    browser.wait_for_frames(6);
    assert_accurate(&Screenshot { image: browser.screenshot(), geometry }, beacons, "browser");
}
