//! Refuses a level that asks for too much, from its file alone and before anything is allocated.

use bevy::math::Rect;

use super::{
    PropKind, PropKindId,
    ground::SHORE,
    loaded_file::LoadedFile,
    lookup::ResolvedNames,
    scenery::Layout,
    spec::{Area, LevelFile, PropEntry, RoadEntry},
};
use crate::files::Problem;

/// Metres, for all roads together.
pub const LONGEST_ROADS: f32 = 400_000.0;
/// Square metres, for all roads together.
const MOST_PAVING: f32 = 8e6;
/// Trees and props together.
const MOST_PLACED: f32 = 1_000_000.0;
/// Solid parts of all trees and props together.
const MOST_SOLIDS: f32 = 2_000_000.0;
/// Square metres, for all patches together and for all pools together.
const MOST_PATCHES: f32 = 200e6;
const MOST_POOLS: f32 = 10e6;
/// For all outlines together.
const MOST_CORNERS: f32 = 50_000.0;
/// Each scattered prop is held against each corner of its area, many times if that is thin.
const MOST_SCATTERING: f32 = 20e6;

/// Keeps a running total, and blames the entry which takes it past `most`.
fn limit(
    file: &LoadedFile,
    most: f32,
    what: &str,
    amounts: impl Iterator<Item = (String, f32)>,
) -> Result<(), Problem> {
    let mut total = 0.0;
    for (path, amount) in amounts {
        total += amount;
        if total > most {
            let message =
                format!("this brings the level to {total:.0} {what}; the limit is {most:.0}");
            return Err(file
                .at(&path)
                .problem(message)
                .help("use less, or split the level in two"));
        }
    }
    Ok(())
}

/// Each entry of a table as the path of its `key`, and its amount.
fn each<T>(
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

/// From point to point, which the curve exceeds by little.
fn length(road: &RoadEntry) -> f32 {
    let onward = road.points.iter().skip(1).chain(road.points.first().filter(|_| road.closed));
    road.points.iter().zip(onward).map(|(a, b)| a.place().distance(b.place())).sum()
}

pub(super) fn check(
    level: &LevelFile,
    bounds: Rect,
    kinds: &[PropKind],
    parts: &ResolvedNames,
    file: &LoadedFile,
) -> Result<(), Problem> {
    let lengths: Vec<_> = level.road.iter().map(length).collect();
    limit(file, LONGEST_ROADS, "metres of road", each("road", "points", &lengths, |it| *it))?;
    let paving =
        each("road", "width", level.road.iter().zip(&lengths), |(it, length)| it.width * length);
    limit(file, MOST_PAVING, "square metres of road", paving)?;

    let corners = |area: Option<&Area>| area.map_or(0.0, |area| area.0.len() as f32);
    let outlines = each("patch", "area", &level.patch, |it| corners(Some(&it.area)))
        .chain(each("forest", "area", &level.forest, |it| corners(Some(&it.area))))
        .chain(each("pool", "area", &level.pool, |it| corners(Some(&it.area))))
        .chain(each("prop", "area", &level.prop, |it| corners(it.area.as_ref())))
        .chain(each("trigger", "area", &level.trigger, |it| corners(it.area.as_ref())));
    limit(file, MOST_CORNERS, "corners of areas", outlines)?;
    let patches = each("patch", "area", &level.patch, |it| it.area.size_within(bounds));
    limit(file, MOST_PATCHES, "square metres of patches", patches)?;
    let pools = each("pool", "area", &level.pool, |it| {
        it.area.bounds().inflate(SHORE).size().element_product()
    });
    limit(file, MOST_POOLS, "square metres round pools", pools)?;

    let trees: Vec<_> =
        level.forest.iter().map(|it| it.area.count(it.spacing(), bounds) as f32).collect();
    let count = |(entry, layout): (&PropEntry, &Option<(PropKindId, Layout)>)| match *layout {
        Some((_, Layout::Scatter(_, count))) => count as f32,
        Some((_, Layout::Row { road, spacing })) => {
            entry.along.map_or(lengths[road], |[from, to]| (to - from).clamp(0.0, lengths[road]))
                / spacing
                + 1.0
        }
        _ => 1.0,
    };
    let props: Vec<_> = level.prop.iter().zip(&parts.props).map(count).collect();
    let placed =
        each("forest", "density", &trees, |it| *it).chain(each("prop", "count", &props, |it| *it));
    limit(file, MOST_PLACED, "trees and props", placed)?;
    let scattering = each("prop", "count", level.prop.iter().zip(&props), |(it, count)| {
        count * corners(it.area.as_ref())
    });
    limit(file, MOST_SCATTERING, "scattered props times their areas' corners", scattering)?;

    let solids = |id: &PropKindId| {
        let kind = &kinds[usize::from(id.0)];
        let meshes = kind.model.iter().filter(|_| kind.spec.solid).map(|model| model.boxes.len());
        (kind.spec.part.iter().filter(|part| part.solid).count() + meshes.sum::<usize>()) as f32
    };
    let in_trees = each("forest", "density", parts.trees.iter().zip(&trees), |(kinds, count)| {
        count * kinds.iter().map(solids).fold(0.0, f32::max)
    });
    let in_props = each("prop", "count", parts.props.iter().zip(&props), |(prop, count)| {
        count * prop.map_or(0.0, |(kind, _)| solids(&kind))
    });
    limit(file, MOST_SOLIDS, "solid parts", in_trees.chain(in_props))
}
