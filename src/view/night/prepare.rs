//! Uploads an extracted frame's uniforms, instances and indices, and merges each camera's draws
//! into batches for `pass.rs`.

use std::ops::Range;

use bevy::{
    ecs::system::SystemParam,
    platform::collections::HashMap,
    prelude::*,
    render::{
        mesh::RenderMesh,
        render_asset::RenderAssets,
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
        texture::{FallbackImage, GpuImage},
        view::ExtractedView,
    },
};

use super::{
    CameraRole, NightLighting,
    extract::{DrawItem, DrawList, ExtractedFrame},
    noise_texture::NoiseTexture,
    pipeline::{NightPipeline, PipelineKey, Shaders},
    uniforms::{Instance, ViewUniforms},
};

/// The stride of the cameras' uniforms in bytes: a multiple of any device's alignment.
const UNIFORM_STRIDE: usize = size_of::<ViewUniforms>().next_multiple_of(256);

/// Instances of one mesh that are drawn in one call. The fields are those of [`DrawItem`].
pub struct DrawBatch {
    pub pipeline: CachedRenderPipelineId,
    pub mesh: AssetId<Mesh>,
    pub texture: Option<AssetId<Image>>,
    pub scissor: Option<Rect>,
    pub kept_indices: Option<Range<u32>>,
    pub instances: Range<u32>,
}

/// One camera's bind group and draw calls.
pub struct PreparedView {
    pub role: CameraRole,
    pub uniform_offset: u32,
    pub bind_group: BindGroup,
    pub batches: Vec<DrawBatch>,
}

/// The night material's GPU resources. The buffers and maps are refilled every frame.
#[derive(Resource)]
pub struct PreparedFrame {
    pipeline: NightPipeline,
    specialized: SpecializedRenderPipelines<NightPipeline>,
    uniforms: RawBufferVec<u8>,
    pub instances: RawBufferVec<Instance>,
    /// The indices of the triangles that survived CPU culling.
    pub kept_indices: RawBufferVec<u32>,
    pub texture_bind_groups: HashMap<Option<AssetId<Image>>, BindGroup>,
    pub views: HashMap<Entity, PreparedView>,
}

/// The resources from which bind groups are made.
#[derive(SystemParam)]
pub struct BindGroupSources<'w> {
    device: Res<'w, RenderDevice>,
    images: Res<'w, RenderAssets<GpuImage>>,
    grain: Res<'w, NoiseTexture>,
    fallback: Res<'w, FallbackImage>,
}

impl BindGroupSources<'_> {
    /// The image, or a blank one if there is none or it is not loaded yet.
    fn image(&self, id: Option<AssetId<Image>>) -> &GpuImage {
        id.and_then(|id| self.images.get(id)).unwrap_or(&self.fallback.d2)
    }

    fn texture_bind_group(
        &self,
        layout: &BindGroupLayout,
        id: Option<AssetId<Image>>,
    ) -> BindGroup {
        let image = self.image(id);
        let entries = BindGroupEntries::sequential((&image.texture_view, &image.sampler));
        self.device.create_bind_group(None, layout, &entries)
    }

    fn view_bind_group(
        &self,
        layout: &BindGroupLayout,
        uniforms: &Buffer,
        night: &NightLighting,
        role: CameraRole,
    ) -> BindGroup {
        // A shadow camera draws into a shadow map, so it must not also have the maps bound.
        let [first_shadow, second_shadow] = night.shadow_maps.each_ref().map(|map| {
            let id = map.as_ref().filter(|_| role != CameraRole::Shadow).map(Handle::id);
            &self.image(id).texture_view
        });
        let grain = self.image(Some(self.grain.0.id()));
        let size = BufferSize::new(size_of::<ViewUniforms>() as u64);
        let entries = BindGroupEntries::sequential((
            BufferBinding { buffer: uniforms, offset: 0, size },
            &grain.texture_view,
            &grain.sampler,
            first_shadow,
            second_shadow,
        ));
        self.device.create_bind_group(None, layout, &entries)
    }
}

pub fn init_prepared_frame(mut commands: Commands, shaders: Res<Shaders>) {
    commands.insert_resource(PreparedFrame {
        pipeline: NightPipeline::new(shaders.clone()),
        specialized: default(),
        uniforms: RawBufferVec::new(BufferUsages::UNIFORM),
        instances: RawBufferVec::new(BufferUsages::VERTEX),
        kept_indices: RawBufferVec::new(BufferUsages::INDEX),
        texture_bind_groups: default(),
        views: default(),
    });
}

pub fn prepare_frame(
    prepared: ResMut<PreparedFrame>,
    mut frame: ResMut<ExtractedFrame>,
    cameras: Query<(&ExtractedView, &Msaa)>,
    queue: Res<RenderQueue>,
    cache: Res<PipelineCache>,
    meshes: Res<RenderAssets<RenderMesh>>,
    sources: BindGroupSources,
) {
    let prepared = prepared.into_inner();
    let device = &sources.device;
    // The instance buffer starts with the copies, so the ranges that were extracted stay valid.
    std::mem::swap(prepared.instances.values_mut(), &mut frame.copies);
    prepared.texture_bind_groups.clear();
    prepared.views.clear();
    fill_uniforms(&mut prepared.uniforms, &frame.views);
    prepared.uniforms.write_buffer(device, &queue);
    let view_layout = cache.get_bind_group_layout(&prepared.pipeline.view_layout);
    let texture_layout = cache.get_bind_group_layout(&prepared.pipeline.texture_layout);

    for (index, view) in frame.views.iter().enumerate() {
        let Ok((camera, msaa)) = cameras.get(view.entity) else { continue };
        let Some(uniforms) = prepared.uniforms.buffer() else { continue };
        let mut batches = Vec::new();
        for item in &view.items {
            let Some(mesh) = meshes.get(item.mesh) else { continue };
            let key = PipelineKey {
                variant: item.variant,
                quality: frame.night.quality,
                format: camera.target_format,
                samples: msaa.samples(),
                mesh: mesh.layout.clone(),
            };
            let pipeline = prepared.specialized.specialize(&cache, &prepared.pipeline, key);
            add_to_batches(&mut batches, item, pipeline, &mut prepared.instances);
            let bind = || sources.texture_bind_group(&texture_layout, item.texture);
            prepared.texture_bind_groups.entry(item.texture).or_insert_with(bind);
        }
        let bind_group = sources.view_bind_group(&view_layout, uniforms, &frame.night, view.role);
        let uniform_offset = (index * UNIFORM_STRIDE) as u32;
        let prepared_view = PreparedView { role: view.role, uniform_offset, bind_group, batches };
        prepared.views.insert(view.entity, prepared_view);
    }
    prepared.instances.write_buffer(device, &queue);
    let kept_indices = &mut prepared.kept_indices;
    kept_indices.values_mut().clone_from(&frame.culler.kept);
    // The buffer grows in powers of two, so that it is seldom reallocated.
    kept_indices.reserve(kept_indices.len().next_power_of_two(), device);
    kept_indices.write_buffer(device, &queue);
}

fn fill_uniforms(uniforms: &mut RawBufferVec<u8>, views: &[DrawList]) {
    uniforms.clear();
    for (index, view) in views.iter().enumerate() {
        uniforms.values_mut().extend_from_slice(bytemuck::bytes_of(&view.uniforms));
        uniforms.values_mut().resize((index + 1) * UNIFORM_STRIDE, 0);
    }
}

/// Extends the last batch with `item` if one call can draw both, and otherwise starts a new batch.
fn add_to_batches(
    batches: &mut Vec<DrawBatch>,
    item: &DrawItem,
    pipeline: CachedRenderPipelineId,
    instance_buffer: &mut RawBufferVec<Instance>,
) {
    let instances = item.copies.clone().unwrap_or_else(|| {
        let index = instance_buffer.push(item.instance) as u32;
        index..index + 1
    });
    if let Some(last) = batches.last_mut()
        && last.pipeline == pipeline
        && last.mesh == item.mesh
        && last.texture == item.texture
        && last.scissor == item.scissor
        && last.kept_indices == item.kept_indices
        && last.instances.end == instances.start
    {
        last.instances.end = instances.end;
        return;
    }
    batches.push(DrawBatch {
        pipeline,
        mesh: item.mesh,
        texture: item.texture,
        scissor: item.scissor,
        kept_indices: item.kept_indices.clone(),
        instances,
    });
}
