//! The title, settings and result screens and the replay viewer, operated by key or gamepad.

use bevy::prelude::{
    Color,
    GamepadButton::*,
    KeyCode::{self, *},
    Text, TextColor,
};
use rearview::{
    game::{GameCommand, GameMode, LevelId, ReplayCamera, Screen},
    sim::{Outcome, Signal, Snapshot},
    units::Tick,
    view::{ViewOptions, Viewpoint},
};

use super::{
    headless_app::HeadlessApp,
    levels::{CLOSE_PURSUER, straight_road},
};
use crate::test_level::FIRST_PURSUER;

#[test]
fn one_press_on_the_title_starts_the_first_night() {
    let mut game = HeadlessApp::at_title();
    game.run_for(3.0);
    assert!(game.snapshot().player().speed() > 5.0, "a chase should run behind the title");
    game.tap_keys(&[Enter]);
    assert_eq!(game.screen(), None);
    assert_eq!(game.drive().level_id, LevelId::BuiltIn("night-1".into()));
}

#[test]
fn a_gamepad_alone_can_aim_a_mirror_and_rebind_and_both_are_saved() {
    let mut game = HeadlessApp::at_title();
    let gamepad = game.connect_gamepad();
    // Opens the settings, and from there the mirrors.
    game.tap_buttons(gamepad, &[DPadUp, DPadUp, South, DPadDown, DPadDown, South]);
    assert_eq!(game.screen(), Some(Screen::Mirrors));
    // Turns the centre mirror two steps to the right, and goes back.
    game.tap_buttons(gamepad, &[DPadDown, DPadRight, DPadRight, East]);
    assert_eq!(game.app.world().resource::<ViewOptions>().mirror_aims["centre"].x, 1.0);
    // Opens the controls, and binds the first to a button that is already in use.
    game.tap_buttons(gamepad, &[DPadUp, DPadUp, South, South, North]);
    assert!(game.screen_text().contains("Y is also “Lights”"), "{}", game.screen_text());
    let saved = game.cli.read("home/settings.toml");
    assert!(saved.contains("centre = [1.0, 0.0]") && saved.contains("North"), "{saved}");
}

fn viewpoint(game: &HeadlessApp) -> Viewpoint {
    *game.app.world().resource()
}

#[track_caller]
fn assert_shows_caught_result(game: &HeadlessApp) {
    assert_eq!(game.snapshot().outcome, Outcome::Caught);
    assert_eq!(game.screen(), Some(Screen::Result));
}

/// Seeks, steps and rewinds a replay that has just been opened, and whose last snapshot is `end`.
fn check_replay_transport(game: &mut HeadlessApp, end: &Snapshot) {
    assert_eq!(game.snapshot().tick, Tick(0));
    // While it plays, the left and right arrows seek.
    game.tap_keys(&[ArrowRight, ArrowRight]);
    assert_eq!(game.snapshot(), *end);
    // While it is paused, they step by one tick.
    game.tap_keys(&[Enter, ArrowLeft, ArrowLeft, ArrowRight]);
    assert_eq!(game.snapshot().tick.next(), end.tick);
    // The down arrow lowers the speed, and then reverses it.
    game.tap_keys(&[ArrowDown, ArrowDown, ArrowDown, ArrowDown, Enter]);
    game.run_for(1.0);
    assert!(game.snapshot().tick.0.abs_diff(end.tick.0 - 61) <= 1, "it should play backwards");
}

/// Holds a key briefly. Returns how many ticks the replay advanced, and whether the camera moved.
fn effect_of_holding(game: &mut HeadlessApp, key: KeyCode) -> (u32, bool) {
    let tick_before = game.snapshot().tick;
    let viewpoint_before = viewpoint(game);
    game.key_down(key);
    game.run_for(0.2);
    game.key_up(key);
    game.run_for(0.1);
    (game.snapshot().tick.0 - tick_before.0, viewpoint(game) != viewpoint_before)
}

/// Cycles a playing replay's camera, and leaves it paused in the free camera.
fn check_replay_cameras(game: &mut HeadlessApp) {
    game.tap_keys(&[KeyV]);
    assert_eq!(viewpoint(game), Viewpoint::Chase);
    game.tap_keys(&[KeyV]);
    let mode = &game.state().mode;
    assert!(matches!(mode, GameMode::Watch(replay) if replay.camera == ReplayCamera::Free));
    game.tap_keys(&[Enter]);
    assert_eq!(effect_of_holding(game, ArrowRight), (1, false), "an arrow should only step");
    assert_eq!(effect_of_holding(game, KeyD), (0, true), "D should only move the camera");
}

#[test]
fn a_lost_run_can_be_watched_forwards_and_backwards_and_then_retried() {
    let mut game = HeadlessApp::playing(&straight_road("Lane", 800, CLOSE_PURSUER));
    game.run_for(9.0);
    assert_shows_caught_result(&game);
    let end = game.snapshot();

    // Chooses "Watch".
    game.tap_keys(&[ArrowDown, Enter]);
    check_replay_transport(&mut game, &end);
    check_replay_cameras(&mut game);

    game.tap_keys(&[Escape]);
    assert_shows_caught_result(&game);
    game.tap_keys(&[KeyR]);
    game.run_for(0.5);
    assert!(game.snapshot().tick > Tick(20), "the replay's free camera paused the next run");
}

#[test]
fn only_a_quicker_escape_replaces_the_best_time() {
    let mut game = HeadlessApp::playing(&straight_road("Lane", 20, ""));
    let mut escape_after_waiting = |seconds: f32| {
        game.send_command(GameCommand::Restart);
        game.run_for(seconds);
        game.key_down(KeyW);
        game.run_for(5.0);
        game.key_up(KeyW);
        assert_eq!(game.snapshot().outcome, Outcome::Escaped);
        (game.drive().is_best, game.cli.read("home/progress.toml"))
    };
    let (first_is_best, first_progress) = escape_after_waiting(1.0);
    assert!(first_is_best);

    let (slower_is_best, slower_progress) = escape_after_waiting(2.0);
    assert!(!slower_is_best);
    assert_eq!(slower_progress, first_progress);

    let (quicker_is_best, quicker_progress) = escape_after_waiting(0.0);
    assert!(quicker_is_best);
    assert_ne!(quicker_progress, first_progress);
}

/// The colour of the menu row that has this label.
fn label_color(game: &mut HeadlessApp, label: &str) -> Color {
    let world = game.app.world_mut();
    let mut texts = world.query::<(&Text, &TextColor)>();
    let (_, color) = texts.iter(world).find(|(text, _)| text.0 == label).unwrap();
    color.0
}

#[test]
fn a_key_still_held_from_driving_does_not_move_the_result_screens_focus() {
    let mut game = HeadlessApp::playing(&straight_road("Lane", 20, ""));
    game.key_down(KeyW);
    game.run_for(6.0);
    assert_eq!(game.screen(), Some(Screen::Result));
    for _ in 0..4 {
        game.run_for(0.1);
        // The focused row is the one whose colour differs from the rest.
        let unfocused = label_color(&mut game, "Watch");
        assert_ne!(label_color(&mut game, "Retry"), unfocused);
        assert_eq!(label_color(&mut game, "Quit"), unfocused);
        assert_eq!(label_color(&mut game, "Leave"), unfocused);
    }
}

#[test]
fn a_typed_seed_gives_the_same_endless_road_as_a_shared_one() {
    let mut game = HeadlessApp::at_title();
    // Opens endless mode, and types 4711 with one correction.
    game.tap_keys(&[ArrowDown, ArrowDown, Enter]);
    game.tap_keys(&[Digit4, Digit7, Digit1, Digit9, Backspace, Digit1, Enter]);
    let (shared, _) = LevelId::Endless { seed: 4711, round: 0 }.load();
    assert_eq!(game.drive().live.sim.level().bundle, shared.unwrap().bundle);
}

/// The text on screen after the player is wrecked by `usual_move`. The pursuer lists `rare_move` first,
/// so advice that was simply taken from its first move would be wrong.
fn text_after_losing_to(rare_move: &str, usual_move: &str) -> String {
    let mut game = HeadlessApp::playing(&straight_road("Lane", 890, ""));
    let moves = format!("'{rare_move}', {}", format!("'{usual_move}', ").repeat(7));
    let kind = format!("format = 1\nbase = 'rammer'\nattack = {{ moves = [{moves}], harm = 1 }}");
    game.cli.write("pursuers/killer.toml", kind);
    let level = straight_road("Lane", 890, "[[pursuer]]\nat = [0, -40]\nkind = 'killer'");
    let path = game.cli.write("level.toml", level);
    game.send_command(GameCommand::Play(LevelId::File(path)));
    let gamepad = game.connect_gamepad();
    game.set_button(gamepad, RightTrigger2, 0.5);
    game.run_for(40.0);
    assert_eq!(game.snapshot().outcome, Outcome::Wrecked);
    let was_rammed = game.snapshot().vehicles[FIRST_PURSUER].signal == Some(Signal::Flash);
    assert_eq!(was_rammed, usual_move == "ram");
    game.screen_text()
}

#[test]
fn the_advice_after_a_loss_is_about_the_attack_that_landed() {
    let rammed = text_after_losing_to("swipe", "ram");
    assert!(rammed.contains("about to ram") && !rammed.contains("block"), "{rammed}");
    let swiped = text_after_losing_to("ram", "swipe");
    assert!(swiped.contains("block it") && !swiped.contains("about to ram"), "{swiped}");
}
