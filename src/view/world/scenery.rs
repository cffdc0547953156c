//! Spawns one chunk's trees, props and undergrowth.
//!
//! A software renderer is quickest with a few meshes whose unseen triangles can be culled, so props
//! are merged into the chunk's own meshes. That takes memory for every copy, so those that would
//! take the chunk past its budget are drawn as instances of a shared mesh instead.

use std::{
    collections::{BTreeMap, BTreeSet},
    f32::consts::PI,
    sync::Arc,
};

use bevy::{camera::visibility::RenderLayers, prelude::*};

use super::{
    builder::{ChunkBuilder, DrawRule},
    chunk_id::{CHUNK_SIZE, ChunkId, DESPAWN_MARGIN},
    props::{self, PropMesh, PropMeshes},
    reflectors::is_in_a_room,
    shapes::Detail,
    undergrowth,
};
use crate::{
    level::{Appearance, GroupId, Level, PlacedProp, spec::PropVisibility},
    units::place,
    view::{
        Quality,
        mesh_builder::MeshBuilder,
        night::{Copies, Placement, ShaderKind},
        render_layers::{SHADOW_LAYER, layers},
    },
};

/// The budget of vertices for merged props, shared among all the chunks around the camera.
const MAX_MERGED_VERTICES: f32 = 1_500_000.0;
/// A tree within this many metres of a road shows in mirrors even beyond their detail distance.
const ROADSIDE_DISTANCE: f32 = 14.0;

/// The ways in which a prop is drawn. Each is for certain cameras and distances.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Usage {
    /// Seen directly, within the detail distance. Casts no shadow.
    Undergrowth,
    /// Seen directly, within the detail distance. Casts a shadow.
    Near,
    /// Seen directly beyond the detail distance, and in mirrors within theirs.
    Far,
    /// Seen in mirrors, beyond their detail distance.
    Roadside,
    /// Seen only as its twin, in a duplicate room.
    Twin,
}

/// Identifies props that the same cameras see at the same times, and that can therefore share a
/// mesh.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Batch {
    usage: Usage,
    seen: PropVisibility,
    group: Option<GroupId>,
}

impl Batch {
    fn new(usage: Usage, placed: &PlacedProp, level: &Level) -> Self {
        let seen = level.prop_entry(placed).map_or(PropVisibility::Both, |entry| entry.seen);
        Self { usage, seen, group: level.group(placed) }
    }

    fn draw_rules(self, quality: Quality) -> Vec<DrawRule> {
        let detail = quality.detail_distance();
        let mirror_detail = quality.mirror_detail_distance();
        let direct = (self.seen != PropVisibility::Mirror).then(|| layers(PropVisibility::Direct));
        let mirrored = (self.seen != PropVisibility::Direct)
            .then(|| DrawRule::on(layers(PropVisibility::Mirror)));
        let rules = match self.usage {
            Usage::Undergrowth => {
                let has_twin = quality > Quality::Low;
                vec![direct.map(|it| DrawRule::on(it).within(detail).with_twin(has_twin))]
            }
            Usage::Near => {
                vec![direct.map(|it| DrawRule::on(it.with(SHADOW_LAYER)).within(detail))]
            }
            Usage::Far => vec![
                direct.map(|it| DrawRule::on(it).beyond(detail)),
                mirrored.map(|it| it.within(mirror_detail)),
            ],
            Usage::Roadside => vec![mirrored.map(|it| it.beyond(mirror_detail))],
            Usage::Twin => vec![Some(DrawRule::on(RenderLayers::none()).with_twin(true))],
        };
        rules.into_iter().flatten().map(|rule| rule.in_group(self.group)).collect()
    }
}

/// One prop in one of its usages.
struct PropDraw {
    batch: Batch,
    appearance: Appearance,
    detail: Detail,
    mesh: Arc<PropMesh>,
    placement: Placement,
}

impl PropDraw {
    fn new(
        usage: Usage,
        detail: Detail,
        placed: &PlacedProp,
        chunk: &mut ChunkBuilder,
        meshes: &mut PropMeshes,
    ) -> Self {
        let appearance = chunk.level.appearance(placed);
        Self {
            batch: Batch::new(usage, placed, chunk.level),
            appearance,
            detail,
            mesh: meshes.get_or_build(chunk.level, appearance, detail, &mut chunk.in_use),
            placement: props::placement(placed, chunk.origin),
        }
    }
}

/// `scenery` holds the indices of the level's trees and props that stand in the chunk.
pub fn spawn_scenery(
    chunk: &mut ChunkBuilder,
    id: ChunkId,
    scenery: &[u32],
    meshes: &mut PropMeshes,
) {
    let level = chunk.level;
    let mut draws = Vec::new();
    for plant in undergrowth::scatter(level, id, chunk.quality) {
        draws.push(PropDraw::new(Usage::Undergrowth, Detail::Near, &plant, chunk, meshes));
    }
    for index in scenery {
        add_draws(&mut draws, &level.scenery[*index as usize], chunk, meshes);
    }
    draws.retain(|draw| !draw.mesh.geometry.is_empty());

    let too_costly = over_budget(&draws, chunk.quality);
    let mut merged = BTreeMap::<Batch, MeshBuilder>::new();
    let mut instanced = BTreeMap::new();
    for PropDraw { batch, appearance, detail, mesh, placement } in draws {
        if too_costly.contains(&appearance) {
            let (_, placements) =
                instanced.entry((batch, appearance, detail)).or_insert_with(|| (mesh, Vec::new()));
            placements.push(placement);
        } else {
            merged.entry(batch).or_default().add(&mesh.geometry, placement.pose, placement.tint);
        }
    }
    merge_wires(&mut merged, scenery, chunk);

    for (batch, geometry) in merged {
        chunk.spawn_mesh(&geometry, ShaderKind::Solid, &batch.draw_rules(chunk.quality));
    }
    for ((batch, ..), (mesh, placements)) in instanced {
        let bundle = mesh.bundle(chunk.meshes);
        chunk.spawn_copies(bundle, &Copies(placements.into()), &batch.draw_rules(chunk.quality));
    }
}

/// Adds a draw for each usage that a tree or prop needs.
fn add_draws(
    draws: &mut Vec<PropDraw>,
    placed: &PlacedProp,
    chunk: &mut ChunkBuilder,
    meshes: &mut PropMeshes,
) {
    let level = chunk.level;
    // Only a prop that the level's file lists has an entry. Scattered trees do not.
    let entry = level.prop_entry(placed);
    draws.push(PropDraw::new(Usage::Near, Detail::Near, placed, chunk, meshes));
    draws.push(PropDraw::new(Usage::Far, Detail::Far, placed, chunk, meshes));
    if entry.is_some() || level.ground.verge(&level.roads, place(placed.at)) < ROADSIDE_DISTANCE {
        draws.push(PropDraw::new(Usage::Roadside, Detail::Far, placed, chunk, meshes));
    }
    if !level.file.mirror.is_empty()
        && entry.is_none_or(|entry| entry.seen != PropVisibility::Direct)
    {
        let is_coarse = entry.is_none() && chunk.quality == Quality::Low;
        let detail = if is_coarse { Detail::Far } else { Detail::Near };
        let twin = PropDraw::new(Usage::Twin, detail, placed, chunk, meshes);
        if is_in_a_room(level, twin.placement.bounds(&twin.mesh.bounds), chunk.origin) {
            draws.push(twin);
        }
    }
}

/// Adds the wires from each pole in the chunk back to the pole before it.
fn merge_wires(merged: &mut BTreeMap<Batch, MeshBuilder>, scenery: &[u32], chunk: &ChunkBuilder) {
    let level = chunk.level;
    for index in scenery.iter().map(|index| *index as usize) {
        let placed = &level.scenery[index];
        if placed.continues_row {
            let mesh = merged.entry(Batch::new(Usage::Near, placed, level)).or_default();
            props::add_wires(mesh, level, &level.scenery[index - 1], placed, chunk.origin);
        }
    }
}

/// The appearances that must be drawn as instances: the costliest ones, until the rest fit the
/// chunk's share of [`MAX_MERGED_VERTICES`].
fn over_budget(draws: &[PropDraw], quality: Quality) -> BTreeSet<Appearance> {
    let radius_in_chunks = (quality.max_draw_distance() + DESPAWN_MARGIN) / CHUNK_SIZE;
    let budget = (MAX_MERGED_VERTICES / (PI * radius_in_chunks * radius_in_chunks)) as usize;
    let mut vertices = BTreeMap::<Appearance, usize>::new();
    for draw in draws {
        *vertices.entry(draw.appearance).or_default() += draw.mesh.geometry.vertices.len();
    }
    let mut cheapest_first: Vec<_> = vertices.into_iter().collect();
    cheapest_first.sort_by_key(|(_, vertices)| *vertices);
    let mut total = 0;
    let fits = |(_, vertices): &(Appearance, usize)| {
        total += vertices;
        total <= budget
    };
    cheapest_first.into_iter().skip_while(fits).map(|(appearance, _)| appearance).collect()
}
