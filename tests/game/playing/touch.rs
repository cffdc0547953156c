//! Playing with fingers: the menus, the driving controls and the replay viewer.

use bevy::{input::touch::TouchPhase, prelude::*};
use rearview::{
    game::{GameCommand, GameMode, Screen},
    level::spec::Beams,
};

use super::{headless_app::HeadlessApp, levels::straight_road};

const LEFT_THUMB: u64 = 1;
const RIGHT_THUMB: u64 = 2;

impl HeadlessApp {
    fn touch(&mut self, id: u64, phase: TouchPhase, position: Vec2) {
        self.send(TouchInput { phase, position, window: Entity::PLACEHOLDER, force: None, id });
    }

    /// Lands and lifts a finger within one frame.
    fn tap_at(&mut self, position: Vec2) {
        let window = Entity::PLACEHOLDER;
        let phase = TouchPhase::Started;
        self.app.world_mut().write_message(TouchInput {
            phase,
            position,
            window,
            force: None,
            id: 0,
        });
        self.touch(0, TouchPhase::Ended, position);
    }

    #[track_caller]
    fn tap_on(&mut self, text: &str) {
        let position = self.position_of(text);
        self.tap_at(position);
    }
}

/// A run in which the screen has been touched, so that it shows the touch controls.
fn on_a_phone() -> HeadlessApp {
    let mut game = HeadlessApp::playing(&straight_road("Lane", 800, ""));
    game.enable_rendering(1040, 520);
    game.tap_at(vec2(500.0, 200.0));
    game
}

#[test]
fn two_thumbs_drive_and_steer_and_a_quick_tap_works_a_switch() {
    let mut game = on_a_phone();
    assert!(game.screen_text().contains("[GO] drive"), "{}", game.screen_text());
    let go = game.position_of("GO");
    let wheel = game.position_of("▶");
    game.touch(RIGHT_THUMB, TouchPhase::Started, go);
    game.touch(LEFT_THUMB, TouchPhase::Started, wheel);
    game.touch(LEFT_THUMB, TouchPhase::Moved, wheel - Vec2::X * 40.0);
    game.tap_on("LIGHTS");
    game.run_for(0.6);
    let car = *game.snapshot().player();
    assert!(car.throttle == 1.0 && car.steer < -0.05 && car.beams == Beams::Dark, "{car:?}");

    let brake = game.position_of("BRAKE");
    game.touch(RIGHT_THUMB, TouchPhase::Moved, brake);
    game.run_for(0.1);
    assert!(game.snapshot().player().braking);

    // The left thumb is still down as the menu opens, and lifts over one of its rows.
    game.tap_on("MENU");
    let row = game.position_of("Leave");
    game.touch(LEFT_THUMB, TouchPhase::Ended, row);
    assert_eq!(game.screen(), Some(Screen::Pause));
}

#[test]
fn a_drag_scrolls_a_menu_without_choosing_and_taps_reach_the_replay_and_back() {
    let mut game = on_a_phone();
    game.run_for(0.5);
    game.tap_on("MENU");
    game.tap_on("Settings");
    assert!(!game.screen_text().contains("Back"));
    let start = game.position_of("Difficulty");
    game.touch(0, TouchPhase::Started, start);
    game.touch(0, TouchPhase::Moved, start - Vec2::Y * 230.0);
    game.touch(0, TouchPhase::Ended, start - Vec2::Y * 230.0);
    assert_eq!(game.screen(), Some(Screen::Settings));
    game.tap_on("Back");
    game.tap_on("Leave");

    game.send_command(GameCommand::Watch(game.recordings()[0].clone()));
    game.tap_on("CAMERA");
    game.tap_at(vec2(500.0, 200.0));
    assert!(matches!(&game.state().mode, GameMode::Watch(replay) if !replay.playing));
    game.tap_on("BACK");
    assert_eq!(game.screen(), Some(Screen::Title));
}

#[test]
fn the_touch_that_brings_up_the_larger_menu_chooses_nothing() {
    let mut game = HeadlessApp::at_title();
    game.enable_rendering(1040, 520);
    game.run_for(0.2);
    game.tap_on("Settings");
    assert_eq!(game.screen(), Some(Screen::Title));
    game.tap_on("Settings");
    assert_eq!(game.screen(), Some(Screen::Settings));
}
