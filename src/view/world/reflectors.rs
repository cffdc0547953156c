//! A level's pools and mirror walls, handed to the mirror plugin and shaded with the night material.

use bevy::{
    camera::{primitives::Aabb, visibility::RenderLayers},
    prelude::*,
};

use crate::{
    level::{
        Level,
        spec::{Seen, WallMirror},
    },
    mirror::{GroundBudget, GroundMirror, GroundPicture, NoTwin, Picture, RoomMirror},
    units::{Place, world},
    view::{
        Quality, RenderState, Scenery, ViewOptions, layers,
        mesh_builder::{MeshBuilder, SurfaceStyle},
        night::{NightMaterial, ShaderKind},
    },
};

/// Metres by which a pool or a mirror floor lies above the ground.
const ABOVE_GROUND: f32 = 0.025;
/// Metres: more than any level is wide.
const EVERYWHERE: f32 = 1e5;

fn room(level: &Level, mirror: &WallMirror) -> (RoomMirror, Transform) {
    let tilt = mirror.tilt.to_radians();
    let height = mirror.height.unwrap_or(mirror.size.y / 2.0 * tilt.cos() + ABOVE_GROUND);
    let turn = mirror.heading.rotation()
        * Quat::from_rotation_y(std::f32::consts::PI)
        * Quat::from_rotation_x(-tilt);
    let at = world(mirror.at, level.ground.height(mirror.at) + height);
    (
        RoomMirror { size: mirror.size, reach: mirror.reach },
        Transform::from_translation(at).with_rotation(turn),
    )
}

/// Whether any of a box that is measured from `origin` is in a duplicate room's box.
pub(super) fn in_a_room(level: &Level, bounds: Aabb, origin: Vec3) -> bool {
    let bounds = Aabb { center: bounds.center + Vec3A::from(origin), ..bounds };
    (level.file.mirror.iter().map(|mirror| room(level, mirror)))
        .any(|(room, pose)| room.holds(&bounds, pose.compute_affine().inverse()))
}

pub fn build(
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
    for pool in &level.pools {
        let on_plane = |at: Place| world(at, pool.height_at(at) + ABOVE_GROUND);
        let pose = Transform::from_translation(on_plane(pool.middle))
            .looking_to(-pool.normal(), Vec3::NEG_Z);
        let outline = pool
            .area
            .0
            .iter()
            .map(|corner| {
                (pose.rotation.inverse() * (on_plane(*corner) - pose.translation)).truncate()
            })
            .collect();
        commands.spawn((
            Scenery,
            pose,
            GroundMirror { outline, strength: pool.strength },
            NightMaterial::from(ShaderKind::Pool),
            layers(Seen::Both),
        ));
    }
    // No camera sees this sky. It is in every room's box, so each shows its twin behind the others.
    let mut sky = super::sky::screen(uvec2(12, 8)).drawn(&mut meshes, ShaderKind::Sky);
    sky.bounds.half_extents = Vec3::splat(EVERYWHERE).into();
    commands.spawn((Scenery, sky, RenderLayers::none()));
    for mirror in &level.file.mirror {
        let (room, pose) = room(level, mirror);
        let (mut glass, mut edge) = (MeshBuilder::default(), MeshBuilder::default());
        glass.panel(
            Transform::from_xyz(0.0, 0.0, -0.01),
            mirror.size,
            SurfaceStyle::matt(Vec3::ZERO),
        );
        let steel = SurfaceStyle::glossy(Vec3::splat(0.2), 0.6);
        glass.block(Vec3::Z * -0.04, mirror.size.extend(0.04), steel.shaded(0.3));
        edge.block(
            Vec3::X * (mirror.size.x / 2.0 + 0.04),
            vec3(0.08, mirror.size.y + 0.16, 0.05),
            steel,
        );
        glass.add_both_sides(&edge);
        [-1.0, 1.0].into_iter().for_each(|side| {
            glass.block(
                Vec3::Y * side * (mirror.size.y / 2.0 + 0.04),
                vec3(mirror.size.x, 0.08, 0.05),
                steel,
            )
        });
        commands.spawn((
            Scenery,
            pose,
            room,
            glass.drawn(&mut meshes, ShaderKind::Solid),
            layers(Seen::Both),
            NoTwin,
        ));
    }
}

pub fn update_pool_material(
    mut pools: Query<(&GroundMirror, &GroundPicture, Option<&Picture>, &mut NightMaterial)>,
) {
    for (pool, placing, picture, mut look) in &mut pools {
        let crop = if picture.is_some() { placing.crop } else { vec4(-1.0, -1.0, 1.0, 1.0) };
        *look = NightMaterial {
            kind: ShaderKind::Pool,
            tint: vec4(pool.strength, placing.presence, 0.0, 0.0),
            knobs: crop,
            picture: picture.map(|it| it.image.clone()),
        };
    }
}
