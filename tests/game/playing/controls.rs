//! Driving a run with the keyboard or a gamepad: input timing, frame rates, pausing and retrying.

use std::time::Duration;

use bevy::prelude::{GamepadAxis, GamepadButton, KeyCode::*};
use rearview::{
    game::{GameCommand, Screen},
    level::spec::Beams,
    replay::Recording,
    sim::{EventKind, Outcome, StateHash},
    units::Tick,
};

use super::{
    headless_app::HeadlessApp,
    levels::{CLOSE_PURSUER, straight_road},
};

/// Plays three seconds of fixed key presses, in frames of this length. Returns the simulation's hash
/// after each tenth of a second.
fn hashes_of_scripted_run(game: &mut HeadlessApp, frame_length: Duration) -> Vec<StateHash> {
    let mut hashes = Vec::new();
    for tenth in 0..30 {
        match tenth {
            0 => game.key_down(KeyW),
            8 => game.key_down(KeyD),
            12 => game.key_up(KeyD),
            15 => game.key_down(KeyL),
            16 => game.key_up(KeyL),
            20 => game.key_up(KeyW),
            22 => game.key_down(Space),
            29 => game.key_up(Space),
            _ => {}
        }
        while game.drive().live.sim.snapshot().tick < Tick(6 * (tenth + 1)) {
            game.run_frame(frame_length);
        }
        hashes.push(game.drive().live.sim.hash());
    }
    hashes
}

#[test]
fn the_same_keys_give_the_same_run_at_any_frame_rate_after_a_restart_and_in_another_process() {
    let mut game = HeadlessApp::playing(&straight_road("Lane", 800, CLOSE_PURSUER));
    let at_60_fps = hashes_of_scripted_run(&mut game, Tick::DURATION);
    assert!(game.snapshot().player().place().length() > 8.0);
    // 20 and 240 frames a second.
    for frame_length in [Tick::DURATION * 3, Tick::DURATION / 4 + Duration::from_nanos(1)] {
        game.send_command(GameCommand::Restart);
        assert_eq!(hashes_of_scripted_run(&mut game, frame_length), at_60_fps, "{frame_length:?}");
    }
    game.send_command(GameCommand::ToTitle);
    assert_eq!(game.recordings().len(), 3);
    game.cli.ok(&["test", "home/replays"]);
}

#[test]
fn a_tap_within_one_frame_is_not_lost() {
    let mut game = HeadlessApp::playing(&straight_road("Lane", 800, ""));
    game.tap_keys(&[KeyL, KeyW]);
    game.run_for(0.2);
    assert_eq!(game.snapshot().player().beams, Beams::Dark);
    assert!(game.snapshot().player().rolled > 0.005);
}

#[test]
fn a_very_long_frame_does_not_fast_forward_the_run() {
    let mut game = HeadlessApp::playing(&straight_road("Lane", 800, CLOSE_PURSUER));
    game.run_frame(Duration::from_secs(5));
    assert!(game.snapshot().tick <= Tick(15));
}

#[test]
fn a_gamepad_gives_analogue_control_and_unplugging_it_pauses_and_releases_the_controls() {
    let mut game = HeadlessApp::playing(&straight_road("Lane", 800, ""));
    let gamepad = game.connect_gamepad();
    game.set_button(gamepad, GamepadButton::RightTrigger2, 0.525);
    game.set_axis(gamepad, GamepadAxis::LeftStickX, -0.08);
    game.run_for(1.0);
    let car = *game.snapshot().player();
    assert!((car.throttle - 0.5).abs() < 0.05 && car.speed() > 1.0, "{car:?}");
    assert!(car.steer.abs() < 1e-4, "the dead zone let {} through", car.steer);

    game.set_axis(gamepad, GamepadAxis::LeftStickX, -0.5);
    game.tap_buttons(gamepad, &[GamepadButton::West]);
    game.run_for(0.5);
    assert!((-0.3..-0.1).contains(&game.snapshot().player().steer));
    assert!(game.snapshot().dip);

    game.disconnect_gamepad(gamepad);
    assert_eq!(game.screen(), Some(Screen::Pause));
    let paused_at = game.snapshot().tick;
    game.run_for(1.0);
    assert_eq!(game.snapshot().tick, paused_at);

    game.tap_keys(&[Enter]);
    game.run_for(0.5);
    let car = *game.snapshot().player();
    assert!(car.throttle == 0.0 && car.steer.abs() < 0.02, "{car:?}");
}

#[test]
fn a_retry_resumes_at_the_checkpoint_and_its_recording_covers_the_whole_run() {
    let checkpoint_and_barn =
        "[[checkpoint]]\nat = [0, 60]\n[[prop]]\nkind = \"barn\"\nat = [0, 420]";
    let mut game = HeadlessApp::playing(&straight_road("Lane", 800, checkpoint_and_barn));
    game.key_down(KeyW);
    game.run_for(23.0);
    assert_eq!(game.snapshot().outcome, Outcome::Wrecked);
    assert_eq!(game.screen(), Some(Screen::Result));
    assert!(game.screen_text().contains("crash"), "{}", game.screen_text());

    game.tap_keys(&[KeyR]);
    let car = *game.snapshot().player();
    assert!((car.place().y - 50.0).abs() < 1.0 && car.speed() > 10.0, "{car:?}");
    game.run_for(3.0);
    game.send_command(GameCommand::ToTitle);

    let retry = Recording::open(&game.recordings()[0]).unwrap();
    assert_eq!(retry.verify(), Ok(()));
    let mut checkpoints = retry.events.iter().filter(|event| event.kind() == EventKind::Checkpoint);
    assert!(checkpoints.any(|event| event.tick.after(1.0) < retry.end()));
}
