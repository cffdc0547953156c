//! Passes messages between the game and the page, once a frame.

use bevy::{diagnostic::FrameCount, input::gamepad::GamepadRumbleRequest, prelude::*};

use super::{link, page, storage};
use crate::{
    game::{BrowserCommand, Game, GameCommand, GameSystems},
    platform::advice,
    view::RenderFailure,
};

/// The frame by which the first scene has been built and drawn.
const FIRST_DRAWN_FRAME: u32 = 4;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, receive_from_page.in_set(GameSystems::Menus)).add_systems(
        Last,
        (run_browser_commands, forward_rumble, link::update_link, copy_title, show_state),
    );
}

fn receive_from_page(mut game: ResMut<Game>, mut commands: MessageWriter<GameCommand>) {
    if let Some(files) = page::take_dropped_files() {
        let files = files.iter().map(|file| (file.path(), file.contents())).collect();
        commands.write(GameCommand::OpenDropped(files));
    }
    if let Some(error) = page::take_drop_error() {
        game.report(error);
    }
    if let Some(cause) = page::take_store_error() {
        game.report(format!(
            "The browser cannot save your settings, progress and recordings: {cause}. {}",
            advice::UNWRITABLE
        ));
    }
}

fn run_browser_commands(mut commands: MessageReader<GameCommand>, mut game: ResMut<Game>) {
    for command in commands.read() {
        let GameCommand::Browser(command) = command else { continue };
        match command {
            BrowserCommand::ChooseFiles => page::choose_files(),
            BrowserCommand::ToggleFullScreen => page::toggle_full_screen(),
            BrowserCommand::Download(path) => match storage::contents(path) {
                Ok(bytes) => {
                    page::download(&path.file_name().unwrap_or_default().to_string_lossy(), &bytes)
                }
                Err(error) => game.report(format!("cannot read {}: {error}", path.display())),
            },
        }
    }
}

/// Bevy's gamepad library cannot rumble in a browser, so the page does it.
fn forward_rumble(mut requests: MessageReader<GamepadRumbleRequest>, names: Query<&Name>) {
    for request in requests.read() {
        let Ok(name) = names.get(request.gamepad()) else { continue };
        match request {
            GamepadRumbleRequest::Add { intensity, duration, .. } => {
                let milliseconds = duration.as_secs_f64() * 1000.0;
                page::rumble(name, intensity.strong_motor, intensity.weak_motor, milliseconds);
            }
            GamepadRumbleRequest::Stop { .. } => page::rumble(name, 0.0, 0.0, 0.0),
        }
    }
}

/// Bevy gives a window's title to the canvas, where the player cannot see it.
fn copy_title(window: Single<&Window, Changed<Window>>) {
    page::set_title(&window.title);
}

fn show_state(frames: Res<FrameCount>, failure: Res<RenderFailure>) {
    if frames.0 == FIRST_DRAWN_FRAME {
        page::show_game();
    }
    if let Err(error) = failure.check() {
        page::show_failure(&format!("{error:#}"));
    }
}
