//! Spawns and updates what moves or lights up in the cabin: dials, warning lamps, steering wheel
//! and wipers. They take the place of a HUD while the player is driving.

use bevy::prelude::*;

use super::{
    dashboard::{FASCIA_DISTANCE, steering_wheel, steering_wheel_pose},
    dial::{BACKLIGHT_COLOR, Dial, Gauge, PANEL_SIZE, PIXELS_PER_METRE},
    styles::BACKLIGHT,
    windscreen::{Windscreen, wiper_angle},
};
use crate::{
    level::spec::{Beams, CarSpec},
    mirror::NoTwin,
    sim::{Ignition, Snapshot},
    units::KMH_PER_MPS,
    view::{
        RenderState, ViewOptions,
        lettering::Lettering,
        mesh_builder::{GlowChannel, MeshBuilder, SurfaceStyle},
        night::{GlowLevels, NightMaterial, ShaderKind, ShaderParams},
        world::RainOnly,
    },
};

const MPH_PER_MPS: f32 = 2.236_936;
/// Scales how far the steering wheel turns for a small angle of the front wheels.
const STEERING_RATIO: f32 = 7.0;
/// The backlight's level while the headlamps are off. It is 1 while they are on.
const DIM_BACKLIGHT: f32 = 0.05;
/// The damage, from 0 to 1, above which the danger lamp blinks.
const DANGEROUS_DAMAGE: f32 = 0.75;
/// How many times the danger lamp blinks each second.
const BLINK_HZ: f32 = 3.0;
/// The fraction of each blink for which the danger lamp is lit.
const BLINK_DUTY: f32 = 0.6;

// The glow channels of the warning lamps' mesh.
const MAIN_BEAM_LAMP: GlowChannel = GlowChannel::X;
const DIP_LAMP: GlowChannel = GlowChannel::Y;
const IGNITION_LAMP: GlowChannel = GlowChannel::Z;
const DANGER_LAMP: GlowChannel = GlowChannel::W;

/// A part of the cabin that moves or lights up with the snapshot.
#[derive(Component)]
pub enum Instrument {
    Needle(Dial),
    /// Does not move, and only follows the backlight.
    Backlit,
    WarningLamps,
    SteeringWheel {
        rest: Quat,
    },
    Wiper {
        rest: Quat,
    },
}

pub fn spawn_instruments(
    parts: &mut ChildSpawnerCommands,
    car: &CarSpec,
    options: &ViewOptions,
    meshes: &mut Assets<Mesh>,
    images: &mut Assets<Image>,
) {
    let panel =
        Transform::from_translation(car.body.eye + vec3(0.0, -0.342, 0.048 - FASCIA_DISTANCE));
    spawn_dials(parts, Dial::all(car, options.mph), panel, meshes, images);
    let lamps = warning_lamps().to_bundle(meshes, ShaderKind::Cabin);
    parts.spawn((lamps, panel, Instrument::WarningLamps, NoTwin));

    let wheel = steering_wheel().to_bundle(meshes, ShaderKind::Cabin);
    let wheel_pose = steering_wheel_pose(car);
    parts.spawn((
        wheel,
        wheel_pose,
        Instrument::SteeringWheel { rest: wheel_pose.rotation },
        NoTwin,
    ));

    let windscreen = Windscreen::new(car);
    let glass = windscreen.glass().to_bundle(meshes, windscreen.material());
    parts.spawn((glass, windscreen.pose, RainOnly, NoTwin));
    let wiper = windscreen.wiper().to_bundle(meshes, ShaderKind::Cabin);
    for pivot in windscreen.wiper_pivots() {
        parts.spawn((
            wiper.clone(),
            pivot,
            Instrument::Wiper { rest: windscreen.pose.rotation },
            NoTwin,
        ));
    }
}

/// Spawns a needle for each dial, one mesh for all their faces, and one for all their lettering.
fn spawn_dials(
    parts: &mut ChildSpawnerCommands,
    dials: [Dial; 3],
    panel: Transform,
    meshes: &mut Assets<Mesh>,
    images: &mut Assets<Image>,
) {
    let mut faces = MeshBuilder::default();
    let mut lettering = Lettering::new((PANEL_SIZE * PIXELS_PER_METRE).as_uvec2());
    for dial in dials {
        dial.add_face(&mut faces, &mut lettering);
        let needle = dial.needle().to_bundle(meshes, ShaderKind::Cabin);
        let pivot = panel * Transform::from_translation(dial.centre.extend(0.006));
        parts.spawn((needle, pivot, Instrument::Needle(dial), NoTwin));
    }
    parts.spawn((faces.to_bundle(meshes, ShaderKind::Cabin), panel, Instrument::Backlit, NoTwin));

    let mut quad = MeshBuilder::default();
    let style = SurfaceStyle::lamp(BACKLIGHT_COLOR * 0.6, 1.0, BACKLIGHT);
    quad.panel(Transform::from_xyz(0.0, 0.0, 0.003), PANEL_SIZE, style);
    let material = NightMaterial {
        texture: Some(images.add(lettering.image())),
        ..ShaderKind::Lettering.into()
    };
    parts.spawn((quad.to_bundle(meshes, material), panel, Instrument::Backlit, NoTwin));
}

/// Four lamps in a square, between the two large dials.
fn warning_lamps() -> MeshBuilder {
    let mut mesh = MeshBuilder::default();
    for (at, color, channel) in [
        (vec2(-0.017, -0.004), vec3(0.05, 0.2, 1.0), MAIN_BEAM_LAMP),
        (vec2(0.017, -0.004), vec3(0.1, 0.9, 0.15), DIP_LAMP),
        (vec2(-0.017, -0.028), vec3(1.0, 0.4, 0.02), IGNITION_LAMP),
        (vec2(0.017, -0.028), vec3(1.0, 0.04, 0.02), DANGER_LAMP),
    ] {
        let pose = Transform::from_translation(at.extend(0.002));
        mesh.panel(pose, vec2(0.026, 0.016), SurfaceStyle::lamp(color, 1.2, channel));
    }
    mesh
}

pub fn update_instruments(
    render_state: Res<RenderState>,
    options: Res<ViewOptions>,
    mut instruments: Query<(&Instrument, &mut Transform, &mut NightMaterial)>,
) {
    let snapshot = &render_state.snapshot;
    let player = snapshot.player();
    let backlight = if player.beams == Beams::Dark { DIM_BACKLIGHT } else { 1.0 };
    for (instrument, mut pose, mut material) in &mut instruments {
        let mut levels = GlowLevels::OFF.with(BACKLIGHT, backlight);
        match *instrument {
            Instrument::Needle(dial) => {
                let direction = dial.needle_direction(reading(dial.gauge, snapshot, &options));
                pose.rotation = Quat::from_rotation_z(direction.to_angle());
            }
            Instrument::Backlit => {}
            Instrument::WarningLamps => levels = warning_levels(&render_state, &options),
            Instrument::SteeringWheel { rest } => {
                let angle =
                    -(player.steer * STEERING_RATIO * 2.0).tanh() * 1.3 - player.steer * 2.0;
                pose.rotation = rest * Quat::from_rotation_z(angle);
            }
            Instrument::Wiper { rest } => {
                let angle = wiper_angle(render_state.seconds, snapshot.weather.rain);
                pose.rotation = rest * Quat::from_rotation_z(angle);
            }
        }
        material.params = ShaderParams::GlowLevels(levels);
    }
}

/// A gauge's reading, in the units of its dial.
fn reading(gauge: Gauge, snapshot: &Snapshot, options: &ViewOptions) -> f32 {
    let player = snapshot.player();
    match gauge {
        Gauge::Speed => {
            player.forward_speed().abs() * if options.mph { MPH_PER_MPS } else { KMH_PER_MPS }
        }
        Gauge::Revs => player.rpm / 1000.0,
        Gauge::Damage => snapshot.damage(),
    }
}

fn warning_levels(render_state: &RenderState, options: &ViewOptions) -> GlowLevels {
    let snapshot = &render_state.snapshot;
    let player = snapshot.player();
    let is_blink_on = options.less_glare || (render_state.seconds * BLINK_HZ).fract() < BLINK_DUTY;
    let is_in_danger = snapshot.caught_progress > 0.0 || snapshot.damage() > DANGEROUS_DAMAGE;
    GlowLevels::OFF
        .with(MAIN_BEAM_LAMP, f32::from(player.beams == Beams::Main))
        .with(DIP_LAMP, f32::from(snapshot.dip))
        .with(IGNITION_LAMP, f32::from(player.ignition != Ignition::Running))
        .with(DANGER_LAMP, f32::from(player.handbrake || (is_in_danger && is_blink_on)))
}
