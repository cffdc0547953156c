//! Runs the game in a desktop window.

use std::{
    any::Any,
    panic::{self, AssertUnwindSafe},
};

use anyhow::{Context, Result, bail, ensure};
use bevy::prelude::*;

use super::assemble;
use crate::{
    audio::{self, Speaker},
    game::GameMode,
    input,
    platform::advice,
    profile::UserDirs,
    ui::AutoQuality,
    view::{Adapter, RenderFailure, bevy_setup, render_errors},
};

/// Opens the window, and returns when it is closed.
pub fn run(mode: GameMode, user_dirs: UserDirs) -> Result<()> {
    let mut app = App::new();
    let window = Window { title: "Rearview".into(), name: Some("rearview".into()), ..default() };
    let plugins =
        bevy_setup::plugins().set(WindowPlugin { primary_window: Some(window), ..default() });
    let adapter = Adapter::find()?;
    catch_missing_display(|| {
        app.add_plugins((plugins, render_errors::plugin));
    })?;
    assemble(&mut app, mode, user_dirs, AutoQuality::new(adapter.best_quality));
    app.add_plugins(input::system_layout::plugin);
    audio::play_on_default_device(app.world().resource::<Speaker>().clone())
        .context("cannot start the sound")?;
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
            "cannot open a window; {}, or use `rearview shot`, which needs none",
            advice::NO_DISPLAY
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
