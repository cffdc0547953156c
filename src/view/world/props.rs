//! Builds the mesh of each kind of prop from its parts, and caches it for the chunks that use it.

use std::sync::{Arc, OnceLock};

use bevy::{camera::primitives::Aabb, prelude::*};

use super::{
    cache::{Cache, InUse},
    shapes::{Detail, add_part},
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

/// The number of straight pieces in a wire between two poles.
const WIRE_SEGMENTS: u8 = 5;

pub struct PropMesh {
    pub geometry: MeshBuilder,
    pub bounds: Aabb,
    /// Made only if the prop is drawn as instances.
    bundle: OnceLock<MeshBundle>,
}

impl PropMesh {
    /// The components that draw it. The first call adds the mesh to `meshes`.
    pub fn bundle(&self, meshes: &mut Assets<Mesh>) -> &MeshBundle {
        self.bundle.get_or_init(|| self.geometry.to_bundle(meshes, ShaderKind::Solid))
    }
}

#[derive(Default)]
pub struct PropMeshes(Cache<(Appearance, Detail), PropMesh>);

impl PropMeshes {
    pub fn get_or_build(
        &mut self,
        level: &Level,
        appearance: Appearance,
        detail: Detail,
        user: &mut InUse,
    ) -> Arc<PropMesh> {
        self.0.get_or_make((appearance, detail), user, || {
            let kind = level.prop_kind(appearance.kind);
            let paint = appearance.paint();
            let mut geometry =
                kind.car.as_deref().map(|car| parked(car, paint)).unwrap_or_default();
            for (index, part) in kind.spec.part.iter().enumerate() {
                let mut rng = Seed(appearance.variant.into()).rng(&kind.name, index);
                add_part(&mut geometry, part, paint, detail, &mut rng);
            }
            PropMesh { bounds: geometry.bounds(), geometry, bundle: OnceLock::new() }
        })
    }
}

/// A prop's transform relative to `origin`, and the tint of its parts.
pub fn placement(placed: &PlacedProp, origin: Vec3) -> Placement {
    let pose = placed.transform();
    Placement {
        pose: pose.with_translation(pose.translation - origin),
        tint: vec3(placed.tint * placed.tint, placed.tint, placed.tint.sqrt()),
    }
}

/// Adds the wires that sag from one pole to the next, relative to `origin`.
pub fn add_wires(
    mesh: &mut MeshBuilder,
    level: &Level,
    from: &PlacedProp,
    to: &PlacedProp,
    origin: Vec3,
) {
    let style = SurfaceStyle::matt(Vec3::splat(0.015));
    for hook in &level.prop_kind(to.kind).spec.wires {
        let [start, end] = [from, to].map(|pole| pole.transform() * *hook - origin);
        let point = |step: u8| {
            let fraction = f32::from(step) / f32::from(WIRE_SEGMENTS);
            let sag = Vec3::Y * fraction * (1.0 - fraction) * start.distance(end).min(60.0) * 0.08;
            start.lerp(end, fraction) - sag
        };
        for step in 0..WIRE_SEGMENTS {
            mesh.rod([point(step), point(step + 1)], [0.045; 2], 3, style);
        }
    }
}
