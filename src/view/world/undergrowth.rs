//! Scatters grass and scrub over a chunk, most thickly on the verges. None of it is solid, so it is
//! made here and is no part of the level's scenery.

use bevy::prelude::*;
use rand::RngExt;

use super::{
    chunk_id::{CHUNK_SIZE, ChunkId},
    terrain::GROUND_DROP,
};
use crate::{
    level::{Level, PlacedProp},
    units::world,
    view::Quality,
};

/// The number of spots that are tried in a chunk at low quality. Each higher quality adds as many
/// again.
const TRIES: u32 = 260;
/// Nothing grows closer to a road than this, in metres.
const ROAD_CLEARANCE: f32 = 0.5;
/// A plant with a part taller than this, in metres, counts as tall.
const TALL_HEIGHT: f32 = 0.8;
/// No tall plant grows closer to a road than this, in metres.
const TALL_ROAD_CLEARANCE: f32 = 3.0;
/// Nothing grows closer to an obstacle than this, in metres.
const OBSTACLE_CLEARANCE: f32 = 0.3;

pub fn scatter(level: &Level, id: ChunkId, quality: Quality) -> Vec<PlacedProp> {
    let mut rng = level.seed.rng("undergrowth", (id.0.x as usize) << 16 ^ id.0.y as u16 as usize);
    let mut plants = Vec::new();
    for _ in 0..TRIES * (1 + quality as u32) {
        let at = id.bounds().min + vec2(rng.random(), rng.random()) * CHUNK_SIZE;
        let from_road = level.ground.verge(&level.roads, at);
        let kinds = &level.surface(level.ground.off_road_surface(at)).undergrowth;
        let is_in_pool =
            level.pools.iter().any(|pool| pool.bounds.contains(at) && pool.area.contains(at));
        let chance = 8.0 / (from_road + 2.0);
        if kinds.is_empty()
            || from_road < ROAD_CLEARANCE
            || is_in_pool
            || rng.random::<f32>() > chance
        {
            continue;
        }
        let kind = kinds[rng.random_range(0..kinds.len())];
        let spec = &level.prop_kind(kind).spec;
        let foot = world(at, level.ground.height(at) - GROUND_DROP);
        let plant = PlacedProp::randomised(kind, spec.variety, foot, &mut rng);
        let is_tall = spec.part.iter().any(|part| part.size.y > TALL_HEIGHT);
        if (!is_tall || from_road > TALL_ROAD_CLEARANCE)
            && level.obstacles.near(at, OBSTACLE_CLEARANCE, default()).next().is_none()
        {
            plants.push(plant);
        }
    }
    plants
}
