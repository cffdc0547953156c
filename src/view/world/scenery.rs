//! One chunk's trees, props and undergrowth.
//!
//! A software renderer is quickest with few meshes, whose unseen triangles can be left out, so props
//! are merged into the chunk's own meshes. That takes memory for every copy, so those that would take
//! the chunk past its budget are drawn as instances of one shared mesh.

use std::{
    collections::{BTreeMap, BTreeSet},
    f32::consts::PI,
    sync::Arc,
};

use bevy::{camera::visibility::RenderLayers, prelude::*};

use super::{
    CHUNK, ChunkId, KEPT_BEYOND_SIGHT,
    builder::{ChunkBuilder, Showing},
    props::{self, PropMesh, Props},
    reflectors::in_a_room,
    shapes::Detail,
    undergrowth,
};
use crate::{
    level::{Appearance, GroupId, PlacedProp, spec::Seen},
    units::place,
    view::{
        Quality, SHADOW_LAYER, layers,
        mesh_builder::MeshBuilder,
        night::{Copies, Placement, ShaderKind},
    },
};

/// The most vertices of merged props, in all chunks round the camera together.
const MERGED_VERTICES: f32 = 1_500_000.0;
/// Metres from a road within which a tree shows in the far part of a mirror.
const ROADSIDE: f32 = 14.0;

/// The ways in which a prop is drawn, each for some cameras and distances.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Usage {
    Undergrowth,
    Near,
    Far,
    /// In the far part of a mirror.
    Roadside,
    /// Only as its twin, in a duplicate room.
    Twin,
}

/// Props that the same cameras see at the same times.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Batch {
    usage: Usage,
    seen: Seen,
    group: Option<GroupId>,
}

impl Batch {
    fn showings(self, quality: Quality) -> Vec<Showing> {
        let (detail, mirror_detail) = (quality.detail(), quality.mirror_detail());
        let direct = (self.seen != Seen::Mirror).then(|| layers(Seen::Direct));
        let mirrored = (self.seen != Seen::Direct).then(|| Showing::on(layers(Seen::Mirror)));
        let showings = match self.usage {
            Usage::Undergrowth => {
                vec![
                    direct.map(|it| Showing::on(it).within(detail).twinned(quality > Quality::Low)),
                ]
            }
            Usage::Near => vec![direct.map(|it| Showing::on(it.with(SHADOW_LAYER)).within(detail))],
            Usage::Far => vec![
                direct.map(|it| Showing::on(it).beyond(detail)),
                mirrored.map(|it| it.within(mirror_detail)),
            ],
            Usage::Roadside => vec![mirrored.map(|it| it.beyond(mirror_detail))],
            Usage::Twin => vec![Some(Showing::on(RenderLayers::none()).twinned(true))],
        };
        showings.into_iter().flatten().map(|showing| showing.in_group(self.group)).collect()
    }
}

/// One prop in one of its usages.
struct Planted {
    batch: Batch,
    appearance: Appearance,
    detail: Detail,
    mesh: Arc<PropMesh>,
    placement: Placement,
}

pub fn build(chunk: &mut ChunkBuilder, id: ChunkId, scenery: &[u32], props: &mut Props) {
    let level = chunk.level;
    let mut planted = Vec::new();
    for plant in undergrowth::grow(level, id, chunk.quality) {
        planted.push(plant_as(Usage::Undergrowth, Detail::Near, &plant, chunk, props));
    }
    for placed in scenery.iter().map(|index| &level.scenery[*index as usize]) {
        plant(placed, chunk, props, &mut planted);
    }
    planted.retain(|it| !it.mesh.sculpt.is_empty());

    let instanced = over_budget(&planted, chunk.quality);
    let mut merged = BTreeMap::<Batch, MeshBuilder>::new();
    let mut copies = BTreeMap::new();
    for Planted { batch, appearance, detail, mesh, placement } in planted {
        if instanced.contains(&appearance) {
            let key = (batch, appearance, detail);
            copies.entry(key).or_insert_with(|| (mesh, Vec::new())).1.push(placement);
        } else {
            merged.entry(batch).or_default().add(&mesh.sculpt, placement.pose, placement.tint);
        }
    }
    for index in scenery.iter().map(|index| *index as usize) {
        let placed = &level.scenery[index];
        if placed.follows {
            let near = merged.entry(batch_of(Usage::Near, placed, chunk)).or_default();
            props::wires(level, &level.scenery[index - 1], placed, chunk.origin, near);
        }
    }
    for (batch, sculpt) in merged {
        chunk.show(&sculpt, ShaderKind::Solid, &batch.showings(chunk.quality));
    }
    for ((batch, ..), (mesh, placements)) in copies {
        let drawn = mesh.drawn(chunk.meshes);
        chunk.show_copies(drawn, &Copies(placements.into()), &batch.showings(chunk.quality));
    }
}

fn batch_of(usage: Usage, placed: &PlacedProp, chunk: &ChunkBuilder) -> Batch {
    let seen = chunk.level.entry(placed).map_or(Seen::Both, |entry| entry.seen);
    Batch { usage, seen, group: chunk.level.group(placed) }
}

fn plant_as(
    usage: Usage,
    detail: Detail,
    placed: &PlacedProp,
    chunk: &mut ChunkBuilder,
    props: &mut Props,
) -> Planted {
    let appearance = chunk.level.appearance(placed);
    Planted {
        batch: batch_of(usage, placed, chunk),
        appearance,
        detail,
        mesh: props.mesh(chunk.level, appearance, detail, &mut chunk.in_use),
        placement: props::placement(placed, chunk.origin),
    }
}

/// Adds a tree or prop in each usage that it needs.
fn plant(
    placed: &PlacedProp,
    chunk: &mut ChunkBuilder,
    props: &mut Props,
    into: &mut Vec<Planted>,
) {
    let level = chunk.level;
    let entry = level.entry(placed);
    into.push(plant_as(Usage::Near, Detail::Near, placed, chunk, props));
    into.push(plant_as(Usage::Far, Detail::Far, placed, chunk, props));
    if entry.is_some() || level.ground.verge(&level.roads, place(placed.at)) < ROADSIDE {
        into.push(plant_as(Usage::Roadside, Detail::Far, placed, chunk, props));
    }
    if !level.file.mirror.is_empty() && entry.is_none_or(|entry| entry.seen != Seen::Direct) {
        let is_simple = entry.is_none() && chunk.quality == Quality::Low;
        let detail = if is_simple { Detail::Far } else { Detail::Near };
        let twin = plant_as(Usage::Twin, detail, placed, chunk, props);
        if in_a_room(level, twin.placement.bounds(&twin.mesh.bounds), chunk.origin) {
            into.push(twin);
        }
    }
}

/// The appearances that must be drawn as instances: the costliest, until the rest fit the budget.
fn over_budget(planted: &[Planted], quality: Quality) -> BTreeSet<Appearance> {
    let reach = (quality.furthest() + KEPT_BEYOND_SIGHT) / CHUNK;
    let budget = (MERGED_VERTICES / (PI * reach * reach)) as usize;
    let mut vertices = BTreeMap::<Appearance, usize>::new();
    for it in planted {
        *vertices.entry(it.appearance).or_default() += it.mesh.sculpt.vertices.len();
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
