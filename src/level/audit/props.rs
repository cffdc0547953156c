//! Warns of props that found no room, that are never shown, or that are built into each other.

use bevy::math::Vec2;
use rstar::{
    RTree, RTreeObject,
    primitives::{GeomWithData, Rectangle},
};

use crate::{
    files::Problems,
    level::{Level, Obstacle, PlacedProp, loaded_file::LoadedFile},
    units::right_of,
};

/// A solid box counts as a building if it is at least this many metres wide, deep and high.
const MIN_BUILDING_SIZE: f32 = 3.0;
/// How many metres buildings may overlap without a warning, as they do in a terrace.
const SHARED_WALL: f32 = 1.0;

pub fn check(level: &Level, file: &LoadedFile, problems: &mut Problems) {
    check_unplaced(level, file, problems);
    check_never_shown(level, file, problems);
    check_overlapping_buildings(level, file, problems);
}

fn check_unplaced(level: &Level, file: &LoadedFile, problems: &mut Problems) {
    // After an error, a prop may be missing because it is invalid rather than for lack of room, so
    // every entry then counts as placed.
    let mut placed = vec![problems.has_errors(); level.file.prop.len()];
    for entry in level.scenery.iter().filter_map(|prop| prop.entry) {
        placed[entry as usize] = true;
    }
    for i in (0..placed.len()).filter(|i| !placed[*i] && level.file.prop[*i].count != Some(0)) {
        let help = "rows and scatters stay on the map and off the roads: move this one";
        file.warn(&format!("/prop/{i}"), "none of these props found room", help, problems);
    }
}

fn check_never_shown(level: &Level, file: &LoadedFile, problems: &mut Problems) {
    let mut still_hidden = level.hidden;
    for group in level.trigger_effects.iter().flat_map(|effects| &effects.show) {
        still_hidden.set(*group, false);
    }
    for (index, prop) in level.file.prop.iter().enumerate() {
        if prop.hidden && still_hidden.hides(level.prop_groups[index]) {
            let help = "put its `name` in a trigger's `show`";
            file.warn(&format!("/prop/{index}/hidden"), "nothing shows this prop", help, problems);
        }
    }
}

/// One building-sized box of a placed prop.
struct Building<'a> {
    placed: &'a PlacedProp,
    walls: Obstacle,
}

/// Props that are hidden at the start are left out, since they often replace others.
fn check_overlapping_buildings(level: &Level, file: &LoadedFile, problems: &mut Problems) {
    let is_building = |walls: &Obstacle| {
        let smallest_side = (walls.half_size.min_element() * 2.0).min(walls.top - walls.bottom);
        !walls.round && smallest_side >= MIN_BUILDING_SIZE
    };
    let standing = level.scenery.iter().filter(|placed| {
        level.prop_entry(placed).is_some_and(|entry| entry.is_solid())
            && !level.hidden.hides(level.group(placed))
    });
    let buildings = standing.flat_map(|placed| {
        let boxes = placed.obstacles(level.prop_kind(placed.kind), None).filter(is_building);
        boxes.take(1).map(move |walls| Building { placed, walls })
    });
    let indexed = buildings.map(|building| {
        let bounds = building.walls.bounds();
        GeomWithData::new(
            Rectangle::from_corners(bounds.min.to_array(), bounds.max.to_array()),
            building,
        )
    });
    let index = RTree::bulk_load(indexed.collect());
    let mut warned = vec![false; level.file.prop.len()];
    for indexed in &index {
        let Building { placed, walls } = &indexed.data;
        let Some(entry) = placed.entry.filter(|entry| !warned[*entry as usize]) else { continue };
        let mut near = index.locate_in_envelope_intersecting(indexed.envelope());
        // Of each pair, the later in the file is blamed.
        let earlier = near.find(|other| {
            !std::ptr::eq(other.data.placed, *placed)
                && other.data.placed.entry <= placed.entry
                && overlap(walls, &other.data.walls)
        });
        if let Some(other) = earlier {
            warned[entry as usize] = true;
            // Adding 0.0 turns -0.0 into 0.0, so that it prints without a sign.
            let message = format!(
                "this `{}` overlaps the `{}` at [{:.0}, {:.0}]",
                level.prop_kind(placed.kind).name,
                level.prop_kind(other.data.placed.kind).name,
                other.data.walls.at.x.round() + 0.0,
                other.data.walls.at.y.round() + 0.0
            );
            file.warn(&format!("/prop/{entry}"), message, "move them apart", problems);
        }
    }
}

/// Whether two boxes overlap by more than a shared wall along every separating axis.
fn overlap(one: &Obstacle, other: &Obstacle) -> bool {
    let half_extent = |walls: &Obstacle, axis: Vec2| {
        right_of(walls.facing).dot(axis).abs() * walls.half_size.x
            + walls.facing.dot(axis).abs() * walls.half_size.y
    };
    let depth = |axis| {
        half_extent(one, axis) + half_extent(other, axis) - (one.at - other.at).dot(axis).abs()
    };
    let axes = [one.facing, one.facing.perp(), other.facing, other.facing.perp()];
    // A box extends a metre below its foot, so one that stands on another overlaps it by that much.
    let shared_height = one.top.min(other.top) - one.bottom.max(other.bottom);
    shared_height > 2.0 * SHARED_WALL && axes.into_iter().all(|axis| depth(axis) > SHARED_WALL)
}
