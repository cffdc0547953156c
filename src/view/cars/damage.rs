//! Draws what shows of a car's damage: steam from any car, and the player's cracked windscreen and
//! open boot lid. Dead headlamps are in `pose.rs`.

use bevy::prelude::*;

use super::{
    hull::deck_height,
    pose::OfCar,
    styles::{BACKLIGHT, RUBBER},
    windscreen::Windscreen,
};
use crate::{
    level::spec::{Beams, CarSpec, PropVisibility},
    mirror::NoTwin,
    sim::VehicleState,
    view::{
        RenderState,
        glow::GlowQuad,
        mesh_builder::{GlowChannel, MeshBuilder, SurfaceStyle},
        night::{GlowLevels, GlowParams, NightMaterial, ShaderKind, ShaderParams},
        render_layers::layers,
        scene::visible_if,
    },
};

const PUFFS: u8 = 7;
/// Seconds for which a puff of steam lasts.
const PUFF_SECONDS: f32 = 1.3;
/// A puff's radius, in metres, when it appears and when it has faded.
const PUFF_RADII: [f32; 2] = [0.07, 0.36];
/// Metres that a puff rises from a standing car, and that it is blown back from a quick one.
const PUFF_RISE: f32 = 1.3;
const PUFF_BLOWN: f32 = 0.9;
/// The speed, in m/s, from which the wind flattens the steam altogether.
const WINDY_SPEED: f32 = 15.0;
/// The light of fresh steam over lit headlamps, and the share of that in the dark.
const STEAM_LIGHT: Vec3 = vec3(0.2, 0.19, 0.175);
const UNLIT_STEAM: f32 = 0.15;
/// The angle of the open lid above the boot, and how far it flaps at speed, in radians.
const LID_ANGLE: f32 = 1.2;
const LID_FLAP: f32 = 0.09;
/// Metres by which its top edge is higher than the inside mirror.
const LID_ABOVE_MIRROR: f32 = 0.005;
/// The light that its top edge catches.
const LID_RIM: Vec3 = vec3(0.16, 0.13, 0.1);
/// Radians a second at which it flaps.
const LID_FLAP_RATE: f32 = 11.0;

#[derive(Component, Clone, Copy)]
pub enum DamagePart {
    /// Counted from 0.
    Puff(u8),
    Cracks,
    BootLid,
}

pub fn spawn_steam(parts: &mut ChildSpawnerCommands, owner: OfCar, glows: &GlowQuad) {
    for index in 0..PUFFS {
        let puff = glows.lamp(Vec3::ZERO, puff_params(1.0));
        parts.spawn((
            owner,
            DamagePart::Puff(index),
            puff,
            layers(PropVisibility::Both),
            Visibility::Hidden,
        ));
    }
}

pub fn spawn_cracks_and_boot_lid(
    parts: &mut ChildSpawnerCommands,
    owner: OfCar,
    car: &CarSpec,
    meshes: &mut Assets<Mesh>,
) {
    let body = &car.body;
    let windscreen = Windscreen::new(car);
    let cracks = windscreen.cracks(body.eye.x).to_bundle(meshes, ShaderKind::Cabin);
    parts.spawn((owner, DamagePart::Cracks, cracks, windscreen.pose, NoTwin, Visibility::Hidden));
    if !car.has_boot() {
        return;
    }
    // The lid lies along z from its hinge. Whatever the car, it is just long enough to hide the road
    // from the inside mirror, and leaves a strip of sky by which the player can tell what it is.
    let hinge_z = body.cabin[3] + 0.05;
    let hinge = Transform::from_xyz(0.0, deck_height(body, hinge_z), hinge_z);
    let inside_mirror = car.mirror.iter().find(|mirror| !car.is_exposed(mirror));
    let top = inside_mirror.map_or(body.height, |mirror| mirror.at.y + LID_ABOVE_MIRROR);
    let length = (top - hinge.translation.y).max(0.1) / LID_ANGLE.sin();
    let width = body.width - 0.2;
    let paint = SurfaceStyle::glossy(body.color.0, 0.55);
    let mut lid = MeshBuilder::default();
    lid.block(Vec3::Z * length / 2.0, vec3(width, 0.03, length), paint);
    lid.block(
        Vec3::Z * length,
        vec3(width, 0.04, 0.012),
        SurfaceStyle::lamp(LID_RIM, 1.0, GlowChannel::Always),
    );
    for (x, bend) in [(-0.27, 0.25), (-0.06, -0.12), (0.2, -0.35)] {
        let crease =
            Transform::from_xyz(x, 0.02, length / 2.0).with_rotation(Quat::from_rotation_y(bend));
        lid.cube(crease.with_scale(vec3(0.022, 0.012, length)), RUBBER);
    }
    let lid = lid.to_bundle(meshes, ShaderKind::Solid);
    parts.spawn((
        owner,
        DamagePart::BootLid,
        lid,
        hinge,
        layers(PropVisibility::Both),
        Visibility::Hidden,
    ));
}

pub fn update_damage(
    render_state: Res<RenderState>,
    mut parts: Query<(&OfCar, &DamagePart, &mut Transform, &mut Visibility, &mut NightMaterial)>,
) {
    let seconds = render_state.seconds;
    for (owner, part, mut pose, mut visibility, mut material) in &mut parts {
        let Some(state) = render_state.snapshot.vehicles.get(owner.0) else { continue };
        let is_shown = match part {
            DamagePart::Puff(_) => state.damage.is_steaming(),
            DamagePart::Cracks => state.damage.is_windscreen_cracked(),
            DamagePart::BootLid => state.damage.is_boot_open,
        };
        visibility.set_if_neq(visible_if(is_shown));
        if !is_shown {
            continue;
        }
        let wind = (state.speed() / WINDY_SPEED).min(1.0);
        let lit = if state.beams == Beams::Dark { UNLIT_STEAM } else { 1.0 };
        match *part {
            DamagePart::Puff(index) => {
                let cycles = seconds / PUFF_SECONDS + f32::from(index) / f32::from(PUFFS);
                let age = cycles.fract();
                let seed = cycles.floor() + f32::from(index) * 7.0;
                pose.translation =
                    puff_position(render_state.level().car(state.id), state, age, wind, seed);
                material.tint =
                    (STEAM_LIGHT * lit * (1.0 - age) * (age * 6.0).min(1.0)).extend(1.0);
                material.params = ShaderParams::Glow(puff_params(age));
            }
            DamagePart::Cracks => {
                material.params = ShaderParams::GlowLevels(GlowLevels::OFF.with(BACKLIGHT, lit));
            }
            DamagePart::BootLid => {
                let flap = (seconds * LID_FLAP_RATE).sin() * LID_FLAP * wind;
                pose.rotation = Quat::from_rotation_x(-LID_ANGLE - flap.abs());
            }
        }
    }
}

/// A puff is a dim glow with a wide core. `age` runs from 0 to 1.
fn puff_params(age: f32) -> GlowParams {
    let radius = PUFF_RADII[0].lerp(PUFF_RADII[1], age);
    GlowParams { lamp_radius: radius, halo_radius: radius, ..default() }
}

/// In the car's own space. Each `seed` sends a puff a little to one side.
fn puff_position(car: &CarSpec, state: &VehicleState, age: f32, wind: f32, seed: f32) -> Vec3 {
    let nose = 0.3 - car.body.length / 2.0;
    let up = state.rotation.inverse() * Vec3::Y;
    let drift = vec3((seed * 2.4).sin() * 0.45, 0.0, PUFF_BLOWN * wind)
        + up * PUFF_RISE * (1.0 - 0.65 * wind);
    vec3(0.0, deck_height(&car.body, nose), nose) + drift * age
}
