//! Models a car's bodywork below the windows: flanks, bonnet, boot, bumpers, floor and trim.

use bevy::prelude::*;

use super::styles::{CHROME, RUBBER};
use crate::{
    level::spec::{Body, CarSpec},
    view::mesh_builder::{MeshBuilder, SurfaceStyle},
};

/// The height of the sills' lower edge, in metres.
const SILL_HEIGHT: f32 = 0.26;

/// The height of the bonnet, window sills or boot lid at `z`.
pub fn deck_height(body: &Body, z: f32) -> f32 {
    let nose = ((body.cabin[0] - z) / (body.cabin[0] + body.length / 2.0)).max(0.0);
    let tail = ((z - body.cabin[3]) / (body.length / 2.0 - body.cabin[3])).max(0.0);
    body.belt - 0.05 * nose - 0.06 * nose * nose * nose - 0.07 * tail * tail
}

/// The right half of everything below the windows.
pub fn half_hull(car: &CarSpec, paint: SurfaceStyle) -> MeshBuilder {
    let hull = Hull {
        body: &car.body,
        wheel_radius: car.wheels.radius,
        arch_radius: car.wheels.radius + 0.06,
        half_length: car.body.length / 2.0,
        axles: [-0.5, 0.5].map(|side| side * car.wheels.base),
    };
    let sections = hull.section_positions();
    let flanks: Vec<_> = sections.iter().map(|z| hull.flank_section(*z)).collect();
    let mut mesh = MeshBuilder::default();
    mesh.skin(&flanks, false, |_, column| paint.shaded([0.45, 0.9, 1.0, 1.0][column]));
    hull.add_lids(&mut mesh, &sections, paint);
    hull.add_ends(&mut mesh, paint);
    hull.add_underside(&mut mesh);
    hull.add_trim(&mut mesh);
    mesh
}

/// The measurements that shape a hull.
struct Hull<'a> {
    body: &'a Body,
    wheel_radius: f32,
    arch_radius: f32,
    half_length: f32,
    /// The z of the front and rear axles.
    axles: [f32; 2],
}

impl Hull<'_> {
    /// The z of each cross-section, from front to back. They are closest together at the wheel
    /// arches.
    fn section_positions(&self) -> Vec<f32> {
        let end = self.half_length;
        let cabin = self.body.cabin;
        let mut positions = vec![-end, 0.1 - end, cabin[0], 0.0, cabin[3], end - 0.1, end];
        for axle in self.axles {
            let across_arch = [-1.05, -0.8, -0.3, 0.3, 0.8, 1.05];
            positions.extend(across_arch.map(|it| (axle + it * self.arch_radius).clamp(-end, end)));
        }
        positions.sort_by(f32::total_cmp);
        positions
    }

    fn half_width_at(&self, z: f32) -> f32 {
        let end = self.half_length;
        let taper = if z.abs() > end - 0.01 { 0.06 } else { 0.02 * (z / end).powi(4) };
        self.body.width / 2.0 - taper
    }

    /// The side's cross-section at `z`, from the sill or wheel arch up to the deck.
    fn flank_section(&self, z: f32) -> Vec<Vec3> {
        let arch = self.arch_radius;
        let arch_heights = self
            .axles
            .into_iter()
            .filter(|axle| (z - *axle).abs() < arch)
            .map(|axle| self.wheel_radius + (arch * arch - (z - axle).powi(2)).sqrt());
        let top = deck_height(self.body, z);
        let half_width = self.half_width_at(z);
        let sill = SILL_HEIGHT + 0.1 * (z / self.half_length).powi(6);
        let bottom = arch_heights.fold(sill, f32::max).min(top - 0.1);
        vec![
            vec3(half_width - 0.04, bottom, z),
            vec3(half_width, (top - 0.3).max(bottom + 0.02), z),
            vec3(half_width - 0.004, top - 0.07, z),
            vec3(half_width - 0.035, top, z),
        ]
    }

    /// Adds the bonnet and the boot lid, each with a dark gap beside the wing and a central ridge.
    fn add_lids(&self, mesh: &mut MeshBuilder, sections: &[f32], paint: SurfaceStyle) {
        const GAP_COLUMN: usize = 2;
        let lid_section = |z: &f32| {
            let half_width = self.half_width_at(*z);
            [
                (half_width - 0.035, 0.0),
                (half_width - 0.13, 0.014),
                (half_width - 0.145, 0.002),
                (half_width - 0.16, 0.014),
                (0.2, 0.028),
                (0.13, 0.042),
                (0.0, 0.044),
            ]
            .map(|(x, up)| vec3(x, deck_height(self.body, *z) + up, *z))
            .to_vec()
        };
        let bonnet = -self.half_length..=self.body.cabin[0];
        let boot = self.body.cabin[3]..=self.half_length;
        for lid in [bonnet, boot] {
            let rows: Vec<_> =
                sections.iter().filter(|z| lid.contains(*z)).map(lid_section).collect();
            mesh.skin(&rows, false, |_, column| {
                paint.shaded(if column == GAP_COLUMN { 0.1 } else { 1.0 })
            });
        }
    }

    /// Adds the front and rear panels, and their bumpers.
    fn add_ends(&self, mesh: &mut MeshBuilder, paint: SurfaceStyle) {
        let body = self.body;
        for z in [-self.half_length, self.half_length] {
            let mut cap = self.flank_section(z);
            cap.extend([vec3(0.0, deck_height(body, z) + 0.044, z), vec3(0.0, cap[0].y, z)]);
            if z < 0.0 {
                cap.reverse();
            }
            mesh.face(&cap, paint.shaded(0.8));
            mesh.block(
                vec3(body.width / 4.0, 0.42, z),
                vec3(body.width / 2.0, 0.085, 0.17),
                CHROME,
            );
        }
    }

    /// Adds the floor, and the blocks that stop the wheel arches being seen through.
    fn add_underside(&self, mesh: &mut MeshBuilder) {
        let body = self.body;
        let mut add_block = |z: f32, length: f32, height: f32| {
            mesh.block(
                vec3(body.width / 4.0 - 0.12, 0.22 + height / 2.0, z),
                vec3(body.width / 2.0 - 0.24, height, length),
                RUBBER,
            );
        };
        add_block(0.0, body.length - 0.3, 0.04);
        for axle in self.axles {
            add_block(axle, self.arch_radius * 2.0, 0.44);
        }
    }

    /// Adds the chrome strip along the side, and the door handles.
    fn add_trim(&self, mesh: &mut MeshBuilder) {
        let body = self.body;
        mesh.block(
            vec3(body.width / 2.0, body.belt - 0.17, 0.0),
            vec3(0.012, 0.022, body.length - 0.5),
            CHROME,
        );
        for z in [body.cabin[0].lerp(body.cabin[3], 0.52), body.cabin[3] - 0.3] {
            mesh.block(
                vec3(body.width / 2.0 + 0.005, body.belt - 0.09, z),
                vec3(0.035, 0.022, 0.14),
                CHROME,
            );
        }
    }
}
