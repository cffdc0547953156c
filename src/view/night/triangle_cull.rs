//! Culls, on the CPU, the triangles that cannot colour any pixel. `extract.rs` calls it for each
//! mesh.
//!
//! A software renderer lights every vertex on one thread, and only then finds that most triangles
//! are outside the viewport, face away or fall between the pixels of a small mirror. Finding that
//! here is cheaper, and does not change the image.

use std::{ops::Range, sync::Arc};

use bevy::prelude::*;

/// How far a rasteriser may move a corner when it snaps it to its sub-pixel grid, in pixels, with a
/// safety margin.
const SNAP: f32 = 1.0 / 64.0;
/// The bit of [`Corner::outside`] for the near plane, beyond which a corner has no screen position.
const TOO_NEAR: u32 = 1 << 4;

/// A copy of a mesh's geometry for culling. The mesh asset itself is moved to the render world.
#[derive(Component, Clone)]
pub struct Triangles {
    pub corners: Arc<[Vec3]>,
    pub indices: Arc<[u32]>,
}

/// A vertex, projected onto the screen.
struct Corner {
    /// Its position, with y upwards, and the centres of pixels at whole numbers.
    pixel: Vec2,
    /// A bit for each side of the frustum that it is beyond.
    outside: u32,
}

#[derive(Default)]
pub struct TriangleCuller {
    /// The indices of the surviving triangles of all of this frame's meshes.
    pub kept: Vec<u32>,
    /// Scratch space, kept to avoid allocating.
    corners: Vec<Corner>,
}

fn may_show([a, b, c]: [&Corner; 3]) -> bool {
    if a.outside & b.outside & c.outside != 0 {
        return false;
    }
    let min = a.pixel.min(b.pixel).min(c.pixel);
    let max = a.pixel.max(b.pixel).max(c.pixel);
    let faces_camera =
        (b.pixel - a.pixel).perp_dot(c.pixel - a.pixel) > -(max - min).element_sum() * SNAP;
    // A cast rounds towards zero, so this shifts the coordinates to keep them positive.
    let cell = |at: Vec2| (at + 2.0).max(Vec2::ZERO).as_ivec2();
    let spans_pixel_centre = cell(min - SNAP).cmpne(cell(max + SNAP)).all();
    let crosses_near_plane = (a.outside | b.outside | c.outside) & TOO_NEAR != 0;
    faces_camera & spans_pixel_centre | crosses_near_plane
}

impl TriangleCuller {
    /// Appends to [`Self::kept`] the triangles that may show in a viewport of this size with one
    /// sample in each pixel, and returns their range.
    pub fn cull(&mut self, mesh: &Triangles, clip_from_local: Mat4, size: Vec2) -> Range<u32> {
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
