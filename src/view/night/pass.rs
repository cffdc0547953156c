//! The night material's render pass: issues the draw calls that `prepare.rs` made for one camera.

use bevy::{
    ecs::{schedule::ScheduleLabel, system::SystemParam},
    prelude::*,
    render::{
        mesh::{RenderMesh, RenderMeshBufferInfo, allocator::MeshAllocator},
        render_asset::RenderAssets,
        render_phase::TrackedRenderPass,
        render_resource::*,
        renderer::{RenderContext, ViewQuery},
        view::{ViewDepthTexture, ViewTarget},
    },
};

use super::{
    CameraRole,
    prepare::{DrawBatch, PreparedFrame},
};

/// The distance, in metres, that a shadow map holds where nothing casts a shadow.
const UNSHADOWED: f64 = 1000.0;

/// The render schedule of a [`CameraRole::Screen`] camera: this pass, then bloom, UI and upscaling.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct ScreenPass;

/// The render schedule of mirror and shadow cameras: only this pass.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct OffscreenPass;

/// The resources that a draw call is made from.
#[derive(SystemParam)]
pub struct DrawResources<'w> {
    frame: Res<'w, PreparedFrame>,
    pipelines: Res<'w, PipelineCache>,
    meshes: Res<'w, RenderAssets<RenderMesh>>,
    allocator: Res<'w, MeshAllocator>,
}

pub fn draw_view(
    view: ViewQuery<(&ViewTarget, &ViewDepthTexture)>,
    resources: DrawResources,
    mut context: RenderContext,
) {
    let Some(prepared) = resources.frame.views.get(&view.entity()) else { return };
    let (target, depth) = view.into_inner();
    let mut color = target.get_color_attachment();
    if prepared.role != CameraRole::Screen {
        // Nothing follows this pass, so it draws, or resolves its samples, straight into the
        // output.
        let Some(output) = target.out_texture() else { return };
        *color.resolve_target.as_mut().unwrap_or(&mut color.view) = output;
    }
    if prepared.role == CameraRole::Shadow {
        color.ops.load = LoadOp::Clear(wgpu::Color { r: UNSHADOWED, ..default() });
    }
    let descriptor = RenderPassDescriptor {
        label: Some("night"),
        color_attachments: &[Some(color)],
        depth_stencil_attachment: Some(depth.get_attachment(StoreOp::Store)),
        ..default()
    };
    let mut pass = context.begin_tracked_render_pass(descriptor);
    let Some(instances) = resources.frame.instances.buffer() else { return };
    pass.set_bind_group(0, &prepared.bind_group, &[prepared.uniform_offset]);
    pass.set_vertex_buffer(1, instances.slice(..));
    let size = uvec2(depth.texture.width(), depth.texture.height());
    let mut scissor = None;
    for batch in &prepared.batches {
        if batch.scissor != scissor {
            scissor = batch.scissor;
            let rect =
                scissor.map_or(URect { min: UVec2::ZERO, max: size }, |it| to_pixels(it, size));
            pass.set_scissor_rect(rect.min.x, rect.min.y, rect.width(), rect.height());
        }
        resources.draw_batch(&mut pass, batch);
    }
}

impl DrawResources<'_> {
    /// Draws a batch, unless its pipeline or its mesh is not ready.
    fn draw_batch<'a>(&'a self, pass: &mut TrackedRenderPass<'a>, batch: &DrawBatch) {
        let Some(pipeline) = self.pipelines.get_render_pipeline(batch.pipeline) else { return };
        let Some(vertices) = self.allocator.mesh_vertex_slice(&batch.mesh) else { return };
        let Some(indices) = self.allocator.mesh_index_slice(&batch.mesh) else { return };
        let Some(mesh) = self.meshes.get(batch.mesh) else { return };
        let RenderMeshBufferInfo::Indexed { count, index_format } = mesh.buffer_info else {
            return;
        };
        pass.set_render_pipeline(pipeline);
        pass.set_bind_group(1, &self.frame.texture_bind_groups[&batch.texture], &[]);
        pass.set_vertex_buffer(0, vertices.buffer.slice(..));
        let range = match self.frame.kept_indices.buffer().zip(batch.kept_indices.clone()) {
            Some((buffer, kept)) => {
                pass.set_index_buffer(buffer.slice(..), IndexFormat::Uint32);
                kept
            }
            None => {
                pass.set_index_buffer(indices.buffer.slice(..), index_format);
                indices.range.start..indices.range.start + count
            }
        };
        pass.draw_indexed(range, vertices.range.start as i32, batch.instances.clone());
    }
}

/// The pixels touched by a region of the viewport, which is given from -1 to 1.
fn to_pixels(region: Rect, size: UVec2) -> URect {
    let at = |x, y| (vec2(x, y) + 1.0) / 2.0 * size.as_vec2();
    URect {
        min: at(region.min.x, -region.max.y).as_uvec2().min(size),
        max: at(region.max.x, -region.min.y).ceil().as_uvec2().min(size),
    }
}
