//! The meshes of the sky and the rain, which their shaders place round each camera.

use bevy::{camera::visibility::NoFrustumCulling, prelude::*};
use rand::RngExt;

use crate::{
    level::spec::Seen,
    mirror::NoTwin,
    units::Seed,
    view::{
        RenderState, Scenery, ViewOptions, layers,
        mesh_builder::{MeshBuilder, SurfaceStyle},
        night::ShaderKind,
    },
};

/// Streaks in full rain at low quality.
const DROPS: u32 = 1100;

/// Drawn only in the rain.
#[derive(Component)]
pub struct RainOnly;

/// A grid from -1 to 1.
pub(super) fn screen(cells: UVec2) -> MeshBuilder {
    let row = |y: u32| {
        (0..=cells.x)
            .map(|x| (uvec2(x, y).as_vec2() / cells.as_vec2() * 2.0 - 1.0).extend(0.0))
            .collect()
    };
    let mut grid = MeshBuilder::default();
    grid.skin(&(0..=cells.y).map(row).collect::<Vec<_>>(), false, |_, _| SurfaceStyle::default());
    grid
}

pub fn build(mut commands: Commands, options: Res<ViewOptions>, mut meshes: ResMut<Assets<Mesh>>) {
    for (cells, seen) in [(uvec2(32, 18), Seen::Direct), (uvec2(12, 6), Seen::Mirror)] {
        commands.spawn((
            Scenery,
            screen(cells).drawn(&mut meshes, ShaderKind::Sky),
            layers(seen),
            NoFrustumCulling,
            NoTwin,
        ));
    }
    let (mut rain, mut rng) = (MeshBuilder::default(), Seed(0).rng("rain", 0));
    for _ in 0..DROPS * (1 + options.quality as u32) {
        // Its glow holds the rain at which it starts to fall.
        let (at, finish) = (
            Vec3::from(rng.random::<[f32; 3]>()),
            SurfaceStyle { glow: rng.random(), ..default() },
        );
        rain.panel(Transform::from_translation(at), Vec2::ZERO, finish);
    }
    rain.vertices.iter_mut().for_each(|corner| corner.uv = corner.uv * 2.0 - 1.0);
    commands.spawn((
        Scenery,
        rain.drawn(&mut meshes, ShaderKind::Rain),
        RainOnly,
        NoFrustumCulling,
        NoTwin,
    ));
}

pub fn weather(render_state: Res<RenderState>, mut wet: Query<&mut Visibility, With<RainOnly>>) {
    let raining = render_state.snapshot.weather.rain > 0.0;
    for mut visibility in &mut wet {
        visibility.set_if_neq(if raining { Visibility::Inherited } else { Visibility::Hidden });
    }
}
