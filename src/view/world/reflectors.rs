//! Spawns a level's pools and wall mirrors. The mirror plugin works out their reflections, and the
//! night material shades them.

use std::f32::consts::PI;

use bevy::{
    camera::{primitives::Aabb, visibility::RenderLayers},
    prelude::*,
};

use super::sky::sky_grid;
use crate::{
    level::{
        Level,
        spec::{PropVisibility, WallMirror},
    },
    mirror::{GroundBudget, GroundMirror, GroundPicture, NoTwin, Picture, RoomMirror},
    units::{Place, world},
    view::{
        Quality, RenderState, ViewOptions,
        mesh_builder::{MeshBuilder, SurfaceStyle},
        night::{NightMaterial, PoolParams, ShaderKind, ShaderParams},
        render_layers::layers,
        scene::DespawnWithScene,
    },
};

/// How far a pool, or the foot of a wall mirror, lies above the ground, in metres.
const ABOVE_GROUND: f32 = 0.025;
/// A distance in metres that is greater than any level's width.
const EVERYWHERE: f32 = 1e5;

/// A wall mirror's component for the mirror plugin, and its transform.
fn room_mirror(level: &Level, mirror: &WallMirror) -> (RoomMirror, Transform) {
    let tilt = mirror.tilt.to_radians();
    let height = mirror.height.unwrap_or(mirror.size.y / 2.0 * tilt.cos() + ABOVE_GROUND);
    let rotation =
        mirror.heading.rotation() * Quat::from_rotation_y(PI) * Quat::from_rotation_x(-tilt);
    let at = world(mirror.at, level.ground.height(mirror.at) + height);
    (
        RoomMirror { size: mirror.size, reach: mirror.reach },
        Transform::from_translation(at).with_rotation(rotation),
    )
}

/// Whether `bounds`, which are relative to `origin`, overlap the space that any wall mirror
/// reflects.
pub fn is_in_a_room(level: &Level, bounds: Aabb, origin: Vec3) -> bool {
    let bounds = Aabb { center: bounds.center + Vec3A::from(origin), ..bounds };
    level.file.mirror.iter().any(|mirror| {
        let (room, pose) = room_mirror(level, mirror);
        room.holds(&bounds, pose.compute_affine().inverse())
    })
}

pub fn spawn_reflectors(
    mut commands: Commands,
    render_state: Res<RenderState>,
    options: Res<ViewOptions>,
    mut budget: ResMut<GroundBudget>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let level = render_state.level();
    *budget = match options.quality {
        Quality::Low => GroundBudget { cameras: 1, resolution: 0.5 },
        Quality::Medium => GroundBudget { cameras: 2, resolution: 0.75 },
        Quality::High => GroundBudget { cameras: 3, resolution: 1.0 },
    };
    spawn_pools(&mut commands, level);
    // No camera sees this sky directly. Its bounds overlap every duplicate room, so each room shows
    // its twin as a background.
    let mut sky = sky_grid(uvec2(12, 8)).to_bundle(&mut meshes, ShaderKind::Sky);
    sky.bounds.half_extents = Vec3::splat(EVERYWHERE).into();
    commands.spawn((DespawnWithScene, sky, RenderLayers::none()));
    for mirror in &level.file.mirror {
        let (room, pose) = room_mirror(level, mirror);
        let frame = framed_glass(mirror.size).to_bundle(&mut meshes, ShaderKind::Solid);
        commands.spawn((DespawnWithScene, pose, room, frame, layers(PropVisibility::Both), NoTwin));
    }
}

fn spawn_pools(commands: &mut Commands, level: &Level) {
    for pool in &level.pools {
        let on_plane = |at: Place| world(at, pool.height_at(at) + ABOVE_GROUND);
        let pose = Transform::from_translation(on_plane(pool.middle))
            .looking_to(-pool.normal(), Vec3::NEG_Z);
        let to_local = |corner: &Place| {
            (pose.rotation.inverse() * (on_plane(*corner) - pose.translation)).truncate()
        };
        let outline = pool.area.0.iter().map(to_local).collect();
        commands.spawn((
            DespawnWithScene,
            pose,
            GroundMirror { outline, strength: pool.strength },
            NightMaterial::from(ShaderKind::Pool),
            layers(PropVisibility::Both),
        ));
    }
}

/// A wall mirror's black glass, which its duplicate room is drawn over, with a steel back and
/// frame.
fn framed_glass(size: Vec2) -> MeshBuilder {
    let steel = SurfaceStyle::glossy(Vec3::splat(0.2), 0.6);
    let mut mesh = MeshBuilder::default();
    mesh.panel(Transform::from_xyz(0.0, 0.0, -0.01), size, SurfaceStyle::matt(Vec3::ZERO));
    mesh.block(Vec3::Z * -0.04, size.extend(0.04), steel.shaded(0.3));
    let mut upright = MeshBuilder::default();
    upright.block(Vec3::X * (size.x / 2.0 + 0.04), vec3(0.08, size.y + 0.16, 0.05), steel);
    mesh.add_both_sides(&upright);
    for side in [-1.0, 1.0] {
        mesh.block(Vec3::Y * side * (size.y / 2.0 + 0.04), vec3(size.x, 0.08, 0.05), steel);
    }
    mesh
}

/// Gives each pool's material the reflection that the mirror plugin draws for it, if there is one.
pub fn update_pool_material(
    mut pools: Query<(&GroundMirror, &GroundPicture, Option<&Picture>, &mut NightMaterial)>,
) {
    const WHOLE_SCREEN: Vec4 = vec4(-1.0, -1.0, 1.0, 1.0);
    for (pool, coverage, reflection, mut material) in &mut pools {
        material.params = ShaderParams::Pool(PoolParams {
            strength: pool.strength,
            reflection_blend: coverage.presence,
            crop: if reflection.is_some() { coverage.crop } else { WHOLE_SCREEN },
        });
        material.texture = reflection.map(|it| it.image.clone());
    }
}
