//! Keeps the window's title in step with the current screen, for task bars and screen readers.

use bevy::prelude::*;

use super::menu::Menu;
use crate::{
    files::printable,
    game::{Game, GameMode, Screen},
    view::RenderState,
};

/// Names the open screen in the window's title, or the level if no screen is open.
pub fn update_window_title(
    game: Res<Game>,
    menu: Res<Menu>,
    render_state: Res<RenderState>,
    window: Single<&mut Window>,
) {
    let level = printable(&render_state.level().file.name);
    let title = match (&menu.page, &game.mode) {
        _ if menu.rebinding.is_some() => "Press a key".into(),
        _ if game.screen() == Some(&Screen::Title) => "Title".into(),
        (Some(page), _) => page.title.clone(),
        (None, GameMode::Watch(_)) => format!("Replay of {level}"),
        (None, _) => level,
    };
    window
        .into_inner()
        .map_unchanged(|window| &mut window.title)
        .set_if_neq(format!("{title} - Rearview"));
}
