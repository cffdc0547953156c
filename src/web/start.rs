//! The browser build's entry point.

use std::{panic, sync::Arc};

use bevy::prelude::*;
use wasm_bindgen::prelude::*;

use super::{link, page, storage::BrowserStorage, systems};
use crate::{
    app,
    audio::{AudioOutput, Speaker},
    files::Problems,
    game::{Drive, Game, GameMode},
    input::{CharacterKey, Device, Labels},
    profile::UserDirs,
    ui::AutoQuality,
    view::{bevy_setup, render_errors},
};

/// Starts the game in the page's canvas, and returns at once.
#[wasm_bindgen]
pub fn start() -> Result<(), JsError> {
    panic::set_hook(Box::new(|panic| page::show_failure(&panic.to_string())));
    let user_dirs = UserDirs::with_storage(Arc::new(BrowserStorage), default());
    let (mode, link_error) = first_mode(&user_dirs)?;
    let window = Window {
        canvas: Some("#game".into()),
        fit_canvas_to_parent: true,
        // The page decides which keys the browser keeps, such as those that reload it.
        prevent_default_event_handling: false,
        ..default()
    };
    let mut app = App::new();
    let plugins =
        bevy_setup::plugins().set(WindowPlugin { primary_window: Some(window), ..default() });
    app.add_plugins((plugins, render_errors::plugin));
    app::assemble(&mut app, mode, user_dirs, AutoQuality::measured());
    app.add_plugins(systems::plugin).insert_resource(first_labels());
    if let Some(error) = link_error {
        app.world_mut().resource_mut::<Game>().report(error);
    }
    // The browser holds the sound back until the player's first press.
    let output = AudioOutput::open(app.world().resource::<Speaker>());
    app.insert_non_send(output).run();
    Ok(())
}

/// The level that the link names, or else the title screen, with anything that is wrong with the link.
fn first_mode(user_dirs: &UserDirs) -> Result<(GameMode, Option<String>), Problems> {
    match link::linked_level() {
        Ok(Some(level_id)) => {
            let difficulty = user_dirs.settings().difficulty;
            let drive = Drive::start(level_id, difficulty, &user_dirs.recordings())?;
            Ok((GameMode::Drive(Box::new(drive)), None))
        }
        other => Ok((GameMode::attract()?, other.err())),
    }
}

/// What the browser tells of the player's hardware before anything is pressed.
fn first_labels() -> Labels {
    let device = if page::is_touch_screen() { Device::Touch } else { Device::Keyboard };
    let mut labels = Labels { device, ..default() };
    for key in CharacterKey::all() {
        // Bevy's names for keys are those of `KeyboardEvent.code`.
        let typed = page::typed_by(&format!("{:?}", key.code));
        if let Some(typed) = typed.and_then(|text| text.parse().ok()) {
            labels.layout.learn(key.code, typed);
        }
    }
    labels
}
