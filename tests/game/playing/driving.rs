use std::time::Duration;

use bevy::prelude::{GamepadAxis, GamepadButton, KeyCode::*};
use rearview::{
    game::{Order, Screen},
    level::spec::Beams,
    replay::Recording,
    sim::{EventKind, Outcome, StateHash},
    units::Tick,
};

use super::{PURSUER, cockpit::Cockpit, lane};

/// Three seconds of the same keys, in frames of this length, with the hash after each tenth.
fn hashes(cockpit: &mut Cockpit, frame: Duration) -> Vec<StateHash> {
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
                cockpit.key(key, down);
            }
        }
        while cockpit.drive().live.sim.snapshot().tick < Tick(6 * (tenth + 1)) {
            cockpit.frame(frame);
        }
        cockpit.drive().live.sim.hash()
    };
    (0..30).map(tenth).collect()
}

#[test]
fn the_same_keys_give_the_same_run_at_any_frame_rate_after_a_restart_and_in_another_process() {
    let mut cockpit = Cockpit::new(Some(&lane("Lane", 800, PURSUER)));
    let at_sixty = hashes(&mut cockpit, Tick::DURATION);
    assert!(cockpit.snapshot().player().place().length() > 8.0);
    for frame in [Tick::DURATION * 3, Tick::DURATION / 4 + Duration::from_nanos(1)] {
        cockpit.order(Order::Restart);
        assert_eq!(hashes(&mut cockpit, frame), at_sixty, "{frame:?}");
    }
    cockpit.order(Order::ToTitle);
    assert_eq!(cockpit.recordings().len(), 3);
    cockpit.desk.ok(&["test", "home/replays"]);
}

#[test]
fn a_tap_within_one_frame_is_not_lost() {
    let mut cockpit = Cockpit::new(Some(&lane("Lane", 800, "")));
    cockpit.tap(&[KeyL, KeyW]);
    cockpit.pass(0.2);
    assert_eq!(cockpit.snapshot().player().beams, Beams::Dark);
    assert!(cockpit.snapshot().player().rolled > 0.005);
}

#[test]
fn a_stall_does_not_fast_forward_the_run() {
    let mut cockpit = Cockpit::new(Some(&lane("Lane", 800, PURSUER)));
    cockpit.frame(Duration::from_secs(5));
    assert!(cockpit.snapshot().tick <= Tick(15));
}

#[test]
fn a_gamepad_drives_finely_and_unplugging_it_pauses_and_lets_go() {
    let mut cockpit = Cockpit::new(Some(&lane("Lane", 800, "")));
    let pad = cockpit.plug();
    cockpit.press(pad, GamepadButton::RightTrigger2, 0.525);
    cockpit.lean(pad, GamepadAxis::LeftStickX, -0.08);
    cockpit.pass(1.0);
    let car = *cockpit.snapshot().player();
    assert!((car.throttle - 0.5).abs() < 0.05 && car.speed() > 1.0, "{car:?}");
    assert!(car.steer.abs() < 1e-4, "the dead zone let {} through", car.steer);

    cockpit.lean(pad, GamepadAxis::LeftStickX, -0.5);
    cockpit.click(pad, &[GamepadButton::West]);
    cockpit.pass(0.5);
    assert!((-0.3..-0.1).contains(&cockpit.snapshot().player().steer) && cockpit.snapshot().dip);

    cockpit.unplug(pad);
    assert_eq!(cockpit.screen(), Some(Screen::Pause));
    let paused_at = cockpit.snapshot().tick;
    cockpit.pass(1.0);
    assert_eq!(cockpit.snapshot().tick, paused_at);
    cockpit.tap(&[Enter]);
    cockpit.pass(0.5);
    let car = *cockpit.snapshot().player();
    assert!(car.throttle == 0.0 && car.steer.abs() < 0.02, "{car:?}");
}

#[test]
fn a_retry_goes_on_from_the_checkpoint_and_its_recording_is_whole() {
    let wall = "[[checkpoint]]\nat = [0, 60]\n[[prop]]\nkind = \"barn\"\nat = [0, 420]";
    let mut cockpit = Cockpit::new(Some(&lane("Lane", 800, wall)));
    cockpit.key(KeyW, true);
    cockpit.pass(23.0);
    assert_eq!(
        (cockpit.snapshot().outcome, cockpit.screen()),
        (Outcome::Wrecked, Some(Screen::Result))
    );
    assert!(cockpit.words().contains("crash"), "{}", cockpit.words());
    cockpit.tap(&[KeyR]);
    let car = *cockpit.snapshot().player();
    assert!((car.place().y - 50.0).abs() < 1.0 && car.speed() > 10.0, "{car:?}");
    cockpit.pass(3.0);
    cockpit.order(Order::ToTitle);
    let retried = Recording::open(&cockpit.recordings()[0]).unwrap();
    assert_eq!(retried.verify(), Ok(()));
    assert!(
        retried
            .events
            .iter()
            .any(|event| event.kind == EventKind::Checkpoint
                && event.tick.after(1.0) < retried.end())
    );
}
