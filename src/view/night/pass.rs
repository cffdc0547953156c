//! Uploads a frame's uniforms and instances, and draws each camera's list.

use std::ops::Range;

use bevy::{
    platform::collections::HashMap,
    prelude::*,
    render::{
        mesh::{RenderMesh, RenderMeshBufferInfo, allocator::MeshAllocator},
        render_asset::RenderAssets,
        render_resource::*,
        renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery},
        texture::{FallbackImage, GpuImage},
        view::{ExtractedView, ViewDepthTexture, ViewTarget},
    },
};

use super::{
    CameraRole,
    extract::{Frame, Instance, Uniforms},
    grain::Grain,
    pipeline::{Key, Pipeline, Shaders},
};

/// The stride of the cameras' uniforms: a multiple of any device's alignment.
const UNIFORM_STRIDE: usize = size_of::<Uniforms>().next_multiple_of(256);
/// The distance in a shadow map where nothing casts a shadow.
const UNSHADOWED: f64 = 1000.0;

/// Instances of one mesh, drawn in one call.
struct Batch {
    pipeline: CachedRenderPipelineId,
    mesh: AssetId<Mesh>,
    picture: Option<AssetId<Image>>,
    opening: Option<Rect>,
    sifted: Option<Range<u32>>,
    instances: Range<u32>,
}

struct Prepared {
    role: CameraRole,
    offset: u32,
    bindings: BindGroup,
    batches: Vec<Batch>,
}

#[derive(Resource)]
pub struct Drawing {
    pipeline: Pipeline,
    variants: SpecializedRenderPipelines<Pipeline>,
    uniforms: RawBufferVec<u8>,
    instances: RawBufferVec<Instance>,
    sifted: RawBufferVec<u32>,
    pictures: HashMap<Option<AssetId<Image>>, BindGroup>,
    views: HashMap<Entity, Prepared>,
}

pub fn start(mut commands: Commands, shaders: Res<Shaders>) {
    commands.insert_resource(Drawing {
        pipeline: Pipeline::new(shaders.clone()),
        variants: default(),
        uniforms: RawBufferVec::new(BufferUsages::UNIFORM),
        instances: RawBufferVec::new(BufferUsages::VERTEX),
        sifted: RawBufferVec::new(BufferUsages::INDEX),
        pictures: default(),
        views: default(),
    });
}

pub fn prepare(
    drawing: ResMut<Drawing>,
    mut frame: ResMut<Frame>,
    cameras: Query<(&ExtractedView, &Msaa)>,
    (device, queue, cache): (Res<RenderDevice>, Res<RenderQueue>, Res<PipelineCache>),
    (meshes, images): (Res<RenderAssets<RenderMesh>>, Res<RenderAssets<GpuImage>>),
    (grain, blank): (Res<Grain>, Res<FallbackImage>),
) {
    let Drawing { pipeline, variants, uniforms, instances, sifted, pictures, views } =
        drawing.into_inner();
    uniforms.clear();
    std::mem::swap(instances.values_mut(), &mut frame.copies);
    pictures.clear();
    views.clear();
    for (index, view) in frame.views.iter().enumerate() {
        uniforms.values_mut().extend_from_slice(bytemuck::bytes_of(&view.uniforms));
        uniforms.values_mut().resize((index + 1) * UNIFORM_STRIDE, 0);
    }
    uniforms.write_buffer(&device, &queue);
    let image = |id: Option<AssetId<Image>>| id.and_then(|id| images.get(id)).unwrap_or(&blank.d2);
    let (view_layout, picture_layout) = (
        cache.get_bind_group_layout(&pipeline.view_layout),
        cache.get_bind_group_layout(&pipeline.picture_layout),
    );

    for (index, view) in frame.views.iter().enumerate() {
        let (Ok((camera, msaa)), Some(buffer)) = (cameras.get(view.entity), uniforms.buffer())
        else {
            continue;
        };
        let mut batches: Vec<Batch> = Vec::new();
        for item in &view.items {
            let Some(mesh) = meshes.get(item.mesh) else { continue };
            let key = Key {
                variant: item.variant,
                quality: frame.night.quality,
                format: camera.target_format,
                samples: msaa.samples(),
                mesh: mesh.layout.clone(),
            };
            let variant = variants.specialize(&cache, pipeline, key);
            let range = item.copies.clone().unwrap_or_else(|| {
                let at = instances.push(item.instance) as u32;
                at..at + 1
            });
            match batches.last_mut() {
                Some(last)
                    if (last.pipeline, last.mesh, last.picture, last.opening)
                        == (variant, item.mesh, item.picture, item.opening)
                        && last.sifted == item.sifted
                        && last.instances.end == range.start =>
                {
                    last.instances.end = range.end
                }
                _ => batches.push(Batch {
                    pipeline: variant,
                    mesh: item.mesh,
                    picture: item.picture,
                    opening: item.opening,
                    sifted: item.sifted.clone(),
                    instances: range,
                }),
            }
            pictures.entry(item.picture).or_insert_with(|| {
                let picture = image(item.picture);
                device.create_bind_group(
                    None,
                    &picture_layout,
                    &BindGroupEntries::sequential((&picture.texture_view, &picture.sampler)),
                )
            });
        }
        let [first, second] = frame.night.shadows.each_ref().map(|map| {
            &image(map.as_ref().filter(|_| view.role != CameraRole::Shadow).map(Handle::id))
                .texture_view
        });
        let (grain, block) = (
            image(Some(grain.0.id())),
            BufferBinding {
                buffer,
                offset: 0,
                size: BufferSize::new(size_of::<Uniforms>() as u64),
            },
        );
        let bindings = device.create_bind_group(
            None,
            &view_layout,
            &BindGroupEntries::sequential((
                block,
                &grain.texture_view,
                &grain.sampler,
                first,
                second,
            )),
        );
        views.insert(
            view.entity,
            Prepared {
                role: view.role,
                offset: (index * UNIFORM_STRIDE) as u32,
                bindings,
                batches,
            },
        );
    }
    instances.write_buffer(&device, &queue);
    sifted.values_mut().clone_from(&frame.culler.kept);
    // In steps, so that the buffer is seldom made anew.
    sifted.reserve(sifted.len().next_power_of_two(), &device);
    sifted.write_buffer(&device, &queue);
}

/// The pixels that a part of the picture, given from -1 to 1, touches.
fn pixels(part: Rect, size: UVec2) -> URect {
    let at = |x, y| (vec2(x, y) + 1.0) / 2.0 * size.as_vec2();
    URect {
        min: at(part.min.x, -part.max.y).as_uvec2().min(size),
        max: at(part.max.x, -part.min.y).ceil().as_uvec2().min(size),
    }
}

pub fn draw(
    view: ViewQuery<(&ViewTarget, &ViewDepthTexture)>,
    drawing: Res<Drawing>,
    cache: Res<PipelineCache>,
    meshes: Res<RenderAssets<RenderMesh>>,
    allocator: Res<MeshAllocator>,
    mut context: RenderContext,
) {
    let Some(prepared) = drawing.views.get(&view.entity()) else { return };
    let (target, depth) = view.into_inner();
    let mut color = target.get_color_attachment();
    if prepared.role != CameraRole::Screen {
        let Some(out) = target.out_texture() else { return };
        *color.resolve_target.as_mut().unwrap_or(&mut color.view) = out;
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
    let Some(instances) = drawing.instances.buffer() else { return };
    pass.set_bind_group(0, &prepared.bindings, &[prepared.offset]);
    pass.set_vertex_buffer(1, instances.slice(..));
    let size = uvec2(depth.texture.width(), depth.texture.height());
    let mut opening = None;
    for batch in &prepared.batches {
        if batch.opening != opening {
            opening = batch.opening;
            let cut = opening.map_or(URect { min: UVec2::ZERO, max: size }, |it| pixels(it, size));
            pass.set_scissor_rect(cut.min.x, cut.min.y, cut.width(), cut.height());
        }
        let slices =
            allocator.mesh_vertex_slice(&batch.mesh).zip(allocator.mesh_index_slice(&batch.mesh));
        let layout = meshes.get(batch.mesh).map(|mesh| &mesh.buffer_info);
        let (
            Some(pipeline),
            Some((vertices, indices)),
            Some(RenderMeshBufferInfo::Indexed { count, index_format }),
        ) = (cache.get_render_pipeline(batch.pipeline), slices, layout)
        else {
            continue;
        };
        pass.set_render_pipeline(pipeline);
        pass.set_bind_group(1, &drawing.pictures[&batch.picture], &[]);
        pass.set_vertex_buffer(0, vertices.buffer.slice(..));
        let (buffer, format, range) = match drawing.sifted.buffer().zip(batch.sifted.clone()) {
            Some((sifted, range)) => (sifted, IndexFormat::Uint32, range),
            None => {
                (indices.buffer, *index_format, indices.range.start..indices.range.start + count)
            }
        };
        pass.set_index_buffer(buffer.slice(..), format);
        pass.draw_indexed(range, vertices.range.start as i32, batch.instances.clone());
    }
}
