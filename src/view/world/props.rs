//! The mesh of each kind of prop, made from its parts.

use std::sync::{Arc, OnceLock};

use bevy::{camera::primitives::Aabb, prelude::*};

use super::{
    cache::{Cache, InUse},
    shapes::{Detail, shape},
};
use crate::{
    level::{Appearance, Level, PlacedProp},
    units::Seed,
    view::{
        cars::parked,
        mesh_builder::{MeshBuilder, MeshBundle, SurfaceStyle},
        night::{Placement, ShaderKind},
    },
};

pub struct PropMesh {
    pub sculpt: MeshBuilder,
    pub bounds: Aabb,
    /// Made only if it is drawn as instances.
    drawn: OnceLock<MeshBundle>,
}

impl PropMesh {
    pub fn drawn(&self, meshes: &mut Assets<Mesh>) -> &MeshBundle {
        self.drawn.get_or_init(|| self.sculpt.drawn(meshes, ShaderKind::Solid))
    }
}

#[derive(Default)]
pub struct Props(Cache<(Appearance, Detail), PropMesh>);

impl Props {
    pub fn mesh(
        &mut self,
        level: &Level,
        appearance: Appearance,
        detail: Detail,
        user: &mut InUse,
    ) -> Arc<PropMesh> {
        self.0.get_or_make((appearance, detail), user, || {
            let kind = level.kind(appearance.kind);
            let paint = appearance.paint();
            let mut sculpt = kind.car.as_deref().map(|car| parked(car, paint)).unwrap_or_default();
            for (index, part) in kind.spec.part.iter().enumerate() {
                let mut rng = Seed(appearance.variant.into()).rng(&kind.name, index);
                shape(part, paint, detail, &mut rng, &mut sculpt);
            }
            PropMesh { bounds: sculpt.bounds(), sculpt, drawn: OnceLock::new() }
        })
    }
}

/// Where a prop stands, measured from `origin`, and the tint of its parts.
pub fn placement(placed: &PlacedProp, origin: Vec3) -> Placement {
    let pose = placed.transform();
    Placement {
        pose: pose.with_translation(pose.translation - origin),
        tint: vec3(placed.tint * placed.tint, placed.tint, placed.tint.sqrt()),
    }
}

/// Wires that sag from one pole to the next.
pub fn wires(
    level: &Level,
    from: &PlacedProp,
    to: &PlacedProp,
    origin: Vec3,
    into: &mut MeshBuilder,
) {
    for hook in &level.kind(to.kind).spec.wires {
        let [a, b] = [from, to].map(|pole| pole.transform() * *hook - origin);
        let at = |step: u8| {
            let share = f32::from(step) / 5.0;
            a.lerp(b, share) - Vec3::Y * share * (1.0 - share) * a.distance(b).min(60.0) * 0.08
        };
        (0..5).for_each(|step| {
            into.rod(
                [at(step), at(step + 1)],
                [0.045; 2],
                3,
                SurfaceStyle::matt(Vec3::splat(0.015)),
            )
        });
    }
}
