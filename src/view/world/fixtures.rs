//! Spawns fixtures, which are the parts of props that cannot be merged into a chunk's mesh: the
//! lettering of signs, lamps, and glTF models.

use std::collections::BTreeMap;

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    builder::{ChunkBuilder, DrawRule},
    cache::Cache,
    model, props,
};
use crate::{
    level::{
        GroupId, Level, PlacedProp, PropKindId,
        spec::{PropVisibility, Sign},
    },
    view::{
        glow::GlowQuad,
        lamps::StreetLamp,
        lettering::Lettering,
        mesh_builder::{GlowChannel, MeshBuilder, MeshBundle, SurfaceStyle},
        night::{Copies, GlowParams, NightMaterial, Placement, ShaderKind},
        render_layers::{SHADOW_LAYER, layers},
    },
};

/// The brightness of a lamp's glow, relative to its light.
const LAMP_GLOW_POWER: f32 = 9.0;
/// A lamp's glow shows in all directions, and counts as too high for the ground to cut off its
/// halo.
const LAMP_GLOW: GlowParams = GlowParams {
    lamp_radius: 0.2,
    narrowness: 0.0,
    height: 50.0,
    halo_radius: 2.6,
    halo_strength: GlowParams::LAMP_HALO_STRENGTH,
};

/// Identifies props that can be drawn as instances in one call: they are of one kind, have the same
/// text, and are seen by the same cameras at the same times.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Batch<'a> {
    kind: PropKindId,
    seen: PropVisibility,
    group: Option<GroupId>,
    text: Option<&'a str>,
}

/// The fixtures' meshes and textures, which chunks share.
#[derive(Default)]
pub struct Fixtures {
    signs: Cache<(PropKindId, String), MeshBundle>,
    /// All copies of a kind share its meshes, so they all animate in step.
    models: Cache<PropKindId, Vec<MeshBundle>>,
    /// These are slow to make, so they are kept for as long as the level.
    textures: HashMap<PropKindId, Vec<Handle<Image>>>,
}

impl Fixtures {
    /// `scenery` holds the indices of the level's trees and props that stand in the chunk.
    pub fn spawn(&mut self, chunk: &mut ChunkBuilder, scenery: &[u32], glows: &GlowQuad) {
        let level = chunk.level;
        let mut batches = BTreeMap::<_, Vec<_>>::new();
        for placed in scenery.iter().map(|index| &level.scenery[*index as usize]) {
            let entry = level.prop_entry(placed);
            let batch = Batch {
                kind: placed.kind,
                seen: entry.map_or(PropVisibility::Both, |entry| entry.seen),
                group: level.group(placed),
                text: entry.and_then(|entry| entry.text.as_deref()),
            };
            spawn_lamp(chunk, placed, &batch, glows);
            if batch.text.is_some() || level.prop_kind(placed.kind).model.is_some() {
                let untinted =
                    Placement { tint: Vec3::ONE, ..props::placement(placed, chunk.origin) };
                batches.entry(batch).or_default().push(untinted);
            }
        }
        for (batch, placements) in batches {
            let copies = Copies(placements.into());
            self.spawn_signs(chunk, &batch, &copies);
            self.spawn_models(chunk, &batch, &copies);
        }
    }

    fn spawn_signs(&mut self, chunk: &mut ChunkBuilder, batch: &Batch, copies: &Copies) {
        let sign = chunk.level.prop_kind(batch.kind).spec.sign.as_ref();
        let Some((sign, text)) = sign.zip(batch.text) else { return };
        let bundle = self.signs.get_or_make((batch.kind, text.into()), &mut chunk.in_use, || {
            sign_lettering(sign, text, chunk.meshes, chunk.images)
        });
        chunk.spawn_copies(&bundle, copies, &[batch.draw_rule(false)]);
    }

    fn spawn_models(&mut self, chunk: &mut ChunkBuilder, batch: &Batch, copies: &Copies) {
        let Some(model) = &chunk.level.prop_kind(batch.kind).model else { return };
        let textures = self
            .textures
            .entry(batch.kind)
            .or_insert_with(|| model::textures(chunk.level, model, chunk.images));
        let bundles = self.models.get_or_make(batch.kind, &mut chunk.in_use, || {
            model::bundles(model, textures, chunk.meshes)
        });
        for bundle in bundles.iter() {
            chunk.spawn_copies(bundle, copies, &[batch.draw_rule(true)]);
        }
    }

    /// Poses each animated model that a chunk is using. The pose depends only on the run's time, so
    /// a replay shows the same.
    pub fn animate(&self, level: &Level, seconds: f32, meshes: &mut Assets<Mesh>) {
        for kind in self.textures.keys() {
            let animated =
                level.prop_kind(*kind).model.as_ref().filter(|model| model.is_animated());
            let Some((model, bundles)) = animated.zip(self.models.get(kind)) else { continue };
            for (posed, bundle) in model::posed_meshes(model, seconds).values().zip(bundles.iter())
            {
                meshes.insert(&bundle.mesh.0, posed.mesh()).ok();
            }
        }
    }
}

impl Batch<'_> {
    fn draw_rule(&self, casts_shadow: bool) -> DrawRule {
        let mut layers = layers(self.seen);
        if casts_shadow && self.seen != PropVisibility::Mirror {
            layers = layers.with(SHADOW_LAYER);
        }
        DrawRule::on(layers).with_twin(self.seen != PropVisibility::Direct).in_group(self.group)
    }
}

fn sign_lettering(
    sign: &Sign,
    text: &str,
    meshes: &mut Assets<Mesh>,
    images: &mut Assets<Image>,
) -> MeshBundle {
    let texture = images.add(Lettering::new(sign.pixels()).fill(text).image());
    let channel = if sign.glow > 0.0 { GlowChannel::Always } else { GlowChannel::Reflector };
    let mut panel = MeshBuilder::default();
    panel.panel(
        Transform::from_translation(sign.at).looking_to(Vec3::Z, Vec3::Y),
        sign.size,
        SurfaceStyle::lamp(sign.color.0, sign.glow, channel),
    );
    panel
        .to_bundle(meshes, NightMaterial { texture: Some(texture), ..ShaderKind::Lettering.into() })
}

fn spawn_lamp(chunk: &mut ChunkBuilder, placed: &PlacedProp, batch: &Batch, glows: &GlowQuad) {
    let Some(lamp) = &chunk.level.prop_kind(placed.kind).spec.lamp else { return };
    let light = lamp.color.0 * lamp.power;
    let glow = glows.lamp(light * LAMP_GLOW_POWER, LAMP_GLOW);
    let pose = Transform::from_translation(props::placement(placed, chunk.origin).pose * lamp.at);
    let street_lamp = StreetLamp { at: placed.transform() * lamp.at, light };
    chunk
        .spawn((glow, pose), &batch.draw_rule(false))
        .insert_if(street_lamp, || batch.seen != PropVisibility::Mirror);
}
