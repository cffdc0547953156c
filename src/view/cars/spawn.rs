//! Spawns an entity for each of the level's cars, with a child for each part. `pose.rs` moves them.

use bevy::{
    camera::visibility::{RenderLayers, VisibilityRange},
    prelude::*,
};

use super::{
    body,
    cabin::CabinMeshes,
    damage, instruments, mirrors,
    pose::{CarPart, OfCar},
    styles::AMBER,
};
use crate::{
    level::{
        Role,
        spec::{CarSpec, PropVisibility},
    },
    units::Side,
    view::{
        RenderState, ViewOptions,
        glow::GlowQuad,
        lamps::spotlight_position,
        night::{GlowParams, ShaderKind},
        render_layers::{OUTSIDE_LAYER, SHADOW_LAYER, layers},
        scene::DespawnWithScene,
        with_driving_side,
    },
};

/// The distance in metres beyond which a car's wheels and driver are too small to draw.
const DETAIL_DISTANCE: f32 = 70.0;

pub fn spawn_cars(
    mut commands: Commands,
    render_state: Res<RenderState>,
    options: Res<ViewOptions>,
    glows: Res<GlowQuad>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
) {
    for spawn in render_state.level().spawns() {
        let is_player = spawn.role == Role::Player;
        let owner = OfCar(spawn.id);
        let car =
            &if is_player { with_driving_side(&spawn.car, &options) } else { (*spawn.car).clone() };
        commands.spawn((DespawnWithScene, owner, CarPart::Root)).with_children(|parts| {
            spawn_exterior(parts, owner, car, is_player, &mut meshes);
            spawn_glows(parts, owner, car, spawn.role, &glows);
            damage::spawn_steam(parts, owner, &glows);
            if is_player {
                spawn_cabin(parts, owner, car, &mut meshes);
                damage::spawn_cracks_and_boot_lid(parts, owner, car, &mut meshes);
                instruments::spawn_instruments(parts, car, &options, &mut meshes, &mut images);
                mirrors::spawn_mirrors(parts, car, &glows, &mut meshes);
            }
        });
    }
}

/// Spawns the shell, the wheels and the driver.
fn spawn_exterior(
    parts: &mut ChildSpawnerCommands,
    owner: OfCar,
    car: &CarSpec,
    is_player: bool,
    meshes: &mut Assets<Mesh>,
) {
    let mut shell = body::shell(car, car.body.color.0, !is_player);
    for mirror in car.mirror.iter().filter(|mirror| car.is_exposed(mirror)) {
        mirrors::add_stalk(&mut shell, car, mirror);
    }
    let shell_layers = layers(PropVisibility::Both).with(SHADOW_LAYER);
    parts.spawn((
        owner,
        CarPart::Shell,
        shell.to_bundle(meshes, ShaderKind::Solid),
        shell_layers.clone(),
    ));

    let detail_layers = if is_player {
        RenderLayers::from_layers(&[OUTSIDE_LAYER, SHADOW_LAYER])
    } else {
        shell_layers
    };
    let detail = (detail_layers, VisibilityRange::abrupt(0.0, DETAIL_DISTANCE));
    let wheel = body::wheel(car).to_bundle(meshes, ShaderKind::Solid);
    for index in 0..4 {
        parts.spawn((owner, CarPart::Wheel(index), wheel.clone(), detail.clone()));
    }
    parts.spawn((body::driver(car).to_bundle(meshes, ShaderKind::Solid), detail));
}

/// Spawns a glow for each headlamp, tail lamp, indicator and spotlight.
fn spawn_glows(
    parts: &mut ChildSpawnerCommands,
    owner: OfCar,
    car: &CarSpec,
    role: Role,
    glows: &GlowQuad,
) {
    // The player's own glows face away from every camera in the car.
    let glow_layers = if role == Role::Player {
        RenderLayers::layer(OUTSIDE_LAYER)
    } else {
        layers(PropVisibility::Both)
    };
    let mut spawn_glow = |part: CarPart, light: Vec3, params: GlowParams, pose: Transform| {
        parts.spawn((owner, part, glows.lamp(light, params), pose, glow_layers.clone()));
    };
    for lamp in car.headlamps() {
        let params = GlowParams {
            lamp_radius: car.lamps.size * 0.62,
            narrowness: 7.0,
            height: lamp.y,
            halo_radius: 1.5,
            halo_strength: GlowParams::LAMP_HALO_STRENGTH,
        };
        spawn_glow(
            CarPart::Headlamp { right: lamp.x },
            Vec3::ZERO,
            params,
            Transform::from_translation(lamp),
        );
    }
    if role == Role::Pursuer {
        let at = spotlight_position(car);
        let params = GlowParams {
            lamp_radius: 0.1,
            narrowness: 60.0,
            height: at.y,
            halo_radius: 1.8,
            halo_strength: GlowParams::LAMP_HALO_STRENGTH,
        };
        spawn_glow(CarPart::Spotlight, Vec3::ZERO, params, Transform::from_translation(at));
    }
    for lamp in car.tail_lamps() {
        let tail = GlowParams {
            lamp_radius: 0.1,
            narrowness: 1.0,
            height: lamp.y,
            halo_radius: 0.7,
            halo_strength: GlowParams::LAMP_HALO_STRENGTH,
        };
        let facing_back = Transform::from_translation(lamp).looking_to(Vec3::Z, Vec3::Y);
        spawn_glow(CarPart::TailLamp, Vec3::ZERO, tail, facing_back);

        // The indicator is at the front corner, on the same side.
        let corner = vec3(
            (car.body.width / 2.0 + 0.06).copysign(lamp.x),
            car.body.belt + 0.06,
            -car.body.length / 2.0,
        );
        let indicator = GlowParams { height: corner.y, halo_radius: 0.9, ..tail };
        let part = CarPart::Indicator(Side::of(lamp.x));
        spawn_glow(part, AMBER * 60.0, indicator, Transform::from_translation(corner));
    }
}

fn spawn_cabin(
    parts: &mut ChildSpawnerCommands,
    owner: OfCar,
    car: &CarSpec,
    meshes: &mut Assets<Mesh>,
) {
    let CabinMeshes { mut front, rear } = CabinMeshes::new(car);
    for mirror in car.mirror.iter().filter(|mirror| !car.is_exposed(mirror)) {
        mirrors::add_stalk(&mut front, car, mirror);
    }
    parts.spawn((owner, CarPart::Cabin, front.to_bundle(meshes, ShaderKind::Cabin)));
    parts.spawn((rear.to_bundle(meshes, ShaderKind::Cabin), layers(PropVisibility::Both)));
}
