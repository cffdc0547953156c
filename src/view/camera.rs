//! Spawns the main camera, and places it each frame according to the [`Viewpoint`] resource: at the
//! driver's head, or outside the car.

use bevy::{
    camera::{CameraUpdateSystems, Hdr, visibility::RenderLayers},
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    post_process::bloom::{Bloom, BloomCompositeMode, BloomPrefilter},
    prelude::*,
};

use super::{
    MirrorMode, Quality, RenderState, ViewOptions, ViewSystems, night::CameraRole,
    render_layers::OUTSIDE_LAYER, scene::BuiltScene, with_driving_side,
};
use crate::{
    mirror::{DIRECT_LAYER, MirrorCamera, SURFACE_LAYER, Viewer},
    units::{GRAVITY, place},
};

/// The driver's resting pitch in degrees. It is negative because the driver looks slightly down.
const REST_PITCH: f32 = -3.0;
/// The furthest that the driver can look down, in degrees.
const MIN_PITCH: f32 = -30.0;
/// The furthest that the driver can look up, in degrees.
const MAX_PITCH: f32 = 25.0;
/// How far a full lean moves the head sideways, in metres.
const FULL_LEAN: f32 = 0.14;
/// The aspect ratio for which [`ViewOptions::field_of_view`] is given.
const REFERENCE_ASPECT: f32 = 16.0 / 9.0;
/// The fraction by which the view narrows at full [`Glance::focus`].
const FOCUS_ZOOM: f32 = 0.55;
/// The widest vertical field of view, in radians.
const MAX_VERTICAL_FOV: f32 = 2.6;
/// Where the chase camera is relative to the car, in metres.
const CHASE_OFFSET: Vec3 = vec3(0.0, 3.0, 6.5);
/// The chase camera's least height above the ground, in metres.
const CHASE_CLEARANCE: f32 = 1.2;

/// Marks the camera that draws to the window, or to a headless renderer's target.
#[derive(Component)]
pub struct MainCamera;

/// How the driver's head is turned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Glance {
    /// The head's rotation, in degrees to the right and up.
    pub turn: Vec2,
    /// How far the view is zoomed in, from 0 to 1.
    pub focus: f32,
    /// How far the head leans sideways, from -1 (left) to 1 (right).
    pub lean: f32,
}

impl Glance {
    /// The limit of the head's turn to each side, in degrees. It reaches the side windows.
    pub const FURTHEST_TURN: f32 = 65.0;

    /// The glance that turns as near to `turn` as the neck allows, leaning to the same side.
    pub fn turned(turn: Vec2) -> Self {
        let turn = turn.clamp(
            vec2(-Self::FURTHEST_TURN, MIN_PITCH - REST_PITCH),
            vec2(Self::FURTHEST_TURN, MAX_PITCH - REST_PITCH),
        );
        Self { turn, focus: 0.0, lean: turn.x / Self::FURTHEST_TURN }
    }

    /// The glance that zooms in on `point` from `eye`. Both are in the car's local space.
    pub fn at(eye: Vec3, point: Vec3) -> Self {
        let offset = point - eye;
        Self {
            turn: vec2(
                offset.x.atan2(-offset.z).to_degrees(),
                offset.y.atan2(offset.xz().length()).to_degrees() - REST_PITCH,
            ),
            focus: 1.0,
            lean: 0.0,
        }
    }
}

/// Where the main camera is.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub enum Viewpoint {
    Driver(Glance),
    /// Above and behind the player's car.
    Chase,
    Free(Transform),
}

pub fn plugin(app: &mut App) {
    let camera = (
        MainCamera,
        Viewer,
        CameraRole::Screen,
        Camera3d::default(),
        Tonemapping::None,
        DebandDither::Disabled,
    );
    app.world_mut().spawn(camera);
    app.insert_resource(Viewpoint::Driver(Glance::default()))
        .add_systems(
            Update,
            (apply_quality.in_set(ViewSystems::Build), update_camera.in_set(ViewSystems::Pose)),
        )
        .add_systems(PostUpdate, limit_bloom_size.after(CameraUpdateSystems))
        .add_observer(
            |added: On<Add, MirrorCamera>, options: Res<ViewOptions>, mut commands: Commands| {
                commands
                    .entity(added.entity)
                    .insert((CameraRole::Reflection, msaa_for(options.quality)));
            },
        );
}

fn msaa_for(quality: Quality) -> Msaa {
    if quality == Quality::Low { Msaa::Off } else { Msaa::Sample4 }
}

fn apply_quality(
    mut commands: Commands,
    camera: Single<Entity, With<MainCamera>>,
    built: Res<BuiltScene>,
) {
    let quality = built.options.quality;
    let mut camera = commands.entity(*camera);
    camera.insert(msaa_for(quality));
    if quality == Quality::Low {
        camera.remove::<(Hdr, Bloom)>();
    } else {
        let prefilter = BloomPrefilter { threshold: 0.7, threshold_softness: 0.5 };
        camera.insert((
            Hdr,
            Bloom {
                intensity: 0.35,
                prefilter,
                composite_mode: BloomCompositeMode::Additive,
                ..Bloom::NATURAL
            },
        ));
    }
}

/// Shrinks the bloom texture for very wide viewports. Bevy gives it a fixed height and the
/// viewport's aspect ratio, which could make it wider than the graphics driver allows.
fn limit_bloom_size(camera: Single<(&Camera, &mut Bloom), With<MainCamera>>) {
    /// The texture's greatest width, in pixels.
    const MAX_WIDTH: u32 = 4096;
    /// The least height with which bloom works, in pixels.
    const MIN_HEIGHT: u32 = 8;
    let (camera, bloom) = camera.into_inner();
    let size = camera.physical_viewport_size().unwrap_or_default().max(UVec2::ONE);
    let height = (MAX_WIDTH * size.y / size.x).clamp(MIN_HEIGHT, Bloom::NATURAL.max_mip_dimension);
    bloom.map_unchanged(|bloom| &mut bloom.max_mip_dimension).set_if_neq(height);
}

/// The head's transform in the car's local space. A dumb mirror is correct for only one eye point,
/// so with dumb mirrors the sway only rotates the head. With live mirrors it also moves the head.
fn head_transform(render_state: &RenderState, options: &ViewOptions, glance: Glance) -> Transform {
    let player = render_state.snapshot.player();
    let mut at = with_driving_side(&render_state.level().player.car, options).body.eye;
    let mut turn = glance.turn + Vec2::Y * REST_PITCH;
    let mut roll = 0.0_f32;
    at.x += glance.lean * FULL_LEAN;
    if options.sway {
        let cornering = (player.yaw_rate * player.forward_speed() / GRAVITY).clamp(-1.0, 1.0);
        let loose = render_state.level().surface(player.surface).spec.loose;
        let shake = ((player.rolled * 1.9).sin() + (player.rolled * 0.83).sin())
            * (0.025 + 0.09 * loose)
            * (player.speed() / 15.0).min(1.0);
        turn += vec2(cornering * 1.1, shake);
        roll = cornering * 1.6;
        if options.mirrors == MirrorMode::Live {
            at.x -= cornering * 0.025;
        }
    }
    let yaw = (-turn.x.clamp(-Glance::FURTHEST_TURN, Glance::FURTHEST_TURN)).to_radians();
    let pitch = turn.y.clamp(MIN_PITCH, MAX_PITCH).to_radians();
    let roll = (-roll).to_radians();
    Transform::from_translation(at).with_rotation(Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll))
}

fn update_camera(
    render_state: Res<RenderState>,
    options: Res<ViewOptions>,
    viewpoint: Res<Viewpoint>,
    camera: Single<(&Camera, &mut Transform, &mut Projection, &mut RenderLayers), With<MainCamera>>,
) {
    let (camera, mut pose, mut projection, mut layers) = camera.into_inner();
    let player = render_state.snapshot.player();
    let mut tan_half_fov = (options.field_of_view.to_radians() / 2.0).tan();
    let mut visible_layers =
        RenderLayers::from_layers(&[DIRECT_LAYER, SURFACE_LAYER, OUTSIDE_LAYER]);
    *pose = match *viewpoint {
        Viewpoint::Driver(glance) => {
            tan_half_fov *= 1.0 - FOCUS_ZOOM * glance.focus;
            visible_layers = visible_layers.without(OUTSIDE_LAYER);
            Transform::from_translation(player.position).with_rotation(player.rotation)
                * head_transform(&render_state, &options, glance)
        }
        Viewpoint::Chase => {
            let behind = player.position + player.heading().rotation() * CHASE_OFFSET;
            let at = behind.with_y(
                behind.y.max(render_state.level().ground.height(place(behind)) + CHASE_CLEARANCE),
            );
            Transform::from_translation(at)
                .looking_at(player.position + player.forward() * 5.0 + Vec3::Y * 0.6, Vec3::Y)
        }
        Viewpoint::Free(pose) => pose,
    };
    layers.set_if_neq(visible_layers);
    let size = camera.physical_viewport_size().unwrap_or(uvec2(16, 9)).max(UVec2::ONE).as_vec2();
    let fov = (2.0 * (tan_half_fov / (size.x / size.y).min(REFERENCE_ASPECT)).atan())
        .min(MAX_VERTICAL_FOV);
    *projection = PerspectiveProjection {
        fov,
        near: 0.05,
        far: render_state.draw_distance(&options),
        aspect_ratio: size.x / size.y,
        ..default()
    }
    .into();
}
