//! Copies what each camera can see into the render world, as a list of draws sorted for drawing.
//! `prepare.rs` uploads the result.

use std::{any::TypeId, ops::Range, sync::Arc};

use bevy::{
    camera::{primitives::Aabb, visibility::VisibleEntities},
    ecs::query::QueryData,
    platform::collections::HashMap,
    prelude::*,
    render::{Extract, sync_world::RenderEntity},
};
use bytemuck::Zeroable;

use super::{
    CameraRole, Copies, NightLighting, NightMaterial, Placement, PoolParams, SceneUniforms,
    ShaderParams, Triangles,
    params::PackedParams,
    triangle_cull::TriangleCuller,
    uniforms::{Instance, ViewUniforms},
    variant::{ShaderVariant, WarmupDraw},
};
use crate::mirror::{RoomAperture, RoomMirror, Twin};

/// One mesh for one camera to draw.
pub struct DrawItem {
    pub variant: ShaderVariant,
    /// For a twin, the part of the viewport, from -1 to 1, that its room's mirror covers.
    pub scissor: Option<Rect>,
    pub mesh: AssetId<Mesh>,
    /// The range of [`TriangleCuller::kept`] to draw in place of the mesh's own indices.
    pub kept_indices: Option<Range<u32>>,
    pub texture: Option<AssetId<Image>>,
    pub instance: Instance,
    /// The range of [`ExtractedFrame::copies`] to draw in place of `instance`.
    pub copies: Option<Range<u32>>,
    distance_squared: f32,
}

/// Everything that one camera draws, in order.
pub struct DrawList {
    /// The camera's entity in the render world.
    pub entity: Entity,
    pub role: CameraRole,
    pub uniforms: ViewUniforms,
    pub items: Vec<DrawItem>,
}

/// Everything that the night material draws in this frame.
#[derive(Resource, Default)]
pub struct ExtractedFrame {
    pub night: NightLighting,
    pub views: Vec<DrawList>,
    pub culler: TriangleCuller,
    /// The instances of all visible [`Copies`]. Cameras that see the same copies share them.
    pub copies: Vec<Instance>,
}

#[derive(QueryData)]
pub struct CameraData {
    render_entity: RenderEntity,
    camera: &'static Camera,
    transform: &'static GlobalTransform,
    visible: &'static VisibleEntities,
    role: &'static CameraRole,
    projection: &'static Projection,
    msaa: &'static Msaa,
}

#[derive(QueryData)]
pub struct MeshData {
    material: &'static NightMaterial,
    mesh: &'static Mesh3d,
    transform: &'static GlobalTransform,
    bounds: Option<&'static Aabb>,
    triangles: Option<&'static Triangles>,
    copies: Option<&'static Copies>,
}

/// What is worked out once for each camera, and used for each of its draws.
struct ViewContext {
    role: CameraRole,
    eye: Vec3,
    clip_from_world: Mat4,
    /// The viewport's size in pixels.
    size: Vec2,
    culls_triangles: bool,
    rooms: Vec<VisibleRoom>,
}

/// A duplicate room that a camera can see into.
struct VisibleRoom {
    entity: Entity,
    reflector: [Vec4; 3],
    opening: RoomAperture,
}

/// The range of [`ExtractedFrame::copies`] that holds each list of placements, for each room.
type CopyRanges = HashMap<(*const [Placement], Option<Entity>), Range<u32>>;

pub fn extract_frame(
    mut frame: ResMut<ExtractedFrame>,
    night: Extract<Res<NightLighting>>,
    cameras: Extract<Query<CameraData>>,
    meshes: Extract<Query<MeshData>>,
    twins: Extract<Query<(&Twin, &GlobalTransform)>>,
    rooms: Extract<Query<(Entity, &RoomMirror, &GlobalTransform)>>,
) {
    frame.night = night.clone();
    frame.views.clear();
    frame.culler.kept.clear();
    frame.copies.clear();
    let mut copy_ranges = CopyRanges::new();
    for camera in cameras.iter().filter(|it| it.camera.is_active) {
        let view = ViewContext::new(&camera, &rooms);
        let draw_item = |entity: &Entity| {
            // A twin has no material of its own: it draws its original's mesh, flipped.
            let (mesh, room) = match twins.get(*entity) {
                Ok((twin, twin_transform)) => {
                    let original = meshes.get(twin.of).ok()?;
                    let room = view.room_showing(twin, twin_transform, &original)?;
                    (original, Some(room))
                }
                Err(_) => (meshes.get(*entity).ok()?, None),
            };
            frame.draw_item(&view, &mesh, room, &mut copy_ranges)
        };
        let mut items: Vec<_> =
            camera.visible.iter(TypeId::of::<Mesh3d>()).filter_map(draw_item).collect();
        if let Some(draw) = &night.warmup_draw
            && draw.variant.role == view.role
        {
            items.push(warmup_item(draw));
        }
        items.sort_by(|a, b| {
            let order = |item: &DrawItem| (item.variant.kind, item.variant.twin);
            order(a).cmp(&order(b)).then(a.distance_squared.total_cmp(&b.distance_squared))
        });
        let uniforms = view.uniforms(&camera, night.scene);
        frame.views.push(DrawList {
            entity: camera.render_entity,
            role: view.role,
            uniforms,
            items,
        });
    }
}

impl ViewContext {
    fn new(data: &CameraDataItem, rooms: &Query<(Entity, &RoomMirror, &GlobalTransform)>) -> Self {
        let eye = data.transform.translation();
        let clip_from_world = data.camera.clip_from_view() * data.transform.to_matrix().inverse();
        let rooms = rooms
            .iter()
            .filter(|(.., pose)| pose.translation().distance(eye) < data.projection.far())
            .filter_map(|(entity, mirror, pose)| {
                let reflector = mirror.reflector(pose);
                let opening = mirror.opening(pose, eye, clip_from_world)?;
                Some(VisibleRoom { entity, reflector, opening })
            })
            .collect();
        let size = data.camera.physical_viewport_size().unwrap_or(UVec2::ONE).max(UVec2::ONE);
        // Shadow maps and multisampling are used only on real GPUs, which do not need CPU culling.
        let culls_triangles = *data.msaa == Msaa::Off && *data.role != CameraRole::Shadow;
        Self {
            role: *data.role,
            eye,
            clip_from_world,
            size: size.as_vec2(),
            culls_triangles,
            rooms,
        }
    }

    /// The twin's room, if this camera can see the twin in it.
    fn room_showing(
        &self,
        twin: &Twin,
        twin_transform: &GlobalTransform,
        original: &MeshDataItem,
    ) -> Option<&VisibleRoom> {
        self.rooms.iter().find(|room| {
            room.entity == twin.room
                && original.material.kind.has_twin()
                && original.bounds.is_none_or(|bounds| room.opening.admits(bounds, twin_transform))
        })
    }

    fn uniforms(&self, data: &CameraDataItem, scene: SceneUniforms) -> ViewUniforms {
        let clip_from_view = data.camera.clip_from_view();
        let right = *data.transform.right() / clip_from_view.x_axis.x;
        let up = *data.transform.up() / clip_from_view.y_axis.y;
        let centre = *data.transform.forward()
            + right * clip_from_view.z_axis.x
            + up * clip_from_view.z_axis.y;
        ViewUniforms {
            clip_from_world: self.clip_from_world,
            eye: self.eye,
            pixel_angle: 2.0 * up.length() / centre.length() / self.size.y,
            rays: [right, up, centre].map(|ray| ray.extend(0.0)),
            scene,
        }
    }
}

impl ExtractedFrame {
    /// The draw for a mesh, or for its twin in `room`. `None` if all its triangles are culled.
    fn draw_item(
        &mut self,
        view: &ViewContext,
        data: &MeshDataItem,
        room: Option<&VisibleRoom>,
        copy_ranges: &mut CopyRanges,
    ) -> Option<DrawItem> {
        let world_from_local = data.transform.to_matrix();
        let can_cull = view.culls_triangles
            && data.material.kind.can_cull_on_cpu()
            && room.is_none()
            && data.copies.is_none();
        let kept_indices = data.triangles.filter(|_| can_cull).map(|triangles| {
            self.culler.cull(triangles, view.clip_from_world * world_from_local, view.size)
        });
        if kept_indices.as_ref().is_some_and(Range::is_empty) {
            return None;
        }
        let (packed, texture) = params_and_texture(data.material, view.role);
        let reflector = room.map(|room| room.reflector).unwrap_or_default();
        let copies = data.copies.map(|Copies(placements)| {
            let key = (Arc::as_ptr(placements), room.map(|room| room.entity));
            let add = || self.add_copies(placements, world_from_local, packed, reflector);
            copy_ranges.entry(key).or_insert_with(add).clone()
        });
        let centre = data.bounds.map_or(Vec3::ZERO, |bounds| bounds.center.into());
        Some(DrawItem {
            variant: ShaderVariant::new(data.material, view.role, room.is_some()),
            scissor: room.map(|room| room.opening.covered),
            mesh: data.mesh.id(),
            kept_indices,
            texture,
            instance: Instance::new(world_from_local, packed, reflector),
            copies,
            distance_squared: data.transform.transform_point(centre).distance_squared(view.eye),
        })
    }

    /// Appends an instance for each placement to `self.copies`, and returns their range.
    fn add_copies(
        &mut self,
        placements: &[Placement],
        world_from_local: Mat4,
        packed: PackedParams,
        reflector: [Vec4; 3],
    ) -> Range<u32> {
        let start = self.copies.len() as u32;
        self.copies.extend(placements.iter().map(|placement| {
            let tinted = PackedParams { tint: packed.tint * placement.tint.extend(1.0), ..packed };
            Instance::new(world_from_local * placement.pose.to_matrix(), tinted, reflector)
        }));
        start..self.copies.len() as u32
    }
}

/// The parameters and texture with which a camera draws a material.
fn params_and_texture(
    material: &NightMaterial,
    role: CameraRole,
) -> (PackedParams, Option<AssetId<Image>>) {
    match material.params {
        // A pool's reflection is correct only for the main camera, so the others get its fallback.
        ShaderParams::Pool(pool) if role != CameraRole::Screen => (
            ShaderParams::Pool(PoolParams { reflection_blend: 0.0, ..pool }).pack(material.tint),
            None,
        ),
        params => (params.pack(material.tint), material.texture.as_ref().map(Handle::id)),
    }
}

fn warmup_item(draw: &WarmupDraw) -> DrawItem {
    DrawItem {
        variant: draw.variant,
        scissor: draw.variant.twin.then(|| Rect::new(-1.0, -1.0, 1.0, 1.0)),
        mesh: draw.mesh.id(),
        kept_indices: None,
        texture: None,
        instance: Instance::zeroed(),
        copies: None,
        distance_squared: 0.0,
    }
}
