//! Adds the game to a Bevy app, in the same way on every platform.

use bevy::prelude::*;

use crate::{
    audio::Speaker,
    game::{self, Game, GameMode},
    input,
    profile::UserDirs,
    ui::{self, AutoQuality},
    view::bevy_setup,
};

/// Adds the game's resources and plugins to an app that already has Bevy's plugins. It is left to
/// the caller to play the [`Speaker`] on a device.
pub fn assemble(app: &mut App, mode: GameMode, user_dirs: UserDirs, auto_quality: AutoQuality) {
    let settings = user_dirs.settings();
    app.insert_resource(mode.render_state())
        .insert_resource(settings.view(auto_quality.quality))
        .insert_resource(settings.bindings())
        .insert_resource(settings)
        .insert_resource(user_dirs.progress())
        .insert_resource(user_dirs)
        .insert_resource(auto_quality)
        .insert_resource(Game::new(mode))
        .init_resource::<Speaker>()
        .add_plugins((bevy_setup::night_view, input::plugin, game::plugin, ui::plugin));
}
