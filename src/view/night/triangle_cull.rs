//! Leaves out the triangles that can colour no pixel, before the renderer sees them.
//!
//! A software renderer lights every vertex on one thread, and only then finds that most triangles
//! are outside the picture, face away or fall between the pixels of a small mirror. Finding that
//! here is cheaper, and does not change the picture.

use std::sync::Arc;

use bevy::prelude::*;

/// Pixels by which a renderer may move a corner as it snaps it to its grid, with some to spare.
const SNAP: f32 = 1.0 / 64.0;
/// The bit of [`Corner::outside`] for the near plane, past which a corner has no place on screen.
const TOO_NEAR: u32 = 1 << 4;

/// A mesh's shape, kept here since the mesh itself leaves the main world.
#[derive(Component, Clone)]
pub struct Triangles {
    pub corners: Arc<[Vec3]>,
    pub indices: Arc<[u32]>,
}

struct Corner {
    /// With y upwards, and the middles of pixels at whole numbers.
    pixel: Vec2,
    /// A bit for each side of the frustum that it is beyond.
    outside: u32,
}

/// The indices of all that is left of a frame's meshes.
#[derive(Default)]
pub struct TriangleCuller {
    pub kept: Vec<u32>,
    corners: Vec<Corner>,
}

fn may_show([a, b, c]: [&Corner; 3]) -> bool {
    if a.outside & b.outside & c.outside != 0 {
        return false;
    }
    let (least, most) = (a.pixel.min(b.pixel).min(c.pixel), a.pixel.max(b.pixel).max(c.pixel));
    let faces =
        (b.pixel - a.pixel).perp_dot(c.pixel - a.pixel) > -(most - least).element_sum() * SNAP;
    // Casts round towards 0, so these are kept above it.
    let column = |at: Vec2| (at + 2.0).max(Vec2::ZERO).as_ivec2();
    let covers = column(least - SNAP).cmpne(column(most + SNAP)).all();
    faces & covers | ((a.outside | b.outside | c.outside) & TOO_NEAR != 0)
}

impl TriangleCuller {
    /// Keeps what may show in a picture of this size with one sample in each pixel, and gives its
    /// place in [`Self::kept`].
    pub fn sift(
        &mut self,
        mesh: &Triangles,
        clip_from_local: Mat4,
        size: Vec2,
    ) -> std::ops::Range<u32> {
        let corner = |at: &Vec3| {
            let clip = clip_from_local * at.extend(1.0);
            let sides = vec4(clip.x, clip.y, -clip.x, -clip.y).cmpgt(Vec4::splat(clip.w));
            Corner {
                pixel: (clip.xy() / clip.w + 1.0) * size / 2.0 - 0.5,
                outside: sides.bitmask()
                    | if clip.z > clip.w || clip.w <= 0.0 { TOO_NEAR } else { 0 },
            }
        };
        self.corners.clear();
        self.corners.extend(mesh.corners.iter().map(corner));
        let start = self.kept.len() as u32;
        for triangle in mesh.indices.as_chunks::<3>().0 {
            if may_show(triangle.map(|index| &self.corners[index as usize])) {
                self.kept.extend(triangle);
            }
        }
        start..self.kept.len() as u32
    }
}
