//! Compiles shaders before they are needed.
//!
//! A shader is compiled when it is first drawn with, which stalls a software renderer for several
//! frames. So as a level begins, each variant that it may need is drawn once, with zero size. One
//! is drawn in each frame, so that the first frame does not wait for them all.

use bevy::prelude::*;

use super::{
    CameraRole, NightLighting, RoadVertex, ShaderKind,
    variant::{ShaderVariant, WarmupDraw},
    vertex::ATTRIBUTE_GLOW,
};
use crate::{
    level::Level,
    view::{
        RenderState,
        mesh_builder::{MeshBuilder, SurfaceStyle},
    },
};

/// The frames to wait first, in which the mirrors' cameras appear and all that is in sight is
/// compiled.
const DELAY_FRAMES: usize = 2;

/// A stack with an entry for each coming frame. `None` draws nothing.
#[derive(Resource, Default)]
pub struct ShaderWarmup(Vec<Option<WarmupDraw>>);

impl ShaderWarmup {
    /// Whether every shader that the level needs has been compiled.
    pub fn is_done(&self) -> bool {
        self.0.is_empty()
    }
}

fn is_needed(variant: ShaderVariant, level: &Level) -> bool {
    let ShaderVariant { kind, role, fast_path, twin } = variant;
    let file = &level.file;
    let in_level = match kind {
        ShaderKind::Rain | ShaderKind::Windscreen => {
            file.weather.rain > 0.0 || file.trigger.iter().any(|trigger| trigger.rain.is_some())
        }
        ShaderKind::Pool => !file.pool.is_empty(),
        ShaderKind::Textured => level.prop_kinds.iter().any(|kind| kind.model.is_some()),
        _ => true,
    };
    let in_role = match role {
        CameraRole::Screen => true,
        CameraRole::Reflection => {
            kind.has_twin() || matches!(kind, ShaderKind::Cabin | ShaderKind::Pool)
        }
        CameraRole::Shadow => matches!(kind, ShaderKind::Solid | ShaderKind::Textured) && !twin,
    };
    let has_fast_path =
        role == CameraRole::Screen && matches!(kind, ShaderKind::Glass | ShaderKind::Pool);
    let can_be_twin = kind.has_twin() && !file.mirror.is_empty();
    in_level && in_role && (has_fast_path || !fast_path) && (can_be_twin || !twin)
}

pub fn queue_warmup_draws(
    render_state: Res<RenderState>,
    mut warmup: ResMut<ShaderWarmup>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    // A pipeline depends on the vertex layout, so each draw must have that of the real meshes.
    let mut quad = MeshBuilder::default();
    quad.panel(Transform::IDENTITY, Vec2::ZERO, SurfaceStyle::default());
    let usual_mesh = meshes.add(quad.mesh());
    let mirror_mesh = meshes.add(
        quad.mesh()
            .with_removed_attribute(ATTRIBUTE_GLOW)
            .with_removed_attribute(Mesh::ATTRIBUTE_COLOR),
    );
    quad.road_vertices = vec![RoadVertex::default(); quad.vertices.len()];
    let road_mesh = meshes.add(quad.mesh());

    let draw = |variant: ShaderVariant| {
        let mesh = match variant.kind {
            ShaderKind::Glass | ShaderKind::Pool => &mirror_mesh,
            ShaderKind::Road => &road_mesh,
            _ => &usual_mesh,
        };
        Some(WarmupDraw { variant, mesh: mesh.clone() })
    };
    let needed = ShaderVariant::all().filter(|variant| is_needed(*variant, render_state.level()));
    warmup.0 = needed.map(draw).chain(vec![None; DELAY_FRAMES]).collect();
}

pub fn take_next_warmup_draw(mut warmup: ResMut<ShaderWarmup>, mut night: ResMut<NightLighting>) {
    night.warmup_draw = warmup.0.pop().flatten();
}
