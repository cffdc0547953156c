//! The shapes that prop files are made of, each in full and as it is seen from afar.

use std::f32::consts::TAU;

use bevy::prelude::*;
use rand::RngExt;

use crate::{
    level::spec::{Part, Shape},
    units::Rng,
    view::mesh_builder::{GlowChannel, MeshBuilder, SurfaceStyle, circle},
};

/// Metres: a part smaller than this every way but one is left out from afar, unless it shines.
const SMALL: f32 = 0.075;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Detail {
    Near,
    Far,
}

pub fn shape(
    part: &Part,
    paint: Option<Vec3>,
    detail: Detail,
    rng: &mut Rng,
    into: &mut MeshBuilder,
) {
    let near = detail == Detail::Near;
    let middle_side = part.size.element_sum() - part.size.max_element() - part.size.min_element();
    if !near && middle_side < SMALL && part.glow == 0.0 && !part.reflector {
        return;
    }
    let channel = if part.reflector { GlowChannel::Reflector } else { GlowChannel::Always };
    let finish = SurfaceStyle::lamp(
        paint.filter(|_| part.painted).unwrap_or(part.color.0),
        part.glow,
        channel,
    );
    let pose = Transform { translation: part.at, rotation: part.rotation(), scale: part.size };
    let count = part.count.unwrap_or(6);
    match part.shape {
        Shape::Box => into.cube(pose, finish),
        Shape::Cylinder => {
            let sides = if near {
                5 + (part.size.x.min(1.0) * 3.0) as usize
            } else {
                3 + (part.size.x.min(1.0) * 2.4) as usize
            };
            let wall = [vec2(1.0, -0.5), vec2(part.taper, 0.5)];
            into.lathe(pose, &wall, sides, finish);
            // The ends of something tall, upright and thin are never seen.
            if part.turn != Vec3::ZERO || part.size.y < 2.0 || part.size.x > 0.6 {
                into.lathe(pose, &[vec2(0.0, -0.5), wall[0]], sides, finish.shaded(1.5));
                into.lathe(pose, &[wall[1], vec2(0.0, 0.5)], sides, finish.shaded(1.5));
            }
        }
        Shape::Ball => into.ball(pose, 12, finish),
        Shape::Rock => rock(pose, near, finish, rng, into),
        Shape::Roof => {
            let [a, b, c, d, e, f] = [
                (-0.5, -0.5, 0.5),
                (0.5, -0.5, 0.5),
                (0.0, 0.5, 0.5),
                (-0.5, -0.5, -0.5),
                (0.5, -0.5, -0.5),
                (0.0, 0.5, -0.5),
            ]
            .map(|corner| pose * Vec3::from(corner));
            [&[a, b, c][..], &[e, d, f], &[b, e, f, c], &[d, a, c, f]]
                .into_iter()
                .for_each(|face| into.face(face, finish));
        }
        Shape::Boughs => boughs(pose, count, near, finish, rng, into),
        Shape::Twigs => {
            for twig in 0..if near { count } else { count / 3 } {
                let (height, way) = (
                    (twig as f32 + 0.5) / count as f32 * if near { 1.0 } else { 3.0 },
                    Vec2::from_angle(twig as f32 * 2.4 + rng.random::<f32>()),
                );
                let out = way * (0.5 - 0.3 * height) * (0.6 + 0.4 * rng.random::<f32>());
                let (foot, tip) = (
                    pose * vec3(0.0, height * 0.7 - 0.5, 0.0),
                    pose * vec3(out.x, height * 0.7 - 0.22, out.y),
                );
                into.rod(
                    [foot, tip],
                    [part.size.x * if near { 0.022 } else { 0.04 }, 0.0],
                    3,
                    finish,
                );
                if near {
                    into.rod(
                        [foot.lerp(tip, 0.45), foot.lerp(tip, 0.7) + Vec3::Y * part.size.y * 0.16],
                        [part.size.x * 0.012, 0.0],
                        3,
                        finish,
                    );
                }
            }
        }
        Shape::Tuft => {
            for _ in 0..count {
                let (way, spread) = (
                    Vec2::from_angle(rng.random::<f32>() * TAU),
                    0.15 + 0.35 * rng.random::<f32>(),
                );
                let (out, side) = (vec3(way.x, 0.0, way.y), vec3(way.y, 0.0, -way.x) * 0.045);
                let root = out * spread * 0.3 - Vec3::Y * 0.5;
                let corners = [
                    (root - side, 0.45),
                    (root + side, 0.45),
                    (out * spread + Vec3::Y * (0.65 - spread * 1.3), 1.15),
                ];
                let [a, b, c] = corners.map(|(at, shade)| {
                    into.vertex(pose * at, Vec3::Y + out * 0.6, finish.shaded(shade))
                });
                into.indices.extend([a, b, c, a, c, b]);
            }
        }
    }
}

fn rock(pose: Transform, near: bool, finish: SurfaceStyle, rng: &mut Rng, into: &mut MeshBuilder) {
    let (mut lump, big) = (MeshBuilder::default(), near && pose.scale.x > 0.9);
    lump.ball(
        Transform::IDENTITY,
        if big {
            7
        } else if near {
            5
        } else {
            4
        },
        finish,
    );
    let (a, b) =
        (Vec3::from(rng.random::<[f32; 3]>()) * 14.0, Vec3::from(rng.random::<[f32; 3]>()) * 9.0);
    let dent =
        |at: Vec3| pose * (at * (1.0 + 0.16 * (at.dot(a) + b.x).sin() + 0.1 * at.dot(b).cos()));
    for triangle in lump.indices.chunks_exact(3) {
        let corners = [0, 1, 2].map(|corner| dent(lump.vertices[triangle[corner] as usize].at));
        if corners.iter().any(|corner| corner.y > 0.0) {
            into.face(&corners, finish.shaded(0.8 + 0.4 * rng.random::<f32>()));
        }
    }
}

/// Tiers of branches: each a cone whose ragged hem is long, drooping tips between short notches.
fn boughs(
    pose: Transform,
    tiers: u32,
    near: bool,
    finish: SurfaceStyle,
    rng: &mut Rng,
    into: &mut MeshBuilder,
) {
    let tiers = if near { tiers } else { tiers.div_ceil(2).max(tiers.min(4)) };
    let step = 1.0 / (tiers as f32 + 0.6);
    for tier in 0..tiers {
        let (foot, width) =
            (tier as f32 * step - 0.5, 1.0 - 0.84 * (tier as f32 / tiers as f32).powf(0.9));
        let sides = if near { 2 * (4 + (width * 3.2) as usize) } else { 5 };
        let (turn, lean) = (
            Vec2::from_angle(rng.random::<f32>() * TAU),
            (Vec2::from(rng.random::<[f32; 2]>()) - 0.5) * 0.07,
        );
        let apex = into.vertex(
            pose * vec3(0.0, (foot + step * 2.3).min(0.5), 0.0),
            Vec3::Y,
            finish.shaded(0.4),
        );
        for (side, way) in circle(sides).enumerate() {
            let (tip, length) = (!near || side % 2 == 0, 0.78 + 0.36 * rng.random::<f32>());
            let out = turn.rotate(way) * width * if tip { length } else { 0.52 } + lean;
            let y = foot + step * if tip { 0.75 * (0.95 - length) } else { 0.42 };
            into.vertex(
                pose * vec3(out.x, y, -out.y),
                vec3(out.x, width * 0.3, -out.y),
                finish.shaded(if tip { length * 1.2 } else { 0.45 }),
            );
        }
        let hem = |side: usize| apex + 1 + (side % sides) as u32;
        into.indices.extend((0..sides).flat_map(|side| [apex, hem(side), hem(side + 1)]));
        // From below, the eye meets the inside of the cone. Further off, the tier beneath hides that.
        if near {
            into.indices.extend((0..sides).flat_map(|side| [apex, hem(side + 1), hem(side)]));
        }
    }
}
