//! The baseline: the same meshes, culling and anti-aliasing, shaded as stock Bevy would, with
//! `StandardMaterial` and its own lights. It is spared the sky, rain, lettering, glows and shadows.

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
        self, HeadlessRenderer, ViewOptions, ViewSystems, engine,
        night::{CameraRole, Copies, MOST_LAMPS, Night, NightMaterial, ShaderKind},
    },
};

/// Lumens for each unit of the night material's light.
const LUMENS: f32 = 9000.0;

#[derive(Component)]
struct Slot(usize);

/// Marks a mesh that has been given its `StandardMaterial`.
#[derive(Component)]
struct Dressed;

pub fn renderer(size: UVec2, options: ViewOptions) -> Result<HeadlessRenderer> {
    HeadlessRenderer::with(
        size,
        options,
        engine::plugins().enable::<LightPlugin>().enable::<PbrPlugin>(),
        |app| {
            let layers = RenderLayers::from_layers(&[DIRECT_LAYER, REFLECTED_LAYER]);
            app.world_mut().spawn((
                DirectionalLight { illuminance: 100.0, ..default() },
                Transform::default().looking_to(vec3(0.4, -0.3, 0.9), Vec3::Y),
                layers.clone(),
            ));
            for slot in 0..MOST_LAMPS {
                app.world_mut().spawn((
                    Slot(slot),
                    SpotLight { range: 120.0, outer_angle: 0.7, inner_angle: 0.1, ..default() },
                    layers.clone(),
                ));
            }
            app.insert_resource(ClearColor(Color::BLACK))
                .add_plugins(view::plugin)
                .add_systems(Update, (update_materials, light, fog).after(ViewSystems::Light));
        },
    )
}

fn update_materials(
    mut commands: Commands,
    looks: Query<(Entity, &NightMaterial, Option<&Copies>), Without<Dressed>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut plain: Local<Option<Handle<StandardMaterial>>>,
) {
    for (entity, look, copies) in looks.iter().filter(|(_, look, _)| look.kind.is_opaque()) {
        let material = match &look.picture {
            Some(picture) => materials.add(StandardMaterial {
                base_color_texture: Some(picture.clone()),
                unlit: look.kind == ShaderKind::Glass,
                ..default()
            }),
            None if look.kind == ShaderKind::Glass => continue,
            None => plain
                .get_or_insert_with(|| {
                    materials.add(StandardMaterial { perceptual_roughness: 0.9, ..default() })
                })
                .clone(),
        };
        let material = MeshMaterial3d(material);
        commands.entity(entity).insert(Dressed).insert_if(material.clone(), || copies.is_none());
        // Stock Bevy draws instances of the entities that share a mesh and a material.
        for placement in copies.iter().flat_map(|copies| copies.0.iter()) {
            let copy = commands.spawn((placement.pose, material.clone(), ChildOf(entity))).id();
            commands
                .entity(entity)
                .clone_components::<(Mesh3d, RenderLayers, VisibilityRange)>(copy);
        }
    }
}

fn light(
    night: Res<Night>,
    mut lights: Query<(&Slot, &mut SpotLight, &mut Transform, &mut Visibility)>,
) {
    for (slot, mut light, mut pose, mut visibility) in &mut lights {
        let lamp = night.scene.lamps[slot.0];
        let power = lamp.color.truncate().max_element();
        *visibility = if power > 0.0 { Visibility::Inherited } else { Visibility::Hidden };
        (light.intensity, light.color) =
            (power * LUMENS, LinearRgba::from_vec3(lamp.color.truncate() / power.max(1.0)).into());
        light.range = power.sqrt().clamp(1.0, 60.0) * 2.0;
        *pose = Transform::from_translation(lamp.at.truncate())
            .looking_to(lamp.way.truncate(), lamp.up.truncate());
    }
}

fn fog(
    mut commands: Commands,
    night: Res<Night>,
    mut cameras: Query<(Entity, &CameraRole, &mut Camera)>,
) {
    for (entity, role, mut camera) in &mut cameras {
        camera.is_active &= *role != CameraRole::Shadow;
        commands.entity(entity).insert(DistanceFog {
            color: Color::BLACK,
            falloff: FogFalloff::Linear { start: 0.0, end: night.scene.air.y },
            ..default()
        });
    }
}
