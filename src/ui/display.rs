//! Applies the settings to the view, the input and the window.

use bevy::{
    camera::RenderTarget,
    prelude::*,
    render::render_resource::TextureFormat,
    window::{CursorOptions, PresentMode, WindowMode},
};

use super::{insets, menu::Menu, style};
use crate::{
    files::printable,
    game::{CameraController, Game, GameMode, Screen},
    input::Bindings,
    profile::Settings,
    store::Persistent,
    view::{MainCamera, Quality, RenderState, ViewOptions},
};

/// The quality that suits this machine.
#[derive(Resource)]
pub struct Automatic(pub Quality);

/// Stretches the world's picture over the window, while that is drawn at less than full size.
#[derive(Component)]
pub struct Enlarger(UVec2);

pub fn apply(
    (settings, game, camera_controller, automatic): (
        Res<Persistent<Settings>>,
        Res<Game>,
        Res<CameraController>,
        Res<Automatic>,
    ),
    (mut options, mut bindings, mut ui): (ResMut<ViewOptions>, ResMut<Bindings>, ResMut<UiScale>),
    mut windows: Query<(&mut Window, &mut CursorOptions)>,
) {
    let mut view = settings.view(automatic.0);
    // In eighths, because each size of text gets a texture of its own.
    let scale = windows
        .iter()
        .next()
        .map_or(1.0, |(window, _)| (window.height() / style::HEIGHT).min(window.width() / 960.0));
    let scale = ((scale * 8.0).floor() / 8.0).max(0.5);
    let pixels = scale * windows.iter().next().map_or(1.0, |(window, _)| window.scale_factor());
    if game.screen() == Some(&Screen::Lab) {
        view.mirrors = camera_controller.lab.mode;
        view.shown_elsewhere =
            (!camera_controller.lab.inside).then_some((insets::IN_LAB * pixels) as u32);
    } else if insets::enlarged(&settings, &game, &camera_controller) {
        view.shown_elsewhere = Some((insets::LARGE * pixels * settings.scale()) as u32);
    }
    if camera_controller.free.is_some() && game.drive().is_some() {
        // A modder wants to see the level, not the dark.
        view.brightness *= super::overlay::WORK_LIGHT;
    }
    options.set_if_neq(view);
    bindings.set_if_neq(settings.bindings());
    ui.reborrow().map_unchanged(|ui| &mut ui.0).set_if_neq(scale);
    for (mut window, cursor) in &mut windows {
        let driving = game.screen().is_none()
            && camera_controller.free.is_none()
            && matches!(game.mode, GameMode::Drive(_));
        cursor.map_unchanged(|cursor| &mut cursor.visible).set_if_neq(!driving);
        if settings.is_changed() {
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

/// Names the screen in the window's title, for task bars and screen readers.
pub fn entitle(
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

pub fn scale(
    mut commands: Commands,
    settings: Res<Persistent<Settings>>,
    window: Single<&Window>,
    mut camera: Single<(&mut RenderTarget, &mut Projection), With<MainCamera>>,
    enlarger: Query<(Entity, &Enlarger)>,
    mut images: ResMut<Assets<Image>>,
) {
    let wanted = (settings.scale() < 0.99)
        .then(|| (window.physical_size().as_vec2() * settings.scale()).as_uvec2().max(UVec2::ONE));
    if wanted == enlarger.iter().next().map(|(_, enlarger)| enlarger.0) {
        return;
    }
    enlarger.iter().for_each(|(entity, _)| commands.entity(entity).despawn());
    // A camera measures its target again only when its projection changes.
    camera.1.set_changed();
    *camera.0 = wanted.map_or(RenderTarget::default(), |size| {
        let picture = images.add(Image::new_target_texture(
            size.x,
            size.y,
            TextureFormat::Rgba8UnormSrgb,
            None,
        ));
        commands.spawn((
            Enlarger(size),
            Camera2d,
            Camera { order: 1, ..default() },
            Msaa::Off,
            IsDefaultUiCamera,
        ));
        let whole = Node {
            position_type: PositionType::Absolute,
            width: percent(100),
            height: percent(100),
            ..default()
        };
        commands.spawn((
            Enlarger(size),
            whole,
            GlobalZIndex(-1),
            ImageNode::new(picture.clone()).with_mode(NodeImageMode::Stretch),
        ));
        RenderTarget::Image(picture.into())
    });
}
