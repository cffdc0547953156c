//! Stands the level's trees and props on the ground.

use bevy::{
    math::{Quat, Vec2, Vec3, vec2, vec3},
    transform::components::Transform,
};
use rand::RngExt;

use super::{
    Ground, GroupId, NODE_SPACING, Obstacle, Pool, PropKind, PropKindId, Roads,
    spec::{Area, Forest, LevelFile, Part, PropEntry, Seen, Shape},
};
use crate::units::{Heading, Place, Rng, Seed, place, world};

/// Metres that trees keep from a road's edge.
const ROAD_CLEARANCE: f32 = 3.5;
/// Metres that trees keep from where a car starts.
const START_CLEARANCE: f32 = 7.0;
const HECTARE: f32 = 10_000.0;

/// One tree or prop in the world.
#[derive(Clone, Copy, Debug)]
pub struct PlacedProp {
    pub kind: PropKindId,
    pub at: Vec3,
    pub heading: Heading,
    pub scale: f32,
    /// Radians about its own x and z.
    pub lean: Vec2,
    /// Multiplies its colours.
    pub tint: f32,
    /// The `[[prop]]` that put it here; none for a forest's tree.
    pub entry: Option<u32>,
    /// Whether wires run to it from the one before it in the list.
    pub follows: bool,
}

/// All that decides the mesh of a prop's parts. Copies with the same appearance share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Appearance {
    pub kind: PropKindId,
    /// Each kind is grown a few ways, so that neighbours differ in more than size.
    pub variant: u32,
    /// The bits of the level's `color` for it.
    paint: Option<[u32; 3]>,
}

impl Appearance {
    const VARIANTS: u32 = 3;

    pub fn of(placed: &PlacedProp, entry: Option<&PropEntry>) -> Self {
        let paint = entry.and_then(|entry| entry.color);
        Self {
            kind: placed.kind,
            variant: placed.heading.0.to_bits() % Self::VARIANTS,
            paint: paint.map(|paint| paint.0.to_array().map(f32::to_bits)),
        }
    }

    pub fn paint(self) -> Option<Vec3> {
        self.paint.map(|bits| Vec3::from(bits.map(f32::from_bits)))
    }
}

impl PlacedProp {
    pub fn transform(&self) -> Transform {
        let lean = Quat::from_scaled_axis(vec3(self.lean.x, 0.0, self.lean.y));
        Transform {
            translation: self.at,
            rotation: self.heading.rotation() * lean,
            scale: Vec3::splat(self.scale),
        }
    }

    /// A copy of `kind` that differs from its neighbours by `variety`.
    pub fn grown(kind: PropKindId, variety: f32, at: Vec3, rng: &mut Rng) -> Self {
        let mut vary = |by: f32| (rng.random::<f32>() * 2.0 - 1.0) * by * variety;
        let (scale, lean, tint) = (1.0 + vary(0.42), vec2(vary(0.06), vary(0.06)), 1.0 + vary(0.4));
        Self {
            kind,
            at,
            heading: Heading(rng.random::<f32>() * 360.0),
            scale,
            lean,
            tint,
            entry: None,
            follows: false,
        }
    }

    /// The boxes and posts that stand in for it when a car hits it.
    pub fn obstacles(
        &self,
        kind: &PropKind,
        group: Option<GroupId>,
    ) -> impl Iterator<Item = Obstacle> {
        let part = |part: &Part| {
            let round =
                part.shape != Shape::Box && part.shape != Shape::Roof && part.size.x == part.size.z;
            if part.turn.x == 0.0 && part.turn.z == 0.0 {
                return (part.at, part.size, -part.turn.y, round);
            }
            (part.at, bevy::math::Mat3::from_quat(part.rotation()).abs() * part.size, 0.0, false)
        };
        let parts = kind.spec.part.iter().filter(|part| part.solid).map(part);
        let meshes = kind.model.iter().filter(|_| kind.spec.solid).flat_map(|model| &model.boxes);
        let car = kind.car.iter().map(|car| vec3(car.body.width, car.body.height, car.body.length));
        let boxes = meshes
            .map(|[min, max]| (min.midpoint(*max), max - min))
            .chain(car.map(|size| (Vec3::Y * size.y / 2.0, size)));
        let this = *self;
        parts.chain(boxes.map(|(at, size)| (at, size, 0.0, false))).map(
            move |(at, size, turn, round)| {
                let (middle, half) = (
                    this.at + this.heading.rotation() * at * this.scale,
                    size.max(Vec3::splat(0.05)) * this.scale / 2.0,
                );
                // What stands on the ground reaches into it, so that no car slips under it on a slope.
                let rooted = if at.y - size.y / 2.0 < 0.3 { 1.0 } else { 0.0 };
                let (bottom, top) = (middle.y - half.y - rooted, middle.y + half.y);
                let facing = Heading(this.heading.0 + turn).direction();
                Obstacle {
                    at: place(middle),
                    facing,
                    half: vec2(half.x, half.z),
                    round,
                    bottom,
                    top,
                    group,
                }
            },
        )
    }
}

/// How a `[[prop]]` is laid out.
#[derive(Clone, Copy)]
pub(super) enum Layout<'a> {
    Single(Place),
    Scatter(&'a Area, u32),
    Row { road: usize, spacing: f32 },
}

pub(super) struct Planter<'a> {
    pub file: &'a LevelFile,
    pub seed: Seed,
    pub ground: &'a Ground,
    pub roads: &'a Roads,
    pub pools: &'a [Pool],
    pub kinds: &'a [PropKind],
}

impl Planter<'_> {
    /// Whether something scattered may stand here.
    fn is_free(&self, at: Place) -> bool {
        let mut starts =
            self.file.pursuer.iter().map(|pursuer| pursuer.at).chain([self.file.player.at]);
        self.ground.bounds.contains(at)
            && self.ground.verge(self.roads, at) > ROAD_CLEARANCE
            && starts.all(|start| start.distance_squared(at) > START_CLEARANCE * START_CLEARANCE)
            && !self.pools.iter().any(|pool| pool.bounds.contains(at) && pool.area.contains(at))
    }

    fn grow(&self, kind: PropKindId, at: Place, rng: &mut Rng) -> PlacedProp {
        PlacedProp::grown(
            kind,
            self.kinds[usize::from(kind.0)].spec.variety,
            world(at, self.ground.height(at)),
            rng,
        )
    }

    /// A tree near each point of a lattice, so that they are spread evenly but in no rows.
    pub fn forest(
        &self,
        index: usize,
        forest: &Forest,
        trees: &[PropKindId],
        fits: impl Fn(Place) -> bool,
        out: &mut Vec<PlacedProp>,
    ) {
        let mut rng = self.seed.rng("forest", index);
        let spacing = forest.spacing();
        forest.area.fill(spacing, self.ground.bounds, |point| {
            let at = point + (vec2(rng.random(), rng.random()) - 0.5) * spacing * 0.9;
            let kind = trees[(rng.random::<f32>() * trees.len() as f32) as usize];
            // Grown before it is judged, so that moving a road does not move the other trees.
            let tree = self.grow(kind, at, &mut rng);
            if forest.density > 0.0 && self.is_free(at) && forest.area.contains(at) && fits(at) {
                out.push(tree);
            }
        });
    }

    pub fn props(
        &self,
        index: usize,
        entry: &PropEntry,
        kind: PropKindId,
        layout: Layout,
        out: &mut Vec<PlacedProp>,
    ) {
        let mut rng = self.seed.rng("prop", index);
        let finish = |grown: PlacedProp, heading: Heading, follows: bool| PlacedProp {
            at: grown.at + Vec3::Y * entry.height,
            scale: grown.scale * entry.size.unwrap_or(1.0),
            entry: Some(index as u32),
            heading,
            follows,
            ..grown
        };
        match layout {
            Layout::Single(at) => {
                let exact =
                    PlacedProp::grown(kind, 0.0, world(at, self.ground.height(at)), &mut rng);
                out.push(finish(exact, entry.heading.unwrap_or_default(), false));
            }
            Layout::Scatter(area, count) => {
                let rect = area.bounds().intersect(self.ground.bounds);
                let scatter = |_| {
                    let at = rect.min + vec2(rng.random(), rng.random()) * rect.size();
                    (area.contains(at) && self.is_free(at)).then(|| self.grow(kind, at, &mut rng))
                };
                let grown = (0..count * 20).filter_map(scatter).take(count as usize);
                out.extend(grown.map(|it| finish(it, entry.heading.unwrap_or(it.heading), false)));
            }
            Layout::Row { road, spacing } => {
                let road = &self.roads.roads[road];
                let nodes = &self.roads.nodes[road.nodes.clone()];
                let [from, to] = entry
                    .along
                    .unwrap_or([spacing / 2.0, road.length])
                    .map(|it| it.clamp(0.0, road.length));
                let offset = entry.offset.unwrap_or(1.5);
                let mut follows = false;
                for along in
                    (0..).map(|step| from + step as f32 * spacing).take_while(|along| *along <= to)
                {
                    let node = &nodes[nodes.partition_point(|node| node.along <= along).max(1) - 1];
                    let at = node.beside(offset + node.half_width.copysign(offset))
                        + node.direction * (along - node.along).min(NODE_SPACING);
                    // A row leaves a gap for any road that it would stand on.
                    if self.ground.bounds.contains(at)
                        && self.ground.verge(self.roads, at) >= (offset.abs() - 0.4).min(3.0)
                    {
                        let heading = Heading(
                            Heading::of(node.direction).0 + entry.heading.unwrap_or_default().0,
                        );
                        out.push(finish(self.grow(kind, at, &mut rng), heading, follows));
                        follows = true;
                    }
                }
            }
        }
    }
}

impl Forest {
    /// Metres between the points of its lattice.
    pub(super) fn spacing(&self) -> f32 {
        (HECTARE / self.density.max(1e-3)).sqrt()
    }
}

impl PropEntry {
    /// What shows only in mirrors is not really there, and stops no car.
    pub fn is_solid(&self) -> bool {
        self.seen != Seen::Mirror
    }
}
