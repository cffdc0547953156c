//! Where the camera is: the driver's glances, the replay's cameras, the lab's, and the modder's.

use bevy::{input::mouse::AccumulatedMouseMotion, prelude::*};

use super::{Game, GameMode, ReplayCamera, Screen, frame_length};
use crate::{
    input::{Action, PlayerInput},
    level::spec::CarSpec,
    units::place,
    view::{Glance, MirrorMode, RenderState, ViewOptions, Viewpoint, seated},
};

/// How quickly the head gets to where it is going, for each second.
const NECK: f32 = 14.0;
/// The free camera's speed in m/s, and its turn in radians a second and radians a pixel.
const FLIGHT: f32 = 30.0;
const TURN: [f32; 2] = [1.6, 0.004];

/// The mirror lab's switches.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lab {
    pub mode: MirrorMode,
    /// From the seat, with the head leaning from side to side, rather than from outside.
    pub inside: bool,
}

#[derive(Resource, Default)]
pub struct CameraController {
    glance: Glance,
    watching: bool,
    /// The free camera, while it is in use.
    pub free: Option<Transform>,
    pub lab: Lab,
    /// The mirror that is being aimed in the settings.
    pub aiming: Option<usize>,
}

fn glance(
    input: &PlayerInput,
    camera_controller: &CameraController,
    game: &Game,
    car: &CarSpec,
) -> Glance {
    let by_x = |pick: fn(f32) -> f32| {
        car.mirror.iter().min_by(|a, b| pick(a.at.x).total_cmp(&pick(b.at.x)))
    };
    let held = |action| game.screen().is_none() && input.value(action) > 0.5;
    let mirror = match () {
        _ if game.screen() == Some(&Screen::Mirrors) => {
            camera_controller.aiming.and_then(|index| car.mirror.get(index))
        }
        _ if held(Action::GlanceLeft) => by_x(|x| x),
        _ if held(Action::GlanceRight) => by_x(|x| -x),
        _ if held(Action::GlanceCentre) => by_x(f32::abs),
        _ => None,
    };
    let aside = if game.screen().is_none() {
        input.value(Action::LookRight) - input.value(Action::LookLeft)
    } else {
        0.0
    };
    let mut glance = mirror.map_or(
        Glance { turn: Vec2::X * aside * Glance::FURTHEST_TURN, focus: 0.0, lean: aside },
        |mirror| Glance::at(car.body.eye, mirror.at),
    );
    if game.screen().is_some() && mirror.is_some() {
        // The menu takes the left of the screen.
        glance.turn.x -= 11.0;
    }
    glance
}

fn fly(pose: &mut Transform, input: &PlayerInput, drag: Vec2, seconds: f32) {
    let axis = |more, less| input.value(more) - input.value(less);
    let (yaw, pitch, _) = pose.rotation.to_euler(EulerRot::YXZ);
    let turn = vec2(
        axis(Action::LookRight, Action::LookLeft),
        axis(Action::Handbrake, Action::GlanceCentre),
    ) * TURN[0]
        * seconds
        + drag * TURN[1];
    pose.rotation =
        Quat::from_euler(EulerRot::YXZ, yaw - turn.x, (pitch - turn.y).clamp(-1.5, 1.5), 0.0);
    let way = pose.forward() * axis(Action::Throttle, Action::Brake)
        + pose.right() * axis(Action::Right, Action::Left);
    pose.translation +=
        (way + Vec3::Y * axis(Action::GlanceRight, Action::GlanceLeft)) * FLIGHT * seconds;
}

pub(super) fn look(
    mut camera_controller: ResMut<CameraController>,
    mut viewpoint: ResMut<Viewpoint>,
    (game, render_state, options): (Res<Game>, Res<RenderState>, Res<ViewOptions>),
    (input, time): (Res<PlayerInput>, Res<Time<Real>>),
    (buttons, motion): (Res<ButtonInput<MouseButton>>, Res<AccumulatedMouseMotion>),
) {
    let (seconds, in_lab) =
        (frame_length(&time).as_secs_f32(), game.screen() == Some(&Screen::Lab));
    let player = render_state.snapshot.player();
    let around = |offset: Vec3, target: Vec3| {
        Transform::from_translation(player.to_world(offset))
            .looking_at(player.to_world(target), Vec3::Y)
    };
    // A replay's free camera does not carry over into a drive, nor a modder's into a replay.
    let watching = matches!(game.mode, GameMode::Watch(_));
    if std::mem::replace(&mut camera_controller.watching, watching) != watching {
        camera_controller.free = None;
    }
    let is_free = match &game.mode {
        GameMode::Watch(replay_player) => replay_player.camera == ReplayCamera::Free,
        GameMode::Drive(_) => {
            camera_controller.free.is_some()
                != (game.screen().is_none() && input.tapped(Action::FreeCamera))
        }
        GameMode::Attract(_) => false,
    };
    camera_controller.free = is_free.then(|| {
        camera_controller.free.unwrap_or_else(|| around(vec3(0.0, 9.0, 14.0), Vec3::NEG_Z * 8.0))
    });
    if let Some(pose) = camera_controller
        .free
        .as_mut()
        .filter(|_| game.screen().is_none() && !(watching && input.by_arrow))
    {
        fly(
            pose,
            &input,
            if buttons.pressed(MouseButton::Right) { motion.delta } else { Vec2::ZERO },
            seconds,
        );
        pose.translation.y = pose
            .translation
            .y
            .max(render_state.level().ground.height(place(pose.translation)) + 0.4);
    }
    let mut wanted = glance(
        &input,
        &camera_controller,
        &game,
        &seated(&render_state.level().player.car, &options),
    );
    if in_lab {
        wanted.lean = (time.elapsed_secs() * 1.4).sin();
    }
    let (now, share) = (camera_controller.glance, 1.0 - (-NECK * seconds).exp());
    camera_controller.glance = Glance {
        turn: now.turn.lerp(wanted.turn, share),
        focus: now.focus.lerp(wanted.focus, share),
        lean: now.lean.lerp(wanted.lean, share),
    };
    if camera_controller.glance.lean.abs() < 1e-3 && wanted.lean == 0.0 {
        camera_controller.glance.lean = 0.0;
    }
    *viewpoint = match (&game.mode, camera_controller.free) {
        _ if in_lab && !camera_controller.lab.inside => {
            let circling = Quat::from_rotation_y(
                (time.elapsed_secs() * 0.25).sin() * 0.5 * f32::from(options.sway),
            );
            let mut pose = around(circling * vec3(-2.7, 2.2, -3.2), vec3(0.0, 0.7, 0.2));
            pose.rotate_y(0.25);
            Viewpoint::Free(pose)
        }
        (_, Some(pose)) if !in_lab => Viewpoint::Free(pose),
        (GameMode::Watch(replay_player), _)
            if replay_player.camera == ReplayCamera::Chase && !in_lab =>
        {
            Viewpoint::Chase
        }
        _ => Viewpoint::Driver(camera_controller.glance),
    };
}
