//! The baseline renderer for the frame benchmark. It has the game's meshes, culling and
//! anti-aliasing, but shades them as stock Bevy would, with `StandardMaterial` and Bevy's lights.
//! It does not draw the sky, rain, lettering, glows or shadows.

use anyhow::Result;
use bevy::{
    camera::visibility::{RenderLayers, VisibilityRange},
    light::LightPlugin,
    pbr::PbrPlugin,
    prelude::*,
};

use crate::{
    mirror::{DIRECT_LAYER, REFLECTED_LAYER},
    view::{
        self, HeadlessRenderer, ViewOptions, ViewSystems, bevy_setup,
        night::{CameraRole, Copies, MAX_LAMPS, NightLighting, NightMaterial, ShaderKind},
    },
};

/// Converts the night material's unit of light to lumens.
const LUMENS_PER_UNIT: f32 = 9000.0;
const MOONLIGHT_LUX: f32 = 100.0;
/// The limits of a spot light's range, in metres.
const MIN_LIGHT_RANGE: f32 = 2.0;
const MAX_LIGHT_RANGE: f32 = 120.0;
/// The half-angles of a spot light's cone, in radians.
const INNER_CONE_ANGLE: f32 = 0.1;
const OUTER_CONE_ANGLE: f32 = 0.7;

/// The index of the lamp in [`NightLighting`] that a spot light stands in for.
#[derive(Component)]
struct LampIndex(usize);

/// Marks a mesh that has been given its `StandardMaterial`.
#[derive(Component)]
struct Converted;

pub fn renderer(size: UVec2, options: ViewOptions) -> Result<HeadlessRenderer> {
    let plugins = bevy_setup::plugins().add(LightPlugin).add(PbrPlugin::default());
    HeadlessRenderer::with(size, options, plugins, |app| {
        spawn_lights(app.world_mut());
        app.insert_resource(ClearColor(Color::BLACK)).add_plugins(view::plugin).add_systems(
            Update,
            (add_standard_materials, update_spot_lights, update_cameras).after(ViewSystems::Light),
        );
    })
}

/// Spawns the moonlight, and a spot light for each lamp that the night material can have.
fn spawn_lights(world: &mut World) {
    let layers = RenderLayers::from_layers(&[DIRECT_LAYER, REFLECTED_LAYER]);
    world.spawn((
        DirectionalLight { illuminance: MOONLIGHT_LUX, ..default() },
        Transform::default().looking_to(vec3(0.4, -0.3, 0.9), Vec3::Y),
        layers.clone(),
    ));
    for index in 0..MAX_LAMPS {
        let light = SpotLight {
            range: MAX_LIGHT_RANGE,
            outer_angle: OUTER_CONE_ANGLE,
            inner_angle: INNER_CONE_ANGLE,
            ..default()
        };
        world.spawn((LampIndex(index), light, layers.clone()));
    }
}

/// Gives each new opaque mesh a `StandardMaterial` in place of its night material.
fn add_standard_materials(
    mut commands: Commands,
    meshes: Query<(Entity, &NightMaterial, Option<&Copies>), Without<Converted>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut untextured: Local<Option<Handle<StandardMaterial>>>,
) {
    for (entity, night_material, copies) in &meshes {
        if !night_material.kind.is_opaque() {
            continue;
        }
        let is_glass = night_material.kind == ShaderKind::Glass;
        let handle = match &night_material.texture {
            Some(texture) => materials.add(StandardMaterial {
                base_color_texture: Some(texture.clone()),
                unlit: is_glass,
                ..default()
            }),
            None if is_glass => continue,
            None => untextured
                .get_or_insert_with(|| {
                    materials.add(StandardMaterial { perceptual_roughness: 0.9, ..default() })
                })
                .clone(),
        };
        let material = MeshMaterial3d(handle);
        commands.entity(entity).insert(Converted).insert_if(material.clone(), || copies.is_none());
        let Some(copies) = copies else { continue };
        // Each copy becomes an entity. Bevy instances those that share a mesh and a material.
        for placement in copies.0.iter() {
            let copy = commands.spawn((placement.pose, material.clone(), ChildOf(entity))).id();
            commands
                .entity(entity)
                .clone_components::<(Mesh3d, RenderLayers, VisibilityRange)>(copy);
        }
    }
}

/// Matches each spot light to its lamp.
fn update_spot_lights(
    night: Res<NightLighting>,
    mut lights: Query<(&LampIndex, &mut SpotLight, &mut Transform, &mut Visibility)>,
) {
    for (index, mut light, mut pose, mut visibility) in &mut lights {
        let lamp = night.scene.lamps[index.0];
        let power = lamp.color.truncate().max_element();
        *visibility = if power > 0.0 { Visibility::Inherited } else { Visibility::Hidden };
        light.intensity = power * LUMENS_PER_UNIT;
        light.color = LinearRgba::from_vec3(lamp.color.truncate() / power.max(1.0)).into();
        light.range = (power.sqrt() * 2.0).clamp(MIN_LIGHT_RANGE, MAX_LIGHT_RANGE);
        *pose = Transform::from_translation(lamp.at.truncate())
            .looking_to(lamp.direction.truncate(), lamp.up.truncate());
    }
}

/// Switches off the shadow cameras, and gives each camera fog that ends where the game's does.
fn update_cameras(
    mut commands: Commands,
    night: Res<NightLighting>,
    mut cameras: Query<(Entity, &CameraRole, &mut Camera)>,
) {
    let fog_end = night.scene.draw_distance;
    for (entity, role, mut camera) in &mut cameras {
        camera.is_active &= *role != CameraRole::Shadow;
        commands.entity(entity).insert(DistanceFog {
            color: Color::BLACK,
            falloff: FogFalloff::Linear { start: 0.0, end: fog_end },
            ..default()
        });
    }
}
