//! The user interface: menus, the HUD, the replay timeline, touch controls and debug overlays.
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
mod pointer;
mod rebinding;
mod render_scale;
mod scroll;
mod style;
mod timeline;
mod touch_controls;
mod touch_layout;
mod window_title;

use bevy::prelude::*;

pub use auto_quality::AutoQuality;

use crate::{game::GameSystems, view::ViewSystems};

pub fn plugin(app: &mut App) {
    app.init_resource::<style::Fonts>()
        .init_resource::<menu::Menu>()
        .init_resource::<pointer::Pointer>()
        .add_systems(Startup, (hud::spawn_hud, timeline::spawn_timeline))
        .add_systems(
            Update,
            (
                pointer::update_pointer,
                touch_controls::read_touch_controls,
                menu::handle_menu_input,
                timeline::handle_replay_input,
            )
                .chain()
                .in_set(GameSystems::Menus),
        )
        .add_systems(
            Update,
            (auto_quality::time_frame, display::apply_settings, render_scale::apply_render_scale)
                .chain()
                .after(GameSystems::Play)
                .before(ViewSystems::Despawn),
        )
        .add_systems(
            Update,
            (
                menu_panel::update_menu_panel,
                hud::update_hud,
                timeline::update_timeline,
                (touch_layout::update_touch_layout, touch_controls::show_touches).chain(),
                mirror_previews::update_mirror_previews,
                debug_overlay::redraw_debug_overlay,
                window_title::update_window_title,
            )
                .in_set(GameSystems::Display),
        );
}
