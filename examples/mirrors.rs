//! All three kinds of mirror in a plain Bevy scene: `cargo run --example mirrors`.

use std::f32::consts::FRAC_PI_2;

use bevy::{color::palettes::css, light::cluster::ClusterConfig, prelude::*};
use rearview::mirror::{
    Eye, GroundMirror, Mirror, NoTwin, Reflect, RoomMirror, StandardMirrorPlugin, Viewer,
    optics::Glass,
};

/// Marks an object that orbits the centre of the floor.
#[derive(Component)]
struct Orbiting;

fn main() {
    App::new().add_plugins((DefaultPlugins, gallery)).run();
}

/// The whole example as a plugin, so that the tests can draw it too.
pub fn gallery(app: &mut App) {
    app.add_plugins(StandardMirrorPlugin)
        .add_systems(Startup, spawn_scene)
        .add_systems(Update, orbit);
}

fn spawn_scene(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut mesh_and_material = |shape: Mesh, color: Srgba| {
        (Mesh3d(meshes.add(shape)), MeshMaterial3d(materials.add(Color::from(color))))
    };
    let pose = Transform::from_xyz(0.0, 2.4, 7.0).looking_at(vec3(0.0, 0.7, 0.0), Vec3::Y);
    commands.spawn((Camera3d::default(), Viewer, ClusterConfig::Single, pose));

    // Mirror cameras draw only what is tagged `Reflect`, and only lights with that tag light it.
    let lamp = PointLight { intensity: 3e6, range: 40.0, ..default() };
    commands.spawn((lamp, Transform::from_xyz(1.0, 5.0, 2.0), Reflect::Also));
    commands.spawn((
        mesh_and_material(Plane3d::new(Vec3::Y, Vec2::splat(9.0)).into(), css::GRAY),
        Reflect::Also,
    ));
    let pose = Transform::from_xyz(-1.0, 0.5, -0.5);
    commands.spawn((
        mesh_and_material(Cuboid::from_length(1.0).into(), css::ORANGE),
        pose,
        Reflect::Also,
    ));
    let pose = Transform::from_xyz(1.0, 0.8, 0.8);
    commands.spawn((
        mesh_and_material(Torus::new(0.2, 0.5).into(), css::LIME),
        pose,
        Reflect::Also,
        Orbiting,
    ));

    // A camera mirror, whose picture is correct for wherever the viewer is.
    commands.spawn((
        Mirror::new(Glass::shaped(vec2(2.6, 2.0), None, &[], 0.5), Eye::Live),
        Transform::from_xyz(2.8, 1.2, -2.0).with_rotation(Quat::from_rotation_y(-0.75)),
    ));

    // A puddle, a little above the floor.
    let outline = (0..24u8).map(|step| f32::from(step) / 24.0 * std::f32::consts::TAU);
    let outline = outline.map(|angle| Vec2::from_angle(angle) * (1.6 + 0.25 * (angle * 3.0).sin()));
    commands.spawn((
        GroundMirror { outline: outline.collect(), strength: 1.0 },
        Transform::from_xyz(-0.5, 0.01, 1.5).with_rotation(Quat::from_rotation_x(-FRAC_PI_2)),
    ));

    // A duplicate room, with a dark pane behind it for where there is nothing to reflect.
    let size = vec2(3.4, 2.4);
    let pane = mesh_and_material(Rectangle::from_size(size).into(), css::BLACK);
    commands.spawn((
        RoomMirror { size, reach: 10.0 },
        Transform::from_xyz(-2.0, 1.3, -2.5).with_rotation(Quat::from_rotation_y(0.35)),
        children![(pane, Transform::from_xyz(0.0, 0.0, -0.01), NoTwin)],
    ));
}

fn orbit(time: Res<Time>, mut orbiting: Query<&mut Transform, With<Orbiting>>) {
    for mut pose in &mut orbiting {
        pose.rotate_around(Vec3::ZERO, Quat::from_rotation_y(time.delta_secs() * 0.6));
        pose.rotate_local_x(time.delta_secs());
    }
}
