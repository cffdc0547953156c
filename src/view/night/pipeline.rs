//! The material's shaders, and the defs and states that each way of drawing it needs.

use bevy::{
    core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT,
    mesh::{MeshVertexBufferLayoutRef, VertexBufferLayout},
    prelude::*,
    render::render_resource::{binding_types::*, *},
    shader::ShaderDefVal,
};

use super::{CameraRole, ShaderKind, Variant, extract::Uniforms};
use crate::view::Quality;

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
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    pub(super) variant: Variant,
    pub quality: Quality,
    pub format: TextureFormat,
    pub samples: u32,
    pub mesh: MeshVertexBufferLayoutRef,
}

pub struct Pipeline {
    shaders: Shaders,
    /// The uniforms, the grain and the two shadow maps.
    pub view_layout: BindGroupLayoutDescriptor,
    pub picture_layout: BindGroupLayoutDescriptor,
}

impl Pipeline {
    pub fn new(shaders: Shaders) -> Self {
        let (texture, sampler) = (
            texture_2d(TextureSampleType::Float { filterable: true }),
            sampler(SamplerBindingType::Filtering),
        );
        let uniforms = uniform_buffer_sized(true, BufferSize::new(size_of::<Uniforms>() as u64));
        let view = BindGroupLayoutEntries::sequential(
            ShaderStages::VERTEX_FRAGMENT,
            (uniforms, texture, sampler, texture, texture),
        );
        let picture =
            BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, (texture, sampler));
        Self {
            shaders,
            view_layout: BindGroupLayoutDescriptor::new("night view", &view),
            picture_layout: BindGroupLayoutDescriptor::new("night picture", &picture),
        }
    }
}

fn defs(key: &Key) -> Vec<ShaderDefVal> {
    let Variant { kind, role, plain, twin } = key.variant;
    let fine = key.quality > Quality::Low;
    let mut defs = vec![
        format!("{kind:?}").to_uppercase().into(),
        format!("{role:?}").to_uppercase().into(),
        ShaderDefVal::UInt("LAMPS".into(), key.quality.lamps() as u32),
        ShaderDefVal::UInt("FOG_STEPS".into(), key.quality.fog_steps()),
    ];
    let switches = [
        ("PLAIN", plain),
        ("PICTURED", matches!(kind, ShaderKind::Textured | ShaderKind::Lettering)),
        ("TWIN", twin),
        ("FINE", fine),
        (
            "PIXEL_LIT",
            fine || matches!(kind, ShaderKind::Road | ShaderKind::Ground | ShaderKind::Pool),
        ),
    ];
    defs.extend(switches.into_iter().filter(|(_, on)| *on).map(|(name, _)| name.into()));
    defs
}

impl SpecializedRenderPipeline for Pipeline {
    type Key = Key;

    fn specialize(&self, key: Key) -> RenderPipelineDescriptor {
        let Variant { kind, role, twin, .. } = key.variant;
        let shader = match kind {
            ShaderKind::Solid
            | ShaderKind::Textured
            | ShaderKind::Road
            | ShaderKind::Ground
            | ShaderKind::Pool
            | ShaderKind::Lettering => &self.shaders.surface,
            ShaderKind::Cabin => &self.shaders.cabin,
            ShaderKind::Glass => &self.shaders.glass,
            ShaderKind::Sky => &self.shaders.sky,
            ShaderKind::Glow | ShaderKind::Glare => &self.shaders.glow,
            ShaderKind::Rain | ShaderKind::Windscreen => &self.shaders.rain,
        };
        let wanted = [
            Mesh::ATTRIBUTE_POSITION,
            Mesh::ATTRIBUTE_NORMAL,
            Mesh::ATTRIBUTE_UV_0,
            Mesh::ATTRIBUTE_UV_1,
            Mesh::ATTRIBUTE_COLOR,
        ];
        let attributes: Vec<_> = wanted
            .iter()
            .zip(0..)
            .filter(|(it, _)| key.mesh.0.contains(it.id))
            .map(|(it, at)| it.at_shader_location(at))
            .collect();
        let instances = VertexBufferLayout::from_vertex_formats(
            VertexStepMode::Instance,
            [VertexFormat::Float32x4; 8],
        )
        .offset_locations_by(5);
        let add = |dst_factor| BlendState {
            color: BlendComponent {
                src_factor: BlendFactor::One,
                dst_factor,
                operation: BlendOperation::Add,
            },
            alpha: BlendComponent::OVER,
        };
        let blend = match kind {
            // Light added to a tone-mapped picture must not run past white.
            ShaderKind::Glow | ShaderKind::Glare | ShaderKind::Rain
                if role == CameraRole::Screen && key.quality == Quality::Low =>
            {
                Some(add(BlendFactor::OneMinusSrc))
            }
            ShaderKind::Glow | ShaderKind::Glare | ShaderKind::Rain => Some(add(BlendFactor::One)),
            ShaderKind::Pool | ShaderKind::Lettering | ShaderKind::Windscreen => {
                Some(BlendState::ALPHA_BLENDING)
            }
            _ => None,
        };
        let two_sided = kind == ShaderKind::Sky || kind >= ShaderKind::Glow;
        RenderPipelineDescriptor {
            label: Some("night".into()),
            layout: vec![self.view_layout.clone(), self.picture_layout.clone()],
            vertex: VertexState {
                shader: shader.clone(),
                shader_defs: defs(&key),
                entry_point: None,
                buffers: key
                    .mesh
                    .0
                    .get_layout(&attributes)
                    .into_iter()
                    .chain([instances])
                    .collect(),
            },
            primitive: PrimitiveState {
                cull_mode: (!two_sided).then_some(Face::Back),
                front_face: if twin { FrontFace::Cw } else { FrontFace::Ccw },
                ..default()
            },
            depth_stencil: Some(DepthStencilState {
                format: CORE_3D_DEPTH_FORMAT,
                depth_write_enabled: Some(kind.is_opaque()),
                depth_compare: Some(if kind == ShaderKind::Glare {
                    CompareFunction::Always
                } else {
                    CompareFunction::GreaterEqual
                }),
                stencil: default(),
                bias: default(),
            }),
            multisample: MultisampleState { count: key.samples, ..default() },
            fragment: Some(FragmentState {
                shader: shader.clone(),
                shader_defs: defs(&key),
                entry_point: None,
                targets: vec![Some(ColorTargetState {
                    format: key.format,
                    blend,
                    write_mask: ColorWrites::ALL,
                })],
            }),
            ..default()
        }
    }
}
