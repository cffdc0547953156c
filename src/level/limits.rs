//! Refuses a level that would take too much time or memory to build. The totals are estimated from
//! its file, before anything is allocated.

use bevy::math::Rect;

use super::{
    PropKind, PropKindId,
    ground::SHORE_WIDTH,
    loaded_file::LoadedFile,
    lookup::ResolvedNames,
    scenery::PropLayout,
    spec::{Area, LevelFile, PropEntry, RoadEntry},
};
use crate::files::Problem;

/// The length of all roads together, in metres.
pub const MAX_ROAD_LENGTH: f32 = 400_000.0;
/// The area of all roads together, in square metres.
const MAX_ROAD_AREA: f32 = 8e6;
/// The number of trees and props together.
const MAX_PLACED: f32 = 1_000_000.0;
/// The number of solid parts in all trees and props together.
const MAX_SOLIDS: f32 = 2_000_000.0;
/// The area of all patches together, in square metres.
const MAX_PATCH_AREA: f32 = 200e6;
/// The area of all pools' bounding rectangles together, shores included, in square metres.
const MAX_POOL_AREA: f32 = 10e6;
/// The number of corners in all outlines together.
const MAX_CORNERS: f32 = 50_000.0;
/// The sum of each scatter's count times its area's corners. Placing one prop tests a point against
/// every corner, and many times over if the area is thin.
const MAX_SCATTER_WORK: f32 = 20e6;

/// Adds up `amounts`, and blames the entry that takes the total past `limit`.
fn check_total(
    file: &LoadedFile,
    limit: f32,
    what: &str,
    amounts: impl Iterator<Item = (String, f32)>,
) -> Result<(), Problem> {
    let mut total = 0.0;
    for (path, amount) in amounts {
        total += amount;
        if total > limit {
            let message =
                format!("this brings the level to {total:.0} {what}; the limit is {limit:.0}");
            return Err(file
                .at(&path)
                .problem(message)
                .help("use less, or split the level in two"));
        }
    }
    Ok(())
}

/// For each entry of a table, the path of the `key` to blame and the amount that the entry adds.
fn per_entry<T>(
    table: &str,
    key: &str,
    entries: impl IntoIterator<Item = T>,
    amount: impl Fn(T) -> f32,
) -> impl Iterator<Item = (String, f32)> {
    entries
        .into_iter()
        .enumerate()
        .map(move |(i, entry)| (format!("/{table}/{i}/{key}"), amount(entry)))
}

/// The sum of the straight distances between a road's points. The curve is only a little longer.
fn road_length(road: &RoadEntry) -> f32 {
    let next_points = road.points.iter().skip(1).chain(road.points.first().filter(|_| road.closed));
    road.points.iter().zip(next_points).map(|(a, b)| a.place().distance(b.place())).sum()
}

fn corner_count(area: Option<&Area>) -> f32 {
    area.map_or(0.0, |area| area.0.len() as f32)
}

/// Fails with the first limit that the level exceeds.
pub(super) fn check(
    level: &LevelFile,
    bounds: Rect,
    kinds: &[PropKind],
    resolved: &ResolvedNames,
    file: &LoadedFile,
) -> Result<(), Problem> {
    let road_lengths: Vec<_> = level.road.iter().map(road_length).collect();
    check_roads(level, &road_lengths, file)?;
    check_areas(level, bounds, file)?;
    let counts = EntryCounts::estimate(level, bounds, resolved, &road_lengths);
    check_counts(level, &counts, file)?;
    check_solids(kinds, resolved, &counts, file)
}

fn check_roads(level: &LevelFile, lengths: &[f32], file: &LoadedFile) -> Result<(), Problem> {
    check_total(
        file,
        MAX_ROAD_LENGTH,
        "metres of road",
        per_entry("road", "points", lengths, |it| *it),
    )?;
    let roads = level.road.iter().zip(lengths);
    let areas = per_entry("road", "width", roads, |(road, length)| road.width * length);
    check_total(file, MAX_ROAD_AREA, "square metres of road", areas)
}

fn check_areas(level: &LevelFile, bounds: Rect, file: &LoadedFile) -> Result<(), Problem> {
    let corners = per_entry("patch", "area", &level.patch, |it| corner_count(Some(&it.area)))
        .chain(per_entry("forest", "area", &level.forest, |it| corner_count(Some(&it.area))))
        .chain(per_entry("pool", "area", &level.pool, |it| corner_count(Some(&it.area))))
        .chain(per_entry("prop", "area", &level.prop, |it| corner_count(it.area.as_ref())))
        .chain(per_entry("trigger", "area", &level.trigger, |it| corner_count(it.area.as_ref())));
    check_total(file, MAX_CORNERS, "corners of areas", corners)?;
    let patches = per_entry("patch", "area", &level.patch, |patch| patch.area.area_within(bounds));
    check_total(file, MAX_PATCH_AREA, "square metres of patches", patches)?;
    let pools = per_entry("pool", "area", &level.pool, |pool| {
        pool.area.bounds().inflate(SHORE_WIDTH).size().element_product()
    });
    check_total(file, MAX_POOL_AREA, "square metres round pools", pools)
}

/// Roughly how many copies each `[[forest]]` and each `[[prop]]` entry places.
struct EntryCounts {
    trees: Vec<f32>,
    props: Vec<f32>,
}

impl EntryCounts {
    fn estimate(
        level: &LevelFile,
        bounds: Rect,
        resolved: &ResolvedNames,
        road_lengths: &[f32],
    ) -> Self {
        let trees = level
            .forest
            .iter()
            .map(|it| it.area.count_lattice_points(it.spacing(), bounds) as f32)
            .collect();
        let count = |(entry, layout): (&PropEntry, &Option<(PropKindId, PropLayout)>)| match *layout
        {
            Some((_, PropLayout::Scatter(_, count))) => count as f32,
            Some((_, PropLayout::Row { road, spacing })) => {
                let whole = road_lengths[road];
                let covered = entry.along.map_or(whole, |[from, to]| (to - from).clamp(0.0, whole));
                covered / spacing + 1.0
            }
            _ => 1.0,
        };
        Self { trees, props: level.prop.iter().zip(&resolved.props).map(count).collect() }
    }
}

fn check_counts(level: &LevelFile, counts: &EntryCounts, file: &LoadedFile) -> Result<(), Problem> {
    let trees = per_entry("forest", "density", &counts.trees, |count| *count);
    let props = per_entry("prop", "count", &counts.props, |count| *count);
    check_total(file, MAX_PLACED, "trees and props", trees.chain(props))?;
    let work = per_entry("prop", "count", level.prop.iter().zip(&counts.props), |(prop, count)| {
        count * corner_count(prop.area.as_ref())
    });
    check_total(file, MAX_SCATTER_WORK, "scattered props times their areas' corners", work)
}

fn check_solids(
    kinds: &[PropKind],
    resolved: &ResolvedNames,
    counts: &EntryCounts,
    file: &LoadedFile,
) -> Result<(), Problem> {
    let solids = |id: &PropKindId| {
        let kind = &kinds[usize::from(id.0)];
        let meshes = kind.model.iter().filter(|_| kind.spec.solid).map(|model| model.boxes.len());
        (kind.spec.part.iter().filter(|part| part.solid).count() + meshes.sum::<usize>()) as f32
    };
    let forests = resolved.trees.iter().zip(&counts.trees);
    let in_trees = per_entry("forest", "density", forests, |(kinds, count)| {
        count * kinds.iter().map(solids).fold(0.0, f32::max)
    });
    let props = resolved.props.iter().zip(&counts.props);
    let in_props = per_entry("prop", "count", props, |(prop, count)| {
        count * prop.map_or(0.0, |(kind, _)| solids(&kind))
    });
    check_total(file, MAX_SOLIDS, "solid parts", in_trees.chain(in_props))
}
