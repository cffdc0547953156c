//! Detects device and shader errors, so that a black or partial image is never mistaken for a
//! result.

use std::sync::{Arc, OnceLock};

use bevy::{
    prelude::*,
    render::{
        Render, RenderApp, RenderStartup, RenderSystems,
        render_resource::{CachedPipelineState, PipelineCache},
        renderer::RenderDevice,
    },
    shader::ShaderCacheError,
};

/// The first thing that went wrong in the renderer. Later errors usually follow from it.
#[derive(Resource, Clone, Default)]
pub struct RenderFailure(Arc<OnceLock<String>>);

impl RenderFailure {
    fn record(&self, cause: impl ToString) {
        self.0.get_or_init(|| cause.to_string().split_whitespace().collect::<Vec<_>>().join(" "));
    }

    /// Returns an error that names the cause, if drawing has failed.
    pub fn check(&self) -> anyhow::Result<()> {
        let Some(cause) = self.0.get() else { return Ok(()) };
        anyhow::bail!("the graphics driver could not draw ({cause}); try a lower quality or size")
    }
}

/// Records a [`RenderFailure`], and asks the app to exit when there is one.
pub fn plugin(app: &mut App) {
    let failure = RenderFailure::default();
    app.insert_resource(failure.clone()).add_systems(Last, exit_on_failure);
    let Some(render) = app.get_sub_app_mut(RenderApp) else { return };
    render
        .insert_resource(failure)
        .add_systems(RenderStartup, watch_device)
        .add_systems(Render, watch_shaders.in_set(RenderSystems::Cleanup));
}

/// Replaces Bevy's device callbacks, which report an error only in the following frame.
fn watch_device(device: Res<RenderDevice>, failure: Res<RenderFailure>) {
    let on_error = failure.clone();
    device.wgpu_device().on_uncaptured_error(Arc::new(move |error| on_error.record(error)));
    let on_loss = failure.clone();
    device.wgpu_device().set_device_lost_callback(move |_, message| {
        on_loss.record(format!("the device was lost: {message}"));
    });
}

/// Records shaders that fail to compile. Bevy only logs them, and skips whatever they would have
/// drawn.
fn watch_shaders(cache: Res<PipelineCache>, failure: Res<RenderFailure>) {
    for pipeline in cache.pipelines() {
        if let CachedPipelineState::Err(
            error @ (ShaderCacheError::ProcessShaderError(_)
            | ShaderCacheError::CreateShaderModule(_)),
        ) = &pipeline.state
        {
            failure.record(error);
        }
    }
}

fn exit_on_failure(failure: Res<RenderFailure>, mut exit: MessageWriter<AppExit>) {
    if failure.0.get().is_some() {
        exit.write(AppExit::error());
    }
}
