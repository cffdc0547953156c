//! A shader is compiled when it is first drawn with, which on a software renderer is a stall of
//! many frames. So all that a level may come to need is drawn, with no size, in its first frames.

use bevy::prelude::*;

use super::{Kind, Night, Role};
use crate::view::{
    Stage,
    sculpt::{Finish, Sculpt},
};

/// Enough for the mirrors' cameras to have appeared.
const FRAMES: u8 = 4;

#[derive(Clone, Debug)]
pub struct Part {
    pub kind: Kind,
    pub plain: bool,
    pub twin: bool,
    pub mesh: Handle<Mesh>,
}

#[derive(Clone, Debug, Default)]
pub struct Rehearsal {
    parts: Vec<Part>,
    frames: u8,
}

impl Rehearsal {
    pub(super) fn parts(&self, role: Role) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(move |part| match role {
            Role::Screen => true,
            Role::Reflection => part.kind.has_twin() || (part.kind == Kind::Pool && !part.plain),
            Role::Shadow => part.kind == Kind::Textured && !part.twin,
        })
    }
}

pub fn cast(stage: Res<Stage>, mut night: ResMut<Night>, mut meshes: ResMut<Assets<Mesh>>) {
    let (file, mut speck) = (&stage.level().file, Sculpt::default());
    speck.panel(Transform::IDENTITY, Vec2::ZERO, Finish::default());
    let whole = meshes.add(speck.mesh());
    // The mirror plugin's meshes have no colours or marks.
    let bare = meshes.add(
        speck
            .mesh()
            .with_removed_attribute(Mesh::ATTRIBUTE_UV_1)
            .with_removed_attribute(Mesh::ATTRIBUTE_COLOR),
    );
    let part = |kind, plain, twin| Part {
        kind,
        plain,
        twin,
        mesh: if matches!(kind, Kind::Glass | Kind::Pool) { &bare } else { &whole }.clone(),
    };
    let mut parts: Vec<_> = [Kind::Glass, Kind::Textured, Kind::Glow, Kind::Glare]
        .map(|kind| part(kind, false, false))
        .into();
    if file.trigger.iter().any(|trigger| trigger.rain.is_some()) {
        parts.extend([Kind::Rain, Kind::Windscreen].map(|kind| part(kind, false, false)));
    }
    if !file.pool.is_empty() {
        parts.extend([false, true].map(|plain| part(Kind::Pool, plain, false)));
    }
    if !file.mirror.is_empty() {
        parts.extend(
            [Kind::Solid, Kind::Textured, Kind::Road, Kind::Ground, Kind::Sky, Kind::Glow]
                .map(|kind| part(kind, false, true)),
        );
    }
    night.rehearsal = Rehearsal { parts, frames: FRAMES };
}

pub fn count_down(mut night: ResMut<Night>) {
    match night.rehearsal.frames.checked_sub(1) {
        Some(left) => night.rehearsal.frames = left,
        None => night.rehearsal.parts.clear(),
    }
}
