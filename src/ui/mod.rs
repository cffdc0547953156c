//! The screens, and the little that is written over the road. They show the game's state and send
//! it orders, and decide nothing.

mod display;
mod hud;
mod insets;
mod menu;
mod menu_panel;
mod overlay;
mod page;
mod pages;
mod style;
mod timeline;

use bevy::prelude::*;

pub use display::Automatic;

use crate::{game::GameSystems, view::ViewSystems};

pub fn plugin(app: &mut App) {
    app.init_resource::<style::Fonts>()
        .init_resource::<menu::Menu>()
        .add_systems(Startup, (hud::build, timeline::build))
        .add_systems(Update, (menu::steer, timeline::steer).chain().in_set(GameSystems::Menus))
        .add_systems(
            Update,
            (display::apply, display::scale).after(GameSystems::Play).before(ViewSystems::Despawn),
        )
        .add_systems(
            Update,
            (
                menu_panel::show,
                hud::show,
                timeline::show,
                insets::show,
                overlay::draw,
                display::entitle,
            )
                .in_set(GameSystems::Display),
        );
}
