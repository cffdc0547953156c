//! Models a car's greenhouse, which is everything above the window sills: pillars, window frames
//! and roof. The shell uses it as it is, and the cabin turns it inside out for its lining.

use std::f32::consts::PI;

use bevy::prelude::*;

use crate::{
    level::spec::{Body, CarSpec},
    view::mesh_builder::{MeshBuilder, SurfaceStyle},
};

/// The right half of the greenhouse, facing outwards, and `inset` metres inside the car's surface.
pub fn half_greenhouse(
    car: &CarSpec,
    inset: f32,
    pillars: SurfaceStyle,
    roof: SurfaceStyle,
) -> MeshBuilder {
    let greenhouse = Greenhouse { car, inset, roof_edge: car.body.height - 0.025 - inset };
    let mut mesh = MeshBuilder::default();
    greenhouse.add_pillars(&mut mesh, pillars);
    greenhouse.add_rear_window_frame(&mut mesh, pillars);
    greenhouse.add_roof(&mut mesh, roof);
    mesh
}

struct Greenhouse<'a> {
    car: &'a CarSpec,
    inset: f32,
    /// The height at which the sides meet the roof.
    roof_edge: f32,
}

impl Greenhouse<'_> {
    /// A point on the right side.
    fn side(&self, y: f32, z: f32) -> Vec3 {
        vec3(self.car.half_width_at(y) - self.inset, y, z)
    }

    /// Adds the three pillars, the rail above the side windows, and the windscreen's edge.
    fn add_pillars(&self, mesh: &mut MeshBuilder, style: SurfaceStyle) {
        let Body { belt, cabin, .. } = self.car.body;
        let on_sill = |z: f32| self.side(belt, z);
        let on_roof = |z: f32| self.side(self.roof_edge, z);
        let middle = cabin[0].lerp(cabin[3], 0.62);
        let rear_width = ((cabin[2] - middle) * 0.4).min(0.3);
        for (foot, top) in [
            ([cabin[0], cabin[0] + 0.055], [cabin[1], cabin[1] + 0.055]),
            ([middle, middle + 0.08], [middle, middle + 0.08]),
            ([cabin[3] - rear_width * 1.3, cabin[3]], [cabin[2] - rear_width, cabin[2]]),
        ] {
            mesh.face(
                &[on_sill(foot[1]), on_sill(foot[0]), on_roof(top[0]), on_roof(top[1])],
                style,
            );
        }
        let below_roof = |z: f32| self.side(self.roof_edge - 0.035, z);
        mesh.face(
            &[below_roof(cabin[2]), below_roof(cabin[1]), on_roof(cabin[1]), on_roof(cabin[2])],
            style,
        );
        let inward = Vec3::NEG_X * 0.035;
        let foot = on_sill(cabin[0]);
        let top = on_roof(cabin[1]);
        mesh.face(&[foot, foot + inward, top + inward, top], style);
    }

    /// Adds the frame around the rear window, whose corners are rounded.
    fn add_rear_window_frame(&self, mesh: &mut MeshBuilder, style: SurfaceStyle) {
        let Body { belt, cabin, .. } = self.car.body;
        let [foot, top] = self.car.rear_window();
        // Each point is given as fractions of the window's half width and of its height.
        let inner = [
            (0.0, 0.0),
            (0.86, 0.0),
            (0.96, 0.07),
            (1.0, 0.25),
            (1.0, 0.62),
            (0.95, 0.83),
            (0.84, 0.96),
            (0.66, 1.0),
            (0.0, 1.0),
        ]
        .map(|(across, up)| foot.lerp(top, up).with_x(foot.x.lerp(top.x, up) * across));
        let low = self.side(belt - 0.02, cabin[3]);
        let high = self.side(self.roof_edge, cabin[2]);
        let outer = [
            low.with_x(0.0),
            low,
            low,
            low,
            high,
            high,
            high,
            high,
            high.with_x(0.0) + Vec3::Y * 0.02,
        ];
        for i in 0..inner.len() - 1 {
            mesh.face(&[outer[i], outer[i + 1], inner[i + 1], inner[i]], style);
        }
    }

    fn add_roof(&self, mesh: &mut MeshBuilder, style: SurfaceStyle) {
        let cabin = self.car.body.cabin;
        let section = |fraction: f32| {
            let edge = self.side(self.roof_edge, cabin[1].lerp(cabin[2], fraction));
            let crown = 0.02 + 0.02 * (fraction * PI).sin();
            [(1.0, 0.0), (0.8, 0.8), (0.4, 1.0), (0.0, 1.0)]
                .map(|(x, up)| edge * vec3(x, 1.0, 1.0) + Vec3::Y * crown * up)
                .to_vec()
        };
        mesh.skin(&[0.0, 0.12, 0.3, 0.6, 1.0].map(section), false, |_, _| style);
    }
}
