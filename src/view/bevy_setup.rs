//! Configures Bevy for the game and the headless renderer: which plugins run, and on which threads.

use std::sync::Once;

use bevy::{
    app::PluginGroupBuilder,
    ecs::schedule::SingleThreadedExecutor,
    log::LogPlugin,
    prelude::*,
    render::{RenderApp, RenderPlugin, camera::CameraRenderGraph},
};

use super::night::{self, CameraRole, OffscreenPass, ScreenPass};

/// Those of Bevy's default plugins that the game uses. They are listed one by one, because a plugin
/// that is only disabled still adds its code to the download. With no `PipelinedRenderingPlugin`,
/// drawing is on the same thread, and shows a key press one frame sooner.
pub fn plugins() -> PluginGroupBuilder {
    static LOG: Once = Once::new();
    // A process has one logger, however many apps it makes.
    LOG.call_once(|| {
        App::new().add_plugins(LogPlugin { level: bevy::log::Level::ERROR, ..default() }).finish()
    });
    PluginGroupBuilder::start::<DefaultPlugins>()
        .add(TaskPoolPlugin::default())
        .add(bevy::diagnostic::FrameCountPlugin)
        .add(bevy::time::TimePlugin)
        .add(TransformPlugin)
        .add(bevy::input::InputPlugin)
        .add(WindowPlugin::default())
        .add(bevy::a11y::AccessibilityPlugin)
        .add(AssetPlugin { watch_for_changes_override: Some(false), ..default() })
        .add(bevy::winit::WinitPlugin::default())
        .add(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .add(ImagePlugin::default())
        .add(bevy::mesh::MeshPlugin)
        .add(bevy::camera::CameraPlugin)
        .add(bevy::core_pipeline::CorePipelinePlugin)
        .add(bevy::post_process::bloom::BloomPlugin)
        .add(bevy::sprite::SpritePlugin)
        .add(bevy::sprite_render::SpriteRenderPlugin)
        .add(bevy::text::TextPlugin)
        .add(bevy::ui::UiPlugin)
        .add(bevy::ui_render::UiRenderPlugin)
        .add(bevy::gilrs::GilrsPlugin)
}

/// Removes the window and gamepads, for a caller that updates the app itself.
pub fn windowless(plugins: PluginGroupBuilder) -> PluginGroupBuilder {
    let no_window = WindowPlugin {
        primary_window: None,
        exit_condition: bevy::window::ExitCondition::DontExit,
        ..default()
    };
    plugins
        .set(no_window)
        .disable::<bevy::winit::WinitPlugin>()
        .disable::<bevy::gilrs::GilrsPlugin>()
}

/// Adds the view and the night material, and gives each camera the render schedule for its role.
pub fn night_view(app: &mut App) {
    app.add_observer(
        |added: On<Insert, CameraRole>, roles: Query<&CameraRole>, mut commands: Commands| {
            let on_screen = roles.get(added.entity) == Ok(&CameraRole::Screen);
            commands.entity(added.entity).insert(if on_screen {
                CameraRenderGraph::new(ScreenPass)
            } else {
                CameraRenderGraph::new(OffscreenPass)
            });
        },
    )
    .add_plugins((night::plugin, super::plugin));
}

/// Runs every schedule on one thread. The game's systems are many and tiny, so handing them to
/// other threads costs more than it saves, and a software renderer needs the other cores.
pub fn single_threaded(app: &mut App) {
    let use_one_thread = |world: &mut World| {
        for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    };
    use_one_thread(app.world_mut());
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        use_one_thread(render_app.world_mut());
    }
}
