//! The page round the game: its size, its messages, its links and its canvas.

use std::{fs, io::Write};

use bevy::math::uvec2;
use flate2::{Compression, write::GzEncoder};
use serde_json::json;

use super::chromium::{Chromium, site};
use crate::{cli_fixture::project_path, subprocess::wait_for};

#[test]
#[ignore = "needs the site; run scripts/test-web"]
fn the_whole_site_is_at_most_8_mb_gzipped() {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    for file in fs::read_dir(site()).unwrap() {
        gzip.write_all(&fs::read(file.unwrap().path()).unwrap()).unwrap();
    }
    let bytes = gzip.finish().unwrap().len();
    assert!(bytes <= 8_000_000, "{bytes} bytes");
}

#[test]
#[ignore = "needs the site; run scripts/test-web"]
fn a_browser_without_webgl2_is_told_so_and_downloads_no_game() {
    let browser = Chromium::with(&["--disable-webgl2"], json!({}));
    browser.go_to("");
    wait_for("the message", || browser.cover_text().contains("needs WebGL2"));
    assert!(!browser.cli.read("server.log").contains(".data"));
}

#[test]
#[ignore = "needs the site; run scripts/test-web"]
fn a_slow_download_shows_its_progress() {
    let browser = Chromium::new();
    browser.devtools("Network.enable", json!({}));
    let slow = json!({ "offline": false, "latency": 0, "downloadThroughput": 1e6, "uploadThroughput": -1 });
    browser.devtools("Network.emulateNetworkConditions", slow);
    browser.go_to("");
    for range in [0.01..0.5, 0.5..1.0] {
        wait_for("the bar", || {
            range.contains(&browser.evaluate("progress.value").as_f64().unwrap())
        });
    }
    browser.wait_for_screen("Title");
}

#[test]
#[ignore = "needs the site; run scripts/test-web"]
fn the_canvas_follows_the_window_and_its_pixel_ratio() {
    let browser = Chromium::with(&["--force-device-scale-factor=2"], json!({}));
    browser.open("?level=Night-2", "The timber road");
    for size in [uvec2(300, 120), uvec2(190, 210)] {
        browser.resize(size);
        wait_for("the canvas", || browser.evaluate("[game.width, game.height]") == json!(size * 2));
    }
    assert_eq!(browser.take_warnings(), "");
}

#[test]
#[ignore = "needs the site; run scripts/test-web"]
fn a_bad_link_gives_the_title_with_the_reason_and_a_mods_folder_can_be_dropped_there() {
    let browser = Chromium::new();
    for (query, reason) in
        [("?level=nigt-1", "did you mean `night-1`"), ("?endless=-3", "whole number")]
    {
        browser.open(query, "Title");
        browser.wait_for_warning(reason);
    }
    browser.drop_file(project_path("examples/mod"));
    browser.wait_for_screen("Last fare");
}
