//! The land, built in square chunks round the camera and dropped again behind it.

mod builder;
mod cache;
mod chunk;
mod fixtures;
mod model;
mod props;
mod reflectors;
mod roads;
mod scenery;
mod shapes;
mod sky;
mod terrain;
mod undergrowth;

use bevy::{platform::collections::HashMap, prelude::*};

use builder::{ChunkBuilder, Switched};
pub use sky::RainOnly;

use super::{MainCamera, RenderState, Scenery, ViewOptions, ViewSystems, lamps::GlowQuad};
use crate::{
    level::CELL,
    units::{Place, place, world},
};

/// Cells along a chunk's side, and metres.
const CELLS: i32 = 10;
const CHUNK: f32 = CELLS as f32 * CELL;
/// From a chunk's middle to the furthest that anything in it reaches.
const CHUNK_RADIUS: f32 = CHUNK * 0.75;
/// Metres past the furthest that can be seen, up to which a chunk's middle may lie and be kept.
const KEPT_BEYOND_SIGHT: f32 = CHUNK_RADIUS + CHUNK * 1.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct ChunkId(IVec2);

impl ChunkId {
    fn of(at: Place) -> Self {
        Self((at / CHUNK).floor().as_ivec2())
    }

    fn bounds(self) -> Rect {
        Rect::from_corners(self.0.as_vec2() * CHUNK, (self.0 + 1).as_vec2() * CHUNK)
    }
}

#[derive(Resource)]
struct Land {
    /// The indices of the level's scenery in each chunk.
    scenery: HashMap<ChunkId, Vec<u32>>,
    built: HashMap<ChunkId, Entity>,
    shared: chunk::SharedMeshes,
}

/// Metres at which the world is lost in the haze. Lamps show from further off.
pub fn furthest(render_state: &RenderState, options: &ViewOptions) -> f32 {
    (render_state.snapshot.weather.visibility * 0.6).clamp(20.0, options.quality.furthest())
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (survey, sky::build, reflectors::build).in_set(ViewSystems::Build))
        .add_systems(
            Update,
            (stream, distance_cull, switch, animate, sky::weather)
                .chain()
                .in_set(ViewSystems::Stream),
        )
        .add_systems(
            PostUpdate,
            reflectors::update_pool_material.after(crate::mirror::MirrorSystems::Cameras),
        );
}

fn survey(mut commands: Commands, render_state: Res<RenderState>) {
    let mut scenery = HashMap::<_, Vec<_>>::new();
    for (placed, index) in render_state.level().scenery.iter().zip(0..) {
        scenery.entry(ChunkId::of(place(placed.at))).or_default().push(index);
    }
    commands.insert_resource(Land { scenery, built: default(), shared: default() });
}

/// Builds at once all that can be seen, and one more chunk a frame from the ring beyond that, so
/// that driving never has to wait for several.
fn stream(
    mut commands: Commands,
    (render_state, options, glows): (Res<RenderState>, Res<ViewOptions>, Res<GlowQuad>),
    camera: Single<&Transform, With<MainCamera>>,
    land: ResMut<Land>,
    (mut meshes, mut images): (ResMut<Assets<Mesh>>, ResMut<Assets<Image>>),
) {
    let Land { scenery, built, shared } = land.into_inner();
    let eye = place(camera.translation);
    let far = furthest(&render_state, &options);
    let needed = far + CHUNK_RADIUS;
    let distance = |id: &ChunkId| id.bounds().center().distance(eye);
    for (_, chunk) in built.extract_if(|id, _| distance(id) > far + KEPT_BEYOND_SIGHT) {
        commands.entity(chunk).despawn();
    }
    let (middle, reach) = (ChunkId::of(eye).0, (needed / CHUNK) as i32 + 2);
    let around =
        (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| ChunkId(middle + ivec2(x, y))));
    let mut missing: Vec<_> = around
        .filter(|id| distance(id) < needed + CHUNK * 0.75 && !built.contains_key(id))
        .collect();
    missing.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    missing.truncate(missing.partition_point(|id| distance(id) < needed).max(1));
    for id in missing {
        let middle = id.bounds().center();
        let origin = world(middle, render_state.level().ground.height(middle));
        let root = commands.spawn((Scenery, Transform::from_translation(origin))).id();
        let builder = ChunkBuilder {
            level: render_state.level(),
            quality: options.quality,
            commands: &mut commands,
            meshes: &mut meshes,
            images: &mut images,
            root,
            origin,
            in_use: default(),
        };
        chunk::build(builder, id, scenery.get(&id).map_or(&[], Vec::as_slice), shared, &glows);
        built.insert(id, root);
    }
}

fn animate(render_state: Res<RenderState>, land: Res<Land>, mut meshes: ResMut<Assets<Mesh>>) {
    land.shared.fixtures.animate(render_state.level(), render_state.seconds, &mut meshes);
}

/// Hides the chunks that are wholly lost in the haze: Bevy does not cull by the far plane.
fn distance_cull(
    render_state: Res<RenderState>,
    options: Res<ViewOptions>,
    camera: Single<&Transform, With<MainCamera>>,
    land: Res<Land>,
    mut chunks: Query<&mut Visibility>,
) {
    let (eye, far) = (place(camera.translation), furthest(&render_state, &options));
    for (id, chunk) in &land.built {
        let lost = eye.clamp(id.bounds().min, id.bounds().max).distance(eye) > far;
        if let Ok(mut visibility) = chunks.get_mut(*chunk) {
            visibility.set_if_neq(if lost { Visibility::Hidden } else { Visibility::Inherited });
        }
    }
}

fn switch(render_state: Res<RenderState>, mut switched: Query<(&Switched, &mut Visibility)>) {
    for (group, mut visibility) in &mut switched {
        visibility.set_if_neq(if render_state.snapshot.hidden.hides(Some(group.0)) {
            Visibility::Hidden
        } else {
            Visibility::Inherited
        });
    }
}
