//! Refuses a level that asks for too much, from its file alone and before anything is allocated.

use bevy::math::Rect;

use super::{
    KindId, PropKind,
    catalog::Open,
    files::Problems,
    scenery::{HECTARE, Layout},
    spec::LevelFile,
};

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

/// A running total that reports the entry which takes it past its limit.
struct Tally<'a> {
    file: &'a Open,
    problems: &'a mut Problems,
}

impl Tally<'_> {
    fn limit(&mut self, most: f32, what: &str, amounts: impl Iterator<Item = (String, f32)>) {
        let mut total = 0.0;
        for (path, amount) in amounts {
            total += amount;
            if total > most {
                let problem = self.file.at(&path).problem(format!(
                    "this brings the level to {total:.0} {what}; the limit is {most:.0}"
                ));
                return self.problems.push(problem.help("use less, or split the level in two"));
            }
        }
    }
}

pub(super) fn check(
    level: &LevelFile,
    bounds: Rect,
    kinds: &[PropKind],
    trees: &[Vec<KindId>],
    props: &[(KindId, Layout)],
    file: &Open,
    problems: &mut Problems,
) {
    let mut tally = Tally { file, problems };
    let lengths: Vec<f32> = (level.road.iter())
        .map(|road| {
            let back = road.points.first().filter(|_| road.closed);
            road.points
                .iter()
                .zip(road.points.iter().skip(1).chain(back))
                .map(|(a, b)| a.place().distance(b.place()))
                .sum()
        })
        .collect();
    let roads = || lengths.iter().zip(&level.road).enumerate();
    tally.limit(
        LONGEST_ROADS,
        "metres of road",
        roads().map(|(i, (length, _))| (format!("/road/{i}/points"), *length)),
    );
    tally.limit(
        MOST_PAVING,
        "square metres of road",
        roads().map(|(i, (length, road))| (format!("/road/{i}/width"), length * road.width)),
    );
    let patches = level.patch.iter().enumerate();
    tally.limit(
        MOST_PATCHES,
        "square metres of patches",
        patches.map(|(i, it)| (format!("/patch/{i}/area"), it.area.size_within(bounds))),
    );
    let pools = level
        .pool
        .iter()
        .enumerate()
        .map(|(i, it)| (format!("/pool/{i}/area"), it.area.bounds().size().element_product()));
    tally.limit(MOST_POOLS, "square metres round pools", pools);

    let solids = |id: &KindId| {
        let kind = &kinds[usize::from(id.0)];
        (kind.spec.part.iter().filter(|part| part.solid).count()
            + kind.model.as_ref().map_or(0, |model| model.boxes.len())) as f32
    };
    let forests = level.forest.iter().zip(trees).enumerate().map(|(i, (forest, trees))| {
        let count = forest.area.size_within(bounds) / HECTARE * forest.density;
        (format!("/forest/{i}/density"), count, trees.iter().map(solids).fold(0.0, f32::max))
    });
    let props = props.iter().enumerate().map(|(i, (kind, layout))| {
        let count = match *layout {
            Layout::Single(_) => 1.0,
            Layout::Scatter(_, count) => count as f32,
            Layout::Row { road, spacing } => lengths[road] / spacing,
        };
        (format!("/prop/{i}/count"), count, solids(kind))
    });
    let placed: Vec<_> = forests.chain(props).collect();
    tally.limit(
        MOST_PLACED,
        "trees and props",
        placed.iter().map(|(path, count, _)| (path.clone(), *count)),
    );
    if !tally.problems.has_errors() {
        tally.limit(
            MOST_SOLIDS,
            "solid parts",
            placed.into_iter().map(|(path, count, each)| (path, count * each)),
        );
    }
}
