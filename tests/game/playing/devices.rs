//! Hardware other than a US keyboard and an Xbox pad: pedals, wheels, rumble, trackpads and the mouse.

use std::time::Duration;

use bevy::{
    input::{
        ButtonState,
        gamepad::{GamepadRumbleIntensity, GamepadRumbleRequest},
        keyboard::{Key, KeyboardInput},
        mouse::{MouseButtonInput, MouseMotion, MouseScrollUnit, MouseWheel},
        touch::TouchPhase,
    },
    prelude::{GamepadAxis::*, KeyCode::*, *},
};
use rearview::{
    game::{GameCommand, Screen},
    profile::Settings,
    sim::EventKind,
    store::Persistent,
    units::Tick,
    view::Viewpoint,
};

use super::{headless_app::HeadlessApp, levels::straight_road};

fn on_a_road(extra_toml: &str) -> HeadlessApp {
    HeadlessApp::playing(&straight_road("Lane", 800, extra_toml))
}

/// Binds the action on this row of the Controls screen, by moving an axis through these positions and
/// resting at each for half a second.
fn calibrate(game: &mut HeadlessApp, row: usize, device: Entity, axis: GamepadAxis, stops: &[f32]) {
    game.send_command(GameCommand::Open(Screen::Controls));
    game.tap_keys(&[vec![ArrowDown; row], vec![Enter]].concat());
    for position in stops {
        game.set_axis(device, axis, *position);
        game.run_for(0.5);
    }
    game.tap_keys(&[Escape]);
    assert_eq!(game.screen(), None);
}

fn throttle(game: &mut HeadlessApp) -> f32 {
    game.run_for(0.5);
    game.snapshot().player().throttle
}

#[test]
fn a_pedal_that_rests_at_either_end_is_calibrated_and_is_off_until_it_moves() {
    for (axis, rest) in [(RightZ, -1.0), (LeftZ, 1.0), (LeftStickY, 1.0)] {
        let mut game = on_a_road("");
        let pedals = game.connect_named("pedals");
        // The first report comes once the foot has begun to press, and the pedal stops short.
        calibrate(&mut game, 0, pedals, axis, &[0.97 * rest, 0.0, -0.8 * rest, rest]);
        assert_eq!(throttle(&mut game), 0.0, "{axis:?}");
        for (position, expected) in [(0.055, 0.5), (-0.8, 1.0)] {
            game.set_axis(pedals, axis, position * rest);
            assert!((throttle(&mut game) - expected).abs() < 0.02, "{axis:?} at {position}");
        }
        assert!(game.cli.read("home/settings.toml").contains("rest = "));

        // Another pad's axis of the same name is not the pedal, and nor is one that has not reported.
        game.disconnect_gamepad(pedals);
        game.connect_named("pedals");
        let pad = game.connect_gamepad();
        game.set_axis(pad, axis, 0.0);
        game.tap_keys(&[Enter]);
        assert_eq!(throttle(&mut game), 0.0, "{axis:?}");
    }
}

#[test]
fn a_pedal_on_a_sticks_axis_does_not_hold_that_stick_over() {
    let mut game = on_a_road("");
    let pedals = game.connect_named("pedals");
    calibrate(&mut game, 0, pedals, LeftStickX, &[-0.97, 1.0, -1.0]);
    game.run_for(0.5);
    assert!(game.snapshot().player().steer.abs() < 1e-4);
}

#[test]
fn a_wheel_reaches_full_lock_where_it_was_calibrated() {
    let mut game = on_a_road("");
    let wheel = game.connect_named("wheel");
    let mut lock_at = |position, is_calibrated| {
        if is_calibrated {
            game.set_axis(wheel, LeftStickX, 0.0);
            calibrate(&mut game, 2, wheel, LeftStickX, &[-0.01, -0.25, 0.02]);
        }
        game.set_axis(wheel, LeftStickX, position);
        game.run_for(1.0);
        game.snapshot().player().steer
    };
    let full_lock = lock_at(-1.0, false);
    assert!(lock_at(-0.25, false) / full_lock < 0.2);
    assert!((lock_at(-0.25, true) / full_lock - 1.0).abs() < 0.01);
}

#[test]
fn hints_use_a_playstation_pads_names_and_the_letters_that_keys_type() {
    let mut game = on_a_road("");
    let pad = game.connect_named("DualSense Wireless Controller");
    game.tap_buttons(pad, &[GamepadButton::West]);
    assert!(game.screen_text().contains("[R2] drive"), "{}", game.screen_text());
    game.tap_buttons(pad, &[GamepadButton::Start]);
    assert!(game.screen_text().contains("✕ choose    ○ back"), "{}", game.screen_text());
    game.tap_buttons(pad, &[GamepadButton::South]);

    game.send(KeyboardInput {
        key_code: KeyW,
        logical_key: Key::Character("z".into()),
        state: ButtonState::Pressed,
        text: None,
        repeat: false,
        window: Entity::PLACEHOLDER,
    });
    assert!(game.screen_text().contains("[Z] drive"), "{}", game.screen_text());
}

/// The hardest that each motor is asked to run in the next half second.
fn rumble(game: &mut HeadlessApp) -> GamepadRumbleIntensity {
    let mut hardest = GamepadRumbleIntensity::weak_motor(0.0);
    let drain = |game: &mut HeadlessApp| -> Vec<_> {
        game.app.world_mut().resource_mut::<Messages<GamepadRumbleRequest>>().drain().collect()
    };
    drain(game);
    for _ in 0..10 {
        game.run_frame(Tick::DURATION * 3);
        for request in drain(game) {
            if let GamepadRumbleRequest::Add { intensity, .. } = request {
                hardest.strong_motor = hardest.strong_motor.max(intensity.strong_motor);
                hardest.weak_motor = hardest.weak_motor.max(intensity.weak_motor);
            }
        }
    }
    hardest
}

#[test]
fn a_pad_rumbles_for_the_engine_a_blow_and_the_verge_unless_it_is_paused_or_switched_off() {
    let still = GamepadRumbleIntensity::weak_motor(0.0);
    let mut game = on_a_road("[[prop]]\nkind = \"barn\"\nat = [0, 30]");
    let pad = game.connect_gamepad();
    assert_eq!(rumble(&mut game), still, "the player is on the keyboard");
    game.tap_buttons(pad, &[GamepadButton::West]);
    let idle = rumble(&mut game);
    game.set_button(pad, GamepadButton::RightTrigger2, 1.0);
    game.run_for(1.0);
    let revving = rumble(&mut game);
    assert!(idle.weak_motor > 0.0 && revving.weak_motor > 2.0 * idle.weak_motor);
    let mut latest = revving;
    while !game.drive().events.iter().any(|event| event.kind() == EventKind::Hit) {
        assert_eq!(latest.strong_motor, 0.0, "tarmac is smooth");
        latest = rumble(&mut game);
    }
    assert!(latest.strong_motor > 0.7, "{latest:?}");

    game.send_command(GameCommand::Restart);
    game.set_axis(pad, LeftStickX, 0.6);
    game.run_for(2.5);
    assert!(game.snapshot().player().place().x > 4.0 && game.drive().events.is_empty());
    assert!(rumble(&mut game).strong_motor > 0.1);

    game.tap_buttons(pad, &[GamepadButton::Start]);
    assert_eq!(rumble(&mut game), still);
    game.tap_buttons(pad, &[GamepadButton::Start]);
    game.app.world_mut().resource_mut::<Persistent<Settings>>().rumble = 0.0;
    assert_eq!(rumble(&mut game), still);
}

#[test]
fn a_trackpad_swipe_moves_a_few_rows_and_stops_at_the_end_of_the_menu() {
    let mut game = on_a_road("");
    game.send_command(GameCommand::Open(Screen::Controls));
    let mut swipe = |pixels_up: f32| {
        for _ in 0..30 {
            game.app.world_mut().write_message(MouseWheel {
                unit: MouseScrollUnit::Pixel,
                x: 0.0,
                y: pixels_up,
                window: Entity::PLACEHOLDER,
                phase: TouchPhase::Moved,
            });
            game.run_frame(Duration::from_millis(16));
        }
        game.screen_text()
    };
    assert!(swipe(-10.0).contains("    4 of "));
    swipe(200.0);
    assert!(swipe(200.0).contains("    1 of "));
}

#[test]
fn dragging_the_mouse_turns_the_head_until_the_button_is_let_go() {
    let mut game = on_a_road("");
    let turn_after = |game: &mut HeadlessApp, state, delta| {
        game.send(MouseButtonInput {
            button: MouseButton::Right,
            state,
            window: Entity::PLACEHOLDER,
        });
        game.send(MouseMotion { delta });
        game.run_for(1.0);
        let Viewpoint::Driver(glance) = game.app.world().resource() else { panic!("not seated") };
        glance.turn.round()
    };
    assert_eq!(turn_after(&mut game, ButtonState::Pressed, vec2(200.0, -40.0)), vec2(30.0, 6.0));
    assert_eq!(turn_after(&mut game, ButtonState::Pressed, vec2(-9000.0, 0.0)), vec2(-65.0, 6.0));
    assert_eq!(turn_after(&mut game, ButtonState::Released, vec2(200.0, 0.0)), Vec2::ZERO);
}
