//! Models the dashboard's three dials, and works out where their needles point.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;

use super::styles::{BACKLIGHT, CHROME};
use crate::{
    level::spec::CarSpec,
    view::{
        lettering::Lettering,
        mesh_builder::{MeshBuilder, SurfaceStyle},
    },
};

/// The size of the instrument panel, in metres.
pub const PANEL_SIZE: Vec2 = vec2(0.45, 0.16);
/// The resolution of the panel's lettering.
pub const PIXELS_PER_METRE: f32 = 1140.0;
pub const BACKLIGHT_COLOR: Vec3 = vec3(0.42, 0.8, 0.55);
/// The fraction of the rev counter's and damage gauge's scales above which the ticks are red.
const RED_LINE: f32 = 0.74;

/// What a dial measures.
#[derive(Clone, Copy, PartialEq)]
pub enum Gauge {
    Speed,
    /// In thousands of revolutions a minute.
    Revs,
    Damage,
}

#[derive(Clone, Copy)]
pub struct Dial {
    pub gauge: Gauge,
    /// In metres from the centre of the panel.
    pub centre: Vec2,
    radius: f32,
    /// The reading at the end of the scale.
    full_scale: f32,
    /// The difference between the readings at neighbouring major ticks.
    step: f32,
    label: &'static str,
}

impl Dial {
    /// The speedometer, the rev counter and the damage gauge.
    pub fn all(car: &CarSpec, mph: bool) -> [Self; 3] {
        let speed = Self {
            gauge: Gauge::Speed,
            centre: vec2(-0.11, -0.003),
            radius: 0.066,
            full_scale: if mph { 120.0 } else { 180.0 },
            step: if mph { 20.0 } else { 30.0 },
            label: if mph { "mph" } else { "km/h" },
        };
        let revs = Self {
            gauge: Gauge::Revs,
            centre: vec2(0.11, -0.003),
            radius: 0.066,
            full_scale: (car.engine.limit() / 1000.0).ceil() + 1.0,
            step: (car.engine.limit() / 8000.0).ceil(),
            label: "rpm",
        };
        let damage = Self {
            gauge: Gauge::Damage,
            centre: vec2(0.0, 0.034),
            radius: 0.04,
            full_scale: 1.0,
            step: 0.25,
            label: "damage",
        };
        [speed, revs, damage]
    }

    /// The direction in which the needle points at a reading.
    pub fn needle_direction(&self, reading: f32) -> Vec2 {
        let sweep_radians = if self.gauge == Gauge::Damage { 1.9 } else { 4.4 };
        let fraction = (reading / self.full_scale).clamp(0.0, 1.02);
        Vec2::from_angle((0.5 - fraction) * sweep_radians).rotate(Vec2::Y)
    }

    /// The needle, pointing along x from its pivot at the origin.
    pub fn needle(&self) -> MeshBuilder {
        let mut needle = MeshBuilder::default();
        needle.face(
            &[
                vec3(-0.008, -0.003, 0.0),
                vec3(self.radius * 0.92, 0.0, 0.0),
                vec3(-0.008, 0.003, 0.0),
            ],
            SurfaceStyle::lamp(vec3(1.0, 0.3, 0.08), 1.0, BACKLIGHT),
        );
        needle
    }

    /// Adds the bezel and ticks to the panel's `mesh`, and the numbers and label to its
    /// `lettering`. The damage gauge has only ticks and a label.
    pub fn add_face(&self, mesh: &mut MeshBuilder, lettering: &mut Lettering) {
        let to_pixel = |at: Vec2| (vec2(at.x, -at.y) + PANEL_SIZE / 2.0) * PIXELS_PER_METRE;
        let is_numbered = self.gauge != Gauge::Damage;
        if is_numbered {
            self.add_bezel(mesh);
        }
        for tick in 0..=(self.full_scale / self.step * 2.0) as u32 {
            let reading = tick as f32 * self.step / 2.0;
            let is_major = tick % 2 == 0;
            self.add_tick(mesh, reading, is_major);
            if is_major && is_numbered {
                let at = self.centre + self.needle_direction(reading) * self.radius * 0.62;
                lettering.write(&format!("{reading:.0}"), to_pixel(at), 0.0195 * PIXELS_PER_METRE);
            }
        }
        let label_drop = if is_numbered { self.radius * 0.68 } else { 0.011 };
        let label_at = to_pixel(self.centre - Vec2::Y * label_drop);
        lettering.write(self.label, label_at, 0.016 * PIXELS_PER_METRE);
    }

    /// Adds a chrome ring around a faintly lit disc.
    fn add_bezel(&self, mesh: &mut MeshBuilder) {
        let pose = Transform::from_translation(self.centre.extend(0.0))
            .with_rotation(Quat::from_rotation_x(FRAC_PI_2));
        let ring = [vec2(2.22, 0.0), vec2(2.14, 0.1), vec2(2.06, 0.0)].map(|it| it * self.radius);
        mesh.lathe(pose, &ring, 24, CHROME);
        let disc = [vec2(self.radius * 2.06, 0.001), vec2(0.0, 0.001)];
        mesh.lathe(pose, &disc, 24, SurfaceStyle::lamp(BACKLIGHT_COLOR * 0.012, 1.0, BACKLIGHT));
    }

    fn add_tick(&self, mesh: &mut MeshBuilder, reading: f32, is_major: bool) {
        let direction = self.needle_direction(reading);
        let is_red = self.gauge != Gauge::Speed && reading > self.full_scale * RED_LINE;
        let color = if is_red { vec3(1.0, 0.12, 0.05) } else { BACKLIGHT_COLOR };
        let pose = Transform::from_translation(
            (self.centre + direction * self.radius * 0.92).extend(0.002),
        )
        .with_rotation(Quat::from_rotation_z(direction.to_angle()));
        let size = vec2(if is_major { 0.011 } else { 0.006 }, 0.0028);
        mesh.panel(pose, size, SurfaceStyle::lamp(color, 0.7, BACKLIGHT));
    }
}
