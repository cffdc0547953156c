//! The mirror plugin on its own, in scenes of `StandardMaterial`.

use bevy::{
    camera::RenderTarget,
    light::LightPlugin,
    math::{DVec3, dvec3},
    mesh::{
        VertexAttributeValues,
        skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    },
    pbr::PbrPlugin,
    prelude::*,
};
use rearview::{
    mirror::{GroundMirror, Mirror, Reflect, RoomMirror, Viewer},
    view::{HeadlessRenderer, MainCamera, ViewOptions, engine},
};

use super::{photo::Photo, rays::Plane, set::*};

#[expect(dead_code, reason = "its `main` opens a window")]
#[path = "../../../examples/mirrors.rs"]
mod example;

/// The example's scene, with its camera drawing into the studio's picture.
fn gallery() -> HeadlessRenderer {
    let plugins = engine::plugins().enable::<LightPlugin>().enable::<PbrPlugin>();
    let mut renderer = HeadlessRenderer::with(SMALL, ViewOptions::default(), plugins, |app| {
        app.add_plugins(example::gallery).world_mut().spawn(MainCamera);
        app.add_systems(PostStartup, take_over);
        app.register_required_components_with::<Camera3d, _>(|| Msaa::Off);
    })
    .unwrap();
    renderer.world().resource_mut::<Time<Virtual>>().pause();
    renderer.settle(&parked("")).unwrap();
    renderer
}

fn take_over(
    mut commands: Commands,
    stand_in: Single<(Entity, &RenderTarget), With<MainCamera>>,
    viewer: Single<Entity, With<Viewer>>,
) {
    commands.entity(*viewer).insert((MainCamera, stand_in.1.clone()));
    commands.entity(stand_in.0).despawn();
}

fn plane_of<T: Component>(renderer: &mut HeadlessRenderer) -> Plane {
    let world = renderer.world();
    let pose = world.query_filtered::<&Transform, With<T>>().single(world).unwrap();
    Plane { on: pose.translation.as_dvec3(), normal: pose.back().as_dvec3() }
}

/// A magenta ball that is skinned to one joint, and that joint.
fn skinned_beacon(world: &mut World) -> (Entity, Entity) {
    let ball = Sphere::new(0.1).mesh().build();
    let count = ball.count_vertices();
    let ball = ball
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_JOINT_INDEX,
            VertexAttributeValues::Uint16x4(vec![[0; 4]; count]),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![[1.0, 0.0, 0.0, 0.0]; count]);
    let paint =
        StandardMaterial { base_color: Color::srgb(1.0, 0.0, 1.0), unlit: true, ..default() };
    let joint = world.spawn(Transform::default()).id();
    let skin = SkinnedMesh {
        inverse_bindposes: world.add_asset(SkinnedMeshInverseBindposes::from(vec![Mat4::IDENTITY])),
        joints: vec![joint],
    };
    let drawn =
        (Mesh3d(world.add_asset(ball)), MeshMaterial3d::<StandardMaterial>(world.add_asset(paint)));
    let bounds = bevy::camera::primitives::Aabb::from_min_max(Vec3::splat(-3.0), Vec3::splat(3.0));
    (
        world
            .spawn((drawn, skin, bounds, bevy::camera::visibility::NoAutoAabb, Reflect::Also))
            .id(),
        joint,
    )
}

#[test]
fn the_examples_three_mirrors_are_true_and_keep_step_with_a_skinned_mesh() {
    assert!(include_str!("../../../examples/mirrors.rs").lines().count() < 100);
    let (mut renderer, render_state) = (gallery(), parked(""));
    let planes = [
        ("glass", plane_of::<Mirror>(&mut renderer)),
        ("ground", plane_of::<GroundMirror>(&mut renderer)),
        ("room", plane_of::<RoomMirror>(&mut renderer)),
    ];
    let (beacon, joint) = skinned_beacon(renderer.world());
    renderer.settle(&render_state).unwrap();
    renderer.resize(FULL_HD).unwrap();
    (0..2).for_each(|_| renderer.draw(render_state.clone()).unwrap());
    let places: [DVec3; 2] = [dvec3(0.1, 1.3, -0.6), dvec3(-0.1, 1.1, -0.3)];
    for at in places {
        renderer.world().entity_mut(joint).insert(Transform::from_translation(at.as_vec3()));
        let photo = Photo::next(&mut renderer, &render_state);
        photo.assert_beacon(photo.frame.pixel(at), "the beacon itself");
        for (name, plane) in planes {
            photo.assert_beacon(photo.frame.pixel(plane.image(at)), name);
        }
    }
    renderer.world().despawn(beacon);
    assert_eq!(Photo::next(&mut renderer, &render_state).beacons(), []);
}
