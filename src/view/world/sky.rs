//! Spawns the meshes of the sky and the rain. Their shaders position them around each camera.

use bevy::{camera::visibility::NoFrustumCulling, prelude::*};
use rand::RngExt;

use crate::{
    level::spec::PropVisibility,
    mirror::NoTwin,
    units::Seed,
    view::{
        Quality, RenderState, ViewOptions,
        mesh_builder::{MeshBuilder, SurfaceStyle},
        night::ShaderKind,
        render_layers::layers,
        scene::{DespawnWithScene, visible_if},
    },
};

/// The number of drops in full rain at low quality. Each higher quality adds as many again.
const DROPS: u32 = 1100;

/// Marks an entity that is drawn only while it rains.
#[derive(Component)]
pub struct RainOnly;

/// A grid from -1 to 1 in x and y, which `sky.wgsl` stretches over the viewport.
pub fn sky_grid(cells: UVec2) -> MeshBuilder {
    let row = |y: u32| {
        (0..=cells.x)
            .map(|x| (uvec2(x, y).as_vec2() / cells.as_vec2() * 2.0 - 1.0).extend(0.0))
            .collect()
    };
    let mut grid = MeshBuilder::default();
    grid.skin(&(0..=cells.y).map(row).collect::<Vec<_>>(), false, |_, _| SurfaceStyle::default());
    grid
}

/// A quad of zero size for each drop, at a random point in the unit cube. `rain.wgsl` stretches it
/// into a streak, using UVs that run from -1 to 1.
fn raindrops(quality: Quality) -> MeshBuilder {
    let mut rng = Seed(0).rng("rain", 0);
    let mut mesh = MeshBuilder::default();
    for _ in 0..DROPS * (1 + quality as u32) {
        let at = Vec3::from(rng.random::<[f32; 3]>());
        // A drop does not glow, so that field holds the amount of rain at which it starts to fall.
        let style = SurfaceStyle { glow: rng.random(), ..default() };
        mesh.panel(Transform::from_translation(at), Vec2::ZERO, style);
    }
    for vertex in &mut mesh.vertices {
        vertex.uv = vertex.uv * 2.0 - 1.0;
    }
    mesh
}

pub fn spawn_sky_and_rain(
    mut commands: Commands,
    options: Res<ViewOptions>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    for (cells, seen) in
        [(uvec2(32, 18), PropVisibility::Direct), (uvec2(12, 6), PropVisibility::Mirror)]
    {
        let sky = sky_grid(cells).to_bundle(&mut meshes, ShaderKind::Sky);
        commands.spawn((DespawnWithScene, sky, layers(seen), NoFrustumCulling, NoTwin));
    }
    let rain = raindrops(options.quality).to_bundle(&mut meshes, ShaderKind::Rain);
    commands.spawn((DespawnWithScene, rain, RainOnly, NoFrustumCulling, NoTwin));
}

pub fn show_and_hide_rain(
    render_state: Res<RenderState>,
    mut entities: Query<&mut Visibility, With<RainOnly>>,
) {
    let is_raining = render_state.snapshot.weather.rain > 0.0;
    for mut visibility in &mut entities {
        visibility.set_if_neq(visible_if(is_raining));
    }
}
