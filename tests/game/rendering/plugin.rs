//! The mirror plugin without the game: the scene of `examples/mirrors.rs`, in `StandardMaterial`.

use bevy::{
    camera::{RenderTarget, primitives::Aabb, visibility::NoAutoAabb},
    light::LightPlugin,
    math::dvec3,
    mesh::{
        VertexAttributeValues,
        skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    },
    pbr::PbrPlugin,
    prelude::*,
};
use rearview::{
    mirror::{GroundMirror, Mirror, Reflect, RoomMirror, Viewer},
    view::{HeadlessRenderer, MainCamera, ViewOptions, bevy_setup},
};

use super::{geometry::Plane, scene::*, screenshot::Screenshot};

#[expect(dead_code, reason = "its `main` opens a window")]
#[path = "../../../examples/mirrors.rs"]
mod example;

/// A renderer that draws the example's scene through the example's own camera, with time paused.
fn example_renderer() -> HeadlessRenderer {
    let plugins = bevy_setup::plugins().add(LightPlugin).add(PbrPlugin::default());
    let mut renderer = HeadlessRenderer::with(SMALL, ViewOptions::default(), plugins, |app| {
        app.add_plugins(example::gallery);
        app.world_mut().spawn(MainCamera);
        app.add_systems(PostStartup, use_example_camera);
        app.register_required_components_with::<Camera3d, _>(|| Msaa::Off);
    })
    .unwrap();
    renderer.world().resource_mut::<Time<Virtual>>().pause();
    renderer.settle(&parked("")).unwrap();
    renderer
}

/// The renderer gives its render target to a placeholder `MainCamera`. This moves both components to
/// the camera that the example has since spawned.
fn use_example_camera(
    mut commands: Commands,
    placeholder: Single<(Entity, &RenderTarget), With<MainCamera>>,
    example_camera: Single<Entity, With<Viewer>>,
) {
    let (placeholder, target) = *placeholder;
    commands.entity(*example_camera).insert((MainCamera, target.clone()));
    commands.entity(placeholder).despawn();
}

/// The plane of the one mirror that has this component.
fn plane_of<T: Component>(renderer: &mut HeadlessRenderer) -> Plane {
    let world = renderer.world();
    let pose = world.query_filtered::<&Transform, With<T>>().single(world).unwrap();
    Plane { point: pose.translation.as_dvec3(), normal: pose.back().as_dvec3() }
}

/// Spawns a magenta ball that is skinned to one joint. Returns the ball and the joint.
fn spawn_skinned_beacon(world: &mut World) -> (Entity, Entity) {
    let mesh = Sphere::new(0.1).mesh().build();
    let vertices = mesh.count_vertices();
    let joint_indices = VertexAttributeValues::Uint16x4(vec![[0; 4]; vertices]);
    let mesh = mesh
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, joint_indices)
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_JOINT_WEIGHT,
            vec![[1.0, 0.0, 0.0, 0.0]; vertices],
        );
    let material =
        StandardMaterial { base_color: Color::srgb(1.0, 0.0, 1.0), unlit: true, ..default() };
    let joint = world.spawn(Transform::default()).id();
    let skin = SkinnedMesh {
        inverse_bindposes: world.add_asset(SkinnedMeshInverseBindposes::from(vec![Mat4::IDENTITY])),
        joints: vec![joint],
    };
    let mesh = Mesh3d(world.add_asset(mesh));
    let material = MeshMaterial3d::<StandardMaterial>(world.add_asset(material));
    // These bounds hold the ball wherever the joint takes it.
    let bounds = Aabb::from_min_max(Vec3::splat(-3.0), Vec3::splat(3.0));
    let ball = world.spawn((mesh, material, skin, bounds, NoAutoAabb, Reflect::Also)).id();
    (ball, joint)
}

#[test]
fn the_examples_three_mirrors_reflect_a_moving_skinned_mesh_accurately() {
    // The example must stay short enough to read at a glance.
    assert!(include_str!("../../../examples/mirrors.rs").lines().count() < 100);

    let mut renderer = example_renderer();
    let state = parked("");
    let planes = [
        ("glass", plane_of::<Mirror>(&mut renderer)),
        ("ground", plane_of::<GroundMirror>(&mut renderer)),
        ("room", plane_of::<RoomMirror>(&mut renderer)),
    ];
    let (beacon, joint) = spawn_skinned_beacon(renderer.world());
    renderer.settle(&state).unwrap();
    renderer.resize(FULL_HD).unwrap();
    for _ in 0..2 {
        renderer.draw(state.clone()).unwrap();
    }
    for at in [dvec3(0.1, 1.3, -0.6), dvec3(-0.1, 1.1, -0.3)] {
        renderer.world().entity_mut(joint).insert(Transform::from_translation(at.as_vec3()));
        let shot = Screenshot::next_frame(&mut renderer, &state);
        shot.assert_beacon_at(shot.geometry.project(at), "the beacon itself");
        for (name, plane) in planes {
            shot.assert_beacon_at(shot.geometry.project(plane.reflect(at)), name);
        }
    }
    renderer.world().despawn(beacon);
    assert_eq!(Screenshot::next_frame(&mut renderer, &state).beacons(), []);
}
