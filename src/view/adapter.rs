//! Finds the graphics adapter that Bevy will pick, before Bevy starts. A browser does not tell.

use anyhow::{Result, anyhow};
use bevy::{prelude::*, render::settings::WgpuSettings, tasks::block_on};

use super::Quality;
use crate::platform::advice;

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
        let info = adapter
            .map_err(|_| anyhow!("there is no graphics adapter; {}", advice::NO_ADAPTER))?
            .get_info();
        let best_quality = match info.device_type {
            wgpu::DeviceType::DiscreteGpu => Quality::High,
            wgpu::DeviceType::IntegratedGpu => Quality::Medium,
            _ => Quality::Low,
        };
        Ok(Self { name: info.name, best_quality })
    }
}
