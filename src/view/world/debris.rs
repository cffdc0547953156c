//! Draws the pieces of a prop that a car has broken. Each part of the prop flies on its own, and its
//! pose is a function of the run's time, so a replay shows the same.

use bevy::prelude::*;
use rand::RngExt;

use super::{
    builder::{ChunkBuilder, DrawRule},
    shapes::{Detail, add_part},
};
use crate::{
    level::{
        Level,
        spec::{PropPart, PropVisibility},
    },
    sim::BrokenProp,
    units::{GRAVITY, Rng, Seed, place, smoothstep},
    view::{RenderState, mesh_builder::MeshBuilder, night::ShaderKind, render_layers::layers},
};

/// Only this many parts of a prop fly. The rest vanish.
const MAX_PIECES: usize = 8;
/// A piece leaves with between these shares of the car's velocity. The air then takes its speed at this
/// rate a second, so it goes over the roof and tumbles in the mirrors.
const CARRIED: [f32; 2] = [1.05, 1.2];
const AIR_DRAG: f32 = 1.1;
/// It goes up at between these many m/s: high enough to clear the cabin.
const LIFT: [f32; 2] = [5.5, 7.5];
/// Between these speeds of the car, in m/s, a piece is thrown and not just knocked down.
const THROWN_BETWEEN: [f32; 2] = [3.0, 8.0];
/// It goes sideways at up to this share of the car's speed.
const SCATTERED: f32 = 0.18;
/// Radians a second that it spins, for each m/s that it goes up.
const SPIN: f32 = 1.3;
/// Seconds that it takes to slide to rest and lie flat, after it lands.
const SETTLING: f32 = 0.5;

/// One flying or fallen piece. Positions are in world space.
#[derive(Component)]
pub struct Piece {
    broken_at: f32,
    start: Vec3,
    start_rotation: Quat,
    velocity: Vec3,
    spin: Vec3,
    /// How it lies in the end, with its thinnest side up.
    resting_rotation: Quat,
    /// The position of its chunk's root.
    origin: Vec3,
}

pub fn spawn_debris(chunk: &mut ChunkBuilder, broken: &BrokenProp) {
    let level = chunk.level;
    let placed = &level.scenery[broken.index as usize];
    let seen = level.prop_entry(placed).map_or(PropVisibility::Both, |entry| entry.seen);
    let rule = DrawRule::on(layers(seen)).in_group(level.group(placed));
    let paint = level.appearance(placed).paint();
    let mut rng = Seed(broken.index.into()).rng("debris", 0);
    for part in level.prop_kind(placed.kind).spec.part.iter().take(MAX_PIECES) {
        let centred = PropPart {
            at: Vec3::ZERO,
            turn: Vec3::ZERO,
            size: part.size * placed.scale,
            ..part.clone()
        };
        let mut mesh = MeshBuilder::default();
        add_part(&mut mesh, &centred, paint, Detail::Near, &mut rng);
        let velocity = launch_velocity(broken.velocity, &mut rng);
        let axis = Vec3::from_array([(); 3].map(|()| rng.random_range(-1.0..1.0)));
        let thinnest = Vec3::AXES[part.size.min_position()];
        let piece = Piece {
            broken_at: broken.tick.seconds(),
            start: placed.transform() * part.at,
            start_rotation: placed.transform().rotation * part.rotation(),
            velocity,
            spin: axis.normalize_or(Vec3::X) * velocity.y * SPIN,
            resting_rotation: Quat::from_rotation_y(axis.x * 3.0)
                * Quat::from_rotation_arc(thinnest, Vec3::Y),
            origin: chunk.origin,
        };
        let bundle = mesh.to_bundle(chunk.meshes, ShaderKind::Solid);
        chunk.spawn((bundle, piece), &rule);
    }
}

fn launch_velocity(car_velocity: Vec3, rng: &mut Rng) -> Vec3 {
    let thrown = smoothstep(THROWN_BETWEEN[0], THROWN_BETWEEN[1], car_velocity.length());
    let lift = rng.random_range(LIFT[0]..LIFT[1]) * thrown;
    let carried = car_velocity.with_y(0.0) * rng.random_range(CARRIED[0]..CARRIED[1]);
    let scattered = car_velocity.cross(Vec3::Y) * rng.random_range(-SCATTERED..SCATTERED);
    carried + scattered + Vec3::Y * lift
}

impl Piece {
    fn pose(&self, level: &Level, seconds: f32) -> Transform {
        /// Metres above the ground at which a piece lies.
        const THICKNESS: f32 = 0.06;
        let age = (seconds - self.broken_at).max(0.0);
        // It flies as if over level ground, and keeps that height above whatever the ground does.
        let start_height = (self.start.y - level.ground.height(place(self.start))).max(0.0);
        let lift = self.velocity.y;
        let lands = (lift + (lift * lift + 2.0 * GRAVITY * start_height).sqrt()) / GRAVITY;
        let flown = age.min(lands);
        let settled = ((age - lands) / SETTLING).clamp(0.0, 1.0);
        let slid = SETTLING * settled * (1.0 - settled / 2.0) / 2.0;
        let at = self.start + self.velocity * (1.0 - (-AIR_DRAG * (flown + slid)).exp()) / AIR_DRAG;
        let height = start_height + lift * flown - GRAVITY * flown * flown / 2.0;
        let at = at.with_y(level.ground.height(place(at)) + height.max(THICKNESS));
        let spun = Quat::from_scaled_axis(self.spin * flown) * self.start_rotation;
        Transform::from_translation(at - self.origin)
            .with_rotation(spun.slerp(self.resting_rotation, settled))
    }
}

pub fn move_debris(render_state: Res<RenderState>, mut pieces: Query<(&Piece, &mut Transform)>) {
    for (piece, mut pose) in &mut pieces {
        pose.set_if_neq(piece.pose(render_state.level(), render_state.seconds));
    }
}
