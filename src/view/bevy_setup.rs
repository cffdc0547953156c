//! Configures Bevy for the game and the headless renderer: which plugins run, on which threads, and
//! whether there is a graphics adapter to run them on.

use std::sync::Once;

use anyhow::{Result, anyhow};
use bevy::{
    app::{PluginGroupBuilder, TerminalCtrlCHandlerPlugin},
    ecs::schedule::SingleThreadedExecutor,
    log::LogPlugin,
    prelude::*,
    render::{
        RenderApp, RenderPlugin, camera::CameraRenderGraph,
        pipelined_rendering::PipelinedRenderingPlugin, settings::WgpuSettings,
    },
    tasks::block_on,
};

use super::{
    Quality,
    night::{self, CameraRole, OffscreenPass, ScreenPass},
};

/// The graphics adapter that Bevy will pick.
#[derive(Clone, Debug)]
pub struct Adapter {
    pub name: String,
    /// The best quality that it can be expected to keep up with.
    pub best_quality: Quality,
}

impl Adapter {
    /// Finds the adapter. Call this before building an app, because Bevy panics if there is none.
    pub fn find() -> Result<Self> {
        let settings = WgpuSettings::default();
        let descriptor = wgpu::InstanceDescriptor {
            backends: settings.backends.unwrap_or_default(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        let adapter_options = wgpu::RequestAdapterOptions {
            power_preference: settings.power_preference,
            ..default()
        };
        let adapter = block_on(wgpu::Instance::new(descriptor).request_adapter(&adapter_options));
        let info = adapter.map_err(|_| anyhow!("there is no graphics adapter; install a Vulkan driver (on Debian, mesa-vulkan-drivers, which needs no GPU)"))?.get_info();
        let best_quality = match info.device_type {
            wgpu::DeviceType::DiscreteGpu => Quality::High,
            wgpu::DeviceType::IntegratedGpu => Quality::Medium,
            _ => Quality::Low,
        };
        Ok(Self { name: info.name, best_quality })
    }
}

/// Bevy's default plugins, without those that the game does not use.
pub fn plugins() -> PluginGroupBuilder {
    static LOG: Once = Once::new();
    // A process has one logger, however many apps it makes.
    LOG.call_once(|| {
        App::new().add_plugins(LogPlugin { level: bevy::log::Level::ERROR, ..default() }).finish()
    });
    DefaultPlugins
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .set(AssetPlugin { watch_for_changes_override: Some(false), ..default() })
        // Drawing on the same thread shows a key press one frame sooner.
        .disable::<PipelinedRenderingPlugin>()
        .disable::<TerminalCtrlCHandlerPlugin>()
        .disable::<bevy::pbr::PbrPlugin>()
        .disable::<bevy::light::LightPlugin>()
        .disable::<LogPlugin>()
}

/// Removes the window, audio output and gamepads, for a caller that updates the app itself.
pub fn windowless(plugins: PluginGroupBuilder) -> PluginGroupBuilder {
    let no_window = WindowPlugin {
        primary_window: None,
        exit_condition: bevy::window::ExitCondition::DontExit,
        ..default()
    };
    plugins
        .set(no_window)
        .disable::<bevy::winit::WinitPlugin>()
        .disable::<bevy::audio::AudioPlugin>()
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
