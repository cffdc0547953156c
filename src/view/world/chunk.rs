//! One chunk's entities: which of its meshes each camera draws, and from how far.

use std::{collections::BTreeMap, ops::Range};

use bevy::{
    camera::visibility::{RenderLayers, VisibilityRange},
    prelude::*,
};
use rand::RngExt;

use super::{
    CHUNK, ChunkId, Switched,
    props::{Detail, Props},
    roads, terrain,
};
use crate::{
    level::{GroupId, Level, Placed, spec::Seen},
    mirror::NoTwin,
    units::{place, world},
    view::{
        Quality, SHADOW_LAYER, Scenery,
        lamps::GlowQuad,
        layers,
        night::Kind,
        sculpt::{Drawn, Sculpt},
    },
};

/// Metres within which mirrors get the true ground and every tree. Beyond, they get the ground's
/// stand-in, and only the trees that line the roads and so hide the rest.
const MIRROR_DETAIL: f32 = 48.0;
const ROADSIDE: f32 = 14.0;
/// Spots in a chunk at which undergrowth is tried.
const UNDERGROWTH_TRIES: u32 = 260;
const ANY_DISTANCE: f32 = 1e6;

pub(super) struct Site<'a, 'w, 's> {
    pub level: &'a Level,
    pub quality: Quality,
    pub commands: &'a mut Commands<'w, 's>,
    pub meshes: &'a mut Assets<Mesh>,
    pub images: &'a mut Assets<Image>,
    pub props: &'a mut Props,
    pub glows: &'a GlowQuad,
}

/// A chunk's entity, and the point that its meshes are measured from.
#[derive(Clone, Copy)]
pub(super) struct Plot {
    pub root: Entity,
    pub origin: Vec3,
}

/// Who sees a mesh, from how far, and whether it has a twin in duplicate rooms.
struct Showing(RenderLayers, Range<f32>, bool);

#[derive(Default)]
struct Batch {
    near: Sculpt,
    far: Sculpt,
    roadside: Sculpt,
    /// What stands in a duplicate room. Only its twin is drawn.
    twinned: Sculpt,
}

impl Site<'_, '_, '_> {
    fn show(
        &mut self,
        plot: Plot,
        sculpt: &Sculpt,
        kind: Kind,
        group: Option<GroupId>,
        showings: impl IntoIterator<Item = Showing>,
    ) {
        let Some(drawn): Option<Drawn> =
            (!sculpt.is_empty()).then(|| sculpt.drawn(self.meshes, kind))
        else {
            return;
        };
        for Showing(layers, range, twin) in showings {
            let mut entity = self.commands.spawn((
                drawn.clone(),
                layers,
                VisibilityRange::abrupt(range.start, range.end),
                ChildOf(plot.root),
            ));
            entity.insert_if(NoTwin, || !twin);
            if let Some(group) = group {
                entity.insert(Switched(group));
            }
        }
    }

    pub fn build(&mut self, id: ChunkId, scenery: &[u32]) -> Entity {
        let (level, middle, detail) = (self.level, id.bounds().center(), self.quality.detail());
        let origin = world(middle, level.ground.height(middle));
        let plot = Plot {
            root: self.commands.spawn((Scenery, Transform::from_translation(origin))).id(),
            origin,
        };
        let (direct, mirrored) = (|| layers(Seen::Direct), || layers(Seen::Mirror));
        let mirror_detail = MIRROR_DETAIL.max(detail * 0.6);

        let (fine, coarse) =
            (terrain::surface(level, id, origin), terrain::stand_in(level, id, origin));
        self.show(
            plot,
            &fine,
            Kind::Ground,
            None,
            [
                Showing(direct(), 0.0..detail * 1.7, true),
                Showing(mirrored(), 0.0..mirror_detail, false),
            ],
        );
        self.show(
            plot,
            &coarse,
            Kind::Ground,
            None,
            [
                Showing(direct(), detail * 1.7..ANY_DISTANCE, false),
                Showing(mirrored(), mirror_detail..ANY_DISTANCE, false),
            ],
        );
        self.show(
            plot,
            &roads::ribbons(level, id, origin),
            Kind::Road,
            None,
            [Showing(layers(Seen::Both), 0.0..ANY_DISTANCE, true)],
        );
        let undergrowth = self.undergrowth(id, origin);
        self.show(
            plot,
            &undergrowth,
            Kind::Solid,
            None,
            [Showing(direct(), 0.0..detail, self.quality > Quality::Low)],
        );

        let mut batches = BTreeMap::<_, Batch>::new();
        for index in scenery.iter().map(|index| *index as usize) {
            let (placed, entry) = (&level.scenery[index], level.entry(&level.scenery[index]));
            let (seen, group) = (entry.map_or(Seen::Both, |entry| entry.seen), level.group(placed));
            let batch = batches.entry((seen, group)).or_default();
            let lines_road =
                entry.is_some() || level.ground.verge(&level.roads, place(placed.at)) < ROADSIDE;
            self.props.plant(level, placed, Detail::Near, origin, &mut batch.near);
            self.props.plant(level, placed, Detail::Far, origin, &mut batch.far);
            if lines_road {
                self.props.plant(level, placed, Detail::Far, origin, &mut batch.roadside);
            }
            if seen != Seen::Direct && !level.file.mirror.is_empty() {
                let simple = entry.is_none() && self.quality == Quality::Low;
                let (mut one, detail) =
                    (Sculpt::default(), if simple { Detail::Far } else { Detail::Near });
                self.props.plant(level, placed, detail, origin, &mut one);
                if super::reflectors::in_a_room(level, &one, origin) {
                    batch.twinned.add(&one, Transform::IDENTITY, Vec3::ONE);
                }
            }
            if placed.follows {
                super::props::wires(
                    level,
                    &level.scenery[index - 1],
                    placed,
                    origin,
                    &mut batch.near,
                );
            }
            self.fixtures(plot, placed, seen, group);
        }
        let fence = terrain::boundary(level, id, origin);
        self.show(
            plot,
            &fence,
            Kind::Solid,
            None,
            [Showing(layers(Seen::Both), 0.0..ANY_DISTANCE, true)],
        );
        for ((seen, group), batch) in batches {
            let (is_direct, is_mirrored) = (seen != Seen::Mirror, seen != Seen::Direct);
            let near = Showing(direct().with(SHADOW_LAYER), 0.0..detail, false);
            self.show(plot, &batch.near, Kind::Solid, group, is_direct.then_some(near));
            let twinned = Showing(RenderLayers::none(), 0.0..ANY_DISTANCE, true);
            self.show(plot, &batch.twinned, Kind::Solid, group, [twinned]);
            let far = [
                is_direct.then(|| Showing(direct(), detail..ANY_DISTANCE, false)),
                is_mirrored.then(|| Showing(mirrored(), 0.0..mirror_detail, false)),
            ];
            self.show(plot, &batch.far, Kind::Solid, group, far.into_iter().flatten());
            self.show(
                plot,
                &batch.roadside,
                Kind::Solid,
                group,
                is_mirrored.then(|| Showing(mirrored(), mirror_detail..ANY_DISTANCE, false)),
            );
        }
        plot.root
    }

    /// Grass and scrub, thickest on the verges. None of it is solid, so the level need not list it.
    fn undergrowth(&mut self, id: ChunkId, origin: Vec3) -> Sculpt {
        let level = self.level;
        let mut dice =
            level.seed.dice("undergrowth", (id.0.x as usize) << 16 ^ id.0.y as u16 as usize);
        let mut sculpt = Sculpt::default();
        for _ in 0..UNDERGROWTH_TRIES * (1 + self.quality as u32) {
            let at = id.bounds().min + vec2(dice.random(), dice.random()) * CHUNK;
            let (verge, kinds) = (
                level.ground.verge(&level.roads, at),
                &level.surface(level.ground.soil(at)).undergrowth,
            );
            let wet =
                level.pools.iter().any(|pool| pool.bounds.contains(at) && pool.area.contains(at));
            if kinds.is_empty() || verge < 0.5 || wet || dice.random::<f32>() > 8.0 / (verge + 2.0)
            {
                continue;
            }
            let kind = kinds[dice.random_range(0..kinds.len())];
            let grown = Placed::grown(
                kind,
                level.kind(kind).spec.variety,
                world(at, level.ground.height(at) - terrain::SUNK),
                &mut dice,
            );
            let tall = level.kind(kind).spec.part.iter().any(|part| part.size.y > 0.8);
            if (!tall || verge > 3.0) && level.obstacles.near(at, 0.3, default()).next().is_none() {
                self.props.plant(level, &grown, Detail::Near, origin, &mut sculpt);
            }
        }
        sculpt
    }
}
