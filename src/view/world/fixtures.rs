//! The parts of props that cannot be merged into a chunk's mesh: lettering, lamps and glTF models.

use std::collections::BTreeMap;

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    builder::{ChunkBuilder, Showing},
    cache::Cache,
    model, props,
};
use crate::{
    level::{
        GroupId, Level, PlacedProp, PropKindId,
        spec::{Seen, Sign},
    },
    view::{
        SHADOW_LAYER,
        lamps::{GlowQuad, StreetLamp},
        layers,
        lettering::Lettering,
        mesh_builder::{GlowChannel, MeshBuilder, MeshBundle, SurfaceStyle},
        night::{Copies, NightMaterial, Placement, ShaderKind},
    },
};

/// Props of one kind that the same cameras see at the same times, and that say the same.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Batch<'a> {
    kind: PropKindId,
    seen: Seen,
    group: Option<GroupId>,
    text: Option<&'a str>,
}

#[derive(Default)]
pub struct Fixtures {
    signs: Cache<(PropKindId, String), MeshBundle>,
    /// All copies of a kind share its meshes, and so its pose.
    models: Cache<PropKindId, Vec<MeshBundle>>,
    /// These are slow to make, so they are kept for as long as the level.
    textures: HashMap<PropKindId, Vec<Handle<Image>>>,
}

impl Fixtures {
    pub fn build(&mut self, chunk: &mut ChunkBuilder, scenery: &[u32], glows: &GlowQuad) {
        let level = chunk.level;
        let mut batches = BTreeMap::<_, Vec<_>>::new();
        for placed in scenery.iter().map(|index| &level.scenery[*index as usize]) {
            let entry = level.entry(placed);
            let batch = Batch {
                kind: placed.kind,
                seen: entry.map_or(Seen::Both, |entry| entry.seen),
                group: level.group(placed),
                text: entry.and_then(|entry| entry.text.as_deref()),
            };
            lamp(chunk, placed, &batch, glows);
            if batch.text.is_some() || level.kind(placed.kind).model.is_some() {
                let untinted =
                    Placement { tint: Vec3::ONE, ..props::placement(placed, chunk.origin) };
                batches.entry(batch).or_default().push(untinted);
            }
        }
        for (batch, placements) in batches {
            let copies = Copies(placements.into());
            self.sign(chunk, &batch, &copies);
            self.model(chunk, &batch, &copies);
        }
    }

    fn sign(&mut self, chunk: &mut ChunkBuilder, batch: &Batch, copies: &Copies) {
        let sign = chunk.level.kind(batch.kind).spec.sign.as_ref();
        let Some((sign, text)) = sign.zip(batch.text) else { return };
        let drawn = self.signs.get_or_make((batch.kind, text.into()), &mut chunk.in_use, || {
            lettering(sign, text, chunk.meshes, chunk.images)
        });
        chunk.show_copies(&drawn, copies, &[batch.showing(false)]);
    }

    fn model(&mut self, chunk: &mut ChunkBuilder, batch: &Batch, copies: &Copies) {
        let Some(model) = &chunk.level.kind(batch.kind).model else { return };
        let textures = self
            .textures
            .entry(batch.kind)
            .or_insert_with(|| model::textures(chunk.level, model, chunk.images));
        let meshes = self.models.get_or_make(batch.kind, &mut chunk.in_use, || {
            model::drawn(model, textures, chunk.meshes)
        });
        for drawn in meshes.iter() {
            chunk.show_copies(drawn, copies, &[batch.showing(true)]);
        }
    }

    /// Poses each animated kind that is near, from the run's time, so that a replay shows the same.
    pub fn animate(&self, level: &Level, seconds: f32, meshes: &mut Assets<Mesh>) {
        for kind in self.textures.keys() {
            let animated = level.kind(*kind).model.as_ref().filter(|model| model.is_animated());
            let Some((model, drawn)) = animated.zip(self.models.get(kind)) else { continue };
            for (sculpt, drawn) in model::sculpts(model, seconds).values().zip(drawn.iter()) {
                meshes.insert(&drawn.mesh.0, sculpt.mesh()).ok();
            }
        }
    }
}

impl Batch<'_> {
    fn showing(&self, casts_shadow: bool) -> Showing {
        let mut layers = layers(self.seen);
        if casts_shadow && self.seen != Seen::Mirror {
            layers = layers.with(SHADOW_LAYER);
        }
        Showing::on(layers).twinned(self.seen != Seen::Direct).in_group(self.group)
    }
}

fn lettering(
    sign: &Sign,
    text: &str,
    meshes: &mut Assets<Mesh>,
    images: &mut Assets<Image>,
) -> MeshBundle {
    let picture = images.add(Lettering::new(sign.pixels()).fill(text).image());
    let channel = if sign.glow > 0.0 { GlowChannel::Always } else { GlowChannel::Reflector };
    let mut panel = MeshBuilder::default();
    panel.panel(
        Transform::from_translation(sign.at).looking_to(Vec3::Z, Vec3::Y),
        sign.size,
        SurfaceStyle::lamp(sign.color.0, sign.glow, channel),
    );
    panel.drawn(meshes, NightMaterial { picture: Some(picture), ..ShaderKind::Lettering.into() })
}

fn lamp(chunk: &mut ChunkBuilder, placed: &PlacedProp, batch: &Batch, glows: &GlowQuad) {
    let Some(lamp) = &chunk.level.kind(placed.kind).spec.lamp else { return };
    let light = lamp.color.0 * lamp.power;
    let glow = glows.glow(light * 9.0, 0.2, 0.0, 50.0, 2.6);
    let pose = Transform::from_translation(props::placement(placed, chunk.origin).pose * lamp.at);
    let shining = StreetLamp { at: placed.transform() * lamp.at, light };
    chunk
        .spawn((glow, pose), &batch.showing(false))
        .insert_if(shining, || batch.seen != Seen::Mirror);
}
