use std::time::Duration;

use bevy::prelude::{GamepadAxis, GamepadButton, KeyCode::*};
use rearview::{
    game::{GameCommand, Screen},
    level::spec::Beams,
    replay::Recording,
    sim::{EventKind, Outcome, StateHash},
    units::Tick,
};

use super::{PURSUER, headless_app::HeadlessApp, lane};

/// Three seconds of the same keys, in frames of this length, with the hash after each tenth.
fn hashes(headless: &mut HeadlessApp, frame: Duration) -> Vec<StateHash> {
    let tenth = |tenth: u32| {
        for (at, key, down) in [
            (0, KeyW, true),
            (8, KeyD, true),
            (12, KeyD, false),
            (15, KeyL, true),
            (16, KeyL, false),
            (20, KeyW, false),
            (22, Space, true),
            (29, Space, false),
        ] {
            if at == tenth {
                headless.key(key, down);
            }
        }
        while headless.drive().live.sim.snapshot().tick < Tick(6 * (tenth + 1)) {
            headless.frame(frame);
        }
        headless.drive().live.sim.hash()
    };
    (0..30).map(tenth).collect()
}

#[test]
fn the_same_keys_give_the_same_run_at_any_frame_rate_after_a_restart_and_in_another_process() {
    let mut headless = HeadlessApp::new(Some(&lane("Lane", 800, PURSUER)));
    let at_sixty = hashes(&mut headless, Tick::DURATION);
    assert!(headless.snapshot().player().place().length() > 8.0);
    for frame in [Tick::DURATION * 3, Tick::DURATION / 4 + Duration::from_nanos(1)] {
        headless.order(GameCommand::Restart);
        assert_eq!(hashes(&mut headless, frame), at_sixty, "{frame:?}");
    }
    headless.order(GameCommand::ToTitle);
    assert_eq!(headless.recordings().len(), 3);
    headless.cli.ok(&["test", "home/replays"]);
}

#[test]
fn a_tap_within_one_frame_is_not_lost() {
    let mut headless = HeadlessApp::new(Some(&lane("Lane", 800, "")));
    headless.tap(&[KeyL, KeyW]);
    headless.pass(0.2);
    assert_eq!(headless.snapshot().player().beams, Beams::Dark);
    assert!(headless.snapshot().player().rolled > 0.005);
}

#[test]
fn a_stall_does_not_fast_forward_the_run() {
    let mut headless = HeadlessApp::new(Some(&lane("Lane", 800, PURSUER)));
    headless.frame(Duration::from_secs(5));
    assert!(headless.snapshot().tick <= Tick(15));
}

#[test]
fn a_gamepad_drives_finely_and_unplugging_it_pauses_and_lets_go() {
    let mut headless = HeadlessApp::new(Some(&lane("Lane", 800, "")));
    let pad = headless.plug();
    headless.press(pad, GamepadButton::RightTrigger2, 0.525);
    headless.lean(pad, GamepadAxis::LeftStickX, -0.08);
    headless.pass(1.0);
    let car = *headless.snapshot().player();
    assert!((car.throttle - 0.5).abs() < 0.05 && car.speed() > 1.0, "{car:?}");
    assert!(car.steer.abs() < 1e-4, "the dead zone let {} through", car.steer);

    headless.lean(pad, GamepadAxis::LeftStickX, -0.5);
    headless.click(pad, &[GamepadButton::West]);
    headless.pass(0.5);
    assert!((-0.3..-0.1).contains(&headless.snapshot().player().steer) && headless.snapshot().dip);

    headless.unplug(pad);
    assert_eq!(headless.screen(), Some(Screen::Pause));
    let paused_at = headless.snapshot().tick;
    headless.pass(1.0);
    assert_eq!(headless.snapshot().tick, paused_at);
    headless.tap(&[Enter]);
    headless.pass(0.5);
    let car = *headless.snapshot().player();
    assert!(car.throttle == 0.0 && car.steer.abs() < 0.02, "{car:?}");
}

#[test]
fn a_retry_goes_on_from_the_checkpoint_and_its_recording_is_whole() {
    let wall = "[[checkpoint]]\nat = [0, 60]\n[[prop]]\nkind = \"barn\"\nat = [0, 420]";
    let mut headless = HeadlessApp::new(Some(&lane("Lane", 800, wall)));
    headless.key(KeyW, true);
    headless.pass(23.0);
    assert_eq!(
        (headless.snapshot().outcome, headless.screen()),
        (Outcome::Wrecked, Some(Screen::Result))
    );
    assert!(headless.words().contains("crash"), "{}", headless.words());
    headless.tap(&[KeyR]);
    let car = *headless.snapshot().player();
    assert!((car.place().y - 50.0).abs() < 1.0 && car.speed() > 10.0, "{car:?}");
    headless.pass(3.0);
    headless.order(GameCommand::ToTitle);
    let retried = Recording::open(&headless.recordings()[0]).unwrap();
    assert_eq!(retried.verify(), Ok(()));
    assert!(retried.events.iter().any(
        |event| event.kind() == EventKind::Checkpoint && event.tick.after(1.0) < retried.end()
    ));
}
