//! Sets the view's [`Viewpoint`] each frame: the driver's seat with its glances, a replay's chase
//! camera, the mirror lab's camera, or the free camera of replays and modders.

use bevy::{input::mouse::AccumulatedMouseMotion, prelude::*};

use super::{Game, GameMode, ReplayCamera, Screen, live_sim::frame_duration};
use crate::{
    input::{Action, PlayerInput},
    level::spec::CarSpec,
    units::place,
    view::{Glance, MirrorMode, RenderState, ViewOptions, Viewpoint, with_driving_side},
};

/// The rate of the exponential easing that turns the driver's head, per second.
const HEAD_EASE_RATE: f32 = 14.0;
/// A lean smaller than this snaps to zero when the driver is sitting upright again.
const LEAN_SNAP: f32 = 1e-3;
/// A glance that is bound to a stick or a trigger begins past this fraction of its travel.
const GLANCE_THRESHOLD: f32 = 0.5;
/// Degrees that the head turns left of a mirror being aimed, to keep that clear of the menu.
const MENU_CLEARANCE: f32 = 11.0;

/// How far dragging the mouse turns the driver's head, in degrees a pixel.
const HEAD_MOUSE_SENSITIVITY: f32 = 0.15;

/// The free camera's speed, in m/s.
const FREE_SPEED: f32 = 30.0;
/// How fast keys and sticks turn the free camera, in radians a second.
const FREE_TURN_RATE: f32 = 1.6;
/// How far dragging the mouse turns the free camera, in radians a pixel.
const FREE_MOUSE_SENSITIVITY: f32 = 0.004;
/// How far the free camera can look up or down, in radians.
const FREE_MAX_PITCH: f32 = 1.5;
/// The free camera's least height above the ground, in metres.
const FREE_MIN_HEIGHT: f32 = 0.4;
/// Where the free camera starts, in metres in the frame of the player's car.
const FREE_START: Vec3 = vec3(0.0, 9.0, 14.0);
/// Metres ahead of the car at which the free camera first looks.
const FREE_START_LOOK_AHEAD: f32 = 8.0;

/// Where the mirror lab's outside camera is, in metres in the frame of the player's car.
const LAB_POSITION: Vec3 = vec3(-2.7, 2.2, -3.2);
/// The point that it faces, in the same frame.
const LAB_TARGET: Vec3 = vec3(0.0, 0.7, 0.2);
/// Radians that it then turns left, which puts the car to the right of the menu.
const LAB_YAW: f32 = 0.25;
/// Radians that it swings around the car to each side.
const LAB_SWING: f32 = 0.5;
/// The angular frequency of that swing, in radians a second.
const LAB_SWING_RATE: f32 = 0.25;
/// The angular frequency of the driver's lean in the lab, in radians a second.
const LAB_LEAN_RATE: f32 = 1.4;

/// The mirror lab's options.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LabOptions {
    pub mode: MirrorMode,
    /// Whether to view from the seat, with the head leaning from side to side, or from outside.
    pub inside: bool,
}

/// The camera's state from one frame to the next.
#[derive(Resource, Default)]
pub struct CameraController {
    glance: Glance,
    /// How far the mouse has turned the head while one of its buttons has been held, in degrees to
    /// the right and up.
    dragged_turn: Option<Vec2>,
    /// Whether a replay was being watched in the previous frame.
    was_watching: bool,
    /// The free camera, while it is in use.
    pub free: Option<Transform>,
    pub lab: LabOptions,
    /// The index of the mirror that is being aimed in the settings.
    pub aiming: Option<usize>,
}

impl CameraController {
    /// Switches the free camera on or off.
    fn toggle_free_camera(&mut self, game: &Game, input: &PlayerInput, render_state: &RenderState) {
        // A replay's free camera does not carry over into a drive, nor a modder's into a replay.
        let watching = matches!(game.mode, GameMode::Watch(_));
        if self.was_watching != watching {
            self.was_watching = watching;
            self.free = None;
        }
        let is_free = match &game.mode {
            GameMode::Watch(replay_player) => replay_player.camera == ReplayCamera::Free,
            GameMode::Drive(_) => {
                let toggled = game.screen().is_none() && input.tapped(Action::FreeCamera);
                self.free.is_some() != toggled
            }
            GameMode::Attract(_) => false,
        };
        if !is_free {
            self.free = None;
        } else if self.free.is_none() {
            let target = Vec3::NEG_Z * FREE_START_LOOK_AHEAD;
            self.free = Some(pose_near_player(render_state, FREE_START, target));
        }
    }

    /// Adds the mouse's movement in pixels to the head's turn. `None` lets the head go.
    fn drag_head(&mut self, drag: Option<Vec2>) {
        self.dragged_turn = drag.map(|pixels| {
            let degrees = vec2(pixels.x, -pixels.y) * HEAD_MOUSE_SENSITIVITY;
            Glance::turned(self.dragged_turn.unwrap_or_default() + degrees).turn
        });
    }

    /// Moves the driver's head part of the way towards `target`.
    fn ease_glance(&mut self, target: Glance, seconds: f32) {
        let fraction = 1.0 - (-HEAD_EASE_RATE * seconds).exp();
        self.glance = Glance {
            turn: self.glance.turn.lerp(target.turn, fraction),
            focus: self.glance.focus.lerp(target.focus, fraction),
            lean: self.glance.lean.lerp(target.lean, fraction),
        };
        if self.glance.lean.abs() < LEAN_SNAP && target.lean == 0.0 {
            self.glance.lean = 0.0;
        }
    }
}

pub(super) fn update_viewpoint(
    mut controller: ResMut<CameraController>,
    mut viewpoint: ResMut<Viewpoint>,
    game: Res<Game>,
    render_state: Res<RenderState>,
    options: Res<ViewOptions>,
    input: Res<PlayerInput>,
    time: Res<Time<Real>>,
    buttons: Res<ButtonInput<MouseButton>>,
    motion: Res<AccumulatedMouseMotion>,
) {
    let seconds = frame_duration(&time).as_secs_f32();
    let in_lab = game.screen() == Some(&Screen::Lab);

    controller.toggle_free_camera(&game, &input, &render_state);
    // In a replay the arrow keys control playback, and must not also fly the camera.
    let controlling_playback = matches!(game.mode, GameMode::Watch(_)) && input.by_arrow;
    if let Some(pose) = &mut controller.free
        && game.screen().is_none()
        && !controlling_playback
    {
        let drag = if buttons.pressed(MouseButton::Right) { motion.delta } else { Vec2::ZERO };
        fly(pose, &input, drag, seconds);
        let ground = render_state.level().ground.height(place(pose.translation));
        pose.translation.y = pose.translation.y.max(ground + FREE_MIN_HEIGHT);
    }

    let car = with_driving_side(&render_state.level().player.car, &options);
    let mut target = target_glance(&input, controller.aiming, &game, &car);
    let is_dragging = buttons.any_pressed([MouseButton::Left, MouseButton::Right])
        && game.drive().is_some()
        && game.screen().is_none();
    controller.drag_head(is_dragging.then_some(motion.delta));
    if let Some(turn) = controller.dragged_turn
        && target == Glance::default()
    {
        target = Glance::turned(turn);
    }
    if in_lab {
        target.lean = (time.elapsed_secs() * LAB_LEAN_RATE).sin();
    }
    controller.ease_glance(target, seconds);

    *viewpoint = match (&game.mode, controller.free) {
        _ if in_lab && !controller.lab.inside => {
            Viewpoint::Free(lab_pose(&render_state, time.elapsed_secs(), options.sway))
        }
        (_, Some(pose)) if !in_lab => Viewpoint::Free(pose),
        (GameMode::Watch(replay_player), _)
            if replay_player.camera == ReplayCamera::Chase && !in_lab =>
        {
            Viewpoint::Chase
        }
        _ => Viewpoint::Driver(controller.glance),
    };
}

/// A camera at `position` that faces `target`, both in the frame of the player's car.
fn pose_near_player(render_state: &RenderState, position: Vec3, target: Vec3) -> Transform {
    let player = render_state.snapshot.player();
    Transform::from_translation(player.to_world(position))
        .looking_at(player.to_world(target), Vec3::Y)
}

/// The mirror lab's outside camera. It swings slowly around the car if `sway` is on.
fn lab_pose(render_state: &RenderState, elapsed_seconds: f32, sway: bool) -> Transform {
    let swing = (elapsed_seconds * LAB_SWING_RATE).sin() * LAB_SWING * f32::from(sway);
    let position = Quat::from_rotation_y(swing) * LAB_POSITION;
    let mut pose = pose_near_player(render_state, position, LAB_TARGET);
    pose.rotate_y(LAB_YAW);
    pose
}

/// Where the driver wants to look: at a mirror, to one side, or straight ahead.
fn target_glance(input: &PlayerInput, aiming: Option<usize>, game: &Game, car: &CarSpec) -> Glance {
    let in_menu = game.screen().is_some();
    let mirror_with_least =
        |key: fn(f32) -> f32| car.mirror.iter().min_by(|a, b| key(a.at.x).total_cmp(&key(b.at.x)));
    let held = |action| !in_menu && input.value(action) > GLANCE_THRESHOLD;
    let mirror = if game.screen() == Some(&Screen::Mirrors) {
        aiming.and_then(|index| car.mirror.get(index))
    } else if held(Action::GlanceLeft) {
        mirror_with_least(|x| x)
    } else if held(Action::GlanceRight) {
        mirror_with_least(|x| -x)
    } else if held(Action::GlanceCentre) {
        mirror_with_least(f32::abs)
    } else {
        None
    };
    let Some(mirror) = mirror else {
        let sideways = if in_menu {
            0.0
        } else {
            input.value(Action::LookRight) - input.value(Action::LookLeft)
        };
        return Glance::turned(Vec2::X * sideways * Glance::FURTHEST_TURN);
    };
    let mut glance = Glance::at(car.body.eye, mirror.at);
    if in_menu {
        // The menu covers the left of the screen.
        glance.turn.x -= MENU_CLEARANCE;
    }
    glance
}

/// Moves the free camera with the driving controls. `drag` is the mouse's movement in pixels.
fn fly(pose: &mut Transform, input: &PlayerInput, drag: Vec2, seconds: f32) {
    let axis = |positive, negative| input.value(positive) - input.value(negative);
    let (yaw, pitch, _) = pose.rotation.to_euler(EulerRot::YXZ);
    let turn_input = vec2(
        axis(Action::LookRight, Action::LookLeft),
        axis(Action::Handbrake, Action::GlanceCentre),
    );
    let turn = turn_input * FREE_TURN_RATE * seconds + drag * FREE_MOUSE_SENSITIVITY;
    let pitch = (pitch - turn.y).clamp(-FREE_MAX_PITCH, FREE_MAX_PITCH);
    pose.rotation = Quat::from_euler(EulerRot::YXZ, yaw - turn.x, pitch, 0.0);
    let along_view = pose.forward() * axis(Action::Throttle, Action::Brake)
        + pose.right() * axis(Action::Right, Action::Left);
    let climb = Vec3::Y * axis(Action::GlanceRight, Action::GlanceLeft);
    pose.translation += (along_view + climb) * FREE_SPEED * seconds;
}
