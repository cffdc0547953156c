//! End-to-end tests of the real binary in a real window, with real key presses and clicks.

#![cfg(target_os = "linux")]

use std::{fs, process::Command};

use bevy::{prelude::*, window::WindowFocused};
use rearview::{
    input::{Labels, system_layout},
    profile::UserDirs,
    replay::Recording,
    sim::Outcome,
};

use super::{
    game_window::{GameWindow, start_x_server},
    levels::{CLOSE_PURSUER, straight_road},
};
use crate::{
    cli_fixture::{CliFixture, CommandOutput, project_path},
    subprocess::{rerun_command, rerun_folder, wait_for},
};

/// The newest recording. That of a run in progress can be read as far as it has been written.
fn latest_recording(cli: &CliFixture) -> Option<Recording> {
    let recordings = UserDirs::at(cli.path("home")).recordings().list();
    Recording::open(&recordings.first()?.path).ok()
}

/// Waits until the run in progress has been recorded for this many seconds more.
fn wait_for_more_recording(cli: &CliFixture, seconds: f32) {
    let recorded_seconds = || latest_recording(cli).map_or(0.0, |it| it.end().seconds());
    let target = recorded_seconds() + seconds;
    wait_for("the recording to grow", || recorded_seconds() > target);
}

/// From the title, starts "Stroll", rebinds the throttle to I, and wins. Returns the run's recording.
fn rebind_throttle_and_win(window: &mut GameWindow, cli: &CliFixture) -> Recording {
    window.navigate("Down Return", "Levels");
    window.navigate("Up Up Up Return", "Stroll");
    // L switches the lights off.
    window.navigate("l Escape", "Paused");
    window.navigate("Down Down Return", "Settings");
    window.navigate("Return", "Controls");
    window.navigate("Return", "Press a key");
    window.navigate("i", "Controls");
    window.navigate("Escape", "Settings");
    window.navigate("Escape", "Paused");
    window.navigate("Escape", "Stroll");
    // F dips the mirror.
    window.navigate("f", "Stroll");
    window.key_down("i");
    window.wait_for_result("Escaped");
    window.key_up("i");
    let win = latest_recording(cli).unwrap();
    assert_eq!(win.outcome(), Outcome::Escaped);
    assert!(
        win.controls.last().is_some_and(|last| !last.lights && last.dip),
        "a quick tap was lost"
    );
    win
}

/// From the title, loses "Trap", opens its replay, and returns to the result.
fn lose_and_watch_replay(window: &mut GameWindow) {
    window.navigate("Down Return", "Levels");
    window.navigate("Up Up Up Up Return", "Trap");
    window.wait_for_result("Caught");
    window.navigate("Down Return", "Replay of Trap");
    window.navigate("Escape", "Caught");
    window.wait_for_result("Caught");
}

#[test]
fn a_full_session_works_and_its_bindings_and_best_time_survive_a_relaunch() {
    let cli = CliFixture::new();
    cli.write("home/levels/a-lose.toml", straight_road("Trap", 800, CLOSE_PURSUER));
    cli.write("home/levels/b-win.toml", straight_road("Stroll", 32, ""));
    let mut window = GameWindow::open(&cli, &[]);
    window.wait_for_screen("Title");
    let win = rebind_throttle_and_win(&mut window, &cli);
    window.navigate("Up Up Return", "Title");
    lose_and_watch_replay(&mut window);
    window.quit_with("Up Return");
    // Both runs, and the copy of the best one.
    assert!(cli.ok(&["test", "home/replays"]).stdout.contains("3 passed"));
    let progress = cli.read("home/progress.toml");
    assert!(progress.contains("-normal"), "{progress}");

    // Wins again with the rebound key, but more slowly.
    let mut window = GameWindow::open(&cli, &["play", "home/levels/b-win.toml"]);
    window.wait_for_screen("Stroll");
    wait_for("a slower start than the first", || {
        latest_recording(&cli).is_some_and(|it| it.is_truncated && it.end() > win.end())
    });
    window.key_down("i");
    window.wait_for_result("Escaped");
    window.quit_with("Up Return");
    assert_eq!(cli.read("home/progress.toml"), progress, "the first best time should stand");
}

#[test]
fn the_game_survives_resizing_hiding_and_rescaling_and_its_recording_survives_a_kill() {
    let cli = CliFixture::new();
    cli.write("lane.toml", straight_road("Lane", 800, ""));
    let mut window = GameWindow::open(&cli, &["play", "lane.toml"]);
    window.wait_for_screen("Lane");
    for size in [["1", "1"], ["700", "200"], ["480", "360"]] {
        window.window_command("windowsize", &size);
        wait_for_more_recording(&cli, 0.5);
    }

    window.window_command("windowunmap", &[]);
    window.wait_for_screen("Paused");
    window.window_command("windowmap", &[]);
    window.focus();
    // At this window size the menu is drawn at half scale, and this pixel is on its first row.
    window.click_until([60, 120], "Lane");

    let has_size =
        |window: &GameWindow, size| window.window_command("getwindowgeometry", &[]).contains(size);
    window.set_scale_factor(2);
    wait_for("the window to double", || has_size(&window, "960x720"));
    window.navigate("Escape", "Paused");
    window.click_until([120, 240], "Lane");
    window.set_scale_factor(1);
    wait_for("the window to halve", || has_size(&window, "480x360"));

    window.key_down("w");
    wait_for_more_recording(&cli, 2.0);
    // This kills the game in the middle of the run.
    drop(window);
    assert!(latest_recording(&cli).unwrap().snapshots().last().unwrap().player().place().y > 2.0);
    let output = cli.ok(&["test", "home/replays"]);
    assert!((output.stdout + &output.stderr).contains("cut short"));
}

#[test]
fn a_missing_display_or_graphics_adapter_gives_a_one_line_error_with_advice() {
    let cli = CliFixture::new();
    fs::create_dir(cli.path("run")).unwrap();
    let assert_fails_with = |command: &mut Command, advice: &str| {
        let output = CommandOutput::of(command.env("XDG_RUNTIME_DIR", cli.path("run")));
        assert_eq!(output.status, Some(1), "{output:?}");
        assert_eq!(output.stderr.lines().count(), 1, "{output:?}");
        assert!(output.stderr.contains(advice), "{output:?}");
    };
    assert_fails_with(&mut cli.command(&["play", "chase"]), "desktop session");

    // Allows only Vulkan, and hides its drivers.
    let scenario = project_path("tests/scenarios/straight.scenario.toml");
    let mut shot = cli.command(&["shot", &scenario, "--at", "0", "--out", "a.png"]);
    shot.env("WGPU_BACKEND", "vulkan");
    shot.env("VK_DRIVER_FILES", "/none").env("VK_ICD_FILENAMES", "/none");
    assert_fails_with(&mut shot, "mesa-vulkan-drivers");
}

#[test]
fn hints_name_the_keys_of_a_french_keyboard_before_any_is_pressed() {
    if rerun_folder().is_some() {
        let mut app = App::new();
        app.init_resource::<Labels>().add_message::<WindowFocused>();
        app.add_plugins(system_layout::plugin).update();
        let line = "{throttle} {left} {brake} {right} {glance_left} {look_left}";
        let hint = app.world().resource::<Labels>().expand_placeholders(line, &default());
        return assert_eq!(hint, "[Z] [Q] [S] [D] [A] [W]");
    }
    let cli = CliFixture::new();
    let (_x_server, display) = start_x_server();
    for command in [Command::new("setxkbmap").arg("fr"), &mut rerun_command(&cli.path(""))] {
        let output = CommandOutput::of(command.env("DISPLAY", &display));
        assert_eq!(output.status, Some(0), "{output:?}");
    }
}
