//! Grass and scrub, thickest on the verges. None of it is solid, so the level need not list it.

use bevy::prelude::*;
use rand::RngExt;

use super::{CHUNK, ChunkId, terrain};
use crate::{
    level::{Level, PlacedProp},
    units::world,
    view::Quality,
};

/// Spots in a chunk at which undergrowth is tried, at `low`.
const TRIES: u32 = 260;

pub fn grow(level: &Level, id: ChunkId, quality: Quality) -> Vec<PlacedProp> {
    let mut rng = level.seed.rng("undergrowth", (id.0.x as usize) << 16 ^ id.0.y as u16 as usize);
    let mut plants = Vec::new();
    for _ in 0..TRIES * (1 + quality as u32) {
        let at = id.bounds().min + vec2(rng.random(), rng.random()) * CHUNK;
        let verge = level.ground.verge(&level.roads, at);
        let kinds = &level.surface(level.ground.soil(at)).undergrowth;
        let wet = level.pools.iter().any(|pool| pool.bounds.contains(at) && pool.area.contains(at));
        if kinds.is_empty() || verge < 0.5 || wet || rng.random::<f32>() > 8.0 / (verge + 2.0) {
            continue;
        }
        let kind = kinds[rng.random_range(0..kinds.len())];
        let spec = &level.kind(kind).spec;
        let foot = world(at, level.ground.height(at) - terrain::SUNK);
        let plant = PlacedProp::grown(kind, spec.variety, foot, &mut rng);
        let tall = spec.part.iter().any(|part| part.size.y > 0.8);
        if (!tall || verge > 3.0) && level.obstacles.near(at, 0.3, default()).next().is_none() {
            plants.push(plant);
        }
    }
    plants
}
