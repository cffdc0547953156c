//! Builds the Bevy app for the playable game, and runs it in a window. The `play` and `watch`
//! commands call [`run`], and tests call [`assemble`] on an app that has no window.

use std::{
    any::Any,
    panic::{self, AssertUnwindSafe},
};

use anyhow::{Result, bail, ensure};
use bevy::prelude::*;

use crate::{
    audio,
    game::{self, Game, GameMode},
    input,
    profile::UserDirs,
    ui,
    view::{Quality, RenderFailure, bevy_setup, render_errors},
};

/// Adds the game's resources and plugins to an app that already has Bevy's plugins.
/// `automatic` is the quality to use if the settings do not choose one.
pub fn assemble(app: &mut App, mode: GameMode, user_dirs: UserDirs, automatic: Quality) {
    let settings = user_dirs.settings();
    app.insert_resource(mode.render_state())
        .insert_resource(settings.view(automatic))
        .insert_resource(settings.bindings())
        .insert_resource(settings)
        .insert_resource(user_dirs.progress())
        .insert_resource(user_dirs)
        .insert_resource(ui::AutoQuality(automatic))
        .insert_resource(Game::new(mode))
        .add_plugins((
            bevy_setup::night_view,
            input::plugin,
            audio::plugin,
            game::plugin,
            ui::plugin,
        ));
}

/// Opens the window, and returns when it is closed.
pub fn run(mode: GameMode, user_dirs: UserDirs) -> Result<()> {
    let mut app = App::new();
    let window = Window { title: "Rearview".into(), name: Some("rearview".into()), ..default() };
    let plugins =
        bevy_setup::plugins().set(WindowPlugin { primary_window: Some(window), ..default() });
    let adapter = bevy_setup::Adapter::find()?;
    catch_missing_display(|| {
        app.add_plugins((plugins, render_errors::plugin));
    })?;
    assemble(&mut app, mode, user_dirs, adapter.best_quality);
    bevy_setup::single_threaded(&mut app);
    let failure = app.world().resource::<RenderFailure>().clone();
    let exit = app.run();
    failure.check()?;
    ensure!(exit.is_success(), "the window closed on an error");
    Ok(())
}

/// Bevy reports a missing display only by panicking. This turns that one panic into an error, and
/// lets any other through.
fn catch_missing_display(start: impl FnOnce()) -> Result<()> {
    fn is_missing_display(panic: &(dyn Any + Send)) -> bool {
        panic
            .downcast_ref::<String>()
            .is_some_and(|text| text.contains("Failed to build event loop"))
    }
    let previous_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !is_missing_display(panic.payload()) {
            previous_hook(panic);
        }
    }));
    match panic::catch_unwind(AssertUnwindSafe(start)) {
        Ok(()) => Ok(()),
        Err(panic) if is_missing_display(&*panic) => bail!(
            "cannot open a window; run this in a desktop session (DISPLAY or WAYLAND_DISPLAY), \
             or use `rearview shot`, which needs none"
        ),
        Err(panic) => panic::resume_unwind(panic),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_panic_at_start_up_is_not_blamed_on_the_display() {
        let start = || catch_missing_display(|| panic!("plugin {} was added twice", 1 + 1));
        let panic = panic::catch_unwind(start).unwrap_err();
        assert_eq!(panic.downcast_ref::<String>().unwrap(), "plugin 2 was added twice");
    }
}
