//! The game around the simulation: what is being played or watched, and which screen is open.
//! It draws nothing itself. It updates the view's `RenderState` each frame, and the menus in `ui`
//! control it by sending [`GameCommand`]s.

mod advance;
mod camera_controller;
mod commands;
mod drive;
mod dropped_files;
mod level_id;
mod level_list;
mod live_sim;
mod reload;
mod replay_player;
mod rumble;
mod state;
mod watched_files;

use bevy::prelude::*;

pub use camera_controller::{CameraController, LabOptions};
pub use commands::{BrowserCommand, GameCommand};
pub use drive::Drive;
pub use level_id::{LevelId, NIGHTS};
pub use level_list::LevelEntry;
pub use live_sim::LiveSim;
pub use replay_player::{ReplayCamera, ReplayPlayer};
pub use state::{Game, GameMode, Screen};

use crate::view::ViewSystems;

/// The steps of the game's frame, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameSystems {
    /// The menus turn input into commands.
    Menus,
    /// Commands are handled, and the run advances.
    Play,
    /// The menus and the HUD are updated to match.
    Display,
}

/// Needs these resources: [`Game`], [`crate::profile::UserDirs`], the settings and the progress.
pub fn plugin(app: &mut App) {
    use GameSystems::{Menus, Play};
    app.add_message::<GameCommand>()
        .init_resource::<CameraController>()
        .configure_sets(
            Update,
            (
                (Menus, Play).chain().before(ViewSystems::Despawn),
                GameSystems::Display.after(ViewSystems::Light),
            ),
        )
        .add_systems(
            Update,
            (
                advance::latch_presses,
                commands::send_in_game_commands,
                commands::handle_commands,
                reload::reload_changed_level,
                advance::advance_game,
                camera_controller::update_viewpoint,
                advance::save_profile,
            )
                .chain()
                .in_set(Play),
        );
}
