//! Applies the settings to the view options, the key bindings, the UI scale and the window.

use bevy::{
    prelude::*,
    window::{CursorOptions, PresentMode, WindowMode},
};

use super::{
    auto_quality::AutoQuality, debug_overlay::FREE_CAMERA_BRIGHTNESS, mirror_previews,
    style::Metrics,
};
use crate::{
    game::{CameraController, Game, GameMode, Screen},
    input::{Bindings, Labels},
    platform,
    profile::Settings,
    store::Persistent,
    view::ViewOptions,
};

const MIN_UI_SCALE: f32 = 0.5;

/// The UI scale that fits the window. It is rounded down to eighths, because each size of text
/// gets a glyph texture of its own.
fn ui_scale_for(window: &Window, metrics: &Metrics) -> f32 {
    let scale = (window.size() / metrics.window).min_element();
    ((scale * 8.0).floor() / 8.0).max(MIN_UI_SCALE)
}

/// Applies the settings, with the overrides that the mirror lab and the free camera need.
pub fn apply_settings(
    settings: Res<Persistent<Settings>>,
    game: Res<Game>,
    camera_controller: Res<CameraController>,
    auto_quality: Res<AutoQuality>,
    labels: Res<Labels>,
    mut options: ResMut<ViewOptions>,
    mut bindings: ResMut<Bindings>,
    mut ui_scale: ResMut<UiScale>,
    mut windows: Query<(&mut Window, &mut CursorOptions)>,
) {
    let mut view = settings.view(auto_quality.quality);
    let first_window = windows.iter().next().map(|(window, _)| window);
    let scale = first_window.map_or(1.0, |window| ui_scale_for(window, Metrics::of(labels.device)));
    let physical_scale = scale * first_window.map_or(1.0, Window::scale_factor);
    if game.screen() == Some(&Screen::Lab) {
        view.mirrors = camera_controller.lab.mode;
        view.preview_pixels_per_metre = (!camera_controller.lab.inside)
            .then_some((mirror_previews::LAB_PIXELS_PER_METRE * physical_scale) as u32);
    } else if mirror_previews::shows_large_mirrors(&settings, &game, &camera_controller) {
        view.preview_pixels_per_metre = Some(
            (mirror_previews::LARGE_PIXELS_PER_METRE
                * physical_scale
                * auto_quality.render_scale(&settings)) as u32,
        );
    }
    if camera_controller.free.is_some() && game.drive().is_some() {
        // The free camera is for inspecting a level, so the scene is brightened.
        view.brightness *= FREE_CAMERA_BRIGHTNESS;
    }
    options.set_if_neq(view);
    bindings.set_if_neq(settings.bindings());
    ui_scale.reborrow().map_unchanged(|ui_scale| &mut ui_scale.0).set_if_neq(scale);
    for (mut window, cursor) in &mut windows {
        let driving = game.screen().is_none()
            && camera_controller.free.is_none()
            && matches!(game.mode, GameMode::Drive(_));
        cursor.map_unchanged(|cursor| &mut cursor.visible).set_if_neq(!driving);
        // A browser keeps both of these to itself.
        if settings.is_changed() && !platform::IS_BROWSER {
            window.mode = if settings.full_screen {
                WindowMode::BorderlessFullscreen(MonitorSelection::Current)
            } else {
                WindowMode::Windowed
            };
            window.present_mode =
                if settings.vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync };
        }
    }
}
