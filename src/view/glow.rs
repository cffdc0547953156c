//! The billboard that draws the glow around a lamp. Cars and street lamps spawn one for each lamp.

use bevy::{
    camera::{primitives::Aabb, visibility::NoAutoAabb},
    prelude::*,
};

use super::{
    mesh_builder::{MeshBuilder, MeshBundle, SurfaceStyle},
    night::{GlowParams, NightMaterial, ShaderKind, ShaderParams},
};

/// The one quad that every glow is drawn with. `glow.wgsl` sizes it and turns it to each camera.
#[derive(Resource)]
pub struct GlowQuad(MeshBundle);

impl FromWorld for GlowQuad {
    fn from_world(world: &mut World) -> Self {
        let mut quad = MeshBuilder::default();
        quad.panel(Transform::IDENTITY, Vec2::splat(2.0), SurfaceStyle::default());
        Self(quad.to_bundle(&mut world.resource_mut(), ShaderKind::Glow))
    }
}

impl GlowQuad {
    /// The components for the glow of a lamp that gives out `light`.
    pub fn lamp(&self, light: Vec3, params: GlowParams) -> impl Bundle + use<> {
        let material = NightMaterial {
            tint: light.extend(1.0),
            params: ShaderParams::Glow(params),
            ..ShaderKind::Glow.into()
        };
        self.bundle(material, params.halo_radius * 3.0)
    }

    /// The components for the glare that a mirror throws into the driver's eye.
    pub fn glare(&self) -> impl Bundle + use<> {
        self.bundle(ShaderKind::Glare.into(), 1.0)
    }

    fn bundle(&self, material: NightMaterial, half_extent: f32) -> impl Bundle + use<> {
        let bounds = Aabb::from_min_max(Vec3::splat(-half_extent), Vec3::splat(half_extent));
        (self.0.mesh.clone(), material, bounds, NoAutoAabb)
    }
}
