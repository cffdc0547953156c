//! The square grid that divides the land into chunks.

use bevy::prelude::*;

use crate::{level::GROUND_CELL_SIZE, units::Place};

/// The number of ground cells along a chunk's side.
pub const CHUNK_CELLS: i32 = 10;
/// The length of a chunk's side, in metres.
pub const CHUNK_SIZE: f32 = CHUNK_CELLS as f32 * GROUND_CELL_SIZE;
/// The distance in metres from a chunk's centre to the furthest point of anything in it.
pub const CHUNK_RADIUS: f32 = CHUNK_SIZE * 0.75;
/// A chunk is kept until its centre is this many metres beyond the draw distance.
pub const DESPAWN_MARGIN: f32 = CHUNK_RADIUS + CHUNK_SIZE * 1.25;

/// A chunk's coordinates in the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ChunkId(pub IVec2);

impl ChunkId {
    pub fn containing(at: Place) -> Self {
        Self((at / CHUNK_SIZE).floor().as_ivec2())
    }

    pub fn bounds(self) -> Rect {
        Rect::from_corners(self.0.as_vec2() * CHUNK_SIZE, (self.0 + 1).as_vec2() * CHUNK_SIZE)
    }

    pub fn distance_from_centre(self, at: Place) -> f32 {
        self.bounds().center().distance(at)
    }
}
