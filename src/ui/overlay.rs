//! Lines drawn into the world: the lab's eyes and frusta, and the modder's routes, triggers and sight.

use bevy::prelude::*;

use crate::{
    game::{CameraController, Drive, Game, Screen},
    level::Level,
    mirror::{Mirror, NoTwin},
    sim::{hearing_range, sight_range},
    units::{Place, world},
    view::{
        CarMirror, RenderState, ViewOptions,
        mesh_builder::{GlowChannel, MeshBuilder, SurfaceStyle, circle},
        night::ShaderKind,
        seated,
    },
};

/// Metres to which a frustum is drawn.
const FRUSTUM: f32 = 7.0;
/// The most metres between the points of a line that lies on the ground.
const DRAPE: f32 = 8.0;

/// How much brighter the modder's camera sees.
pub const WORK_LIGHT: f32 = 5.0;

#[derive(Component)]
pub struct Overlay;

pub fn mirror_color(index: usize) -> Vec3 {
    /// In degrees: one for each mirror that a car may have.
    const HUES: [f32; 8] = [40.0, 195.0, 120.0, 310.0, 0.0, 245.0, 70.0, 160.0];
    LinearRgba::from(Hsva::hsv(HUES[index % HUES.len()], 0.65, 1.0)).to_vec3()
}

fn glowing(color: Vec3) -> SurfaceStyle {
    SurfaceStyle::lamp(color, 1.0, GlowChannel::Always)
}

fn optics(lines: &mut MeshBuilder, eye: Vec3, index: usize, mirror: &Mirror, pose: Transform) {
    let Some(lens) = mirror.glass.lens(pose.compute_affine().inverse().transform_point3(eye))
    else {
        return;
    };
    let (finish, Rect { min, max }) = (glowing(mirror_color(index)), lens.window);
    lines.ball(
        Transform::from_translation(pose * lens.eye).with_scale(Vec3::splat(0.09)),
        8,
        finish,
    );
    let near = [min, vec2(max.x, min.y), max, vec2(min.x, max.y)].map(|corner| corner.extend(0.0));
    let far = near.map(|corner| corner + (corner - lens.eye).normalize() * FRUSTUM);
    for corner in 0..4 {
        let edges = [
            [lens.eye, far[corner]],
            [near[corner], near[(corner + 1) % 4]],
            [far[corner], far[(corner + 1) % 4]],
        ];
        edges
            .into_iter()
            .for_each(|edge| lines.rod(edge.map(|end| pose * end), [0.022; 2], 3, finish));
    }
    lines.rod([eye, pose.translation], [0.008; 2], 3, glowing(Vec3::ONE));
}

fn drape(lines: &mut MeshBuilder, level: &Level, eye: Vec3, places: &[Place], color: Vec3) {
    let lifted = |at: Place| world(at, level.ground.height(at) + 0.8);
    for pair in places.windows(2) {
        let steps = (pair[0].distance(pair[1]) / DRAPE).ceil().min(2000.0);
        for step in 0..steps as u32 {
            let ends = [step, step + 1].map(|step| pair[0].lerp(pair[1], step as f32 / steps));
            if ends[0].distance(crate::units::place(eye)) < 400.0 {
                let ends = ends.map(lifted);
                lines.rod(
                    ends,
                    ends.map(|end| 0.06 + end.distance(eye) * 0.004),
                    3,
                    glowing(color / WORK_LIGHT),
                );
            }
        }
    }
}

fn workings(lines: &mut MeshBuilder, drive: &Drive, eye: Vec3) {
    let (level, snapshot) = (drive.live.sim.level(), drive.live.sim.snapshot());
    let ring = |at: Place, radius: f32| {
        circle(48).cycle().take(49).map(|way| at + way * 2.0 * radius).collect::<Vec<_>>()
    };
    let closed =
        |places: &[Place]| places.iter().chain(places.first()).copied().collect::<Vec<_>>();
    let mut draw = |places: Vec<Place>, color: Vec3| drape(lines, level, eye, &places, color);
    drive.live.sim.routes().for_each(|route| draw(route, vec3(1.0, 0.35, 0.03)));
    for state in snapshot.pursuers() {
        let pursuer = level.pursuer(state.id);
        draw(closed(&pursuer.patrol), vec3(0.5, 0.2, 0.03));
        draw(ring(state.place(), sight_range(&pursuer.kind, snapshot)), vec3(1.0, 0.04, 0.04));
        draw(
            ring(state.place(), hearing_range(level, &pursuer.kind, snapshot)),
            vec3(0.1, 0.3, 1.0),
        );
    }
    for trigger in &level.file.trigger {
        let outline = trigger
            .area
            .as_ref()
            .map(|area| closed(&area.0))
            .or(trigger.at.map(|at| ring(at, trigger.radius)));
        draw(outline.unwrap_or_default(), vec3(0.1, 1.0, 0.2));
    }
    level
        .file
        .checkpoint
        .iter()
        .chain([&level.file.goal])
        .for_each(|circle| draw(ring(circle.at, circle.radius), Vec3::ONE));
}

pub fn draw(
    mut commands: Commands,
    (game, camera_controller, render_state, options): (
        Res<Game>,
        Res<CameraController>,
        Res<RenderState>,
        Res<ViewOptions>,
    ),
    mirrors: Query<(&CarMirror, &Mirror, &Transform, &Visibility)>,
    old: Query<Entity, With<Overlay>>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    old.iter().for_each(|entity| commands.entity(entity).despawn());
    let (mut lines, mut pose) = (MeshBuilder::default(), Transform::IDENTITY);
    if game.screen() == Some(&Screen::Lab) {
        let (eye, player) = (
            seated(&render_state.level().player.car, &options).body.eye,
            render_state.snapshot.player(),
        );
        if !camera_controller.lab.inside {
            lines.ball(
                Transform::from_translation(eye - Vec3::Z * 0.03).with_scale(Vec3::splat(0.11)),
                8,
                glowing(Vec3::ONE),
            );
            mirrors.iter().filter(|it| it.3 != Visibility::Hidden).for_each(
                |(index, mirror, pose, _)| optics(&mut lines, eye, index.0, mirror, *pose),
            );
        }
        pose = Transform::from_translation(player.position).with_rotation(player.rotation);
    } else if let Some((drive, camera)) = game.drive().zip(camera_controller.free) {
        workings(&mut lines, drive, camera.translation);
    }
    if !lines.is_empty() {
        commands.spawn((Overlay, lines.drawn(&mut meshes, ShaderKind::Solid), pose, NoTwin));
    }
}
