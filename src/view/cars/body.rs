//! Models what is seen of a car from outside: the shell with its lamps, the wheels and the driver.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;

use super::{
    greenhouse::half_greenhouse,
    hull::half_hull,
    styles::{CHROME, LEFT_HEADLAMPS, REVERSING_LAMPS, RIGHT_HEADLAMPS, RUBBER, TAIL_LAMPS},
};
use crate::{
    level::spec::{Body, CarSpec},
    view::{
        lamps::TAIL_RED,
        mesh_builder::{MeshBuilder, SurfaceStyle, circle},
    },
};

/// The colour of a parked car that is given no paint.
const RUST: Vec3 = vec3(0.06, 0.035, 0.025);

/// The whole exterior except the wheels, mirrors and driver. `lined` gives it a dark interior, for
/// a car that has no cabin.
pub fn shell(car: &CarSpec, color: Vec3, lined: bool) -> MeshBuilder {
    let paint = SurfaceStyle::glossy(color, 0.55);
    let mut shell = MeshBuilder::default();
    shell.add_both_sides(&half_hull(car, paint));
    shell.add_both_sides(&half_greenhouse(car, 0.0, paint, paint));
    add_grille_and_headlamps(&mut shell, car);
    add_tail_lamps_and_number_plate(&mut shell, car);
    if lined {
        let Body { width, belt, cabin, .. } = car.body;
        shell.add_both_sides(&half_greenhouse(car, 0.005, RUBBER, RUBBER).inside_out());
        shell.block(
            vec3(0.0, belt - 0.1, cabin[0].midpoint(cabin[3])),
            vec3(width - 0.08, 0.18, cabin[3] - cabin[0]),
            RUBBER,
        );
    }
    shell
}

fn add_grille_and_headlamps(mesh: &mut MeshBuilder, car: &CarSpec) {
    let body = &car.body;
    let nose = -body.length / 2.0;
    mesh.block(vec3(0.0, body.belt - 0.27, nose), vec3(body.width - 0.16, 0.25, 0.02), RUBBER);
    for bar in [-0.07, 0.0, 0.07] {
        mesh.block(
            vec3(0.0, body.belt - 0.27 + bar, nose - 0.01),
            vec3(body.width * 0.4, 0.018, 0.02),
            CHROME,
        );
    }
    let size = car.lamps.size;
    let bowl =
        [vec2(0.0, -0.1), vec2(size * 1.2, -0.02), vec2(size * 1.2, 0.025), vec2(size, 0.025)];
    for lamp in car.headlamps() {
        let channel = if lamp.x < 0.0 { LEFT_HEADLAMPS } else { RIGHT_HEADLAMPS };
        let lens = SurfaceStyle {
            gloss: 1.0,
            ..SurfaceStyle::lamp(car.lamps.color.0 * 0.8, 1.0, channel)
        };
        let pose =
            Transform::from_translation(lamp).with_rotation(Quat::from_rotation_x(-FRAC_PI_2));
        mesh.lathe(pose, &bowl, 8, CHROME);
        mesh.lathe(pose, &[vec2(size, 0.026), vec2(0.0, 0.05)], 8, lens);
    }
}

fn add_tail_lamps_and_number_plate(mesh: &mut MeshBuilder, car: &CarSpec) {
    let red = SurfaceStyle::lamp(TAIL_RED * 0.5, 2.0, TAIL_LAMPS);
    let white = SurfaceStyle::lamp(Vec3::splat(0.5), 6.0, REVERSING_LAMPS);
    for lamp in car.tail_lamps() {
        mesh.block(lamp, vec3(0.28, 0.11, 0.04), red);
        mesh.block(lamp - Vec3::X * 0.2 * lamp.x.signum(), vec3(0.1, 0.11, 0.04), white);
    }
    let plate = SurfaceStyle::matt(Vec3::splat(0.5));
    mesh.block(vec3(0.0, 0.57, car.body.length / 2.0), vec3(0.44, 0.11, 0.02), plate);
}

/// A dark figure in the driver's seat: a head, a torso and two arms.
pub fn driver(car: &CarSpec) -> MeshBuilder {
    let eye = car.body.eye;
    let dark = SurfaceStyle::matt(Vec3::splat(0.02));
    let mut figure = MeshBuilder::default();
    let head = Transform::from_translation(eye + Vec3::Z * 0.06).with_scale(vec3(0.18, 0.24, 0.21));
    figure.ball(head, 6, dark);
    let torso = Transform::from_translation(eye + Vec3::Z * 0.1).with_scale(vec3(1.0, 1.0, 0.5));
    figure.lathe(torso, &[vec2(0.42, -0.55), vec2(0.48, -0.22), vec2(0.1, -0.1)], 6, dark);
    for side in [-1.0, 1.0] {
        let shoulder = eye + vec3(side * 0.2, -0.24, 0.08);
        let hand = eye + vec3(side * 0.15, -0.27, -0.55);
        figure.rod([shoulder, hand], [0.1, 0.07], 4, dark);
    }
    figure
}

/// A wheel whose axle is the x axis. Its hubcap has light and dark segments, so that its rotation
/// shows.
pub fn wheel(car: &CarSpec) -> MeshBuilder {
    const SIDES: usize = 10;
    let diameter = car.wheels.radius * 2.0;
    let axle = Transform::from_rotation(Quat::from_rotation_z(-FRAC_PI_2));
    let mut half = MeshBuilder::default();
    let tyre = [vec2(diameter, 0.0), vec2(diameter * 0.97, 0.085), vec2(diameter * 0.58, 0.09)];
    half.lathe(axle, &tyre, SIDES, RUBBER);
    let rim: Vec<_> = circle(SIDES)
        .map(|point| axle * vec3(point.x * diameter * 0.58, 0.09, -point.y * diameter * 0.58))
        .collect();
    for segment in 0..SIDES {
        let style = if segment % 2 == 0 { CHROME } else { CHROME.shaded(0.25) };
        half.face(&[Vec3::X * 0.11, rim[segment], rim[(segment + 1) % SIDES]], style);
    }
    let mut wheel = MeshBuilder::default();
    wheel.add_both_sides(&half);
    wheel
}

/// A whole car as one mesh, unlit and empty, for use as a prop.
pub fn parked(car: &CarSpec, paint: Option<Vec3>) -> MeshBuilder {
    let mut parked = shell(car, paint.unwrap_or(RUST), true);
    for hub in car.hubs() {
        parked.add(&wheel(car), Transform::from_translation(hub), Vec3::ONE);
    }
    parked
}
