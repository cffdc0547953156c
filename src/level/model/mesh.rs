//! Reads one glTF mesh primitive, and skins its vertices for a pose.

use std::sync::Arc;

use bevy::math::{Mat4, Vec2, Vec3};
use gltf::{
    Semantic,
    accessor::{DataType, Dimensions},
};

use super::gltf_data::{FLOAT, SMALL_OR_FLOAT, check_accessor};

/// One glTF mesh primitive: triangles that share a material.
#[derive(Debug)]
pub struct ModelMesh {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    /// The vertex colours, multiplied by the material's base colour.
    pub colors: Vec<Vec3>,
    pub indices: Vec<u32>,
    /// An index into [`super::Model::textures`].
    pub texture: Option<usize>,
    /// The brightest channel of the material's emissive colour.
    pub glow: f32,
    /// The nodes that move the mesh, each with its inverse bind matrix.
    bones: Vec<(usize, Mat4)>,
    /// For each vertex, four indices into `bones` and their weights. It is empty for an unskinned
    /// mesh, which follows the first bone alone.
    skin: Vec<([u16; 4], [f32; 4])>,
}

impl ModelMesh {
    pub(super) fn read(
        node: &gltf::Node,
        primitive: &gltf::Primitive,
        buffers: &[Arc<[u8]>],
    ) -> Result<Self, String> {
        check_accessors(primitive, buffers)?;
        let buffer_data = |buffer: gltf::Buffer| Some(&buffers[buffer.index()][..]);
        let reader = primitive.reader(buffer_data);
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
        let normals = match reader.read_normals() {
            Some(normals) => normals.map(Vec3::from).collect(),
            None => smooth_normals(&positions, &indices),
        };
        let material = primitive.material();
        let pbr = material.pbr_metallic_roughness();
        let base_color = Vec3::from_slice(&pbr.base_color_factor());
        let colors = reader.read_colors(0).map_or_else(
            || vec![base_color; count],
            |it| it.into_rgb_f32().map(|color| Vec3::from(color) * base_color).collect(),
        );
        let uvs = reader
            .read_tex_coords(0)
            .map_or_else(|| vec![Vec2::ZERO; count], |it| it.into_f32().map(Vec2::from).collect());
        let mut bones = vec![(node.index(), Mat4::IDENTITY)];
        let mut skin = Vec::new();
        if let Some(rig) = node.skin()
            && let Some(joints) = reader.read_joints(0)
            && let Some(weights) = reader.read_weights(0)
        {
            bones = read_bones(&rig, buffers)?;
            skin = joints.into_u16().zip(weights.into_f32()).collect();
        }
        let joints_exist = skin
            .iter()
            .all(|(joints, _)| joints.iter().all(|joint| usize::from(*joint) < bones.len()));
        if !joints_exist
            || [normals.len(), colors.len(), uvs.len()] != [count; 3]
            || !(skin.is_empty() || skin.len() == count)
        {
            return Err("a mesh's attributes do not agree with each other".into());
        }
        let texture = pbr.base_color_texture().map(|info| info.texture().source().index());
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

    /// Roughly how much memory the mesh takes.
    pub(in crate::level) fn bytes(&self) -> usize {
        4 * size_of_val(&self.positions[..])
            + size_of_val(&self.indices[..])
            + size_of_val(&self.bones[..])
            + size_of_val(&self.skin[..])
    }

    /// Each vertex's position and normal in a [`super::Model::pose`].
    pub fn posed(&self, pose: &[Mat4]) -> impl Iterator<Item = (Vec3, Vec3)> {
        let bones: Vec<_> =
            self.bones.iter().map(|(node, inverse_bind)| pose[*node] * *inverse_bind).collect();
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

/// Checks every accessor that [`ModelMesh::read`] reads from the primitive.
fn check_accessors(primitive: &gltf::Primitive, buffers: &[Arc<[u8]>]) -> Result<(), String> {
    use Dimensions as D;
    check_accessor(primitive.get(&Semantic::Positions), &[D::Vec3], FLOAT, buffers)?;
    check_accessor(primitive.get(&Semantic::Normals), &[D::Vec3], FLOAT, buffers)?;
    check_accessor(primitive.get(&Semantic::TexCoords(0)), &[D::Vec2], SMALL_OR_FLOAT, buffers)?;
    check_accessor(
        primitive.get(&Semantic::Colors(0)),
        &[D::Vec3, D::Vec4],
        SMALL_OR_FLOAT,
        buffers,
    )?;
    check_accessor(
        primitive.get(&Semantic::Joints(0)),
        &[D::Vec4],
        &[DataType::U8, DataType::U16],
        buffers,
    )?;
    check_accessor(primitive.get(&Semantic::Weights(0)), &[D::Vec4], SMALL_OR_FLOAT, buffers)?;
    check_accessor(
        primitive.indices(),
        &[D::Scalar],
        &[DataType::U8, DataType::U16, DataType::U32],
        buffers,
    )
}

/// Vertex normals for a mesh that has none: the sum of the normals of the triangles that meet at
/// each vertex, weighted by area and not normalised.
fn smooth_normals(positions: &[Vec3], indices: &[u32]) -> Vec<Vec3> {
    let mut normals = vec![Vec3::ZERO; positions.len()];
    for triangle in indices.chunks_exact(3) {
        let [a, b, c] = [0, 1, 2].map(|corner| positions[triangle[corner] as usize]);
        for index in triangle {
            normals[*index as usize] += (b - a).cross(c - a);
        }
    }
    normals
}

/// Each joint's node and inverse bind matrix, which is the identity where the file gives none.
fn read_bones(rig: &gltf::Skin, buffers: &[Arc<[u8]>]) -> Result<Vec<(usize, Mat4)>, String> {
    check_accessor(rig.inverse_bind_matrices(), &[Dimensions::Mat4], FLOAT, buffers)?;
    let inverse_binds = rig
        .reader(|buffer| Some(&buffers[buffer.index()][..]))
        .read_inverse_bind_matrices()
        .into_iter()
        .flatten()
        .map(|columns| Mat4::from_cols_array_2d(&columns))
        .chain(std::iter::repeat(Mat4::IDENTITY));
    Ok(rig.joints().map(|joint| joint.index()).zip(inverse_binds).collect())
}
