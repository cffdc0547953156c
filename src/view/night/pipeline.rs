//! Describes the render pipeline for each shader variant: its WGSL file, shader defs, vertex
//! layout, blending and depth test.

use bevy::{
    core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT,
    mesh::{MeshVertexBufferLayoutRef, VertexBufferLayout},
    prelude::*,
    render::render_resource::{binding_types::*, *},
    shader::ShaderDefVal,
};

use super::{
    CameraRole, ShaderKind,
    uniforms::{Instance, ViewUniforms},
    variant::ShaderVariant,
    vertex::ATTRIBUTE_LOCATIONS,
};
use crate::{platform, view::Quality};

/// The `@location` of the first field of `Instance` in `night.wgsl`.
const FIRST_INSTANCE_LOCATION: u32 = 5;

#[derive(Resource, Clone)]
pub struct Shaders {
    /// Imported by the others, and held so that they stay loaded.
    _imports: [Handle<Shader>; 2],
    surface: Handle<Shader>,
    cabin: Handle<Shader>,
    glass: Handle<Shader>,
    sky: Handle<Shader>,
    glow: Handle<Shader>,
    rain: Handle<Shader>,
}

impl Shaders {
    pub fn load(shaders: &mut Assets<Shader>) -> Self {
        macro_rules! add {
            ($file:literal) => {
                shaders.add(Shader::from_wgsl(include_str!($file), $file))
            };
        }
        Self {
            _imports: [add!("night.wgsl"), add!("light.wgsl")],
            surface: add!("surface.wgsl"),
            cabin: add!("cabin.wgsl"),
            glass: add!("glass.wgsl"),
            sky: add!("sky.wgsl"),
            glow: add!("glow.wgsl"),
            rain: add!("rain.wgsl"),
        }
    }

    fn for_kind(&self, kind: ShaderKind) -> &Handle<Shader> {
        use ShaderKind::*;
        match kind {
            Solid | Textured | Road | Ground | Pool | Lettering => &self.surface,
            Cabin => &self.cabin,
            Glass => &self.glass,
            Sky => &self.sky,
            Glow | Glare => &self.glow,
            Rain | Windscreen => &self.rain,
        }
    }
}

/// Everything that distinguishes one of the material's pipelines from another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    pub variant: ShaderVariant,
    pub quality: Quality,
    pub format: TextureFormat,
    pub samples: u32,
    pub mesh: MeshVertexBufferLayoutRef,
}

pub struct NightPipeline {
    shaders: Shaders,
    /// Group 0: the uniforms, the grain texture and its sampler, and the two shadow maps.
    pub view_layout: BindGroupLayoutDescriptor,
    /// Group 1: the material's texture and its sampler.
    pub texture_layout: BindGroupLayoutDescriptor,
}

impl NightPipeline {
    pub fn new(shaders: Shaders) -> Self {
        let texture = texture_2d(TextureSampleType::Float { filterable: true });
        let sampler = sampler(SamplerBindingType::Filtering);
        let uniforms =
            uniform_buffer_sized(true, BufferSize::new(size_of::<ViewUniforms>() as u64));
        let view_entries = BindGroupLayoutEntries::sequential(
            ShaderStages::VERTEX_FRAGMENT,
            (uniforms, texture, sampler, texture, texture),
        );
        let texture_entries =
            BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, (texture, sampler));
        Self {
            shaders,
            view_layout: BindGroupLayoutDescriptor::new("night view", &view_entries),
            texture_layout: BindGroupLayoutDescriptor::new("night texture", &texture_entries),
        }
    }
}

impl SpecializedRenderPipeline for NightPipeline {
    type Key = PipelineKey;

    fn specialize(&self, key: PipelineKey) -> RenderPipelineDescriptor {
        let ShaderVariant { kind, twin, .. } = key.variant;
        let shader = self.shaders.for_kind(kind);
        let is_two_sided = kind == ShaderKind::Sky || kind >= ShaderKind::Glow;
        RenderPipelineDescriptor {
            label: Some("night".into()),
            layout: vec![self.view_layout.clone(), self.texture_layout.clone()],
            vertex: VertexState {
                shader: shader.clone(),
                shader_defs: shader_defs(&key),
                entry_point: None,
                buffers: vertex_buffers(&key.mesh),
            },
            primitive: PrimitiveState {
                cull_mode: (!is_two_sided).then_some(Face::Back),
                // Reflecting a twin reverses its winding.
                front_face: if twin { FrontFace::Cw } else { FrontFace::Ccw },
                ..default()
            },
            depth_stencil: Some(depth_state(kind)),
            multisample: MultisampleState { count: key.samples, ..default() },
            fragment: Some(FragmentState {
                shader: shader.clone(),
                shader_defs: shader_defs(&key),
                entry_point: None,
                targets: vec![Some(ColorTargetState {
                    format: key.format,
                    blend: blend_state(&key),
                    write_mask: ColorWrites::ALL,
                })],
            }),
            ..default()
        }
    }
}

/// All the shader defs that the WGSL files can test.
fn shader_defs(key: &PipelineKey) -> Vec<ShaderDefVal> {
    let ShaderVariant { kind, role, fast_path, twin } = key.variant;
    let is_above_low = key.quality > Quality::Low;
    let mut defs = vec![
        // Such as SOLID or ROAD.
        format!("{kind:?}").to_uppercase().into(),
        // SCREEN, REFLECTION or SHADOW.
        format!("{role:?}").to_uppercase().into(),
        ShaderDefVal::UInt("LAMPS".into(), key.quality.lamp_count() as u32),
        ShaderDefVal::UInt("FOG_STEPS".into(), key.quality.fog_steps()),
    ];
    let switches = [
        ("WEBGL2", platform::IS_BROWSER),
        ("FAST_PATH", fast_path),
        ("HAS_TEXTURE", matches!(kind, ShaderKind::Textured | ShaderKind::Lettering)),
        ("TWIN", twin),
        // Turns on shadows, per-pixel fog and headroom for bloom.
        ("ABOVE_LOW_QUALITY", is_above_low),
        // Without it, surfaces are lit for each vertex.
        (
            "PIXEL_LIT",
            is_above_low
                || matches!(kind, ShaderKind::Road | ShaderKind::Ground | ShaderKind::Pool),
        ),
    ];
    defs.extend(switches.into_iter().filter(|(_, on)| *on).map(|(name, _)| name.into()));
    defs
}

/// The layouts of the mesh's vertex buffer and of the instance buffer.
fn vertex_buffers(mesh: &MeshVertexBufferLayoutRef) -> Vec<VertexBufferLayout> {
    let attributes: Vec<_> = ATTRIBUTE_LOCATIONS
        .iter()
        .filter(|(attribute, _)| mesh.0.contains(attribute.id))
        .map(|(attribute, location)| attribute.at_shader_location(*location))
        .collect();
    let instance_formats = [VertexFormat::Float32x4; size_of::<Instance>() / size_of::<Vec4>()];
    let instances =
        VertexBufferLayout::from_vertex_formats(VertexStepMode::Instance, instance_formats)
            .offset_locations_by(FIRST_INSTANCE_LOCATION);
    mesh.0.get_layout(&attributes).into_iter().chain([instances]).collect()
}

fn depth_state(kind: ShaderKind) -> DepthStencilState {
    // Bevy's depth is reversed, so greater is nearer.
    let compare = if kind == ShaderKind::Glare {
        CompareFunction::Always
    } else {
        CompareFunction::GreaterEqual
    };
    DepthStencilState {
        format: CORE_3D_DEPTH_FORMAT,
        depth_write_enabled: Some(kind.is_opaque()),
        depth_compare: Some(compare),
        stencil: default(),
        bias: default(),
    }
}

fn blend_state(key: &PipelineKey) -> Option<BlendState> {
    match key.variant.kind {
        ShaderKind::Glow | ShaderKind::Glare | ShaderKind::Rain => {
            // Light that is added to an image without HDR must not run past white.
            let lacks_hdr = key.variant.role == CameraRole::Screen && key.quality == Quality::Low;
            let color = BlendComponent {
                src_factor: BlendFactor::One,
                dst_factor: if lacks_hdr { BlendFactor::OneMinusSrc } else { BlendFactor::One },
                operation: BlendOperation::Add,
            };
            Some(BlendState { color, alpha: BlendComponent::OVER })
        }
        ShaderKind::Pool | ShaderKind::Lettering | ShaderKind::Windscreen => {
            Some(BlendState::ALPHA_BLENDING)
        }
        _ => None,
    }
}
