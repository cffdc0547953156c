//! Spawns and despawns chunks as the camera moves, and updates those that exist each frame.

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    builder::{ChunkBuilder, InGroup},
    chunk::{SharedMeshes, build_chunk},
    chunk_id::{CHUNK_RADIUS, CHUNK_SIZE, ChunkId, DESPAWN_MARGIN},
};
use crate::{
    sim::{BrokenProp, BrokenProps},
    units::{Place, place, world},
    view::{
        MainCamera, RenderState, ViewOptions,
        glow::GlowQuad,
        scene::{DespawnWithScene, visible_if},
    },
};

/// The width in metres of the ring beyond the visible chunks, in which chunks are built in advance.
const PREFETCH_MARGIN: f32 = CHUNK_SIZE * 0.75;

#[derive(Resource)]
pub struct Chunks {
    /// For each chunk, the indices of the level's scenery that stands in it.
    scenery: HashMap<ChunkId, Vec<u32>>,
    /// The root entity of each chunk that exists.
    spawned: HashMap<ChunkId, Entity>,
    shared: SharedMeshes,
    /// The props that were broken when those were built.
    broken: BrokenProps,
}

/// Starts a scene with no chunks, and sorts the level's scenery by chunk.
pub fn init_chunks(mut commands: Commands, render_state: Res<RenderState>) {
    let mut scenery = HashMap::<_, Vec<_>>::new();
    for (placed, index) in render_state.level().scenery.iter().zip(0..) {
        scenery.entry(ChunkId::containing(place(placed.at))).or_default().push(index);
    }
    commands.insert_resource(Chunks {
        scenery,
        spawned: default(),
        shared: default(),
        broken: default(),
    });
}

/// Despawns each chunk in which a prop has broken, or stands again because a replay has gone back.
/// [`stream_chunks`] builds it anew in the same frame.
pub fn despawn_changed_chunks(
    mut commands: Commands,
    render_state: Res<RenderState>,
    mut chunks: ResMut<Chunks>,
) {
    let broken = &render_state.snapshot.broken;
    if *broken == chunks.broken {
        return;
    }
    let before = std::mem::replace(&mut chunks.broken, broken.clone());
    let has_changed =
        |prop: &&BrokenProp| broken.all().contains(prop) != before.all().contains(prop);
    for prop in broken.all().iter().chain(before.all()).filter(has_changed) {
        let at = place(render_state.level().scenery[prop.index as usize].at);
        if let Some(root) = chunks.spawned.remove(&ChunkId::containing(at)) {
            commands.entity(root).despawn();
        }
    }
}

pub fn stream_chunks(
    mut commands: Commands,
    render_state: Res<RenderState>,
    options: Res<ViewOptions>,
    glows: Res<GlowQuad>,
    camera: Single<&Transform, With<MainCamera>>,
    chunks: ResMut<Chunks>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
) {
    let Chunks { scenery, spawned, shared, broken } = chunks.into_inner();
    let eye = place(camera.translation);
    let draw_distance = render_state.draw_distance(&options);
    for (_, root) in
        spawned.extract_if(|id, _| id.distance_from_centre(eye) > draw_distance + DESPAWN_MARGIN)
    {
        commands.entity(root).despawn();
    }
    for id in chunks_to_build(spawned, eye, draw_distance) {
        let centre = id.bounds().center();
        let origin = world(centre, render_state.level().ground.height(centre));
        let root = commands.spawn((DespawnWithScene, Transform::from_translation(origin))).id();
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
        build_chunk(
            builder,
            id,
            scenery.get(&id).map_or(&[], Vec::as_slice),
            broken,
            shared,
            &glows,
        );
        spawned.insert(id, root);
    }
}

/// The chunks to build in this frame, nearest first: all the missing ones that can be seen or, if
/// there are none, one from the ring beyond. Building ahead means that driving never has to wait
/// for several.
fn chunks_to_build(
    spawned: &HashMap<ChunkId, Entity>,
    eye: Place,
    draw_distance: f32,
) -> Vec<ChunkId> {
    let visible_within = draw_distance + CHUNK_RADIUS;
    let distance = |id: &ChunkId| id.distance_from_centre(eye);
    let centre = ChunkId::containing(eye).0;
    let reach = (visible_within / CHUNK_SIZE) as i32 + 2;
    let mut missing: Vec<_> = (-reach..=reach)
        .flat_map(|y| (-reach..=reach).map(move |x| ChunkId(centre + ivec2(x, y))))
        .filter(|id| distance(id) < visible_within + PREFETCH_MARGIN && !spawned.contains_key(id))
        .collect();
    missing.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    missing.truncate(missing.partition_point(|id| distance(id) < visible_within).max(1));
    missing
}

/// Hides the chunks that are wholly beyond the draw distance, as Bevy does not cull by the far
/// plane.
pub fn distance_cull(
    render_state: Res<RenderState>,
    options: Res<ViewOptions>,
    camera: Single<&Transform, With<MainCamera>>,
    chunks: Res<Chunks>,
    mut visibilities: Query<&mut Visibility>,
) {
    let eye = place(camera.translation);
    let draw_distance = render_state.draw_distance(&options);
    for (id, root) in &chunks.spawned {
        let is_too_far = eye.clamp(id.bounds().min, id.bounds().max).distance(eye) > draw_distance;
        if let Ok(mut visibility) = visibilities.get_mut(*root) {
            visibility.set_if_neq(visible_if(!is_too_far));
        }
    }
}

/// Hides the scenery of the groups that the snapshot says are hidden.
pub fn show_and_hide_groups(
    render_state: Res<RenderState>,
    mut members: Query<(&InGroup, &mut Visibility)>,
) {
    for (group, mut visibility) in &mut members {
        visibility.set_if_neq(visible_if(!render_state.snapshot.hidden.hides(Some(group.0))));
    }
}

pub fn animate_models(
    render_state: Res<RenderState>,
    chunks: Res<Chunks>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    chunks.shared.fixtures.animate(render_state.level(), render_state.seconds, &mut meshes);
}
