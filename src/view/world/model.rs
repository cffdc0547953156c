//! Converts a prop's glTF model into meshes and textures for the night material.

use std::collections::BTreeMap;

use bevy::{camera::primitives::Aabb, prelude::*, render::render_resource::TextureFormat};

use crate::{
    level::{Level, Model, ModelMesh, Texture},
    view::{
        mesh_builder::{GlowChannel, MeshBuilder, MeshBundle},
        night::{NightMaterial, ShaderKind, Vertex, mipmapped},
    },
};

/// The number of poses that are sampled to find an animated model's bounds.
const BOUNDS_SAMPLES: u32 = 32;
/// The time between those poses, in seconds.
const BOUNDS_SAMPLE_INTERVAL: f32 = 0.37;
/// The factor by which those bounds are enlarged, to hold the poses between the samples.
const BOUNDS_MARGIN: f32 = 1.2;

fn add_model_mesh(mesh: &mut MeshBuilder, model_mesh: &ModelMesh, pose: &[Mat4]) {
    let first = mesh.vertices.len() as u32;
    for (index, (at, normal)) in model_mesh.posed(pose).enumerate() {
        mesh.vertices.push(Vertex {
            at,
            normal,
            uv: model_mesh.uvs[index],
            glow: model_mesh.glow,
            channel: GlowChannel::Always,
            color: model_mesh.colors[index].extend(0.0),
        });
    }
    mesh.indices.extend(model_mesh.indices.iter().map(|index| index + first));
}

/// The model this many seconds into its animation: one mesh for each texture that it uses.
pub fn posed_meshes(model: &Model, seconds: f32) -> BTreeMap<Option<usize>, MeshBuilder> {
    let pose = model.pose(seconds);
    let mut by_texture = BTreeMap::new();
    for model_mesh in model.meshes.iter().filter(|model_mesh| !model_mesh.indices.is_empty()) {
        add_model_mesh(by_texture.entry(model_mesh.texture).or_default(), model_mesh, &pose);
    }
    by_texture
}

/// The components that draw each of [`posed_meshes`], in the same order.
pub fn bundles(
    model: &Model,
    textures: &[Handle<Image>],
    meshes: &mut Assets<Mesh>,
) -> Vec<MeshBundle> {
    let bounds = model.is_animated().then(|| animated_bounds(model)).flatten();
    let to_bundle = |(texture, mesh): (Option<usize>, MeshBuilder)| {
        let texture = texture.map(|index| textures[index].clone());
        let mut bundle =
            mesh.to_bundle(meshes, NightMaterial { texture, ..ShaderKind::Textured.into() });
        bundle.bounds = bounds.unwrap_or(bundle.bounds);
        bundle
    };
    posed_meshes(model, 0.0).into_iter().map(to_bundle).collect()
}

/// A box that holds the model throughout its animation, estimated from samples.
fn animated_bounds(model: &Model) -> Option<Aabb> {
    let poses = (0..BOUNDS_SAMPLES).map(|step| model.pose(step as f32 * BOUNDS_SAMPLE_INTERVAL));
    let boxes = poses.filter_map(|pose| {
        Aabb::enclosing(
            model.meshes.iter().flat_map(|model_mesh| model_mesh.posed(&pose)).map(|(at, _)| at),
        )
    });
    let all = Aabb::enclosing(boxes.flat_map(|it| [it.min(), it.max()]).map(Vec3::from))?;
    Some(Aabb { half_extents: all.half_extents * BOUNDS_MARGIN, ..all })
}

pub fn textures(level: &Level, model: &Model, images: &mut Assets<Image>) -> Vec<Handle<Image>> {
    let longest = longest_side(level);
    let decoded = model.textures.iter().map(|texture| texture.decode(longest));
    decoded.map(|it| images.add(mipmapped(it, TextureFormat::Rgba8UnormSrgb))).collect()
}

/// The greatest side, in pixels, to which textures can be limited so that all of the level's
/// together fit in [`Texture::MAX_TEXELS`]. It is a power of two.
fn longest_side(level: &Level) -> u32 {
    let models = level.prop_kinds.iter().filter_map(|kind| kind.model.as_ref());
    let sizes = models.flat_map(|model| &model.textures).map(|texture| texture.size);
    let fits = |longest: &u32| {
        let texels = |size: UVec2| size.min(UVec2::splat(*longest)).as_u64vec2().element_product();
        sizes.clone().map(texels).sum::<u64>() <= Texture::MAX_TEXELS
    };
    (0..=13).rev().map(|power| 1 << power).find(fits).unwrap_or(1)
}
