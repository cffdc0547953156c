//! Models the inside of the player's car from the driver's eye and the body's measurements: doors,
//! roof lining and seats, around the dashboard from `dashboard.rs`.

use bevy::prelude::*;

use super::{
    dashboard::dashboard,
    greenhouse::half_greenhouse,
    styles::{BLACK, CHROME, VINYL},
};
use crate::{
    level::spec::{Body, CarSpec},
    view::mesh_builder::{MeshBuilder, SurfaceStyle, stretched},
};

const LEATHER: SurfaceStyle = SurfaceStyle::matt(vec3(0.2, 0.105, 0.055));
const LINING: SurfaceStyle = SurfaceStyle::matt(vec3(0.17, 0.16, 0.145));

/// The cabin, in two meshes so that mirrors need draw only one.
pub struct CabinMeshes {
    /// What no mirror sees: the dashboard, doors, front seats and floor.
    pub front: MeshBuilder,
    /// The roof lining, window frames and back seat.
    pub rear: MeshBuilder,
}

impl CabinMeshes {
    pub fn new(car: &CarSpec) -> Self {
        let mut right_side = MeshBuilder::default();
        add_door(&mut right_side, car);
        add_roof_trim(&mut right_side, car);
        add_front_seat(&mut right_side, car);

        let mut front = dashboard(car);
        front.add_both_sides(&right_side);
        add_floor(&mut front, car);

        let mut rear = MeshBuilder::default();
        rear.add_both_sides(&half_greenhouse(car, 0.012, LINING.shaded(0.55), LINING).inside_out());
        rear.add_both_sides(&half_back_seat(car));
        Self { front, rear }
    }
}

/// Adds the right side's door panel and its handle.
fn add_door(mesh: &mut MeshBuilder, car: &CarSpec) {
    let Body { belt, eye, cabin, .. } = car.body;
    let half_width = car.half_width_at(belt);
    let row = |(inset, y): (f32, f32)| {
        (0..=6)
            .map(|step| vec3(half_width - inset, y, cabin[0].lerp(cabin[3], step as f32 / 6.0)))
            .collect::<Vec<_>>()
    };
    let profile = [
        (0.05, 0.3),
        (0.04, belt - 0.2),
        (0.045, belt - 0.07),
        (0.065, belt - 0.055),
        (0.06, belt - 0.005),
        (0.0, belt + 0.006),
    ];
    let styles = [LEATHER.shaded(0.3), LEATHER, LEATHER, VINYL, VINYL, VINYL];
    mesh.skin(&profile.map(row), false, |row, _| styles[row]);
    mesh.block(vec3(half_width - 0.06, belt - 0.14, eye.z - 0.62), vec3(0.025, 0.02, 0.11), CHROME);
}

/// Adds the right side's windscreen pillar, the rail above the windscreen, the sun visor, and the
/// seams in the roof lining.
fn add_roof_trim(mesh: &mut MeshBuilder, car: &CarSpec) {
    let Body { belt, height, cabin, .. } = car.body;
    let half_width = car.half_width_at(belt);
    let roof_half_width = car.half_width_at(height);
    let pillar_foot = vec3(half_width - 0.03, belt - 0.01, cabin[0] + 0.02);
    let pillar_top = vec3(roof_half_width - 0.022, height - 0.035, cabin[1] + 0.02);
    mesh.rod([pillar_foot, pillar_top], [0.056, 0.04], 6, LINING.shaded(0.5));
    let rail = [pillar_top, pillar_top.with_x(0.0) + Vec3::Y * 0.022];
    mesh.rod(rail, [0.034; 2], 6, LINING.shaded(0.5));
    let visor = Transform::from_xyz(half_width * 0.52, height - 0.032, cabin[1] + 0.12)
        .with_rotation(Quat::from_rotation_x(-0.04));
    mesh.cushion(visor.with_scale(vec3(half_width * 0.5, 0.02, 0.14)), LINING.shaded(0.8));
    for offset in [0.3, 0.52] {
        let z = cabin[1] + offset;
        let seam = [vec3(roof_half_width * 0.8, height - 0.016, z), vec3(0.0, height - 0.008, z)];
        mesh.rod(seam, [0.005; 2], 4, LINING.shaded(0.7));
    }
}

fn add_front_seat(mesh: &mut MeshBuilder, car: &CarSpec) {
    let Body { belt, eye, .. } = car.body;
    let half_width = car.half_width_at(belt);
    let x = eye.x.abs().max(half_width * 0.42);
    let base = stretched(vec3(x, belt - 0.42, eye.z), vec3(half_width * 0.72, 0.16, 0.55));
    let backrest = stretched(vec3(x, belt - 0.18, eye.z + 0.3), vec3(half_width * 0.7, 0.6, 0.14));
    mesh.cushion(base, LEATHER);
    mesh.cushion(backrest, LEATHER);
}

fn add_floor(mesh: &mut MeshBuilder, car: &CarSpec) {
    let Body { belt, cabin, .. } = car.body;
    mesh.block(
        vec3(0.0, 0.28, cabin[0].midpoint(cabin[3])),
        vec3(car.half_width_at(belt) * 2.0, 0.02, cabin[3] - cabin[0]),
        BLACK,
    );
}

/// The right half of the back seat, with its headrest.
fn half_back_seat(car: &CarSpec) -> MeshBuilder {
    let Body { belt, cabin, .. } = car.body;
    let half_width = car.half_width_at(belt);
    let backrest = vec3(half_width * 0.45, belt - 0.2, cabin[3] - 0.25);
    let headrest = vec3(half_width * 0.62, belt + 0.16, cabin[3] - 0.27);
    let mut seat = MeshBuilder::default();
    seat.cushion(stretched(backrest, vec3(half_width * 0.9, 0.55, 0.3)), LEATHER);
    seat.cushion(stretched(headrest, vec3(0.24, 0.15, 0.09)), LEATHER);
    seat
}
