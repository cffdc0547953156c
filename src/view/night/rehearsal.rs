//! A shader is compiled when it is first drawn with, which on a software renderer is a stall of
//! several frames. So each that a level may come to need is drawn, with no size, as the level
//! begins: one in each frame, so that the first picture does not wait for them all.

use bevy::prelude::*;

use super::{Kind, Night, Role, Variant};
use crate::{
    level::Level,
    view::{
        Stage,
        sculpt::{Finish, Sculpt},
    },
};

/// Frames that go first, in which the mirrors' cameras appear and all that is in sight is compiled.
const WAIT: usize = 2;

#[derive(Clone, Debug)]
pub struct Part {
    pub(super) variant: Variant,
    pub mesh: Handle<Mesh>,
}

/// What is still to be drawn, last first.
#[derive(Resource, Default)]
pub struct Rehearsal(Vec<Option<Part>>);

fn is_needed(Variant { kind, role, plain, twin }: Variant, level: &Level) -> bool {
    let file = &level.file;
    let in_level = match kind {
        Kind::Rain | Kind::Windscreen => {
            file.weather.rain > 0.0 || file.trigger.iter().any(|trigger| trigger.rain.is_some())
        }
        Kind::Pool => !file.pool.is_empty(),
        Kind::Textured => level.kinds.iter().any(|kind| kind.model.is_some()),
        _ => true,
    };
    let in_role = match role {
        Role::Screen => true,
        Role::Reflection => kind.has_twin() || matches!(kind, Kind::Cabin | Kind::Pool),
        Role::Shadow => matches!(kind, Kind::Solid | Kind::Textured) && !twin,
    };
    let can_be_plain = role == Role::Screen && matches!(kind, Kind::Glass | Kind::Pool);
    let can_be_twin = kind.has_twin() && !file.mirror.is_empty();
    in_level && in_role && (can_be_plain || !plain) && (can_be_twin || !twin)
}

pub fn cast(stage: Res<Stage>, mut rehearsal: ResMut<Rehearsal>, mut meshes: ResMut<Assets<Mesh>>) {
    let mut speck = Sculpt::default();
    speck.panel(Transform::IDENTITY, Vec2::ZERO, Finish::default());
    let whole = meshes.add(speck.mesh());
    // The mirror plugin's meshes have no colours or marks.
    let bare = meshes.add(
        speck
            .mesh()
            .with_removed_attribute(Mesh::ATTRIBUTE_UV_1)
            .with_removed_attribute(Mesh::ATTRIBUTE_COLOR),
    );
    let part = |variant: Variant| {
        let mesh = if matches!(variant.kind, Kind::Glass | Kind::Pool) { &bare } else { &whole };
        Some(Part { variant, mesh: mesh.clone() })
    };
    let needed = Variant::all().filter(|variant| is_needed(*variant, stage.level()));
    rehearsal.0 = needed.map(part).chain(vec![None; WAIT]).collect();
}

pub fn cue(mut rehearsal: ResMut<Rehearsal>, mut night: ResMut<Night>) {
    night.rehearsed = rehearsal.0.pop().flatten();
}
