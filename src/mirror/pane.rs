//! The mesh of a piece of glass. Its triangles are few and broad, because a renderer shades pixels
//! in blocks, and so shades a block again for each triangle that touches it.

use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};

use super::optics::{Glass, Lens};

/// Radians by which convex glass turns between two vertices, where its picture is mapped linearly.
const CONVEX_STEP: f32 = 0.02;

/// Cuts ears off a ring of `points` for as long as that leaves no edge longer than `step`, and the
/// middle in sight of all of it. Gives what is left of the ring.
fn trim(points: &[Vec2], step: f32, indices: &mut Vec<u32>) -> Vec<u32> {
    let mut ring: Vec<_> = (0..points.len() as u32).collect();
    loop {
        let ear = |at: usize| [ring.len() - 1, 0, 1].map(|on| ring[(at + on) % ring.len()]);
        let cut = |at: usize| {
            let [from, tip, to] = ear(at).map(|index| points[index as usize]);
            let sound = (tip - from).perp_dot(to - tip) >= 0.0 && from.perp_dot(to) > 1e-6;
            Some((from.distance(to), at)).filter(|(length, _)| sound && *length <= step)
        };
        let shortest = (0..ring.len()).filter_map(cut).min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, at)) = shortest else { return ring };
        indices.extend(ear(at));
        ring.remove(at);
    }
}

/// The outline's fine detail, then rings in to the middle.
fn triangles(glass: &Glass) -> (Vec<Vec2>, Vec<u32>) {
    let step = glass.radius.map_or(f32::MAX, |radius| radius * CONVEX_STEP);
    let pieces = |length: f32| (length / step).ceil().clamp(1.0, 32.0) as u32;
    let mut points: Vec<_> = (glass.outline.iter().zip(glass.outline.iter().cycle().skip(1)))
        .flat_map(|(a, b)| {
            let count = pieces(a.distance(*b));
            (0..count).map(move |piece| a.lerp(*b, piece as f32 / count as f32))
        })
        .collect();
    let mut indices = Vec::new();
    let mut outer = trim(&points, step, &mut indices);
    let edge: Vec<_> = outer.iter().map(|index| points[*index as usize]).collect();
    let rings = pieces(glass.size.length() / 2.0);
    for ring in (0..rings).rev() {
        let inner: Vec<_> = (points.len() as u32..).take(edge.len()).collect();
        points.extend(edge.iter().map(|at| at * ring as f32 / rings as f32));
        for (at, next) in (0..edge.len()).map(|at| (at, (at + 1) % edge.len())) {
            indices.extend([inner[at], outer[at], outer[next]]);
            indices.extend([inner[at], outer[next], inner[next]].iter().filter(|_| ring > 0));
        }
        outer = inner;
    }
    (points, indices)
}

pub(super) fn mesh(glass: &Glass, eye: Vec3, lens: &Lens) -> Mesh {
    let (points, indices) = triangles(glass);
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
            let (points, indices) = triangles(&glass);
            let holds = |triangle: &&[u32], at: Vec2| {
                let corner = |index: usize| points[triangle[index % 3] as usize];
                (0..3)
                    .all(|side| (corner(side + 1) - corner(side)).perp_dot(at - corner(side)) > 0.0)
            };
            for spot in 0..3000 {
                let at = ((vec2(0.754_877_7, 0.569_840_3) * (spot as f32 + 0.5)).fract() - 0.5)
                    * glass.size;
                let covering = indices.chunks(3).filter(|it| holds(it, at)).count();
                assert_eq!(covering, usize::from(glass.contains(at)), "{radius:?} at {at}");
            }
        }
    }
}
