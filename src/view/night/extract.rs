//! Copies to the render world what each camera can see, sorted for drawing.

use std::any::TypeId;

use bevy::{
    camera::{primitives::Aabb, visibility::VisibleEntities},
    prelude::*,
    render::{Extract, sync_world::RenderEntity},
};
use bytemuck::{Pod, Zeroable};

use super::{Kind, Look, Night, Role, Scene};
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
    pub kind: Kind,
    pub twin: bool,
    pub mesh: AssetId<Mesh>,
    pub picture: Option<AssetId<Image>>,
    pub instance: Instance,
    distance: f32,
}

pub struct View {
    pub entity: Entity,
    pub role: Role,
    pub uniforms: Uniforms,
    pub items: Vec<Item>,
}

#[derive(Resource, Default)]
pub struct Frame {
    pub night: Night,
    pub views: Vec<View>,
}

pub fn extract(
    mut frame: ResMut<Frame>,
    night: Extract<Res<Night>>,
    cameras: Extract<
        Query<(RenderEntity, &Camera, &GlobalTransform, &VisibleEntities, &Role, &Projection)>,
    >,
    drawn: Extract<Query<(&Look, &Mesh3d, &GlobalTransform, Option<&Aabb>)>>,
    twins: Extract<Query<&Twin>>,
    rooms: Extract<Query<(&RoomMirror, &GlobalTransform)>>,
) {
    frame.night = night.clone();
    frame.views.clear();
    for (entity, camera, pose, visible, role, projection) in
        cameras.iter().filter(|it| it.1.is_active)
    {
        let eye = pose.translation();
        let item = |entity: &Entity| {
            let twin = twins.get(*entity).ok();
            let room = twin.map(|twin| rooms.get(twin.room)).transpose().ok()?;
            let (look, mesh, pose, bounds) =
                drawn.get(twin.map_or(*entity, |twin| twin.of)).ok()?;
            let rows = pose.to_matrix().transpose();
            // A pool's picture is right only for the screen; other cameras get its fallback.
            let pictured = look.kind != Kind::Pool || *role == Role::Screen;
            let tint = if pictured { look.tint } else { look.tint.with_y(0.0) };
            let reflector = room.map(|(room, pose)| room.reflector(pose)).unwrap_or_default();
            // A room mirror that is far off, or has its back to the camera, shows nothing.
            let out = eye - reflector[0].truncate();
            (room.is_none()
                || (out.dot(reflector[2].truncate()) > 0.0 && out.length() < projection.far()))
            .then(|| Item {
                kind: look.kind,
                twin: twin.is_some(),
                mesh: mesh.id(),
                picture: look.picture.as_ref().filter(|_| pictured).map(Handle::id),
                instance: Instance {
                    pose: [rows.x_axis, rows.y_axis, rows.z_axis],
                    tint,
                    knobs: look.knobs,
                    reflector,
                },
                distance: pose
                    .transform_point(bounds.map_or(Vec3::ZERO, |bounds| bounds.center.into()))
                    .distance_squared(eye),
            })
        };
        let mut items: Vec<_> = visible.iter(TypeId::of::<Mesh3d>()).filter_map(item).collect();
        items.sort_by(|a, b| {
            (a.kind, a.twin).cmp(&(b.kind, b.twin)).then(a.distance.total_cmp(&b.distance))
        });

        let lens = camera.clip_from_view();
        let (across, up) = (*pose.right() / lens.x_axis.x, *pose.up() / lens.y_axis.y);
        let middle = *pose.forward() + across * lens.z_axis.x + up * lens.z_axis.y;
        let pixel = 2.0 * up.length()
            / middle.length()
            / camera.physical_viewport_size().map_or(1.0, |size| size.y.max(1) as f32);
        let uniforms = Uniforms {
            clip_from_world: lens * pose.to_matrix().inverse(),
            eye: eye.extend(pixel),
            rays: [across, up, middle].map(|ray| ray.extend(0.0)),
            scene: night.scene,
        };
        frame.views.push(View { entity, role: *role, uniforms, items });
    }
}
