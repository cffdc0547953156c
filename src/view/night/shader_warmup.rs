//! A shader is compiled when it is first drawn with, which on a software renderer is a stall of
//! several frames. So each that a level may come to need is drawn, with no size, as the level
//! begins: one in each frame, so that the first picture does not wait for them all.

use bevy::prelude::*;

use super::{CameraRole, Night, ShaderKind, Variant};
use crate::{
    level::Level,
    view::{
        RenderState,
        mesh_builder::{MeshBuilder, SurfaceStyle},
    },
};

/// Frames that go first, in which the mirrors' cameras appear and all that is in sight is compiled.
const WAIT: usize = 2;

#[derive(Clone, Debug)]
pub struct WarmupDraw {
    pub(super) variant: Variant,
    pub mesh: Handle<Mesh>,
}

/// What is still to be drawn, last first.
#[derive(Resource, Default)]
pub struct ShaderWarmup(Vec<Option<WarmupDraw>>);

fn is_needed(Variant { kind, role, plain, twin }: Variant, level: &Level) -> bool {
    let file = &level.file;
    let in_level = match kind {
        ShaderKind::Rain | ShaderKind::Windscreen => {
            file.weather.rain > 0.0 || file.trigger.iter().any(|trigger| trigger.rain.is_some())
        }
        ShaderKind::Pool => !file.pool.is_empty(),
        ShaderKind::Textured => level.kinds.iter().any(|kind| kind.model.is_some()),
        _ => true,
    };
    let in_role = match role {
        CameraRole::Screen => true,
        CameraRole::Reflection => {
            kind.has_twin() || matches!(kind, ShaderKind::Cabin | ShaderKind::Pool)
        }
        CameraRole::Shadow => matches!(kind, ShaderKind::Solid | ShaderKind::Textured) && !twin,
    };
    let can_be_plain =
        role == CameraRole::Screen && matches!(kind, ShaderKind::Glass | ShaderKind::Pool);
    let can_be_twin = kind.has_twin() && !file.mirror.is_empty();
    in_level && in_role && (can_be_plain || !plain) && (can_be_twin || !twin)
}

pub fn plan(
    render_state: Res<RenderState>,
    mut rehearsal: ResMut<ShaderWarmup>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let mut speck = MeshBuilder::default();
    speck.panel(Transform::IDENTITY, Vec2::ZERO, SurfaceStyle::default());
    let whole = meshes.add(speck.mesh());
    // The mirror plugin's meshes have no colours or marks.
    let bare = meshes.add(
        speck
            .mesh()
            .with_removed_attribute(Mesh::ATTRIBUTE_UV_1)
            .with_removed_attribute(Mesh::ATTRIBUTE_COLOR),
    );
    let part = |variant: Variant| {
        let mesh = if matches!(variant.kind, ShaderKind::Glass | ShaderKind::Pool) {
            &bare
        } else {
            &whole
        };
        Some(WarmupDraw { variant, mesh: mesh.clone() })
    };
    let needed = Variant::all().filter(|variant| is_needed(*variant, render_state.level()));
    rehearsal.0 = needed.map(part).chain(vec![None; WAIT]).collect();
}

pub fn next_draw(mut rehearsal: ResMut<ShaderWarmup>, mut night: ResMut<Night>) {
    night.warmup_draw = rehearsal.0.pop().flatten();
}
