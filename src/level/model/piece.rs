//! A model's triangles, and the bones that move them.

use std::sync::Arc;

use bevy::math::{Mat4, Vec2, Vec3};
use gltf::{
    Semantic,
    accessor::{DataType, Dimensions},
};

use super::data::{FLOAT, SMALL_OR_FLOAT, sound};

/// Triangles that share a material.
#[derive(Debug)]
pub struct Piece {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub colors: Vec<Vec3>,
    pub indices: Vec<u32>,
    /// Indexes [`super::Model::textures`].
    pub texture: Option<usize>,
    pub glow: f32,
    /// The nodes that move it, each with its inverse bind matrix.
    bones: Vec<(usize, Mat4)>,
    /// For each vertex, four of `bones` and their weights. Empty where the first bone has it all.
    skin: Vec<([u16; 4], [f32; 4])>,
}

impl Piece {
    pub(super) fn read(
        node: &gltf::Node,
        primitive: &gltf::Primitive,
        buffers: &[Arc<[u8]>],
    ) -> Result<Self, String> {
        use Dimensions as D;
        sound(primitive.get(&Semantic::Positions), &[D::Vec3], FLOAT, buffers)?;
        sound(primitive.get(&Semantic::Normals), &[D::Vec3], FLOAT, buffers)?;
        sound(primitive.get(&Semantic::TexCoords(0)), &[D::Vec2], SMALL_OR_FLOAT, buffers)?;
        sound(primitive.get(&Semantic::Colors(0)), &[D::Vec3, D::Vec4], SMALL_OR_FLOAT, buffers)?;
        sound(
            primitive.get(&Semantic::Joints(0)),
            &[D::Vec4],
            &[DataType::U8, DataType::U16],
            buffers,
        )?;
        sound(primitive.get(&Semantic::Weights(0)), &[D::Vec4], SMALL_OR_FLOAT, buffers)?;
        sound(
            primitive.indices(),
            &[D::Scalar],
            &[DataType::U8, DataType::U16, DataType::U32],
            buffers,
        )?;
        let data = |buffer: gltf::Buffer| Some(&buffers[buffer.index()][..]);
        let reader = primitive.reader(data);
        let positions: Vec<_> =
            reader.read_positions().ok_or("a mesh has no positions")?.map(Vec3::from).collect();
        let count = positions.len();
        let mut indices: Vec<u32> = reader
            .read_indices()
            .map_or_else(|| (0..count as u32).collect(), |it| it.into_u32().collect());
        indices.truncate(indices.len() / 3 * 3);
        if indices.iter().any(|index| *index as usize >= count) {
            return Err("a mesh's index is past its last vertex".into());
        }
        let normals =
            reader.read_normals().map(|it| it.map(Vec3::from).collect()).unwrap_or_else(|| {
                let mut normals = vec![Vec3::ZERO; count];
                for triangle in indices.chunks_exact(3) {
                    let [a, b, c] = [0, 1, 2].map(|corner| positions[triangle[corner] as usize]);
                    triangle
                        .iter()
                        .for_each(|index| normals[*index as usize] += (b - a).cross(c - a));
                }
                normals
            });
        let material = primitive.material();
        let paint = material.pbr_metallic_roughness();
        let base = Vec3::from_slice(&paint.base_color_factor());
        let colors = reader.read_colors(0).map_or_else(
            || vec![base; count],
            |it| it.into_rgb_f32().map(|color| Vec3::from(color) * base).collect(),
        );
        let uvs = reader
            .read_tex_coords(0)
            .map_or_else(|| vec![Vec2::ZERO; count], |it| it.into_f32().map(Vec2::from).collect());
        let (mut bones, mut skin) = (vec![(node.index(), Mat4::IDENTITY)], Vec::new());
        if let (Some(rig), Some(joints), Some(weights)) =
            (node.skin(), reader.read_joints(0), reader.read_weights(0))
        {
            sound(rig.inverse_bind_matrices(), &[D::Mat4], FLOAT, buffers)?;
            let binds = rig
                .reader(data)
                .read_inverse_bind_matrices()
                .into_iter()
                .flatten()
                .map(|it| Mat4::from_cols_array_2d(&it));
            bones = rig
                .joints()
                .map(|joint| joint.index())
                .zip(binds.chain(std::iter::repeat(Mat4::IDENTITY)))
                .collect();
            skin = joints.into_u16().zip(weights.into_f32()).collect();
        }
        let bound = skin
            .iter()
            .all(|(joints, _)| joints.iter().all(|joint| usize::from(*joint) < bones.len()));
        if !bound
            || [normals.len(), colors.len(), uvs.len()] != [count; 3]
            || !(skin.is_empty() || skin.len() == count)
        {
            return Err("a mesh's attributes do not agree with each other".into());
        }
        let texture = paint.base_color_texture().map(|info| info.texture().source().index());
        Ok(Self {
            positions,
            normals,
            uvs,
            colors,
            indices,
            texture,
            glow: Vec3::from(material.emissive_factor()).max_element(),
            bones,
            skin,
        })
    }

    /// Roughly how much memory it takes.
    pub(in crate::level) fn bytes(&self) -> usize {
        4 * size_of_val(&self.positions[..])
            + size_of_val(&self.indices[..])
            + size_of_val(&self.bones[..])
            + size_of_val(&self.skin[..])
    }

    /// Each vertex's position and normal in a [`super::Model::pose`].
    pub fn posed(&self, pose: &[Mat4]) -> impl Iterator<Item = (Vec3, Vec3)> {
        let bones: Vec<_> = self.bones.iter().map(|(node, bind)| pose[*node] * *bind).collect();
        self.positions.iter().zip(&self.normals).enumerate().map(
            move |(index, (position, normal))| {
                let matrix = match self.skin.get(index) {
                    Some((joints, weights)) => joints
                        .iter()
                        .zip(weights)
                        .map(|(joint, weight)| bones[usize::from(*joint)] * *weight)
                        .sum(),
                    None => bones[0],
                };
                (
                    matrix.transform_point3(*position),
                    matrix.transform_vector3(*normal).normalize_or(Vec3::Y),
                )
            },
        )
    }
}
