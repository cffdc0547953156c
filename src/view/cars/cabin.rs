//! The inside of the player's car, laid out from the driver's eye and the body's measurements.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::body::{CHROME, greenhouse};
use crate::{
    level::spec::{Body, CarSpec},
    view::mesh_builder::{MeshBuilder, SurfaceStyle},
};

pub const VINYL: SurfaceStyle = SurfaceStyle::glossy(vec3(0.062, 0.056, 0.052), 0.3);
const HIDE: SurfaceStyle = SurfaceStyle::matt(vec3(0.2, 0.105, 0.055));
const LINING: SurfaceStyle = SurfaceStyle::matt(vec3(0.17, 0.16, 0.145));
const WOOD: SurfaceStyle = SurfaceStyle::glossy(vec3(0.2, 0.095, 0.04), 0.5);
pub const BLACK: SurfaceStyle = SurfaceStyle::matt(Vec3::splat(0.02));
/// Metres from the eye to the fascia, which carries the dials.
pub const FASCIA: f32 = 0.87;
pub const WHEEL_RADIUS: f32 = 0.205;

fn stretched(at: Vec3, size: Vec3) -> Transform {
    Transform::from_translation(at).with_scale(size)
}

fn dashboard(car: &CarSpec, cabin: &mut MeshBuilder) {
    let Body { belt, eye, cabin: stations, .. } = car.body;
    let (half, face) = (car.half_width_at(belt), eye.z - FASCIA);
    let top = (eye.y - 0.295).min(belt);
    let across = |(y, z): (f32, f32)| {
        (0..=12).map(|step| vec3(half * (step as f32 / 6.0 - 1.0), y, z)).collect::<Vec<_>>()
    };
    let scuttle = stations[0].min(face - 0.15);
    let roll = [
        (top - 0.045, face),
        (top - 0.04, face + 0.03),
        (top - 0.015, face + 0.04),
        (top, face + 0.015),
        (top + 0.012, face.midpoint(scuttle)),
        (belt + 0.02, scuttle + 0.04),
        (belt + 0.05, scuttle + 0.012),
    ];
    cabin.skin(&roll.map(across), false, |row, _| {
        VINYL.shaded([0.3, 0.7, 1.1, 1.2, 1.0, 0.8, 0.2][row])
    });
    let grain = |row: usize, column: usize| {
        WOOD.shaded(0.75 + 0.4 * ((column * 5 + row * 3) as f32).sin().abs() - 0.2 * row as f32)
    };
    cabin.skin(&[top - 0.16, top - 0.1, top - 0.045].map(|y| across((y, face))), false, grain);
    cabin.skin(
        &[
            (0.28, face - 0.3),
            (top - 0.24, face + 0.01),
            (top - 0.19, face + 0.035),
            (top - 0.16, face),
        ]
        .map(across),
        false,
        |row, _| VINYL.shaded([0.05, 0.5, 0.9, 1.0][row]),
    );
    cabin.block(vec3(0.0, top - 0.16, face + 0.003), vec3(half * 2.0, 0.006, 0.008), CHROME);

    // A hood over the dials.
    let arch = |z: f32, out: f32| {
        [
            (-1.0, -0.15),
            (-1.0, -0.01),
            (-0.86, 0.036),
            (-0.4, 0.05),
            (0.4, 0.05),
            (0.86, 0.036),
            (1.0, -0.01),
            (1.0, -0.15),
        ]
        .map(|(x, y)| vec3(eye.x + x * (0.205 + out), top + y + out, z))
        .to_vec()
    };
    let hood = [
        arch(face + 0.045, -0.012),
        arch(face + 0.085, -0.01),
        arch(face + 0.092, 0.0),
        arch(face + 0.07, 0.007),
        arch(face - 0.02, 0.0),
        arch(face - 0.2, -0.04),
    ];
    cabin.skin(&hood, false, |row, _| VINYL.shaded([0.15, 0.4, 1.2, 1.2, 1.0, 1.0][row]));
    cabin.face(&hood[0].iter().rev().copied().collect::<Vec<_>>(), BLACK);

    // Demister slots and a loudspeaker break up the top.
    let on_top = |x: f32, share: f32| {
        vec3(
            x,
            (top + 0.012).lerp(belt + 0.02, share) + 0.002,
            face.midpoint(scuttle).lerp(scuttle + 0.04, share),
        )
    };
    [-0.55, 0.55].into_iter().for_each(|x| {
        cabin.block(on_top(half * x, 0.7), vec3(0.3, 0.004, 0.04), BLACK.shaded(0.3))
    });
    (0..14).for_each(|slot| {
        cabin.block(
            vec3(0.06 + slot as f32 * 0.018, top + 0.008, face - 0.11)
                * vec3(-eye.x.signum(), 1.0, 1.0),
            vec3(0.007, 0.006, 0.15),
            BLACK.shaded(0.3),
        )
    });

    let passenger = -eye.x.signum();
    let fitting = |x: f32, y: f32| vec3(passenger * x, top - y, face + 0.006);
    for x in [0.15, half - 0.125] {
        cabin.block(fitting(x, 0.098), vec3(0.13, 0.062, 0.01), BLACK);
        [0.08, 0.098, 0.116]
            .into_iter()
            .for_each(|y| cabin.block(fitting(x, y), vec3(0.12, 0.004, 0.02), CHROME));
    }
    cabin.block(fitting(0.38, 0.1), vec3(0.27, 0.092, 0.006), WOOD.shaded(0.55));
    cabin.block(fitting(0.38, 0.078), vec3(0.05, 0.012, 0.025), CHROME);
    cabin.block(fitting(0.14, 0.2) + Vec3::Z * 0.03, vec3(0.2, 0.055, 0.03), BLACK);
    cabin.block(
        fitting(0.14, 0.193) + Vec3::Z * 0.042,
        vec3(0.11, 0.014, 0.01),
        SurfaceStyle::lamp(vec3(0.9, 0.45, 0.1), 0.25, crate::view::mesh_builder::GlowChannel::X),
    );
    for x in [0.06, 0.22] {
        cabin.ball(stretched(fitting(x, 0.2) + Vec3::Z * 0.05, Vec3::splat(0.025)), 6, CHROME);
    }
    cabin.rod([wheel_pose(car).translation, vec3(eye.x, top - 0.24, face)], [0.06, 0.09], 6, BLACK);
}

/// The front of the cabin, which no mirror sees, and the rest.
pub fn cabin(car: &CarSpec) -> [MeshBuilder; 2] {
    let Body { belt, height, eye, cabin: stations, .. } = car.body;
    let (mut front, mut rest, mut side) =
        (MeshBuilder::default(), MeshBuilder::default(), MeshBuilder::default());
    dashboard(car, &mut front);
    rest.add_both_sides(&greenhouse(car, 0.012, LINING.shaded(0.55), LINING).inside_out());

    let half = car.half_width_at(belt);
    let door = |(out, y): (f32, f32)| {
        (0..=6)
            .map(|step| vec3(half - out, y, stations[0].lerp(stations[3], step as f32 / 6.0)))
            .collect::<Vec<_>>()
    };
    let panel = [
        (0.05, 0.3),
        (0.04, belt - 0.2),
        (0.045, belt - 0.07),
        (0.065, belt - 0.055),
        (0.06, belt - 0.005),
        (0.0, belt + 0.006),
    ];
    side.skin(&panel.map(door), false, |row, _| {
        [HIDE.shaded(0.3), HIDE, HIDE, VINYL, VINYL, VINYL][row]
    });
    side.block(vec3(half - 0.06, belt - 0.14, eye.z - 0.62), vec3(0.025, 0.02, 0.11), CHROME);
    let pillar = [
        vec3(half - 0.03, belt - 0.01, stations[0] + 0.02),
        vec3(car.half_width_at(height) - 0.022, height - 0.035, stations[1] + 0.02),
    ];
    side.rod(pillar, [0.056, 0.04], 6, LINING.shaded(0.5));
    side.rod(
        [pillar[1], pillar[1].with_x(0.0) + Vec3::Y * 0.022],
        [0.034; 2],
        6,
        LINING.shaded(0.5),
    );
    let visor = Transform::from_xyz(half * 0.52, height - 0.032, stations[1] + 0.12)
        .with_rotation(Quat::from_rotation_x(-0.04));
    side.cushion(visor.with_scale(vec3(half * 0.5, 0.02, 0.14)), LINING.shaded(0.8));
    for seam in [0.3, 0.52] {
        let z = stations[1] + seam;
        side.rod(
            [
                vec3(car.half_width_at(height) * 0.8, height - 0.016, z),
                vec3(0.0, height - 0.008, z),
            ],
            [0.005; 2],
            4,
            LINING.shaded(0.7),
        );
    }
    let seat = eye.x.abs().max(half * 0.42);
    side.cushion(stretched(vec3(seat, belt - 0.42, eye.z), vec3(half * 0.72, 0.16, 0.55)), HIDE);
    side.cushion(
        stretched(vec3(seat, belt - 0.18, eye.z + 0.3), vec3(half * 0.7, 0.6, 0.14)),
        HIDE,
    );
    front.add_both_sides(&side);
    front.block(
        vec3(0.0, 0.28, stations[0].midpoint(stations[3])),
        vec3(half * 2.0, 0.02, stations[3] - stations[0]),
        BLACK,
    );

    let mut back = MeshBuilder::default();
    back.cushion(
        stretched(vec3(half * 0.45, belt - 0.2, stations[3] - 0.25), vec3(half * 0.9, 0.55, 0.3)),
        HIDE,
    );
    back.cushion(
        stretched(vec3(half * 0.62, belt + 0.16, stations[3] - 0.27), vec3(0.24, 0.15, 0.09)),
        HIDE,
    );
    rest.add_both_sides(&back);
    [front, rest]
}

/// The steering wheel's place. It turns about its own z.
pub fn wheel_pose(car: &CarSpec) -> Transform {
    Transform::from_translation(car.body.eye + vec3(0.0, -0.375, -0.6))
        .with_rotation(Quat::from_rotation_x(-0.33))
}

pub fn steering_wheel() -> MeshBuilder {
    let mut wheel = MeshBuilder::default();
    let ring = |step: usize| {
        let out = Vec2::from_angle(step as f32 / 32.0 * TAU);
        crate::view::mesh_builder::circle(6)
            .map(|round| (out * (WHEEL_RADIUS + round.x * 0.022)).extend(-round.y * 0.022))
            .collect()
    };
    wheel.skin(&(0..=32).map(ring).collect::<Vec<_>>(), true, |_, _| {
        SurfaceStyle::glossy(vec3(0.06, 0.048, 0.04), 0.9)
    });
    for way in [vec2(-0.97, -0.24), vec2(0.97, -0.24), Vec2::NEG_Y] {
        wheel.rod(
            [Vec3::Z * -0.03, (way * WHEEL_RADIUS).extend(0.0)],
            [0.04, 0.022],
            4,
            CHROME.shaded(0.6),
        );
    }
    wheel.ball(stretched(Vec3::Z * -0.02, vec3(0.1, 0.1, 0.05)), 10, VINYL);
    wheel.ball(stretched(Vec3::ZERO, vec3(0.04, 0.04, 0.02)), 8, CHROME);
    wheel
}
