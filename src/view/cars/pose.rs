//! Updates each car from the snapshot every frame: its position, its wheels and its lamps.

use bevy::prelude::*;

use super::styles::{
    AMBER, BACKLIGHT, LEFT_HEADLAMPS, REVERSING_LAMPS, RIGHT_HEADLAMPS, TAIL_LAMPS,
};
use crate::{
    level::{VehicleId, spec::Beams},
    sim::{VehicleState, wheel_rays},
    units::{Side, smoothstep},
    view::{
        RenderState, ViewOptions,
        lamps::{SPOTLIGHT_COLOR, TAIL_RED, shown_beams},
        night::{GlowLevels, NightMaterial, ShaderParams},
        scene::visible_if,
    },
};

/// How far a wheel is drawn to move up or down, in metres.
const SUSPENSION_TRAVEL: f32 = 0.14;
/// The brightness of a headlamp's glow on main beam.
const MAIN_BEAM_GLOW: f32 = 110.0;
/// The brightness of a headlamp's glow when it is dipped.
const DIPPED_GLOW: f32 = 22.0;
/// The level of a lit headlamp's lens.
const LENS_GLOW: f32 = 4.0;
/// The brightness of a tail lamp's glow, for each unit of its level.
const TAIL_GLOW: f32 = 3.0;
/// The brightness of an indicator's glow.
const INDICATOR_GLOW: f32 = 70.0;
/// How many times an indicator blinks each second.
const INDICATOR_HZ: f32 = 3.0;
/// The fraction of each blink for which an indicator is lit.
const INDICATOR_DUTY: f32 = 0.65;

/// The vehicle that this entity is part of.
#[derive(Component, Clone, Copy)]
pub struct OfCar(pub VehicleId);

/// A part of a car that changes with the snapshot.
#[derive(Component, Clone, Copy)]
pub enum CarPart {
    Root,
    Shell,
    /// Wheels 0 and 1 are at the front.
    Wheel(usize),
    /// `right` is in metres from the middle of the car.
    Headlamp {
        right: f32,
    },
    Spotlight,
    TailLamp,
    Indicator(Side),
    /// The front of the cabin, in which the radio lights up.
    Cabin,
}

pub fn update_cars(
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
    for (owner, part, mut pose, mut visibility, material) in &mut parts {
        let state = render_state.snapshot.vehicles.get(owner.0);
        if matches!(part, CarPart::Root) {
            visibility.set_if_neq(visible_if(state.is_some()));
        }
        let Some(state) = state else { continue };
        match *part {
            CarPart::Root => {
                *pose = Transform::from_translation(state.position).with_rotation(state.rotation)
            }
            CarPart::Spotlight => {
                pose.rotation = Quat::from_rotation_y(-state.spotlight.unwrap_or(0.0))
            }
            CarPart::Wheel(index) => *pose = wheel_pose(&render_state, state, index),
            _ => {}
        }
        let Some(mut material) = material else { continue };
        if let Some(levels) = glow_levels(*part, state, &options) {
            material.params = ShaderParams::GlowLevels(levels);
        }
        let light = glow_light(*part, state, &render_state, &options);
        if let Some(light) = light {
            material.tint = light.extend(1.0);
        }
        visibility.set_if_neq(visible_if(light != Some(Vec3::ZERO)));
    }
}

/// A wheel's transform in the car's local space: steered, rolled, and resting on the ground.
fn wheel_pose(render_state: &RenderState, state: &VehicleState, index: usize) -> Transform {
    let level = render_state.level();
    let car = level.car(state.id);
    let (starts, length) = wheel_rays(car);
    let hit = level.query(render_state.snapshot.hidden).cast_wheel(
        state.to_world(starts[index]),
        state.rotation * Vec3::NEG_Y,
        length,
    );
    let compression = hit.map_or(-SUSPENSION_TRAVEL, |hit| {
        (length - hit.distance).clamp(-SUSPENSION_TRAVEL, SUSPENSION_TRAVEL)
    });
    let rotation = Quat::from_rotation_y(if index < 2 { -state.steer } else { 0.0 })
        * Quat::from_rotation_x(-state.rolled / car.wheels.radius);
    Transform::from_translation(car.hubs()[index] + Vec3::Y * compression).with_rotation(rotation)
}

/// How brightly the tail lamps are lit, as running lights and as brake lights.
fn tail_level(state: &VehicleState, beams: Beams) -> f32 {
    f32::from(beams != Beams::Dark) * 0.5 + f32::from(state.braking) * 2.0
}

/// The levels of the lamps that are built into a part's mesh, if it has any.
fn glow_levels(part: CarPart, state: &VehicleState, options: &ViewOptions) -> Option<GlowLevels> {
    let beams = shown_beams(state, options);
    let lit = f32::from(beams != Beams::Dark);
    let lens = |side: Side| lit * LENS_GLOW * f32::from(state.damage.has_headlamp_at(side.sign()));
    match part {
        CarPart::Shell => Some(
            GlowLevels::OFF
                .with(LEFT_HEADLAMPS, lens(Side::Left))
                .with(RIGHT_HEADLAMPS, lens(Side::Right))
                .with(TAIL_LAMPS, tail_level(state, beams))
                .with(REVERSING_LAMPS, f32::from(state.is_reversing())),
        ),
        CarPart::Cabin => Some(GlowLevels::OFF.with(BACKLIGHT, lit)),
        _ => None,
    }
}

/// The light that a part gives out, if it is a glow.
fn glow_light(
    part: CarPart,
    state: &VehicleState,
    render_state: &RenderState,
    options: &ViewOptions,
) -> Option<Vec3> {
    let beams = shown_beams(state, options);
    match part {
        CarPart::Headlamp { right } if !state.damage.has_headlamp_at(right) => Some(Vec3::ZERO),
        CarPart::Spotlight => {
            Some(SPOTLIGHT_COLOR * MAIN_BEAM_GLOW * f32::from(state.spotlight.is_some()))
        }
        CarPart::Headlamp { .. } => {
            let color = render_state.level().car(state.id).lamps.color.0;
            Some(match beams {
                Beams::Dark => glint(render_state.snapshot.player(), state),
                Beams::Dipped => color * DIPPED_GLOW,
                Beams::Main => color * MAIN_BEAM_GLOW,
            })
        }
        CarPart::TailLamp => {
            Some(TAIL_RED * tail_level(state, beams) * TAIL_GLOW + f32::from(state.is_reversing()))
        }
        CarPart::Indicator(side) => {
            let is_signalling = state.indicator() == Some(side);
            let is_blink_on = options.less_glare
                || (render_state.seconds * INDICATOR_HZ).fract() < INDICATOR_DUTY;
            Some(AMBER * INDICATOR_GLOW * f32::from(is_signalling && is_blink_on))
        }
        _ => None,
    }
}

/// The light of the player's tail lamps that a car's unlit headlamps reflect, when it is close
/// behind.
fn glint(player: &VehicleState, state: &VehicleState) -> Vec3 {
    let lit = f32::from(player.beams != Beams::Dark) + 2.0 * f32::from(player.braking);
    let offset = player.to_local(state.position);
    let behind = smoothstep(0.3, 0.8, offset.normalize_or_zero().z);
    let close = smoothstep(30.0, 12.0, offset.length());
    TAIL_RED * lit * behind * close * 0.45
}
