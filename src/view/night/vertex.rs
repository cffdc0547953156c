//! The night material's vertex format. `Vertex` in `night.wgsl` must match it.

use bevy::{
    mesh::{MeshVertexAttribute, VertexFormat},
    prelude::*,
};

use super::GlowChannel;

/// Holds [`Vertex::glow`] and [`Vertex::channel`].
pub const ATTRIBUTE_GLOW: MeshVertexAttribute = Mesh::ATTRIBUTE_UV_1;
/// Holds a [`RoadVertex`]. Its id is arbitrary, but must differ from those of Bevy's attributes.
pub const ATTRIBUTE_ROAD: MeshVertexAttribute =
    MeshVertexAttribute::new("Vertex_Road", 1_919_902_052, VertexFormat::Float32x3);

/// Each attribute, and its `@location` in the shaders. A road has [`ATTRIBUTE_ROAD`] in place of
/// [`ATTRIBUTE_GLOW`]. The mirror plugin's meshes have only the first three.
pub const ATTRIBUTE_LOCATIONS: [(MeshVertexAttribute, u32); 6] = [
    (Mesh::ATTRIBUTE_POSITION, 0),
    (Mesh::ATTRIBUTE_NORMAL, 1),
    (Mesh::ATTRIBUTE_UV_0, 2),
    (ATTRIBUTE_GLOW, 3),
    (ATTRIBUTE_ROAD, 3),
    (Mesh::ATTRIBUTE_COLOR, 4),
];

#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    pub at: Vec3,
    pub normal: Vec3,
    /// For a road, the metres to the right of its centre line and the metres along it.
    pub uv: Vec2,
    /// How brightly the surface emits its own colour while its channel is on.
    pub glow: f32,
    pub channel: GlowChannel,
    /// Alpha is the gloss or, for roads and the ground, how loose the surface is.
    pub color: Vec4,
}

/// What a road's vertex has in addition to a [`Vertex`]. Unpacked by `road_vertex` in
/// `surface.wgsl`.
#[derive(Clone, Copy, Debug, Default)]
pub struct RoadVertex {
    /// In metres.
    pub half_width: f32,
    /// 0 for no lines. Otherwise there are edge lines, with a centre line that is dashed (1), solid
    /// (2) or absent (3).
    pub markings: f32,
    /// How strongly the ruts and markings show, from 0 to 1.
    pub detail: f32,
}
