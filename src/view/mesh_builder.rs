//! Builds low-poly meshes in the night material's vertex format. Cars, props, roads and the ground
//! are all made with [`MeshBuilder`].

use std::f32::consts::TAU;

use bevy::{
    asset::RenderAssetUsages,
    camera::{primitives::Aabb, visibility::NoAutoAabb},
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};

pub use super::night::GlowChannel;
use super::night::{ATTRIBUTE_GLOW, ATTRIBUTE_ROAD, NightMaterial, RoadVertex, Triangles, Vertex};

/// A surface's colour, gloss and glow, which are stored in its vertices.
#[derive(Clone, Copy, Debug, Default)]
pub struct SurfaceStyle {
    pub color: Vec3,
    pub gloss: f32,
    /// How brightly the surface emits its own colour while its channel is on.
    pub glow: f32,
    pub channel: GlowChannel,
}

impl SurfaceStyle {
    pub const fn matt(color: Vec3) -> Self {
        Self { color, gloss: 0.0, glow: 0.0, channel: GlowChannel::Always }
    }

    pub const fn glossy(color: Vec3, gloss: f32) -> Self {
        Self { gloss, ..Self::matt(color) }
    }

    /// A surface that emits light.
    pub const fn lamp(color: Vec3, glow: f32, channel: GlowChannel) -> Self {
        Self { glow, channel, ..Self::matt(color) }
    }

    /// The same style with its colour multiplied by `factor`.
    pub fn shaded(self, factor: f32) -> Self {
        Self { color: self.color * factor, ..self }
    }
}

/// An indexed triangle list, with methods that append simple shapes to it.
#[derive(Clone, Debug, Default)]
pub struct MeshBuilder {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// For a road, one entry for each vertex, and otherwise empty. No method here adds to it.
    pub road_vertices: Vec<RoadVertex>,
}

/// The transform that stretches a shape of unit size to `size`, and centres it on `at`.
pub fn stretched(at: Vec3, size: Vec3) -> Transform {
    Transform::from_translation(at).with_scale(size)
}

/// Evenly spaced points on a circle of diameter 1, running anticlockwise.
pub fn circle(sides: usize) -> impl Iterator<Item = Vec2> + Clone {
    (0..sides).map(move |side| Vec2::from_angle((side as f32 + 0.5) / sides as f32 * TAU) / 2.0)
}

impl MeshBuilder {
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    /// Adds a vertex, and returns its index.
    pub fn vertex(&mut self, at: Vec3, normal: Vec3, style: SurfaceStyle) -> u32 {
        self.vertices.push(Vertex {
            at,
            normal: normal.normalize_or(Vec3::Y),
            uv: Vec2::ZERO,
            glow: style.glow,
            channel: style.channel,
            color: style.color.extend(style.gloss),
        });
        self.vertices.len() as u32 - 1
    }

    /// Adds a flat convex face, whose corners run anticlockwise as seen from its front.
    pub fn face(&mut self, corners: &[Vec3], style: SurfaceStyle) {
        let normal =
            corners.windows(2).map(|edge| (edge[0] - corners[0]).cross(edge[1] - corners[0])).sum();
        let ids: Vec<_> = corners.iter().map(|at| self.vertex(*at, normal, style)).collect();
        self.indices.extend(ids[1..].windows(2).flat_map(|edge| [ids[0], edge[0], edge[1]]));
    }

    /// Adds a rectangle in the z = 0 plane of `pose`, facing +z, with UVs that span a whole
    /// texture.
    pub fn panel(&mut self, pose: Transform, size: Vec2, style: SurfaceStyle) {
        let corners = [vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(0.5, 0.5), vec2(-0.5, 0.5)];
        self.face(&corners.map(|corner| pose * (corner * size).extend(0.0)), style);
        for (vertex, corner) in self.vertices.iter_mut().rev().zip(corners.iter().rev()) {
            vertex.uv = vec2(0.5 + corner.x, 0.5 - corner.y);
        }
    }

    /// Adds a unit cube, transformed by `pose`.
    pub fn cube(&mut self, pose: Transform, style: SurfaceStyle) {
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let normal = Vec3::AXES[axis] * sign;
            let u = Vec3::AXES[(axis + 1) % 3] * sign;
            let v = Vec3::AXES[(axis + 2) % 3];
            self.face(
                &[-u - v, u - v, u + v, v - u].map(|corner| pose * ((normal + corner) / 2.0)),
                style,
            );
        }
    }

    /// Adds an axis-aligned box centred on `at`.
    pub fn block(&mut self, at: Vec3, size: Vec3, style: SurfaceStyle) {
        self.cube(stretched(at, size), style);
    }

    /// Adds a smooth surface through a grid of points. Seen from its front, each row runs to the
    /// right and the rows go upwards. `closed` joins each row's end to its start. `style` is called
    /// with each point's row and column.
    pub fn skin(
        &mut self,
        rows: &[Vec<Vec3>],
        closed: bool,
        style: impl Fn(usize, usize) -> SurfaceStyle,
    ) {
        let first = self.vertices.len();
        let columns = rows[0].len();
        let neighbour = |column: usize, step: isize| {
            let next = column as isize + step;
            (if closed {
                next.rem_euclid(columns as isize)
            } else {
                next.clamp(0, columns as isize - 1)
            }) as usize
        };
        for (r, row) in rows.iter().enumerate() {
            let below = &rows[r.saturating_sub(1)];
            let above = &rows[(r + 1).min(rows.len() - 1)];
            for (c, at) in row.iter().enumerate() {
                // A row that has shrunk to a point takes its direction from its neighbours.
                let along = |row: &[Vec3]| row[neighbour(c, 1)] - row[neighbour(c, -1)];
                self.vertex(
                    *at,
                    (along(row) + (along(below) + along(above)) * 0.01).cross(above[c] - below[c]),
                    style(r, c),
                );
            }
        }
        for (r, c) in (0..rows.len() - 1)
            .flat_map(|r| (0..columns - usize::from(!closed)).map(move |c| (r, c)))
        {
            let id = |r: usize, c: usize| (first + r * columns + c) as u32;
            let [a, b, c, d] =
                [id(r, c), id(r, neighbour(c, 1)), id(r + 1, neighbour(c, 1)), id(r + 1, c)];
            let differ = |one: u32, other: u32| {
                self.vertices[one as usize].at != self.vertices[other as usize].at
            };
            // Triangles that have collapsed to a line are left out.
            let has_first = differ(a, b);
            let has_second = differ(c, d);
            if has_first {
                self.indices.extend([a, b, c]);
            }
            if has_second {
                self.indices.extend([a, c, d]);
            }
        }
    }

    /// Adds a solid of revolution about the y axis of `pose`, from `[diameter, y]` pairs going
    /// upwards.
    pub fn lathe(&mut self, pose: Transform, profile: &[Vec2], sides: usize, style: SurfaceStyle) {
        let ring = |level: &Vec2| {
            circle(sides)
                .map(|direction| {
                    pose * vec3(direction.x * level.x, level.y, -direction.y * level.x)
                })
                .collect()
        };
        self.skin(&profile.iter().map(ring).collect::<Vec<_>>(), true, |_, _| style);
    }

    /// Adds a sphere of diameter 1, transformed by `pose`.
    pub fn ball(&mut self, pose: Transform, sides: usize, style: SurfaceStyle) {
        let rings = sides.div_ceil(2);
        let level = |ring: usize| {
            let direction = Vec2::from_angle(ring as f32 / rings as f32 * TAU / 2.0);
            vec2(if ring.is_multiple_of(rings) { 0.0 } else { direction.y }, -direction.x / 2.0)
        };
        self.lathe(pose, &(0..=rings).map(level).collect::<Vec<_>>(), sides, style);
    }

    /// Adds an open-ended tube between two points, with the given diameter at each.
    pub fn rod(
        &mut self,
        [from, to]: [Vec3; 2],
        diameters: [f32; 2],
        sides: usize,
        style: SurfaceStyle,
    ) {
        let pose = Transform::from_translation(from)
            .with_rotation(Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y)));
        self.lathe(
            pose,
            &[vec2(diameters[0], 0.0), vec2(diameters[1], from.distance(to))],
            sides,
            style,
        );
    }

    /// Adds a unit cube with rounded edges, transformed by `pose`.
    pub fn cushion(&mut self, pose: Transform, style: SurfaceStyle) {
        let square = |size: f32, y: f32| {
            circle(8)
                .map(|direction| {
                    pose * (vec3(direction.x, 0.0, -direction.y)
                        .map(|it| it.signum() * (it.abs() * 2.165).powf(0.3))
                        * size
                        / 2.0)
                        .with_y(y)
                })
                .collect()
        };
        let rows = [(0.0, -0.5), (0.8, -0.5), (1.0, -0.3), (1.0, 0.3), (0.8, 0.5), (0.0, 0.5)]
            .map(|(size, y)| square(size, y));
        self.skin(&rows, true, |_, _| style);
    }

    /// Adds a copy of `other`, with its colours multiplied by `tint`. If `pose` mirrors it, the
    /// winding is reversed so that its faces still point outwards.
    pub fn add(&mut self, other: &Self, pose: Transform, tint: Vec3) {
        let first = self.vertices.len() as u32;
        let flips = pose.scale.element_product() < 0.0;
        let moved = |vertex: &Vertex| Vertex {
            at: pose * vertex.at,
            normal: pose.rotation * (vertex.normal * pose.scale.signum()),
            color: vertex.color * tint.extend(1.0),
            ..*vertex
        };
        self.vertices.extend(other.vertices.iter().map(moved));
        self.indices.extend(
            other
                .indices
                .chunks_exact(3)
                .flat_map(|it| if flips { [it[0], it[2], it[1]] } else { [it[0], it[1], it[2]] })
                .map(|index| index + first),
        );
    }

    /// Adds `half` and its mirror image across x = 0.
    pub fn add_both_sides(&mut self, half: &Self) {
        for side in [1.0, -1.0] {
            self.add(half, Transform::from_scale(vec3(side, 1.0, 1.0)), Vec3::ONE);
        }
    }

    /// The same surface, facing the other way.
    pub fn inside_out(mut self) -> Self {
        for vertex in &mut self.vertices {
            vertex.normal = -vertex.normal;
        }
        for triangle in self.indices.chunks_exact_mut(3) {
            triangle.swap(1, 2);
        }
        self
    }

    pub fn mesh(&self) -> Mesh {
        fn attribute<T>(builder: &MeshBuilder, field: impl Fn(&Vertex) -> T) -> Vec<T> {
            builder.vertices.iter().map(field).collect()
        }
        let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, attribute(self, |it| it.at))
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, attribute(self, |it| it.normal))
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, attribute(self, |it| it.uv))
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, attribute(self, |it| it.color))
            .with_inserted_indices(Indices::U32(self.indices.clone()));
        if self.road_vertices.is_empty() {
            let glow = attribute(self, |it| vec2(it.glow, f32::from(it.channel as u8)));
            mesh.with_inserted_attribute(ATTRIBUTE_GLOW, glow)
        } else {
            let road =
                self.road_vertices.iter().map(|it| vec3(it.half_width, it.markings, it.detail));
            mesh.with_inserted_attribute(ATTRIBUTE_ROAD, road.collect::<Vec<_>>())
        }
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::enclosing(self.vertices.iter().map(|vertex| vertex.at)).unwrap_or_default()
    }

    /// Adds the mesh to `meshes`, and returns the components that draw it.
    pub fn to_bundle(
        &self,
        meshes: &mut Assets<Mesh>,
        material: impl Into<NightMaterial>,
    ) -> MeshBundle {
        MeshBundle {
            mesh: Mesh3d(meshes.add(self.mesh())),
            material: material.into(),
            bounds: self.bounds(),
            no_auto_aabb: NoAutoAabb,
            triangles: Triangles {
                corners: self.vertices.iter().map(|vertex| vertex.at).collect(),
                indices: self.indices.as_slice().into(),
            },
        }
    }
}

/// The components that draw a mesh with the night material.
#[derive(Bundle, Clone)]
pub struct MeshBundle {
    pub mesh: Mesh3d,
    pub material: NightMaterial,
    pub bounds: Aabb,
    no_auto_aabb: NoAutoAabb,
    triangles: Triangles,
}
