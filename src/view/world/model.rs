//! A glTF model's meshes and textures, as the night material draws them.

use std::collections::BTreeMap;

use bevy::{camera::primitives::Aabb, prelude::*, render::render_resource::TextureFormat};

use crate::{
    level::{Level, Model, Piece, Texture},
    view::{
        mesh_builder::{MeshBuilder, MeshBundle, Vertex},
        night::{NightMaterial, ShaderKind, mipmapped},
    },
};

fn posed(piece: &Piece, pose: &[Mat4], into: &mut MeshBuilder) {
    let first = into.vertices.len() as u32;
    for (index, (at, normal)) in piece.posed(pose).enumerate() {
        into.vertices.push(Vertex {
            at,
            normal,
            uv: piece.uvs[index],
            marks: vec2(piece.glow, 0.0),
            color: piece.colors[index].extend(0.0),
        });
    }
    into.indices.extend(piece.indices.iter().map(|index| index + first));
}

/// The model this many seconds into its animation: one mesh for each texture that it uses.
pub fn sculpts(model: &Model, seconds: f32) -> BTreeMap<Option<usize>, MeshBuilder> {
    let pose = model.pose(seconds);
    let mut sculpts = BTreeMap::new();
    for piece in model.pieces.iter().filter(|piece| !piece.indices.is_empty()) {
        posed(piece, &pose, sculpts.entry(piece.texture).or_default());
    }
    sculpts
}

/// The components that draw each of [`sculpts`], in the same order.
pub fn drawn(
    model: &Model,
    textures: &[Handle<Image>],
    meshes: &mut Assets<Mesh>,
) -> Vec<MeshBundle> {
    let reach = model.is_animated().then(|| animated_bounds(model)).flatten();
    let draw = |(texture, sculpt): (Option<usize>, MeshBuilder)| {
        let picture = texture.map(|index| textures[index].clone());
        let mut drawn =
            sculpt.drawn(meshes, NightMaterial { picture, ..ShaderKind::Textured.into() });
        drawn.bounds = reach.unwrap_or(drawn.bounds);
        drawn
    };
    sculpts(model, 0.0).into_iter().map(draw).collect()
}

/// A box that holds the model throughout its animation, from samples of that and a margin.
fn animated_bounds(model: &Model) -> Option<Aabb> {
    let poses = (0..32).map(|step| model.pose(step as f32 * 0.37));
    let boxes = poses.filter_map(|pose| {
        Aabb::enclosing(model.pieces.iter().flat_map(|piece| piece.posed(&pose)).map(|(at, _)| at))
    });
    let all = Aabb::enclosing(boxes.flat_map(|it| [it.min(), it.max()]).map(Vec3::from))?;
    Some(Aabb { half_extents: all.half_extents * 1.2, ..all })
}

pub fn textures(level: &Level, model: &Model, images: &mut Assets<Image>) -> Vec<Handle<Image>> {
    let longest = longest_side(level);
    let pictures = model.textures.iter().map(|texture| texture.decode(longest));
    pictures.map(|it| images.add(mipmapped(it, TextureFormat::Rgba8UnormSrgb))).collect()
}

/// The most pixels along a texture's side with which all of the level's fit [`Texture::MOST_TEXELS`].
fn longest_side(level: &Level) -> u32 {
    let models = level.kinds.iter().filter_map(|kind| kind.model.as_ref());
    let sizes = models.flat_map(|model| &model.textures).map(|texture| texture.size);
    let fits = |longest: &u32| {
        let texels = |size: UVec2| size.min(UVec2::splat(*longest)).as_u64vec2().element_product();
        sizes.clone().map(texels).sum::<u64>() <= Texture::MOST_TEXELS
    };
    (0..=13).rev().map(|power| 1 << power).find(fits).unwrap_or(1)
}
