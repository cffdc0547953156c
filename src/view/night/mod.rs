//! The night material, which draws everything at every quality.
//!
//! It has its own render pass in place of `bevy_pbr`'s. Bevy still culls, stores the meshes and
//! runs the cameras. This pass sorts what is visible from front to back, and draws it with one
//! uniform block and one instance buffer. A mirror then costs one pass, straight into its target,
//! whereas Bevy's own path adds light clustering, mesh preprocessing and a copy for each camera.
//!
//! # A frame
//!
//! 1. The view gives each entity a [`NightMaterial`], and writes the lighting to [`NightLighting`].
//! 2. `extract.rs` makes a sorted list of draws for each camera.
//! 3. `prepare.rs` uploads them, batches them, and asks `pipeline.rs` for their pipelines.
//! 4. `pass.rs` issues the draw calls.
//!
//! `night.wgsl` (bindings, tone mapping) and `light.wgsl` (lamps, fog) are imported by the other
//! shaders. WGSL is compiled only at run time, so after editing it run `rearview shot` with each
//! `--quality`.
//!
//! # Adding a shader feature
//!
//! - **A value for each entity:** add a field or variant to [`ShaderParams`] and pack it in
//!   `ShaderParams::pack` (`params.rs`). Unpack it in the shader's `…_params` function.
//! - **A value for each vertex:** add it to [`Vertex`] and `ATTRIBUTE_LOCATIONS` (`vertex.rs`), to
//!   `MeshBuilder::mesh` (`view/mesh_builder.rs`), and to `Vertex` in `night.wgsl`. The locations of
//!   `Instance` follow those, so renumber them, and `FIRST_INSTANCE_LOCATION` (`pipeline.rs`).
//! - **A value for the whole frame:** add it to [`SceneUniforms`] (`uniforms.rs`), and at the same
//!   position to `Night` in `night.wgsl`. Set it in `scene_uniforms` (`view/lamps.rs`).
//! - **A compile-time switch:** add it to `shader_defs` (`pipeline.rs`), and test it with `#ifdef`.
//!   If it differs between entities, it also needs a field in `ShaderVariant`, and a place in
//!   `ShaderVariant::all` (`variant.rs`).
//! - **A new kind of surface:** add a [`ShaderKind`] at its place in the draw order, and to
//!   `ShaderKind::ALL` (`material.rs`), and answer each of that enum's yes-or-no methods for it. Its name
//!   in capitals becomes a shader def. Choose its WGSL file (`Shaders::for_kind`) and blending in
//!   `pipeline.rs`, and say in `shader_warmup.rs` which levels need it.
//!
//! # Terms
//!
//! A *twin* is the mirrored copy of a mesh that a wall mirror shows in its *duplicate room*: see
//! [`RoomMirror`](crate::mirror::RoomMirror).

mod extract;
mod instancing;
mod lighting;
mod material;
mod mipmaps;
mod noise_texture;
mod params;
mod pass;
mod pipeline;
mod prepare;
mod shader_warmup;
mod triangle_cull;
mod uniforms;
mod variant;
mod vertex;

use bevy::{
    core_pipeline::upscaling::upscaling,
    ecs::schedule::ScheduleBuildSettings,
    post_process::bloom::bloom,
    prelude::*,
    render::{Render, RenderApp, RenderStartup, RenderSystems},
    ui_render::ui_pass,
};

pub use instancing::{Copies, Placement};
pub use lighting::NightLighting;
pub use material::{NightMaterial, ShaderKind};
pub use mipmaps::mipmapped;
pub use params::{
    GlassParams, GlowChannel, GlowLevels, GlowParams, PoolParams, ShaderParams, WindscreenParams,
};
pub use pass::{OffscreenPass, ScreenPass};
pub use shader_warmup::ShaderWarmup;
pub use triangle_cull::Triangles;
pub use uniforms::{Lamp, MAX_LAMPS, SceneUniforms};
pub use variant::CameraRole;
pub use vertex::{ATTRIBUTE_GLOW, ATTRIBUTE_ROAD, RoadVertex, Vertex};

use super::ViewSystems;

/// Loads the shaders, and adds the material's systems and render schedules.
pub fn plugin(app: &mut App) {
    app.init_resource::<NightLighting>().init_resource::<ShaderWarmup>().add_systems(
        Update,
        (
            shader_warmup::queue_warmup_draws.in_set(ViewSystems::Build),
            shader_warmup::take_next_warmup_draw.in_set(ViewSystems::Light),
        ),
    );
    let shaders = pipeline::Shaders::load(&mut app.world_mut().resource_mut());
    let grain = noise_texture::NoiseTexture(
        app.world_mut().resource_mut::<Assets<Image>>().add(noise_texture::image()),
    );
    let Some(render) = app.get_sub_app_mut(RenderApp) else { return };
    for mut schedule in [Schedule::new(ScreenPass), Schedule::new(OffscreenPass)] {
        schedule.set_build_settings(ScheduleBuildSettings {
            auto_insert_apply_deferred: false,
            ..default()
        });
        render.add_schedule(schedule);
    }
    render
        .insert_resource(shaders)
        .insert_resource(grain)
        .init_resource::<extract::ExtractedFrame>()
        .add_systems(RenderStartup, prepare::init_prepared_frame)
        .add_systems(ExtractSchedule, extract::extract_frame)
        .add_systems(Render, prepare::prepare_frame.in_set(RenderSystems::PrepareBindGroups))
        .add_systems(ScreenPass, (pass::draw_view, bloom, ui_pass, upscaling).chain())
        .add_systems(OffscreenPass, pass::draw_view);
}
