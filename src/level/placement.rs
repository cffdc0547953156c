//! Decides where each of a level's props and trees stands. Every `[[prop]]` and `[[forest]]` has a
//! random stream of its own, so changing one does not move the others.

use bevy::math::{Vec3, vec2};
use rand::RngExt;
use rstar::RTree;

use super::{
    Ground, GroupId, HiddenGroups, NODE_SPACING, Obstacles, PlacedProp, Pool, PropKind, PropKindId,
    Road, Roads,
    lookup::ResolvedNames,
    scenery::PropLayout,
    spec::{Area, Forest, LevelFile, PropEntry},
};
use crate::units::{Heading, Place, Rng, Seed, place, world};

/// Metres that trees and scattered props keep from a road's edge.
const ROAD_CLEARANCE: f32 = 3.5;
/// Metres that they keep from where a car starts.
const START_CLEARANCE: f32 = 7.0;
/// Metres that a forest keeps from solid props.
const PROP_CLEARANCE: f32 = 2.5;
/// Metres that a forest keeps from signs, so that they can be read.
const SIGN_CLEARANCE: f32 = 6.0;

/// Square metres in a hectare.
const HECTARE: f32 = 10_000.0;
/// The side of the square in which a tree may stand, as a fraction of its forest's spacing.
const TREE_JITTER: f32 = 0.9;
/// Random places that are tried for each scattered prop that is wanted.
const SCATTER_ATTEMPTS: u32 = 20;

/// Metres to the right of the road's edge at which a row stands, unless its entry says.
const DEFAULT_ROW_OFFSET: f32 = 1.5;
/// Metres by which a prop in a row may be nearer to a road than the row's offset.
const ROW_OFFSET_TOLERANCE: f32 = 0.4;
/// Metres from a road's edge that are enough for a prop in a row, however large the row's offset.
const MAX_ROW_CLEARANCE: f32 = 3.0;

/// The most entries in the index of obstacles, in which a large obstacle counts many times.
const MAX_INDEX_ENTRIES: f32 = 20e6;

impl Forest {
    /// Metres between the points of the lattice on which its trees are placed.
    pub(super) fn spacing(&self) -> f32 {
        (HECTARE / self.density.max(1e-3)).sqrt()
    }
}

/// The finished land, on which scenery is placed.
pub(super) struct SceneryPlacer<'a> {
    pub file: &'a LevelFile,
    pub seed: Seed,
    pub ground: &'a Ground,
    pub roads: &'a Roads,
    pub pools: &'a [Pool],
    pub kinds: &'a [PropKind],
}

impl SceneryPlacer<'_> {
    /// Places the props, and then the forests round them. `None` if their obstacles are too many
    /// or too large to index.
    pub fn place_all(&self, names: &ResolvedNames) -> Option<(Vec<PlacedProp>, Obstacles)> {
        let mut scenery = Vec::new();
        for (index, prop) in names.props.iter().enumerate() {
            if let Some((kind, layout)) = *prop {
                self.place_props(index, kind, layout, &mut scenery);
            }
        }

        let props = self.index_obstacles(&scenery, &names.groups)?;
        let signs = scenery.iter().filter(|prop| self.kind(prop.kind).spec.sign.is_some());
        let signs = RTree::bulk_load(signs.map(|sign| place(sign.at).to_array()).collect());
        let is_clear_of_props = |at: Place| {
            let nearest_sign = signs.nearest_neighbor(at.to_array());
            props.near(at, PROP_CLEARANCE, HiddenGroups::default()).next().is_none()
                && nearest_sign.is_none_or(|sign| at.distance(Place::from(*sign)) > SIGN_CLEARANCE)
        };
        for (index, trees) in names.trees.iter().enumerate() {
            if !trees.is_empty() {
                self.place_forest(index, trees, is_clear_of_props, &mut scenery);
            }
        }

        let obstacles = self.index_obstacles(&scenery, &names.groups)?;
        Some((scenery, obstacles))
    }

    /// `groups` has the group of each `[[prop]]`. `None` if the index would be too large.
    fn index_obstacles(
        &self,
        scenery: &[PlacedProp],
        groups: &[Option<GroupId>],
    ) -> Option<Obstacles> {
        let is_solid = |prop: &&PlacedProp| {
            prop.entry.is_none_or(|entry| self.file.prop[entry as usize].is_solid())
        };
        let group = |prop: &PlacedProp| prop.entry.and_then(|entry| groups[entry as usize]);
        let all: Vec<_> = (scenery.iter().filter(is_solid))
            .flat_map(|prop| prop.obstacles(self.kind(prop.kind), group(prop)))
            .collect();
        let entries: f32 = all.iter().map(Obstacles::estimated_entries).sum();
        (entries <= MAX_INDEX_ENTRIES).then(|| Obstacles::new(all, self.ground.bounds))
    }

    fn kind(&self, id: PropKindId) -> &PropKind {
        &self.kinds[usize::from(id.0)]
    }

    /// Whether a tree or scattered prop may stand here, clear of roads, pools and cars' starts.
    fn is_free(&self, at: Place) -> bool {
        let pursuers = self.file.pursuer.iter().map(|pursuer| pursuer.at);
        let traffic = self.file.traffic.iter().filter_map(|traffic| traffic.route.first().copied());
        let mut starts = pursuers.chain(traffic).chain([self.file.player.at]);
        self.ground.bounds.contains(at)
            && self.ground.verge(self.roads, at) > ROAD_CLEARANCE
            && starts.all(|start| start.distance_squared(at) > START_CLEARANCE * START_CLEARANCE)
            && !self.pools.iter().any(|pool| pool.bounds.contains(at) && pool.area.contains(at))
    }

    fn on_ground(&self, at: Place) -> Vec3 {
        world(at, self.ground.height(at))
    }

    /// A copy that stands on the ground, and varies by its kind's `variety`.
    fn random_copy(&self, kind: PropKindId, at: Place, rng: &mut Rng) -> PlacedProp {
        PlacedProp::randomised(kind, self.kind(kind).spec.variety, self.on_ground(at), rng)
    }

    /// Puts a tree near each point of a lattice, so that they are spread evenly but not in rows.
    fn place_forest(
        &self,
        index: usize,
        trees: &[PropKindId],
        is_clear_of_props: impl Fn(Place) -> bool,
        scenery: &mut Vec<PlacedProp>,
    ) {
        let forest = &self.file.forest[index];
        let mut rng = self.seed.rng("forest", index);
        let spacing = forest.spacing();
        forest.area.for_each_lattice_point(spacing, self.ground.bounds, |point| {
            let at = point + (vec2(rng.random(), rng.random()) - 0.5) * spacing * TREE_JITTER;
            let kind = trees[(rng.random::<f32>() * trees.len() as f32) as usize];
            // A rejected tree draws its random numbers too, so that moving a road does not change
            // the other trees.
            let tree = self.random_copy(kind, at, &mut rng);
            if forest.density > 0.0
                && self.is_free(at)
                && forest.area.contains(at)
                && is_clear_of_props(at)
            {
                scenery.push(tree);
            }
        });
    }

    /// Places all the copies of the `[[prop]]` with this index.
    fn place_props(
        &self,
        index: usize,
        kind: PropKindId,
        layout: PropLayout,
        scenery: &mut Vec<PlacedProp>,
    ) {
        let entry = &self.file.prop[index];
        let mut rng = self.seed.rng("prop", index);
        let copies = match layout {
            PropLayout::Single(at) => {
                let unvaried = PlacedProp::randomised(kind, 0.0, self.on_ground(at), &mut rng);
                vec![PlacedProp { heading: entry.heading.unwrap_or_default(), ..unvaried }]
            }
            PropLayout::Scatter(area, count) => self.scatter(entry, kind, area, count, &mut rng),
            PropLayout::Row { road, spacing } => {
                self.row(entry, kind, &self.roads.roads[road], spacing, &mut rng)
            }
        };
        scenery.extend(copies.into_iter().map(|copy| PlacedProp {
            at: copy.at + Vec3::Y * entry.height,
            scale: copy.scale * entry.size.unwrap_or(1.0),
            entry: Some(index as u32),
            ..copy
        }));
    }

    /// Up to `count` copies at random in an area: fewer if little of it is free.
    fn scatter(
        &self,
        entry: &PropEntry,
        kind: PropKindId,
        area: &Area,
        count: u32,
        rng: &mut Rng,
    ) -> Vec<PlacedProp> {
        let rect = area.bounds().intersect(self.ground.bounds);
        let attempt = |_| {
            let at = rect.min + vec2(rng.random(), rng.random()) * rect.size();
            (area.contains(at) && self.is_free(at)).then(|| self.random_copy(kind, at, rng))
        };
        (0..count * SCATTER_ATTEMPTS)
            .filter_map(attempt)
            .take(count as usize)
            .map(|copy| PlacedProp { heading: entry.heading.unwrap_or(copy.heading), ..copy })
            .collect()
    }

    /// A copy every `spacing` metres beside a road. The entry's heading is relative to the road's.
    fn row(
        &self,
        entry: &PropEntry,
        kind: PropKindId,
        road: &Road,
        spacing: f32,
        rng: &mut Rng,
    ) -> Vec<PlacedProp> {
        let nodes = &self.roads.nodes[road.nodes.clone()];
        let stretch = entry.along.unwrap_or([spacing / 2.0, road.length]);
        let [from, to] = stretch.map(|along| along.clamp(0.0, road.length));
        let offset = entry.offset.unwrap_or(DEFAULT_ROW_OFFSET);
        let clearance = (offset.abs() - ROW_OFFSET_TOLERANCE).min(MAX_ROW_CLEARANCE);
        let turn = entry.heading.unwrap_or_default();
        let mut copies = Vec::new();
        for along in (0..).map(|step| from + step as f32 * spacing).take_while(|along| *along <= to)
        {
            let node = &nodes[nodes.partition_point(|node| node.along <= along).max(1) - 1];
            let at = node.beside(offset + node.half_width.copysign(offset))
                + node.direction * (along - node.along).min(NODE_SPACING);
            // A row leaves a gap for any road that it would stand on.
            if self.ground.bounds.contains(at) && self.ground.verge(self.roads, at) >= clearance {
                copies.push(PlacedProp {
                    heading: Heading(Heading::of(node.direction).0 + turn.0),
                    continues_row: !copies.is_empty(),
                    ..self.random_copy(kind, at, rng)
                });
            }
        }
        copies
    }
}
