//! The user interface: menus, the HUD, the replay timeline and debug overlays.
//!
//! These systems display the game's state and send it `GameCommand`s. They make no game decisions.

mod auto_quality;
mod debug_overlay;
mod display;
mod hud;
mod menu;
mod menu_panel;
mod mirror_previews;
mod page;
mod pages;
mod render_scale;
mod style;
mod timeline;
mod window_title;

use bevy::prelude::*;

pub use auto_quality::AutoQuality;

use crate::{game::GameSystems, view::ViewSystems};

pub fn plugin(app: &mut App) {
    app.init_resource::<style::Fonts>()
        .init_resource::<menu::Menu>()
        .add_systems(Startup, (hud::spawn_hud, timeline::spawn_timeline))
        .add_systems(
            Update,
            (menu::handle_menu_input, timeline::handle_replay_input)
                .chain()
                .in_set(GameSystems::Menus),
        )
        .add_systems(
            Update,
            (display::apply_settings, render_scale::apply_render_scale)
                .after(GameSystems::Play)
                .before(ViewSystems::Despawn),
        )
        .add_systems(
            Update,
            (
                menu_panel::update_menu_panel,
                hud::update_hud,
                timeline::update_timeline,
                mirror_previews::update_mirror_previews,
                debug_overlay::redraw_debug_overlay,
                window_title::update_window_title,
            )
                .in_set(GameSystems::Display),
        );
}
