//! Models the dashboard and steering wheel of the player's car, laid out around the driver's eye.
//! `instruments.rs` adds the dials.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::styles::{BACKLIGHT, BLACK, CHROME, VINYL};
use crate::{
    level::spec::{Body, CarSpec},
    view::mesh_builder::{MeshBuilder, SurfaceStyle, circle, stretched},
};

const WOOD: SurfaceStyle = SurfaceStyle::glossy(vec3(0.2, 0.095, 0.04), 0.5);
/// The distance in metres from the eye to the fascia, which is the panel that carries the dials.
pub const FASCIA_DISTANCE: f32 = 0.87;
/// The steering wheel's radius, in metres.
const WHEEL_RADIUS: f32 = 0.205;

/// The dashboard and the steering column.
pub fn dashboard(car: &CarSpec) -> MeshBuilder {
    let Body { belt, eye, cabin, .. } = car.body;
    let fascia_z = eye.z - FASCIA_DISTANCE;
    let dashboard = Dashboard {
        eye,
        belt,
        half_width: car.half_width_at(belt),
        top: (eye.y - 0.295).min(belt),
        fascia_z,
        front_z: cabin[0].min(fascia_z - 0.15),
    };
    let mut mesh = MeshBuilder::default();
    dashboard.add_panels(&mut mesh);
    dashboard.add_dial_hood(&mut mesh);
    dashboard.add_slots(&mut mesh);
    dashboard.add_fittings(&mut mesh);
    let column =
        [steering_wheel_pose(car).translation, vec3(eye.x, dashboard.top - 0.24, fascia_z)];
    mesh.rod(column, [0.06, 0.09], 6, BLACK);
    mesh
}

/// The measurements that shape a dashboard.
struct Dashboard {
    eye: Vec3,
    /// The height of the window sills.
    belt: f32,
    half_width: f32,
    /// The height of the fascia's top edge.
    top: f32,
    fascia_z: f32,
    /// The z at which the dashboard meets the windscreen.
    front_z: f32,
}

impl Dashboard {
    /// Adds the padded top, the wooden fascia, the panel below it, and a chrome strip.
    fn add_panels(&self, mesh: &mut MeshBuilder) {
        let Self { belt, half_width, top, fascia_z, front_z, .. } = *self;
        let row = |(y, z): (f32, f32)| {
            (0..=12)
                .map(|step| vec3(half_width * (step as f32 / 6.0 - 1.0), y, z))
                .collect::<Vec<_>>()
        };
        let padding = [
            (top - 0.045, fascia_z),
            (top - 0.04, fascia_z + 0.03),
            (top - 0.015, fascia_z + 0.04),
            (top, fascia_z + 0.015),
            (top + 0.012, fascia_z.midpoint(front_z)),
            (belt + 0.02, front_z + 0.04),
            (belt + 0.05, front_z + 0.012),
        ];
        mesh.skin(&padding.map(row), false, |row, _| {
            VINYL.shaded([0.3, 0.7, 1.1, 1.2, 1.0, 0.8, 0.2][row])
        });
        let wood_grain = |row: usize, column: usize| {
            WOOD.shaded(0.75 + 0.4 * ((column * 5 + row * 3) as f32).sin().abs() - 0.2 * row as f32)
        };
        mesh.skin(
            &[top - 0.16, top - 0.1, top - 0.045].map(|y| row((y, fascia_z))),
            false,
            wood_grain,
        );
        let lower = [
            (0.28, fascia_z - 0.3),
            (top - 0.24, fascia_z + 0.01),
            (top - 0.19, fascia_z + 0.035),
            (top - 0.16, fascia_z),
        ];
        mesh.skin(&lower.map(row), false, |row, _| VINYL.shaded([0.05, 0.5, 0.9, 1.0][row]));
        mesh.block(
            vec3(0.0, top - 0.16, fascia_z + 0.003),
            vec3(half_width * 2.0, 0.006, 0.008),
            CHROME,
        );
    }

    /// Adds the hood over the dials, and the black panel behind them.
    fn add_dial_hood(&self, mesh: &mut MeshBuilder) {
        let Self { eye, top, fascia_z, .. } = *self;
        let arch = |z: f32, outward: f32| {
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
            .map(|(x, y)| vec3(eye.x + x * (0.205 + outward), top + y + outward, z))
            .to_vec()
        };
        let hood = [
            arch(fascia_z + 0.045, -0.012),
            arch(fascia_z + 0.085, -0.01),
            arch(fascia_z + 0.092, 0.0),
            arch(fascia_z + 0.07, 0.007),
            arch(fascia_z - 0.02, 0.0),
            arch(fascia_z - 0.2, -0.04),
        ];
        mesh.skin(&hood, false, |row, _| VINYL.shaded([0.15, 0.4, 1.2, 1.2, 1.0, 1.0][row]));
        mesh.face(&hood[0].iter().rev().copied().collect::<Vec<_>>(), BLACK);
    }

    /// Adds the demister slots and the loudspeaker's grille, so that the top is not featureless.
    fn add_slots(&self, mesh: &mut MeshBuilder) {
        let Self { eye, belt, half_width, top, fascia_z, front_z } = *self;
        let style = BLACK.shaded(0.3);
        let demister_y = (top + 0.012).lerp(belt + 0.02, 0.7) + 0.002;
        let demister_z = fascia_z.midpoint(front_z).lerp(front_z + 0.04, 0.7);
        for x in [-0.55, 0.55] {
            mesh.block(vec3(half_width * x, demister_y, demister_z), vec3(0.3, 0.004, 0.04), style);
        }
        let passenger_side = -eye.x.signum();
        for slot in 0..14 {
            let x = (0.06 + slot as f32 * 0.018) * passenger_side;
            mesh.block(vec3(x, top + 0.008, fascia_z - 0.11), vec3(0.007, 0.006, 0.15), style);
        }
    }

    /// Adds the air vents, the glove box and the radio, on the passenger's side.
    fn add_fittings(&self, mesh: &mut MeshBuilder) {
        let Self { eye, half_width, top, fascia_z, .. } = *self;
        let passenger_side = -eye.x.signum();
        let on_fascia = |x: f32, down: f32| vec3(passenger_side * x, top - down, fascia_z + 0.006);
        for x in [0.15, half_width - 0.125] {
            mesh.block(on_fascia(x, 0.098), vec3(0.13, 0.062, 0.01), BLACK);
            for slat in [0.08, 0.098, 0.116] {
                mesh.block(on_fascia(x, slat), vec3(0.12, 0.004, 0.02), CHROME);
            }
        }
        // The glove box and its handle.
        mesh.block(on_fascia(0.38, 0.1), vec3(0.27, 0.092, 0.006), WOOD.shaded(0.55));
        mesh.block(on_fascia(0.38, 0.078), vec3(0.05, 0.012, 0.025), CHROME);
        // The radio, its display and its two controls.
        mesh.block(on_fascia(0.14, 0.2) + Vec3::Z * 0.03, vec3(0.2, 0.055, 0.03), BLACK);
        let display = SurfaceStyle::lamp(vec3(0.9, 0.45, 0.1), 0.25, BACKLIGHT);
        mesh.block(on_fascia(0.14, 0.193) + Vec3::Z * 0.042, vec3(0.11, 0.014, 0.01), display);
        for x in [0.06, 0.22] {
            mesh.ball(stretched(on_fascia(x, 0.2) + Vec3::Z * 0.05, Vec3::splat(0.025)), 6, CHROME);
        }
    }
}

/// The steering wheel's transform when it is centred. It turns about its own z axis.
pub fn steering_wheel_pose(car: &CarSpec) -> Transform {
    Transform::from_translation(car.body.eye + vec3(0.0, -0.375, -0.6))
        .with_rotation(Quat::from_rotation_x(-0.33))
}

/// A rim, three spokes and a hub.
pub fn steering_wheel() -> MeshBuilder {
    let mut wheel = MeshBuilder::default();
    let rim_section = |step: usize| {
        let outward = Vec2::from_angle(step as f32 / 32.0 * TAU);
        circle(6)
            .map(|point| (outward * (WHEEL_RADIUS + point.x * 0.022)).extend(-point.y * 0.022))
            .collect()
    };
    let rim_style = SurfaceStyle::glossy(vec3(0.06, 0.048, 0.04), 0.9);
    wheel.skin(&(0..=32).map(rim_section).collect::<Vec<_>>(), true, |_, _| rim_style);
    for direction in [vec2(-0.97, -0.24), vec2(0.97, -0.24), Vec2::NEG_Y] {
        let spoke = [Vec3::Z * -0.03, (direction * WHEEL_RADIUS).extend(0.0)];
        wheel.rod(spoke, [0.04, 0.022], 4, CHROME.shaded(0.6));
    }
    wheel.ball(stretched(Vec3::Z * -0.02, vec3(0.1, 0.1, 0.05)), 10, VINYL);
    wheel.ball(stretched(Vec3::ZERO, vec3(0.04, 0.04, 0.02)), 8, CHROME);
    wheel
}
