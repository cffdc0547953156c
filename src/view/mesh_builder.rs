//! Builds low-poly meshes in the night material's vertex format.

use std::f32::consts::TAU;

use bevy::{
    asset::RenderAssetUsages,
    camera::{primitives::Aabb, visibility::NoAutoAabb},
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};

use super::night::{NightMaterial, Triangles};

/// What switches a glow: nothing, one of the look's four knobs, or a beam falling on it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum GlowChannel {
    #[default]
    Always,
    X,
    Y,
    Z,
    W,
    Reflector,
}

/// How a surface takes and gives light.
#[derive(Clone, Copy, Debug, Default)]
pub struct SurfaceStyle {
    pub color: Vec3,
    pub gloss: f32,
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

    pub const fn lamp(color: Vec3, glow: f32, channel: GlowChannel) -> Self {
        Self { glow, channel, ..Self::matt(color) }
    }

    pub fn shaded(self, by: f32) -> Self {
        Self { color: self.color * by, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    pub at: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    pub marks: Vec2,
    pub color: Vec4,
}

#[derive(Clone, Debug, Default)]
pub struct MeshBuilder {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

/// Points round a circle of diameter 1, anticlockwise.
pub fn circle(sides: usize) -> impl Iterator<Item = Vec2> + Clone {
    (0..sides).map(move |side| Vec2::from_angle((side as f32 + 0.5) / sides as f32 * TAU) / 2.0)
}

impl MeshBuilder {
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    pub fn vertex(&mut self, at: Vec3, normal: Vec3, finish: SurfaceStyle) -> u32 {
        let marks = vec2(finish.glow, f32::from(finish.channel as u8));
        self.vertices.push(Vertex {
            at,
            normal: normal.normalize_or(Vec3::Y),
            uv: Vec2::ZERO,
            marks,
            color: finish.color.extend(finish.gloss),
        });
        self.vertices.len() as u32 - 1
    }

    /// A flat convex face, whose corners run anticlockwise as seen from its front.
    pub fn face(&mut self, corners: &[Vec3], finish: SurfaceStyle) {
        let normal =
            corners.windows(2).map(|edge| (edge[0] - corners[0]).cross(edge[1] - corners[0])).sum();
        let ids: Vec<_> = corners.iter().map(|at| self.vertex(*at, normal, finish)).collect();
        self.indices.extend(ids[1..].windows(2).flat_map(|edge| [ids[0], edge[0], edge[1]]));
    }

    /// A rectangle in the z = 0 plane of `pose`, facing +z, with a whole picture on it.
    pub fn panel(&mut self, pose: Transform, size: Vec2, finish: SurfaceStyle) {
        let corners = [vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(0.5, 0.5), vec2(-0.5, 0.5)];
        self.face(&corners.map(|corner| pose * (corner * size).extend(0.0)), finish);
        self.vertices
            .iter_mut()
            .rev()
            .zip(corners.iter().rev())
            .for_each(|(vertex, corner)| vertex.uv = vec2(0.5 + corner.x, 0.5 - corner.y));
    }

    /// A cube of side 1, moved, turned and stretched by `pose`.
    pub fn cube(&mut self, pose: Transform, finish: SurfaceStyle) {
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let (out, u, v) = (
                Vec3::AXES[axis] * sign,
                Vec3::AXES[(axis + 1) % 3] * sign,
                Vec3::AXES[(axis + 2) % 3],
            );
            self.face(
                &[-u - v, u - v, u + v, v - u].map(|corner| pose * ((out + corner) / 2.0)),
                finish,
            );
        }
    }

    pub fn block(&mut self, at: Vec3, size: Vec3, finish: SurfaceStyle) {
        self.cube(Transform::from_translation(at).with_scale(size), finish);
    }

    /// A smooth skin over rows of points. Seen from its front, a row runs to the right and the rows
    /// go upwards. `closed` joins each row's end to its start.
    pub fn skin(
        &mut self,
        rows: &[Vec<Vec3>],
        closed: bool,
        finish: impl Fn(usize, usize) -> SurfaceStyle,
    ) {
        let (first, across) = (self.vertices.len(), rows[0].len());
        let beside = |column: usize, step: isize| {
            let next = column as isize + step;
            (if closed {
                next.rem_euclid(across as isize)
            } else {
                next.clamp(0, across as isize - 1)
            }) as usize
        };
        for (r, row) in rows.iter().enumerate() {
            let (below, above) = (&rows[r.saturating_sub(1)], &rows[(r + 1).min(rows.len() - 1)]);
            for (c, at) in row.iter().enumerate() {
                // A row that has shrunk to a point takes its direction from its neighbours.
                let along = |row: &[Vec3]| row[beside(c, 1)] - row[beside(c, -1)];
                self.vertex(
                    *at,
                    (along(row) + (along(below) + along(above)) * 0.01).cross(above[c] - below[c]),
                    finish(r, c),
                );
            }
        }
        for (r, c) in (0..rows.len() - 1)
            .flat_map(|r| (0..across - usize::from(!closed)).map(move |c| (r, c)))
        {
            let id = |r: usize, c: usize| (first + r * across + c) as u32;
            let [a, b, c, d] =
                [id(r, c), id(r, beside(c, 1)), id(r + 1, beside(c, 1)), id(r + 1, c)];
            let apart = |one: u32, other: u32| {
                self.vertices[one as usize].at != self.vertices[other as usize].at
            };
            let triangles = [(apart(a, b), [a, b, c]), (apart(c, d), [a, c, d])];
            self.indices.extend(triangles.into_iter().filter(|it| it.0).flat_map(|it| it.1));
        }
    }

    /// A solid of revolution about the y axis of `pose`, from `[diameter, y]` pairs going upwards.
    pub fn lathe(&mut self, pose: Transform, profile: &[Vec2], sides: usize, finish: SurfaceStyle) {
        let ring = |level: &Vec2| {
            circle(sides)
                .map(|way| pose * vec3(way.x * level.x, level.y, -way.y * level.x))
                .collect()
        };
        self.skin(&profile.iter().map(ring).collect::<Vec<_>>(), true, |_, _| finish);
    }

    /// A ball of diameter 1.
    pub fn ball(&mut self, pose: Transform, sides: usize, finish: SurfaceStyle) {
        let rings = sides.div_ceil(2);
        let level = |ring: usize| {
            let way = Vec2::from_angle(ring as f32 / rings as f32 * TAU / 2.0);
            vec2(if ring.is_multiple_of(rings) { 0.0 } else { way.y }, -way.x / 2.0)
        };
        self.lathe(pose, &(0..=rings).map(level).collect::<Vec<_>>(), sides, finish);
    }

    /// A rod with open ends, and these diameters at them.
    pub fn rod(
        &mut self,
        [from, to]: [Vec3; 2],
        diameters: [f32; 2],
        sides: usize,
        finish: SurfaceStyle,
    ) {
        let pose = Transform::from_translation(from)
            .with_rotation(Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y)));
        self.lathe(
            pose,
            &[vec2(diameters[0], 0.0), vec2(diameters[1], from.distance(to))],
            sides,
            finish,
        );
    }

    /// A box with rounded edges, of side 1.
    pub fn cushion(&mut self, pose: Transform, finish: SurfaceStyle) {
        let square = |size: f32, y: f32| {
            circle(8)
                .map(|way| {
                    pose * (vec3(way.x, 0.0, -way.y)
                        .map(|it| it.signum() * (it.abs() * 2.165).powf(0.3))
                        * size
                        / 2.0)
                        .with_y(y)
                })
                .collect()
        };
        let rows = [(0.0, -0.5), (0.8, -0.5), (1.0, -0.3), (1.0, 0.3), (0.8, 0.5), (0.0, 0.5)]
            .map(|(size, y)| square(size, y));
        self.skin(&rows, true, |_, _| finish);
    }

    /// Adds a copy of `other`, with its colours multiplied by `tint`. A pose that mirrors it keeps
    /// its faces outwards.
    pub fn add(&mut self, other: &Self, pose: Transform, tint: Vec3) {
        let (first, flips) = (self.vertices.len() as u32, pose.scale.element_product() < 0.0);
        let moved = |it: &Vertex| Vertex {
            at: pose * it.at,
            normal: pose.rotation * (it.normal * pose.scale.signum()),
            color: it.color * tint.extend(1.0),
            ..*it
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
        self.vertices.iter_mut().for_each(|vertex| vertex.normal = -vertex.normal);
        self.indices.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
        self
    }

    pub fn mesh(&self) -> Mesh {
        fn each<T>(sculpt: &MeshBuilder, field: impl Fn(&Vertex) -> T) -> Vec<T> {
            sculpt.vertices.iter().map(field).collect()
        }
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, each(self, |it| it.at))
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, each(self, |it| it.normal))
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, each(self, |it| it.uv))
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_1, each(self, |it| it.marks))
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, each(self, |it| it.color))
            .with_inserted_indices(Indices::U32(self.indices.clone()))
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::enclosing(self.vertices.iter().map(|vertex| vertex.at)).unwrap_or_default()
    }

    /// The components that draw it.
    pub fn drawn(&self, meshes: &mut Assets<Mesh>, look: impl Into<NightMaterial>) -> MeshBundle {
        MeshBundle {
            mesh: Mesh3d(meshes.add(self.mesh())),
            look: look.into(),
            bounds: self.bounds(),
            fixed: NoAutoAabb,
            triangles: Triangles {
                corners: self.vertices.iter().map(|vertex| vertex.at).collect(),
                indices: self.indices.as_slice().into(),
            },
        }
    }
}

#[derive(Bundle, Clone)]
pub struct MeshBundle {
    pub mesh: Mesh3d,
    pub look: NightMaterial,
    pub bounds: Aabb,
    fixed: NoAutoAabb,
    triangles: Triangles,
}
