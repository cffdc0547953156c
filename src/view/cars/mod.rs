//! Cars: builds each one from its file, and moves it to the snapshot.

mod body;
mod cabin;
mod dials;
mod mirrors;

use bevy::{
    camera::visibility::{RenderLayers, VisibilityRange},
    prelude::*,
};

pub use body::parked;
pub use mirrors::CarMirror;

use super::{
    OUTSIDE_LAYER, RenderState, SHADOW_LAYER, Scenery, ViewOptions, ViewSystems,
    lamps::{GlowQuad, TAIL_RED, shown_beams},
    layers,
    mesh_builder::MeshBuilder,
    night::{NightMaterial, ShaderKind},
};
use crate::{
    level::{
        Role, VehicleId,
        spec::{Beams, CarSpec, Seen},
    },
    mirror::MirrorSystems,
    sim::{Signal, VehicleState, wheel_rays},
};

/// Metres beyond which a car's wheels and driver are too small to draw.
const DETAIL: f32 = 70.0;
/// Metres that a wheel is drawn to move up or down.
const TRAVEL: f32 = 0.14;

/// The vehicle that this belongs to.
#[derive(Component, Clone, Copy)]
struct OfCar(VehicleId);

#[derive(Component, Clone, Copy)]
enum CarPart {
    Root,
    Shell,
    Wheel(usize),
    Headlamp,
    TailLamp,
    /// On the left (-1) or the right.
    Indicator(f32),
    /// The lamps of the dashboard's radio, and the like.
    Cabin,
}

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (
            build.in_set(ViewSystems::Build),
            (pose, dials::work, mirrors::aim).in_set(ViewSystems::Pose),
        ),
    )
    .add_systems(PostUpdate, mirrors::update_glass_material.after(MirrorSystems::Cameras));
}

/// The player's car with the driver on the chosen side. The simulation never sees this.
pub fn seated(car: &CarSpec, options: &ViewOptions) -> CarSpec {
    let mut seated = car.clone();
    if options.right_hand_drive {
        seated.body.eye.x *= -1.0;
        for mirror in seated.mirror.iter_mut().filter(|mirror| !car.is_exposed(mirror)) {
            (mirror.at.x, mirror.aim.x) = (-mirror.at.x, -mirror.aim.x);
        }
    }
    seated
}

fn build(
    mut commands: Commands,
    (render_state, options, glows): (Res<RenderState>, Res<ViewOptions>, Res<GlowQuad>),
    mut meshes: ResMut<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
) {
    for spawn in render_state.level().spawns() {
        let (is_player, of) = (spawn.role == Role::Player, OfCar(spawn.id));
        let car = &if is_player { seated(&spawn.car, &options) } else { (*spawn.car).clone() };
        let (solid, near) =
            (|| layers(Seen::Both).with(SHADOW_LAYER), || VisibilityRange::abrupt(0.0, DETAIL));
        commands.spawn((Scenery, of, CarPart::Root)).with_children(|parts| {
            let mut shell = body::shell(car, car.body.color.0, !is_player);
            car.mirror
                .iter()
                .filter(|mirror| car.is_exposed(mirror))
                .for_each(|mirror| mirrors::stalk(car, mirror, &mut shell));
            parts.spawn((of, CarPart::Shell, shell.drawn(&mut meshes, ShaderKind::Solid), solid()));
            let outside = || RenderLayers::from_layers(&[OUTSIDE_LAYER, SHADOW_LAYER]);
            let wheel = body::wheel(car).drawn(&mut meshes, ShaderKind::Solid);
            for at in 0..4 {
                parts.spawn((
                    of,
                    CarPart::Wheel(at),
                    wheel.clone(),
                    if is_player { outside() } else { solid() },
                    near(),
                ));
            }
            parts.spawn((
                body::driver(car).drawn(&mut meshes, ShaderKind::Solid),
                if is_player { outside() } else { solid() },
                near(),
            ));

            // The player's own glows face away from every camera in the car.
            let glowing =
                || if is_player { RenderLayers::layer(OUTSIDE_LAYER) } else { layers(Seen::Both) };
            for lamp in car.headlamps() {
                parts.spawn((
                    of,
                    CarPart::Headlamp,
                    glows.glow(Vec3::ZERO, car.lamps.size * 0.62, 7.0, lamp.y, 1.5),
                    Transform::from_translation(lamp),
                    glowing(),
                ));
            }
            for lamp in car.tail_lamps() {
                parts.spawn((
                    of,
                    CarPart::TailLamp,
                    glows.glow(Vec3::ZERO, 0.1, 1.0, lamp.y, 0.7),
                    Transform::from_translation(lamp).looking_to(Vec3::Z, Vec3::Y),
                    glowing(),
                ));
                let corner = vec3(
                    (car.body.width / 2.0 + 0.06).copysign(lamp.x),
                    car.body.belt + 0.06,
                    -car.body.length / 2.0,
                );
                parts.spawn((
                    of,
                    CarPart::Indicator(lamp.x.signum()),
                    glows.glow(body::AMBER * 60.0, 0.1, 1.0, corner.y, 0.9),
                    Transform::from_translation(corner),
                    glowing(),
                ));
            }
            if is_player {
                let [mut front, rest]: [MeshBuilder; 2] = cabin::cabin(car);
                car.mirror
                    .iter()
                    .filter(|mirror| !car.is_exposed(mirror))
                    .for_each(|mirror| mirrors::stalk(car, mirror, &mut front));
                parts.spawn((of, CarPart::Cabin, front.drawn(&mut meshes, ShaderKind::Cabin)));
                parts.spawn((rest.drawn(&mut meshes, ShaderKind::Cabin), layers(Seen::Both)));
                dials::fit(car, &options, parts, &mut meshes, &mut images);
                mirrors::fit(car, &glows, parts, &mut meshes);
            }
        });
    }
}

/// What a dark pursuer's dead lamps catch of the player's tail lights.
fn glint(player: &VehicleState, state: &VehicleState) -> Vec3 {
    let lit = f32::from(player.beams != Beams::Dark) + 2.0 * f32::from(player.braking);
    let out = player.to_local(state.position);
    TAIL_RED
        * lit
        * crate::units::smoothstep(0.3, 0.8, out.normalize_or_zero().z)
        * crate::units::smoothstep(30.0, 12.0, out.length())
        * 0.45
}

fn pose(
    render_state: Res<RenderState>,
    options: Res<ViewOptions>,
    mut parts: Query<(
        &OfCar,
        &CarPart,
        &mut Transform,
        &mut Visibility,
        Option<&mut NightMaterial>,
    )>,
) {
    let level = render_state.level();
    for (of, part, mut pose, mut visibility, look) in &mut parts {
        let state = render_state.snapshot.vehicles.get(of.0);
        if matches!(part, CarPart::Root) {
            visibility.set_if_neq(state.map_or(Visibility::Hidden, |_| Visibility::Inherited));
        }
        let Some(state) = state else { continue };
        let car = level.car(of.0);
        let beams = shown_beams(state, &options);
        let (lit, reversing) = (f32::from(beams != Beams::Dark), f32::from(state.is_reversing()));
        let tail = lit * 0.5 + f32::from(state.braking) * 2.0;
        let (mut knobs, mut light) = (None, None);
        match *part {
            CarPart::Root => {
                *pose = Transform::from_translation(state.position).with_rotation(state.rotation)
            }
            CarPart::Shell => knobs = Some(vec4(lit * 4.0, tail, reversing, 0.0)),
            CarPart::Cabin => knobs = Some(Vec4::X * lit),
            CarPart::Wheel(at) => {
                let (starts, length) = wheel_rays(car);
                let hit = level.query(render_state.snapshot.hidden).cast_wheel(
                    state.to_world(starts[at]),
                    state.rotation * Vec3::NEG_Y,
                    length,
                );
                let squash =
                    hit.map_or(-TRAVEL, |hit| (length - hit.distance).clamp(-TRAVEL, TRAVEL));
                let turn = Quat::from_rotation_y(if at < 2 { -state.steer } else { 0.0 })
                    * Quat::from_rotation_x(-state.rolled / car.wheels.radius);
                *pose = Transform::from_translation(car.hubs()[at] + Vec3::Y * squash)
                    .with_rotation(turn);
            }
            CarPart::Headlamp => {
                let power = if beams == Beams::Main { 110.0 } else { 22.0 };
                light = Some(if beams == Beams::Dark {
                    glint(render_state.snapshot.player(), state)
                } else {
                    car.lamps.color.0 * power
                });
            }
            CarPart::TailLamp => light = Some(TAIL_RED * tail * 3.0 + reversing),
            CarPart::Indicator(side) => {
                let signalling = state.signal
                    == Some(if side < 0.0 { Signal::Left } else { Signal::Right })
                    && beams != Beams::Dark;
                light = Some(
                    body::AMBER
                        * 70.0
                        * f32::from(
                            signalling
                                && (options.less_glare
                                    || (render_state.seconds * 3.0).fract() < 0.65),
                        ),
                );
            }
        }
        if let Some(mut look) = look {
            look.knobs = knobs.unwrap_or(look.knobs);
            look.tint = light.map_or(look.tint, |light| light.extend(look.tint.w));
            visibility.set_if_neq(if light == Some(Vec3::ZERO) {
                Visibility::Hidden
            } else {
                Visibility::Inherited
            });
        }
    }
}
