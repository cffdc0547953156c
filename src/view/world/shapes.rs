//! Models the shapes that a prop file's parts can have, each at two levels of detail.

use std::f32::consts::TAU;

use bevy::prelude::*;
use rand::RngExt;

use crate::{
    level::spec::{PropPart, Shape},
    units::Rng,
    view::mesh_builder::{GlowChannel, MeshBuilder, SurfaceStyle, circle},
};

/// A part that is thinner than this, in metres, along two of its axes is left out from a distance,
/// unless it glows or reflects.
const THIN: f32 = 0.075;
/// The number of tiers, twigs or blades in a part that does not give a count.
const DEFAULT_COUNT: u32 = 6;

/// A level of detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Detail {
    Near,
    Far,
}

/// Adds one part of a prop to `mesh`. `paint` replaces the colour of a part that is marked as
/// painted.
pub fn add_part(
    mesh: &mut MeshBuilder,
    part: &PropPart,
    paint: Option<Vec3>,
    detail: Detail,
    rng: &mut Rng,
) {
    let is_near = detail == Detail::Near;
    let median_side = part.size.element_sum() - part.size.max_element() - part.size.min_element();
    if !is_near && median_side < THIN && part.glow == 0.0 && !part.reflector {
        return;
    }
    let channel = if part.reflector { GlowChannel::Reflector } else { GlowChannel::Always };
    let color = paint.filter(|_| part.painted).unwrap_or(part.color.0);
    let style = SurfaceStyle::lamp(color, part.glow, channel);
    let pose = Transform { translation: part.at, rotation: part.rotation(), scale: part.size };
    let count = part.count.unwrap_or(DEFAULT_COUNT);
    let mut builder = ShapeBuilder { mesh, rng, pose, style, is_near };
    match part.shape {
        Shape::Box => mesh.cube(pose, style),
        Shape::Ball => mesh.ball(pose, 12, style),
        Shape::Cylinder => builder.cylinder(part),
        Shape::Rock => builder.rock(),
        Shape::Roof => builder.roof(),
        Shape::Boughs => builder.boughs(count),
        Shape::Twigs => builder.twigs(count),
        Shape::Tuft => builder.tuft(count),
    }
}

/// Adds shapes that are modelled in a unit cube, and then transformed by `pose`.
struct ShapeBuilder<'a> {
    mesh: &'a mut MeshBuilder,
    rng: &'a mut Rng,
    pose: Transform,
    style: SurfaceStyle,
    is_near: bool,
}

impl ShapeBuilder<'_> {
    fn cylinder(&mut self, part: &PropPart) {
        let Self { pose, style, is_near, .. } = *self;
        let width = part.size.x.min(1.0);
        let sides = if is_near { 5 + (width * 3.0) as usize } else { 3 + (width * 2.4) as usize };
        let wall = [vec2(1.0, -0.5), vec2(part.taper, 0.5)];
        self.mesh.lathe(pose, &wall, sides, style);
        // The ends of something tall, upright and thin are never seen.
        if part.turn != Vec3::ZERO || part.size.y < 2.0 || part.size.x > 0.6 {
            self.mesh.lathe(pose, &[vec2(0.0, -0.5), wall[0]], sides, style.shaded(1.5));
            self.mesh.lathe(pose, &[wall[1], vec2(0.0, 0.5)], sides, style.shaded(1.5));
        }
    }

    /// A dented ball with flat faces, without those that are wholly underground.
    fn rock(&mut self) {
        let Self { pose, style, is_near, .. } = *self;
        let sides = match is_near {
            true if pose.scale.x > 0.9 => 7,
            true => 5,
            false => 4,
        };
        let mut ball = MeshBuilder::default();
        ball.ball(Transform::IDENTITY, sides, style);
        let first_wave = Vec3::from(self.rng.random::<[f32; 3]>()) * 14.0;
        let second_wave = Vec3::from(self.rng.random::<[f32; 3]>()) * 9.0;
        let dent = |at: Vec3| {
            let radius = 1.0
                + 0.16 * (at.dot(first_wave) + second_wave.x).sin()
                + 0.1 * at.dot(second_wave).cos();
            pose * (at * radius)
        };
        for triangle in ball.indices.chunks_exact(3) {
            let corners = [0, 1, 2].map(|corner| dent(ball.vertices[triangle[corner] as usize].at));
            if corners.iter().any(|corner| corner.y > 0.0) {
                self.mesh.face(&corners, style.shaded(0.8 + 0.4 * self.rng.random::<f32>()));
            }
        }
    }

    /// Two gables and two slopes, with the ridge along z.
    fn roof(&mut self) {
        let Self { pose, style, .. } = *self;
        let gable = |z: f32| {
            [vec3(-0.5, -0.5, z), vec3(0.5, -0.5, z), vec3(0.0, 0.5, z)].map(|at| pose * at)
        };
        let [back_left, back_right, back_top] = gable(0.5);
        let [front_left, front_right, front_top] = gable(-0.5);
        self.mesh.face(&[back_left, back_right, back_top], style);
        self.mesh.face(&[front_right, front_left, front_top], style);
        self.mesh.face(&[back_right, front_right, front_top, back_top], style);
        self.mesh.face(&[front_left, back_left, back_top, front_top], style);
    }

    /// A conifer's tiers of branches. Each is a cone whose rim alternates long, drooping tips with
    /// short notches.
    fn boughs(&mut self, tiers: u32) {
        let Self { pose, style, is_near, .. } = *self;
        let tiers = if is_near { tiers } else { tiers.div_ceil(2).max(tiers.min(4)) };
        let step = 1.0 / (tiers as f32 + 0.6);
        for tier in 0..tiers {
            let foot = tier as f32 * step - 0.5;
            let width = 1.0 - 0.84 * (tier as f32 / tiers as f32).powf(0.9);
            let sides = if is_near { 2 * (4 + (width * 3.2) as usize) } else { 5 };
            let turn = Vec2::from_angle(self.rng.random::<f32>() * TAU);
            let lean = (Vec2::from(self.rng.random::<[f32; 2]>()) - 0.5) * 0.07;
            let apex_at = pose * vec3(0.0, (foot + step * 2.3).min(0.5), 0.0);
            let apex = self.mesh.vertex(apex_at, Vec3::Y, style.shaded(0.4));
            for (side, direction) in circle(sides).enumerate() {
                let is_tip = !is_near || side % 2 == 0;
                let length = 0.78 + 0.36 * self.rng.random::<f32>();
                let offset =
                    turn.rotate(direction) * width * if is_tip { length } else { 0.52 } + lean;
                let y = foot + step * if is_tip { 0.75 * (0.95 - length) } else { 0.42 };
                self.mesh.vertex(
                    pose * vec3(offset.x, y, -offset.y),
                    vec3(offset.x, width * 0.3, -offset.y),
                    style.shaded(if is_tip { length * 1.2 } else { 0.45 }),
                );
            }
            let rim = |side: usize| apex + 1 + (side % sides) as u32;
            self.mesh.indices.extend((0..sides).flat_map(|side| [apex, rim(side), rim(side + 1)]));
            // From nearby the cone's underside shows. From further away the tier beneath hides it.
            if is_near {
                self.mesh
                    .indices
                    .extend((0..sides).flat_map(|side| [apex, rim(side + 1), rim(side)]));
            }
        }
    }

    /// Bare branches in a spiral. From nearby each has a fork; from a distance there are a third as
    /// many, and they are thicker.
    fn twigs(&mut self, count: u32) {
        let Self { pose, style, is_near, .. } = *self;
        let size = pose.scale;
        let thickness = size.x * if is_near { 0.022 } else { 0.04 };
        for twig in 0..if is_near { count } else { count / 3 } {
            let height = (twig as f32 + 0.5) / count as f32 * if is_near { 1.0 } else { 3.0 };
            let direction = Vec2::from_angle(twig as f32 * 2.4 + self.rng.random::<f32>());
            let offset = direction * (0.5 - 0.3 * height) * (0.6 + 0.4 * self.rng.random::<f32>());
            let foot = pose * vec3(0.0, height * 0.7 - 0.5, 0.0);
            let tip = pose * vec3(offset.x, height * 0.7 - 0.22, offset.y);
            self.mesh.rod([foot, tip], [thickness, 0.0], 3, style);
            if is_near {
                let fork = [foot.lerp(tip, 0.45), foot.lerp(tip, 0.7) + Vec3::Y * size.y * 0.16];
                self.mesh.rod(fork, [size.x * 0.012, 0.0], 3, style);
            }
        }
    }

    /// Blades of grass, each a two-sided triangle that leans outwards.
    fn tuft(&mut self, blades: u32) {
        let Self { pose, style, .. } = *self;
        for _ in 0..blades {
            let direction = Vec2::from_angle(self.rng.random::<f32>() * TAU);
            let spread = 0.15 + 0.35 * self.rng.random::<f32>();
            let outward = vec3(direction.x, 0.0, direction.y);
            let sideways = vec3(direction.y, 0.0, -direction.x) * 0.045;
            let root = outward * spread * 0.3 - Vec3::Y * 0.5;
            let tip = outward * spread + Vec3::Y * (0.65 - spread * 1.3);
            let normal = Vec3::Y + outward * 0.6;
            let a = self.mesh.vertex(pose * (root - sideways), normal, style.shaded(0.45));
            let b = self.mesh.vertex(pose * (root + sideways), normal, style.shaded(0.45));
            let c = self.mesh.vertex(pose * tip, normal, style.shaded(1.15));
            self.mesh.indices.extend([a, b, c, a, c, b]);
        }
    }
}
