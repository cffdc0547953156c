//! Builds the mesh of a camera mirror's glass. It uses few, broad triangles, because a renderer
//! shades pixels in blocks and shades a block again for each triangle that touches it.

use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};

use super::{
    optics::{Glass, Lens},
    polygon,
};

/// Radians by which convex glass curves between two vertices. The picture is interpolated linearly
/// between them.
const CONVEX_STEP: f32 = 0.02;
/// The most segments into which one edge of the outline, or the way to the centre, is divided.
const MAX_SEGMENTS: f32 = 32.0;

/// Clips ears off the polygon `points`, shortest cut first, and adds them to `indices`. It stops
/// when any further cut would be longer than `step` or would hide part of the polygon from the
/// centre. Returns the indices of the points that remain.
fn clip_ears(points: &[Vec2], step: f32, indices: &mut Vec<u32>) -> Vec<u32> {
    let mut ring: Vec<_> = (0..points.len() as u32).collect();
    loop {
        let ear = |at: usize| [ring.len() - 1, 0, 1].map(|on| ring[(at + on) % ring.len()]);
        let cut = |at: usize| {
            let [from, tip, to] = ear(at).map(|index| points[index as usize]);
            let is_valid = (tip - from).perp_dot(to - tip) >= 0.0 && from.perp_dot(to) > 1e-6;
            Some((from.distance(to), at)).filter(|(length, _)| is_valid && *length <= step)
        };
        let shortest = (0..ring.len()).filter_map(cut).min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, at)) = shortest else { return ring };
        indices.extend(ear(at));
        ring.remove(at);
    }
}

/// Triangulates the glass: ears for the outline's fine detail, then concentric rings in to the
/// centre. Returns the vertices and the indices.
fn triangulate(glass: &Glass) -> (Vec<Vec2>, Vec<u32>) {
    let step = glass.radius.map_or(f32::MAX, |radius| radius * CONVEX_STEP);
    let segments = |length: f32| (length / step).ceil().clamp(1.0, MAX_SEGMENTS) as u32;
    let mut points: Vec<_> = polygon::edges(&glass.outline)
        .flat_map(|(a, b)| {
            let count = segments(a.distance(b));
            (0..count).map(move |segment| a.lerp(b, segment as f32 / count as f32))
        })
        .collect();
    let mut indices = Vec::new();
    let mut outer = clip_ears(&points, step, &mut indices);
    let edge: Vec<_> = outer.iter().map(|index| points[*index as usize]).collect();
    let rings = segments(glass.size.length() / 2.0);
    for ring in (0..rings).rev() {
        let inner: Vec<_> = (points.len() as u32..).take(edge.len()).collect();
        points.extend(edge.iter().map(|at| at * ring as f32 / rings as f32));
        for (at, next) in (0..edge.len()).map(|at| (at, (at + 1) % edge.len())) {
            indices.extend([inner[at], outer[at], outer[next]]);
            // The innermost ring is a single point, so its second triangles would have no area.
            if ring > 0 {
                indices.extend([inner[at], outer[next], inner[next]]);
            }
        }
        outer = inner;
    }
    (points, indices)
}

/// The mesh of `glass`, with UVs that map the picture of `lens` onto it as seen from `eye`.
pub(super) fn glass_mesh(glass: &Glass, eye: Vec3, lens: &Lens) -> Mesh {
    let (points, indices) = triangulate(glass);
    let (positions, normals): (Vec<_>, Vec<_>) = points.iter().map(|at| glass.surface(*at)).unzip();
    let uvs: Vec<_> = points.iter().map(|at| glass.uv(eye, lens, *at)).collect();
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_indices(Indices::U32(indices))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_triangles_cover_any_outline_once() {
        let star = |tip: i32| Vec2::from_angle(tip as f32 * 0.628) * [1.0, 0.4][tip as usize % 2];
        let star: Vec<_> = (0..10).map(star).collect();
        for (corners, radius) in
            [(&[][..], None), (&[], Some(1.6)), (&star, None), (&star, Some(0.8))]
        {
            let glass = Glass::shaped(vec2(0.3, 0.12), radius, corners, 0.02);
            let (points, indices) = triangulate(&glass);
            let covers = |triangle: &&[u32], at: Vec2| {
                let corner = |index: usize| points[triangle[index % 3] as usize];
                (0..3)
                    .all(|side| (corner(side + 1) - corner(side)).perp_dot(at - corner(side)) > 0.0)
            };
            for spot in 0..3000 {
                let at = ((vec2(0.754_877_7, 0.569_840_3) * (spot as f32 + 0.5)).fract() - 0.5)
                    * glass.size;
                let covering = indices.chunks(3).filter(|it| covers(it, at)).count();
                assert_eq!(covering, usize::from(glass.contains(at)), "{radius:?} at {at}");
            }
        }
    }
}
