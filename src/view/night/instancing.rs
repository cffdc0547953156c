//! Draws one mesh in many places with one draw call (instancing), at a few bytes for each copy.

use std::sync::Arc;

use bevy::{camera::primitives::Aabb, math::Affine3A, prelude::*};

/// One copy of a mesh.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// In the space of the entity that draws it.
    pub pose: Transform,
    /// Multiplies its colours.
    pub tint: Vec3,
}

impl Placement {
    /// The bounding box of this copy, given that of the mesh.
    pub fn bounds(&self, mesh: &Aabb) -> Aabb {
        let pose: Affine3A = self.pose.compute_affine();
        Aabb {
            center: pose.transform_point3a(mesh.center),
            half_extents: pose.matrix3.abs() * mesh.half_extents,
        }
    }
}

/// Draws the entity's mesh at each of these placements. Its `Aabb` must hold them all.
#[derive(Component, Clone)]
pub struct Copies(pub Arc<[Placement]>);

impl Copies {
    /// The bounding box of all the copies, given that of the mesh.
    pub fn bounds(&self, mesh: &Aabb) -> Aabb {
        let each = self.0.iter().map(|placement| placement.bounds(mesh));
        Aabb::enclosing(each.flat_map(|bounds| [bounds.min(), bounds.max()]).map(Vec3::from))
            .unwrap_or_default()
    }
}
