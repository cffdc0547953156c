//! Starts Bevy with what the view needs and no more, on a graphics adapter that is known to exist.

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
    night::{CameraRole, OffscreenPass, ScreenPass},
};

/// The graphics adapter that Bevy will pick.
#[derive(Clone, Debug)]
pub struct Adapter {
    pub name: String,
    /// The best quality that it can be expected to keep up with.
    pub suits: Quality,
}

impl Adapter {
    /// Bevy panics when there is none, so this asks first.
    pub fn find() -> Result<Self> {
        let settings = WgpuSettings::default();
        let descriptor = wgpu::InstanceDescriptor {
            backends: settings.backends.unwrap_or_default(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        let wanted = wgpu::RequestAdapterOptions {
            power_preference: settings.power_preference,
            ..default()
        };
        let adapter = block_on(wgpu::Instance::new(descriptor).request_adapter(&wanted));
        let info = adapter.map_err(|_| anyhow!("there is no graphics adapter; install a Vulkan driver (on Debian, mesa-vulkan-drivers, which needs no GPU)"))?.get_info();
        let suits = match info.device_type {
            wgpu::DeviceType::DiscreteGpu => Quality::High,
            wgpu::DeviceType::IntegratedGpu => Quality::Medium,
            _ => Quality::Low,
        };
        Ok(Self { name: info.name, suits })
    }
}

/// Bevy's plugins, less those that the game has no use for.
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

/// The same with no window, sound card or gamepads, for a caller that steps the app itself.
pub fn windowless(plugins: PluginGroupBuilder) -> PluginGroupBuilder {
    let none = WindowPlugin {
        primary_window: None,
        exit_condition: bevy::window::ExitCondition::DontExit,
        ..default()
    };
    plugins
        .set(none)
        .disable::<bevy::winit::WinitPlugin>()
        .disable::<bevy::audio::AudioPlugin>()
        .disable::<bevy::gilrs::GilrsPlugin>()
}

/// The view, shaded with the night material.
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
    .add_plugins((super::night::plugin, super::plugin));
}

/// Runs every schedule on one thread. The game's systems are many and tiny, so handing them to
/// other threads costs more than it saves, and a software renderer needs the other cores.
pub fn single_threaded(app: &mut App) {
    let unthread = |world: &mut World| {
        for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    };
    unthread(app.world_mut());
    app.get_sub_app_mut(RenderApp).map(SubApp::world_mut).map(unthread);
}
