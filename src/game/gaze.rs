//! Where the camera is: the driver's glances, the replay's cameras, the lab's, and the modder's.

use bevy::{input::mouse::AccumulatedMouseMotion, prelude::*};

use super::{Game, ReelCamera, Screen, Show, frame_length};
use crate::{
    input::{Action, Intent},
    level::spec::CarSpec,
    units::place,
    view::{Glance, MirrorMode, Options, Stage, Viewpoint, seated},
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
pub struct Gaze {
    glance: Glance,
    watching: bool,
    /// The free camera, while it is in use.
    pub free: Option<Transform>,
    pub lab: Lab,
    /// The mirror that is being aimed in the settings.
    pub aiming: Option<usize>,
}

fn glance(intent: &Intent, gaze: &Gaze, game: &Game, car: &CarSpec) -> Glance {
    let by_x = |pick: fn(f32) -> f32| {
        car.mirror.iter().min_by(|a, b| pick(a.at.x).total_cmp(&pick(b.at.x)))
    };
    let held = |action| game.screen().is_none() && intent.value(action) > 0.5;
    let mirror = match () {
        _ if game.screen() == Some(&Screen::Mirrors) => {
            gaze.aiming.and_then(|index| car.mirror.get(index))
        }
        _ if held(Action::GlanceLeft) => by_x(|x| x),
        _ if held(Action::GlanceRight) => by_x(|x| -x),
        _ if held(Action::GlanceCentre) => by_x(f32::abs),
        _ => None,
    };
    let aside = if game.screen().is_none() {
        intent.value(Action::LookRight) - intent.value(Action::LookLeft)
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

fn fly(pose: &mut Transform, intent: &Intent, drag: Vec2, seconds: f32) {
    let axis = |more, less| intent.value(more) - intent.value(less);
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
    mut gaze: ResMut<Gaze>,
    mut viewpoint: ResMut<Viewpoint>,
    (game, stage, options): (Res<Game>, Res<Stage>, Res<Options>),
    (intent, time): (Res<Intent>, Res<Time<Real>>),
    (buttons, motion): (Res<ButtonInput<MouseButton>>, Res<AccumulatedMouseMotion>),
) {
    let (seconds, in_lab) =
        (frame_length(&time).as_secs_f32(), game.screen() == Some(&Screen::Lab));
    let player = stage.snapshot.player();
    let around = |offset: Vec3, target: Vec3| {
        Transform::from_translation(player.to_world(offset))
            .looking_at(player.to_world(target), Vec3::Y)
    };
    // A replay's free camera does not carry over into a drive, nor a modder's into a replay.
    let watching = matches!(game.show, Show::Watch(_));
    if std::mem::replace(&mut gaze.watching, watching) != watching {
        gaze.free = None;
    }
    let is_free = match &game.show {
        Show::Watch(reel) => reel.camera == ReelCamera::Free,
        Show::Drive(_) => {
            gaze.free.is_some() != (game.screen().is_none() && intent.tapped(Action::FreeCamera))
        }
        Show::Attract(_) => false,
    };
    gaze.free = is_free
        .then(|| gaze.free.unwrap_or_else(|| around(vec3(0.0, 9.0, 14.0), Vec3::NEG_Z * 8.0)));
    if let Some(pose) =
        gaze.free.as_mut().filter(|_| game.screen().is_none() && !(watching && intent.by_arrow))
    {
        fly(
            pose,
            &intent,
            if buttons.pressed(MouseButton::Right) { motion.delta } else { Vec2::ZERO },
            seconds,
        );
        pose.translation.y =
            pose.translation.y.max(stage.level().ground.height(place(pose.translation)) + 0.4);
    }
    let mut wanted = glance(&intent, &gaze, &game, &seated(&stage.level().player.car, &options));
    if in_lab {
        wanted.lean = (time.elapsed_secs() * 1.4).sin();
    }
    let (now, share) = (gaze.glance, 1.0 - (-NECK * seconds).exp());
    gaze.glance = Glance {
        turn: now.turn.lerp(wanted.turn, share),
        focus: now.focus.lerp(wanted.focus, share),
        lean: now.lean.lerp(wanted.lean, share),
    };
    if gaze.glance.lean.abs() < 1e-3 && wanted.lean == 0.0 {
        gaze.glance.lean = 0.0;
    }
    *viewpoint = match (&game.show, gaze.free) {
        _ if in_lab && !gaze.lab.inside => {
            let circling = Quat::from_rotation_y(
                (time.elapsed_secs() * 0.25).sin() * 0.5 * f32::from(options.sway),
            );
            let mut pose = around(circling * vec3(-2.7, 2.2, -3.2), vec3(0.0, 0.7, 0.2));
            pose.rotate_y(0.25);
            Viewpoint::Free(pose)
        }
        (_, Some(pose)) if !in_lab => Viewpoint::Free(pose),
        (Show::Watch(reel), _) if reel.camera == ReelCamera::Chase && !in_lab => Viewpoint::Chase,
        _ => Viewpoint::Driver(gaze.glance),
    };
}
