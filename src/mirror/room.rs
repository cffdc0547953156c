//! Duplicate rooms: every mesh in front of a [`RoomMirror`] gets a mirrored, render-only [`Twin`]
//! behind it. The twin's material then shows it only through the glass (see `mirror.wgsl`).

use bevy::{
    camera::{
        primitives::Aabb,
        visibility::{NoAutoAabb, NoFrustumCulling},
    },
    math::{Affine3A, Vec3A},
    mesh::skinning::SkinnedMesh,
    platform::collections::HashMap,
    prelude::*,
};

use super::{
    Reflect,
    optics::{Glass, covered},
};

/// A flat rectangle that reflects the room in front of it, with no camera. It draws nothing itself:
/// put something dark just behind it, for where there is nothing to reflect.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform, Visibility, NoTwin)]
pub struct RoomMirror {
    /// Its width and height.
    pub size: Vec2,
    /// How far the box of reflected things extends in front of the glass and past each of its
    /// edges.
    pub reach: f32,
}

impl RoomMirror {
    /// Packs a mirror with this pose as the `MirrorPlane` struct of the WGSL module.
    pub fn reflector(&self, pose: &GlobalTransform) -> [Vec4; 3] {
        [
            pose.translation().extend(self.reach),
            pose.right().extend(self.size.x / 2.0),
            pose.back().extend(self.size.y / 2.0),
        ]
    }

    /// How a camera at `eye` sees the mirror. `None` from behind, or while it is out of view.
    pub fn opening(
        &self,
        pose: &GlobalTransform,
        eye: Vec3,
        clip_from_world: Mat4,
    ) -> Option<RoomAperture> {
        let corners = Glass::flat(self.size).corners().map(|corner| pose.transform_point(corner));
        let covered = covered(clip_from_world, corners.into_iter())
            .filter(|_| (eye - pose.translation()).dot(*pose.back()) > 0.0)?;
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_world.row(row));
        let Rect { min, max } = covered;
        Some(RoomAperture {
            covered,
            sides: [x - w * min.x, w * max.x - x, y - w * min.y, w * max.y - y],
        })
    }

    /// Whether `bounds` overlaps the box of reflected things. `to_room` transforms the bounds into
    /// the mirror's own space.
    pub fn holds(&self, bounds: &Aabb, to_room: Affine3A) -> bool {
        let middle = to_room.transform_point3a(bounds.center);
        let half = to_room.matrix3.abs() * bounds.half_extents;
        let room = Vec3A::from((self.size / 2.0 + self.reach).extend(self.reach / 2.0));
        (middle - Vec3A::Z * self.reach / 2.0).abs().cmplt(room + half).all()
    }
}

/// A [`RoomMirror`] as one camera sees it. A renderer can save much work by drawing only the twins
/// that pass [`Self::admits`], and only within [`Self::covered`].
#[derive(Clone, Copy, Debug)]
pub struct RoomAperture {
    /// The part of the camera's picture that the mirror covers, from -1 to 1.
    pub covered: Rect,
    /// The four planes through the camera and the edges of `covered`, positive inside.
    sides: [Vec4; 4],
}

impl RoomAperture {
    /// Whether any part of a twin with these bounds and this pose may show through the mirror.
    pub fn admits(&self, bounds: &Aabb, pose: &GlobalTransform) -> bool {
        let middle = pose.affine().transform_point3a(bounds.center).extend(1.0);
        self.sides.iter().all(|side| {
            let reach = bounds.relative_radius(&Vec3A::from_vec4(*side), &pose.affine().matrix3);
            side.dot(middle) + reach > 0.0
        })
    }
}

/// Keeps a mesh out of duplicate rooms.
#[derive(Component, Default)]
pub struct NoTwin;

/// The mirror image of a mesh. It shares the original's mesh and nothing else: it has no collider,
/// and no material until the game gives it one. Twins get no twins of their own.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[require(NoTwin, NoAutoAabb, Reflect::Also)]
pub struct Twin {
    /// The original.
    pub of: Entity,
    /// The [`RoomMirror`] that it is seen in.
    pub room: Entity,
}

/// The mirror image of one joint of a skinned mesh. It is a child of the twin whose skin it moves.
#[derive(Component)]
#[require(Transform)]
pub(super) struct TwinJoint(Twin);

/// Spawns a twin for each visible mesh within a mirror's reach, and despawns all other twins.
pub(super) fn sync_twins(
    mut commands: Commands,
    rooms: Query<(Entity, &RoomMirror, &GlobalTransform, &InheritedVisibility)>,
    originals: Query<
        (Entity, &Mesh3d, &Aabb, &GlobalTransform, &InheritedVisibility, Option<&SkinnedMesh>),
        Without<NoTwin>,
    >,
    twins: Query<(Entity, &Twin, &Mesh3d)>,
) {
    let mut unmatched: HashMap<_, _> =
        twins.iter().map(|(entity, twin, mesh)| ((*twin, mesh.id()), entity)).collect();
    for (room, mirror, pose, _) in rooms.iter().filter(|(.., visible)| visible.get()) {
        let to_room = pose.affine().inverse();
        for (of, mesh, bounds, pose, visible, skin) in &originals {
            let twin = Twin { of, room };
            if !visible.get()
                || !mirror.holds(bounds, to_room * pose.affine())
                || unmatched.remove(&(twin, mesh.id())).is_some()
            {
                continue;
            }
            let entity =
                commands.spawn((twin, mesh.clone(), *bounds, InheritedVisibility::VISIBLE)).id();
            if let Some(skin) = skin {
                let joints = skin
                    .joints
                    .iter()
                    .map(|of| {
                        commands.spawn((TwinJoint(Twin { of: *of, room }), ChildOf(entity))).id()
                    })
                    .collect();
                commands
                    .entity(entity)
                    .insert((SkinnedMesh { joints, ..skin.clone() }, NoFrustumCulling));
            }
        }
    }
    for twin in unmatched.into_values() {
        commands.entity(twin).despawn();
    }
}

/// Moves each twin and twin joint to its original's reflection, and copies the original's bounds.
pub(super) fn update_twin_transforms(
    mut twins: Query<(AnyOf<(&Twin, &TwinJoint)>, &mut GlobalTransform, Option<&mut Aabb>)>,
    others: Query<(&GlobalTransform, Option<&Aabb>), (Without<Twin>, Without<TwinJoint>)>,
) {
    for ((twin, joint), mut pose, bounds) in &mut twins {
        let found = twin
            .or(joint.map(|joint| &joint.0))
            .and_then(|twin| others.get_many([twin.of, twin.room]).ok());
        let Some([(original, original_bounds), (room, _)]) = found else { continue };
        let flip =
            room.affine() * Affine3A::from_scale(vec3(1.0, 1.0, -1.0)) * room.affine().inverse();
        pose.set_if_neq((flip * original.affine()).into());
        if let Some((mut bounds, original)) = bounds.zip(original_bounds) {
            bounds.set_if_neq(*original);
        }
    }
}
