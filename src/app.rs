//! Puts the game together, in a window.

use std::panic::{self, AssertUnwindSafe};

use anyhow::{Result, anyhow, ensure};
use bevy::prelude::*;

use crate::{
    audio,
    game::{self, Game, Show},
    input,
    store::Home,
    ui,
    view::{Quality, engine},
};

/// Adds the whole game to an app that has the engine's plugins.
pub fn assemble(app: &mut App, show: Show, home: Home, automatic: Quality) {
    let settings = home.settings();
    app.insert_resource(show.stage())
        .insert_resource(settings.view(automatic))
        .insert_resource(settings.bindings())
        .insert_resource(settings)
        .insert_resource(home.progress())
        .insert_resource(home)
        .insert_resource(ui::Automatic(automatic))
        .insert_resource(Game::new(show))
        .add_plugins((engine::night_view, input::plugin, audio::plugin, game::plugin, ui::plugin));
}

/// Opens the window, and returns when it is closed.
pub fn run(show: Show, home: Home) -> Result<()> {
    let mut app = App::new();
    let window = Window { title: "Rearview".into(), name: Some("rearview".into()), ..default() };
    let plugins = engine::plugins().set(WindowPlugin { primary_window: Some(window), ..default() });
    let adapter = engine::Adapter::find()?;
    // Bevy offers no way to learn that there is no display but its panic.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let opened = panic::catch_unwind(AssertUnwindSafe(|| {
        app.add_plugins(plugins);
    }));
    panic::set_hook(hook);
    opened.map_err(|_| anyhow!("cannot open a window; run this in a desktop session (DISPLAY or WAYLAND_DISPLAY), or use `rearview shot`, which needs none"))?;
    assemble(&mut app, show, home, adapter.suits);
    engine::single_threaded(&mut app);
    ensure!(
        app.run().is_success(),
        "the game stopped on an error from the graphics driver; try a lower quality in settings.toml"
    );
    Ok(())
}
