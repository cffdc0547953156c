//! Models the windscreen with its wipers and cracks. The glass is drawn only in the rain, when `rain.wgsl` puts
//! drops on it and clears them in time with the wipers.

use std::f32::consts::TAU;

use bevy::prelude::*;
use rand::RngExt;

use super::styles::{BACKLIGHT, BLACK};
use crate::{
    level::spec::CarSpec,
    units::{Seed, WIPER_PERIOD, WIPERS_FROM_RAIN},
    view::{
        mesh_builder::{MeshBuilder, SurfaceStyle},
        night::{NightMaterial, ShaderKind, ShaderParams, WindscreenParams},
    },
};

/// The angle that a wiper sweeps, in radians.
const WIPER_SWEEP: f32 = 1.68;
/// The angle at which a wiper rests above the foot of the glass, in radians.
const WIPER_REST: f32 = 0.03;

/// The colour and the width in metres of a crack.
const CRACK_COLOR: Vec3 = vec3(0.55, 0.53, 0.48);
const CRACK_WIDTH: f32 = 0.0026;

pub struct Windscreen {
    /// Its origin is the middle of the glass's foot. x runs across the glass, and y up it.
    pub pose: Transform,
    /// The distance up the glass from its foot to its top.
    height: f32,
    foot_half_width: f32,
    top_half_width: f32,
}

impl Windscreen {
    pub fn new(car: &CarSpec) -> Self {
        let body = &car.body;
        let foot = vec3(0.0, body.belt + 0.02, body.cabin[0] - 0.02);
        let top = vec3(0.0, body.height - 0.02, body.cabin[1] - 0.02);
        Self {
            pose: Transform::from_translation(foot)
                .with_rotation(Quat::from_rotation_arc(Vec3::Y, (top - foot).normalize())),
            height: foot.distance(top),
            foot_half_width: car.half_width_at(foot.y) - 0.03,
            top_half_width: car.half_width_at(top.y) - 0.03,
        }
    }

    fn params(&self) -> WindscreenParams {
        WindscreenParams {
            wiper_length: self.height * 0.82,
            wiper_sweep: WIPER_SWEEP,
            wiper_period: WIPER_PERIOD,
            pivot_offset: self.foot_half_width * 0.66,
        }
    }

    pub fn material(&self) -> NightMaterial {
        NightMaterial {
            params: ShaderParams::Windscreen(self.params()),
            ..ShaderKind::Windscreen.into()
        }
    }

    /// The glass. Its UVs are its coordinates in metres.
    pub fn glass(&self) -> MeshBuilder {
        let corners = [
            vec3(-self.foot_half_width, 0.0, 0.0),
            vec3(self.foot_half_width, 0.0, 0.0),
            vec3(self.top_half_width, self.height, 0.0),
            vec3(-self.top_half_width, self.height, 0.0),
        ];
        let mut glass = MeshBuilder::default();
        glass.face(&corners, SurfaceStyle::default());
        for vertex in &mut glass.vertices {
            vertex.uv = vertex.at.truncate();
        }
        glass
    }

    /// A star of cracks, in the glass's own space. It starts low on the side away from `driver_x`,
    /// and only its longest arms cross the driver's view.
    pub fn cracks(&self, driver_x: f32) -> MeshBuilder {
        const ARMS: u8 = 11;
        const STEPS: usize = 7;
        let mut rng = Seed(0).rng("cracks", 0);
        let centre = vec2(-driver_x.signum() * self.foot_half_width * 0.22, self.height * 0.38);
        let glass = Rect::new(-self.top_half_width, 0.0, self.top_half_width, self.height);
        let mut arms: Vec<Vec<Vec2>> = Vec::new();
        for arm in 0..ARMS {
            let mut angle = (f32::from(arm) + rng.random_range(-0.3..0.3)) / f32::from(ARMS) * TAU;
            let mut step = rng.random_range(0.012..0.03);
            let mut points = vec![centre];
            for index in 0..rng.random_range(4..=STEPS) {
                points.push(
                    (points[index] + Vec2::from_angle(angle) * step).clamp(glass.min, glass.max),
                );
                angle += rng.random_range(-0.3..0.3);
                step *= 1.45;
            }
            arms.push(points);
        }
        let mut mesh = MeshBuilder::default();
        let mut add_crack = |ends: [Vec2; 2], brightness: f32| {
            let style = SurfaceStyle::lamp(CRACK_COLOR * brightness, 0.5, BACKLIGHT);
            if ends[0] != ends[1] {
                mesh.rod(ends.map(|end| end.extend(0.002)), [CRACK_WIDTH; 2], 3, style);
            }
        };
        for (arm, neighbour) in arms.iter().zip(arms.iter().cycle().skip(1)) {
            for pair in arm.windows(2) {
                add_crack([pair[0], pair[1]], rng.random_range(0.3..1.0));
            }
            for ring in (1..=3).filter(|_| rng.random_bool(0.7)) {
                add_crack([arm[ring], neighbour[ring]], 0.6);
            }
        }
        mesh
    }

    /// A wiper's arm and blade, pointing along x from its pivot at the origin.
    pub fn wiper(&self) -> MeshBuilder {
        let length = self.params().wiper_length;
        let mut wiper = MeshBuilder::default();
        wiper.rod([Vec3::ZERO, vec3(length * 0.62, 0.012, -0.012)], [0.012, 0.007], 4, BLACK);
        wiper.rod([Vec3::X * length * 0.26, Vec3::X * length], [0.011; 2], 4, BLACK);
        wiper
    }

    /// The transforms of the two wipers' pivots, which must match those in `rain.wgsl`.
    pub fn wiper_pivots(&self) -> [Transform; 2] {
        let offset = self.params().pivot_offset;
        [-offset, offset * 0.25].map(|x| self.pose * Transform::from_xyz(x, 0.0, -0.012))
    }
}

/// The wipers' angle in radians, at this time in the run and in this much rain.
pub fn wiper_angle(seconds: f32, rain: f32) -> f32 {
    let swept = (1.0 - (seconds / WIPER_PERIOD * TAU).cos()) / 2.0;
    WIPER_REST + if rain > WIPERS_FROM_RAIN { swept * WIPER_SWEEP } else { 0.0 }
}
