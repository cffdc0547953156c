//! Debug lines drawn in the world, as one mesh that is rebuilt every frame. The mirror lab shows
//! each mirror's reflected eye and frustum. The free camera shows routes, triggers and how far the
//! pursuers can see and hear.

use bevy::prelude::*;

use crate::{
    game::{CameraController, Drive, Game, Screen},
    level::Level,
    mirror::{Mirror, NoTwin},
    sim::{hearing_range, sight_range},
    units::{Place, place, world},
    view::{
        CarMirror, RenderState, ViewOptions,
        mesh_builder::{GlowChannel, MeshBuilder, SurfaceStyle, circle},
        night::ShaderKind,
        with_driving_side,
    },
};

/// How far beyond the glass a frustum is drawn, in metres.
const FRUSTUM_LENGTH: f32 = 7.0;
/// The longest segment, in metres, of a line that follows the ground.
const GROUND_SEGMENT_LENGTH: f32 = 8.0;
/// The most segments between two of a line's points, however far apart they are.
const MAX_GROUND_SEGMENTS: f32 = 2000.0;
/// How far above the ground such a line floats, in metres.
const GROUND_CLEARANCE: f32 = 0.8;
/// Segments further than this many metres from the camera are not drawn.
const DRAW_DISTANCE: f32 = 400.0;

const ROUTE_COLOR: Vec3 = vec3(1.0, 0.35, 0.03);
const PATROL_COLOR: Vec3 = vec3(0.5, 0.2, 0.03);
const SIGHT_COLOR: Vec3 = vec3(1.0, 0.04, 0.04);
const HEARING_COLOR: Vec3 = vec3(0.1, 0.3, 1.0);
const TRIGGER_COLOR: Vec3 = vec3(0.1, 1.0, 0.2);

/// The factor by which the scene is brightened for the free camera.
pub const FREE_CAMERA_BRIGHTNESS: f32 = 5.0;

#[derive(Component)]
pub struct DebugOverlay;

/// The linear colour that identifies a mirror in the lab.
pub fn mirror_color(index: usize) -> Vec3 {
    /// In degrees: one for each mirror that a car may have.
    const HUES: [f32; 8] = [40.0, 195.0, 120.0, 310.0, 0.0, 245.0, 70.0, 160.0];
    LinearRgba::from(Hsva::hsv(HUES[index % HUES.len()], 0.65, 1.0)).to_vec3()
}

fn glowing(color: Vec3) -> SurfaceStyle {
    SurfaceStyle::lamp(color, 1.0, GlowChannel::Always)
}

/// Adds a mirror's reflected eye, its frustum, and the line of sight from the driver's `eye`.
fn add_mirror_frustum(
    lines: &mut MeshBuilder,
    eye: Vec3,
    index: usize,
    mirror: &Mirror,
    pose: Transform,
) {
    let Some(lens) = mirror.glass.lens(pose.compute_affine().inverse().transform_point3(eye))
    else {
        return;
    };
    let style = glowing(mirror_color(index));
    lines.ball(
        Transform::from_translation(pose * lens.eye).with_scale(Vec3::splat(0.09)),
        8,
        style,
    );
    let Rect { min, max } = lens.window;
    let near = [min, vec2(max.x, min.y), max, vec2(min.x, max.y)].map(|corner| corner.extend(0.0));
    let far = near.map(|corner| corner + (corner - lens.eye).normalize() * FRUSTUM_LENGTH);
    for corner in 0..4 {
        let edges = [
            [lens.eye, far[corner]],
            [near[corner], near[(corner + 1) % 4]],
            [far[corner], far[(corner + 1) % 4]],
        ];
        for edge in edges {
            lines.rod(edge.map(|end| pose * end), [0.022; 2], 3, style);
        }
    }
    lines.rod([eye, pose.translation], [0.008; 2], 3, glowing(Vec3::ONE));
}

/// Adds a line through `places` that follows the ground. It thickens with distance from `eye`, so
/// that it stays visible.
fn add_ground_line(
    lines: &mut MeshBuilder,
    level: &Level,
    eye: Vec3,
    places: &[Place],
    color: Vec3,
) {
    let lifted = |at: Place| world(at, level.ground.height(at) + GROUND_CLEARANCE);
    for pair in places.windows(2) {
        let steps =
            (pair[0].distance(pair[1]) / GROUND_SEGMENT_LENGTH).ceil().min(MAX_GROUND_SEGMENTS);
        for step in 0..steps as u32 {
            let ends = [step, step + 1].map(|step| pair[0].lerp(pair[1], step as f32 / steps));
            if ends[0].distance(place(eye)) < DRAW_DISTANCE {
                let ends = ends.map(lifted);
                let radii = ends.map(|end| 0.06 + end.distance(eye) * 0.004);
                lines.rod(ends, radii, 3, glowing(color / FREE_CAMERA_BRIGHTNESS));
            }
        }
    }
}

/// Adds the pursuers' routes, patrols and senses, the triggers, the checkpoints and the goal.
fn add_level_logic(lines: &mut MeshBuilder, drive: &Drive, eye: Vec3) {
    let level = drive.live.sim.level();
    let snapshot = drive.live.sim.snapshot();
    let ring = |at: Place, radius: f32| {
        circle(48).cycle().take(49).map(|offset| at + offset * 2.0 * radius).collect::<Vec<_>>()
    };
    let closed =
        |places: &[Place]| places.iter().chain(places.first()).copied().collect::<Vec<_>>();
    let mut draw =
        |places: Vec<Place>, color: Vec3| add_ground_line(lines, level, eye, &places, color);
    for route in drive.live.sim.routes() {
        draw(route, ROUTE_COLOR);
    }
    for state in snapshot.pursuers() {
        let pursuer = level.pursuer(state.id);
        draw(closed(&pursuer.patrol), PATROL_COLOR);
        draw(ring(state.place(), sight_range(&pursuer.kind, snapshot)), SIGHT_COLOR);
        draw(ring(state.place(), hearing_range(level, state, snapshot)), HEARING_COLOR);
    }
    for trigger in &level.file.trigger {
        let outline = trigger
            .area
            .as_ref()
            .map(|area| closed(&area.0))
            .or(trigger.at.map(|at| ring(at, trigger.radius)));
        draw(outline.unwrap_or_default(), TRIGGER_COLOR);
    }
    for circle in level.file.checkpoint.iter().chain([&level.file.goal]) {
        draw(ring(circle.at, circle.radius), Vec3::ONE);
    }
}

/// Despawns the last frame's overlay, and spawns a new one if the lab or the free camera is active.
pub fn redraw_debug_overlay(
    mut commands: Commands,
    game: Res<Game>,
    camera_controller: Res<CameraController>,
    render_state: Res<RenderState>,
    options: Res<ViewOptions>,
    mirrors: Query<(&CarMirror, &Mirror, &Transform, &Visibility)>,
    old_overlays: Query<Entity, With<DebugOverlay>>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    for entity in &old_overlays {
        commands.entity(entity).despawn();
    }
    let mut lines = MeshBuilder::default();
    let mut pose = Transform::IDENTITY;
    if game.screen() == Some(&Screen::Lab) {
        // The lab's lines are in the car's local space.
        let eye = with_driving_side(&render_state.level().player.car, &options).body.eye;
        let player = render_state.snapshot.player();
        if !camera_controller.lab.inside {
            lines.ball(
                Transform::from_translation(eye - Vec3::Z * 0.03).with_scale(Vec3::splat(0.11)),
                8,
                glowing(Vec3::ONE),
            );
            for (index, mirror, mirror_pose, visibility) in &mirrors {
                if visibility != Visibility::Hidden {
                    add_mirror_frustum(&mut lines, eye, index.0, mirror, *mirror_pose);
                }
            }
        }
        pose = Transform::from_translation(player.position).with_rotation(player.rotation);
    } else if let Some((drive, camera)) = game.drive().zip(camera_controller.free) {
        add_level_logic(&mut lines, drive, camera.translation);
    }
    if !lines.is_empty() {
        commands.spawn((
            DebugOverlay,
            lines.to_bundle(&mut meshes, ShaderKind::Solid),
            pose,
            NoTwin,
        ));
    }
}
