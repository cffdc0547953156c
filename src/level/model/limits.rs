//! Limits on the size of one model, and on the memory of all of a level's models together.

pub const MAX_VERTICES: usize = 500_000;
pub const MAX_NODES: usize = 4096;
pub const MAX_MESHES: usize = 4096;
pub const MAX_TEXTURES: usize = 16;
/// The furthest that a vertex may be from the model's origin, in metres.
pub const MAX_RADIUS: f32 = 1000.0;

/// Counts the memory that a level's models take. A small file can unpack to a great deal.
#[derive(Default)]
pub struct MemoryBudget {
    used_bytes: usize,
}

impl MemoryBudget {
    const MEGABYTES: usize = 512;

    /// Adds `bytes` to the total, and fails if that is now over the budget.
    pub(super) fn charge(&mut self, bytes: usize) -> Result<(), String> {
        self.used_bytes += bytes;
        if self.used_bytes > Self::MEGABYTES << 20 {
            return Err(format!("the level's models unpack to over {} MB", Self::MEGABYTES));
        }
        Ok(())
    }
}
