//! The main camera: the driver's head, or a view from outside.

use bevy::{
    camera::{CameraUpdateSystems, Hdr, visibility::RenderLayers},
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    post_process::bloom::{Bloom, BloomCompositeMode, BloomPrefilter},
    prelude::*,
};

use super::{
    Built, MirrorMode, OUTSIDE_LAYER, Quality, RenderState, ViewOptions, ViewSystems, cars::seated,
    night::CameraRole,
};
use crate::{
    mirror::{DIRECT_LAYER, MirrorCamera, SURFACE_LAYER, Viewer},
    units::{GRAVITY, place},
};

/// Degrees that the driver looks below level.
const REST_PITCH: f32 = -3.0;
/// Metres that a full lean moves the head.
const FULL_LEAN: f32 = 0.14;
const USUAL_ASPECT: f32 = 16.0 / 9.0;

#[derive(Component)]
pub struct MainCamera;

/// How the driver's head is turned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Glance {
    /// Degrees right and up.
    pub turn: Vec2,
    /// From 0 to 1: how far the view narrows on what is looked at.
    pub focus: f32,
    /// From -1 (left) to 1.
    pub lean: f32,
}

impl Glance {
    /// Degrees that the head turns to each side: to the side windows, and no further.
    pub const FURTHEST_TURN: f32 = 65.0;

    /// A look from `eye` at a point, both in the car's own space.
    pub fn at(eye: Vec3, point: Vec3) -> Self {
        let out = point - eye;
        Self {
            turn: vec2(
                out.x.atan2(-out.z).to_degrees(),
                out.y.atan2(out.xz().length()).to_degrees() - REST_PITCH,
            ),
            focus: 1.0,
            lean: 0.0,
        }
    }
}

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
        .add_systems(Update, (equip.in_set(ViewSystems::Build), aim.in_set(ViewSystems::Pose)))
        .add_systems(PostUpdate, fit_bloom.after(CameraUpdateSystems))
        .add_observer(
            |added: On<Add, MirrorCamera>, options: Res<ViewOptions>, mut commands: Commands| {
                commands
                    .entity(added.entity)
                    .insert((CameraRole::Reflection, samples(options.quality)));
            },
        );
}

fn samples(quality: Quality) -> Msaa {
    if quality == Quality::Low { Msaa::Off } else { Msaa::Sample4 }
}

fn equip(mut commands: Commands, camera: Single<Entity, With<MainCamera>>, built: Res<Built>) {
    let (quality, mut camera) = (built.shape.quality, commands.entity(*camera));
    camera.insert(samples(quality));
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

/// Bevy gives the bloom's texture a fixed height and the picture's shape, so for a very wide
/// picture it would be wider than a graphics driver allows.
fn fit_bloom(camera: Single<(&Camera, &mut Bloom), With<MainCamera>>) {
    /// Pixels: the widest that the texture gets, and the least height with which bloom works.
    const WIDEST: u32 = 4096;
    const LOWEST: u32 = 8;
    let (camera, bloom) = camera.into_inner();
    let size = camera.physical_viewport_size().unwrap_or_default().max(UVec2::ONE);
    let height = (WIDEST * size.y / size.x).clamp(LOWEST, Bloom::NATURAL.max_mip_dimension);
    bloom.map_unchanged(|bloom| &mut bloom.max_mip_dimension).set_if_neq(height);
}

/// The head in the car's own space. A dumb mirror is right for one point only, so with those the
/// sway only turns the head about it; with live ones it shifts the head as well.
fn head(render_state: &RenderState, options: &ViewOptions, glance: Glance) -> Transform {
    let player = render_state.snapshot.player();
    let (mut at, mut turn, mut roll) = (
        seated(&render_state.level().player.car, options).body.eye,
        glance.turn + Vec2::Y * REST_PITCH,
        0.0,
    );
    at.x += glance.lean * FULL_LEAN;
    if options.sway {
        let cornering = (player.turning * player.onward_speed() / GRAVITY).clamp(-1.0, 1.0);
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
    let [yaw, pitch, roll] = [
        -turn.x.clamp(-Glance::FURTHEST_TURN, Glance::FURTHEST_TURN),
        turn.y.clamp(-30.0, 25.0),
        -roll,
    ]
    .map(f32::to_radians);
    Transform::from_translation(at).with_rotation(Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll))
}

pub(super) fn aim(
    render_state: Res<RenderState>,
    options: Res<ViewOptions>,
    viewpoint: Res<Viewpoint>,
    camera: Single<(&Camera, &mut Transform, &mut Projection, &mut RenderLayers), With<MainCamera>>,
) {
    let (camera, mut pose, mut projection, mut layers) = camera.into_inner();
    let player = render_state.snapshot.player();
    let mut across = (options.field_of_view.to_radians() / 2.0).tan();
    let mut seen = RenderLayers::from_layers(&[DIRECT_LAYER, SURFACE_LAYER, OUTSIDE_LAYER]);
    *pose = match *viewpoint {
        Viewpoint::Driver(glance) => {
            across *= 1.0 - 0.55 * glance.focus;
            seen = seen.without(OUTSIDE_LAYER);
            Transform::from_translation(player.position).with_rotation(player.rotation)
                * head(&render_state, &options, glance)
        }
        Viewpoint::Chase => {
            let behind = player.position + player.heading().rotation() * vec3(0.0, 3.0, 6.5);
            let at = behind
                .with_y(behind.y.max(render_state.level().ground.height(place(behind)) + 1.2));
            Transform::from_translation(at)
                .looking_at(player.position + player.forward() * 5.0 + Vec3::Y * 0.6, Vec3::Y)
        }
        Viewpoint::Free(pose) => pose,
    };
    layers.set_if_neq(seen);
    let size = camera.physical_viewport_size().unwrap_or(uvec2(16, 9)).max(UVec2::ONE).as_vec2();
    let fov = (2.0 * (across / (size.x / size.y).min(USUAL_ASPECT)).atan()).min(2.6);
    *projection = PerspectiveProjection {
        fov,
        near: 0.05,
        far: super::world::furthest(&render_state, &options),
        aspect_ratio: size.x / size.y,
        ..default()
    }
    .into();
}
