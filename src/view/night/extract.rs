//! Copies to the render world what each camera can see, sorted for drawing.

use std::{any::TypeId, ops::Range, sync::Arc};

use bevy::{
    camera::{primitives::Aabb, visibility::VisibleEntities},
    platform::collections::HashMap,
    prelude::*,
    render::{Extract, sync_world::RenderEntity},
};
use bytemuck::{Pod, Zeroable};

use super::{
    CameraRole, Copies, Night, NightMaterial, Placement, Scene, ShaderKind, Triangles, Variant,
    triangle_cull::TriangleCuller,
};
use crate::mirror::{RoomMirror, Twin};

/// `Instance` in `night.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// The rows of its matrix. A twin has its original's, and is flipped by the shader.
    pose: [Vec4; 3],
    tint: Vec4,
    knobs: Vec4,
    reflector: [Vec4; 3],
}

impl Instance {
    fn new(pose: Mat4, tint: Vec4, knobs: Vec4, reflector: [Vec4; 3]) -> Self {
        let rows = pose.transpose();
        Self { pose: [rows.x_axis, rows.y_axis, rows.z_axis], tint, knobs, reflector }
    }
}

/// `Night` in `night.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Uniforms {
    clip_from_world: Mat4,
    /// Where the camera is, and the angle that one of its pixels spans.
    eye: Vec4,
    /// The ray through screen point (x, y) is `rays[0] * x + rays[1] * y + rays[2]`.
    rays: [Vec4; 3],
    scene: Scene,
}

pub struct Item {
    pub(super) variant: Variant,
    /// For a twin: the part of the picture, from -1 to 1, that its room's mirror covers.
    pub opening: Option<Rect>,
    pub mesh: AssetId<Mesh>,
    /// The part of the sieve's indices to draw in place of the mesh's own.
    pub sifted: Option<Range<u32>>,
    pub picture: Option<AssetId<Image>>,
    pub instance: Instance,
    /// The part of [`Frame::copies`] to draw in place of `instance`.
    pub copies: Option<Range<u32>>,
    distance: f32,
}

pub struct View {
    pub entity: Entity,
    pub role: CameraRole,
    pub uniforms: Uniforms,
    pub items: Vec<Item>,
}

#[derive(Resource, Default)]
pub struct Frame {
    pub night: Night,
    pub views: Vec<View>,
    pub culler: TriangleCuller,
    /// The instances of all [`Copies`] that are in view. Every camera that sees some shares them.
    pub copies: Vec<Instance>,
}

pub fn extract(
    mut frame: ResMut<Frame>,
    night: Extract<Res<Night>>,
    cameras: Extract<
        Query<(
            RenderEntity,
            &Camera,
            &GlobalTransform,
            &VisibleEntities,
            &CameraRole,
            &Projection,
            &Msaa,
        )>,
    >,
    drawn: Extract<
        Query<(
            &NightMaterial,
            &Mesh3d,
            &GlobalTransform,
            Option<&Aabb>,
            Option<&Triangles>,
            Option<&Copies>,
        )>,
    >,
    twins: Extract<Query<(&Twin, &GlobalTransform)>>,
    rooms: Extract<Query<(Entity, &RoomMirror, &GlobalTransform)>>,
) {
    frame.night = night.clone();
    frame.views.clear();
    frame.culler.kept.clear();
    frame.copies.clear();
    let mut copy_ranges = HashMap::new();
    for (entity, camera, pose, visible, role, projection, msaa) in
        cameras.iter().filter(|it| it.1.is_active)
    {
        let eye = pose.translation();
        let clip_from_world = camera.clip_from_view() * pose.to_matrix().inverse();
        let open: Vec<_> = (rooms.iter())
            .filter(|(.., pose)| pose.translation().distance(eye) < projection.far())
            .filter_map(|(room, mirror, pose)| {
                Some((room, mirror.reflector(pose), mirror.opening(pose, eye, clip_from_world)?))
            })
            .collect();
        let size = camera.physical_viewport_size().unwrap_or(UVec2::ONE).max(UVec2::ONE).as_vec2();
        // Shadow maps and multisampling are for GPUs, which need no such help.
        let sifts = *msaa == Msaa::Off && *role != CameraRole::Shadow;
        let item = |entity: &Entity| {
            let twin = twins.get(*entity).ok();
            let (look, mesh, pose, bounds, triangles, copies) =
                drawn.get(twin.map_or(*entity, |(twin, _)| twin.of)).ok()?;
            let room = match twin {
                Some((twin, flipped)) => Some(open.iter().find(|(room, _, opening)| {
                    *room == twin.room
                        && look.kind.has_twin()
                        && bounds.is_none_or(|bounds| opening.admits(bounds, flipped))
                })?),
                None => None,
            };
            let matrix = pose.to_matrix();
            let sifted = triangles
                .filter(|_| sifts && look.kind.is_rigid() && twin.is_none() && copies.is_none())
                .map(|it| frame.culler.sift(it, clip_from_world * matrix, size));
            if sifted.as_ref().is_some_and(Range::is_empty) {
                return None;
            }
            // A pool's picture is right only for the screen; other cameras get its fallback.
            let pictured = look.kind != ShaderKind::Pool || *role == CameraRole::Screen;
            let tint = if pictured { look.tint } else { look.tint.with_y(0.0) };
            let reflector = room.map(|it| it.1).unwrap_or_default();
            let copies = copies.map(|Copies(placements)| {
                let key = (Arc::as_ptr(placements), room.map(|it| it.0));
                let add = || {
                    let start = frame.copies.len() as u32;
                    frame.copies.extend(placements.iter().map(|Placement { pose, tint: own }| {
                        let tint = tint * own.extend(1.0);
                        Instance::new(matrix * pose.to_matrix(), tint, look.knobs, reflector)
                    }));
                    start..frame.copies.len() as u32
                };
                copy_ranges.entry(key).or_insert_with(add).clone()
            });
            Some(Item {
                variant: Variant {
                    kind: look.kind,
                    role: *role,
                    plain: look.is_plain(*role),
                    twin: twin.is_some(),
                },
                opening: room.map(|it| it.2.covered),
                mesh: mesh.id(),
                sifted,
                picture: look.picture.as_ref().filter(|_| pictured).map(Handle::id),
                instance: Instance::new(matrix, tint, look.knobs, reflector),
                copies,
                distance: pose
                    .transform_point(bounds.map_or(Vec3::ZERO, |bounds| bounds.center.into()))
                    .distance_squared(eye),
            })
        };
        let mut items: Vec<_> = visible.iter(TypeId::of::<Mesh3d>()).filter_map(item).collect();
        let warmup_draw = night.warmup_draw.iter().filter(|part| part.variant.role == *role);
        items.extend(warmup_draw.map(|part| Item {
            variant: part.variant,
            opening: part.variant.twin.then(|| Rect::new(-1.0, -1.0, 1.0, 1.0)),
            mesh: part.mesh.id(),
            sifted: None,
            picture: None,
            instance: Instance::zeroed(),
            copies: None,
            distance: 0.0,
        }));
        items.sort_by(|a, b| {
            let order = |item: &Item| (item.variant.kind, item.variant.twin);
            order(a).cmp(&order(b)).then(a.distance.total_cmp(&b.distance))
        });

        let lens = camera.clip_from_view();
        let (across, up) = (*pose.right() / lens.x_axis.x, *pose.up() / lens.y_axis.y);
        let middle = *pose.forward() + across * lens.z_axis.x + up * lens.z_axis.y;
        let pixel = 2.0 * up.length() / middle.length() / size.y;
        let uniforms = Uniforms {
            clip_from_world,
            eye: eye.extend(pixel),
            rays: [across, up, middle].map(|ray| ray.extend(0.0)),
            scene: night.scene,
        };
        frame.views.push(View { entity, role: *role, uniforms, items });
    }
}
