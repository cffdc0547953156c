//! Plane geometry of the outlines that levels draw round forests, patches and pools.

use std::ops::Range;

use bevy::math::{Rect, Vec2};

use super::{CELL, spec::Area};
use crate::{mirror::optics::outline_distance, units::Place};

/// The point of the segment from `a` to `b` that is nearest to `place`.
pub fn nearest_on_segment(a: Place, b: Place, place: Place) -> Place {
    let span = b - a;
    a + span * ((place - a).dot(span) / span.length_squared().max(1e-9)).clamp(0.0, 1.0)
}

pub fn bounds(places: impl IntoIterator<Item = Place>) -> Rect {
    places.into_iter().fold(Rect::EMPTY, |rect, place| rect.union_point(place))
}

/// Whether two segments cross.
fn cross([a, b]: [Place; 2], [c, d]: [Place; 2]) -> bool {
    let is_left = |from: Place, to: Place, place: Place| (to - from).perp_dot(place - from) > 0.0;
    is_left(a, b, c) != is_left(a, b, d) && is_left(c, d, a) != is_left(c, d, b)
}

impl Area {
    fn edges(&self) -> impl Iterator<Item = (Place, Place)> {
        self.0.iter().copied().zip(self.0.iter().copied().cycle().skip(1))
    }

    pub fn bounds(&self) -> Rect {
        bounds(self.0.iter().copied())
    }

    pub fn middle(&self) -> Place {
        self.0.iter().sum::<Vec2>() / self.0.len() as f32
    }

    fn crossings(&self, north: f32) -> impl Iterator<Item = f32> {
        self.edges()
            .filter(move |(a, b)| (a.y <= north) != (b.y <= north))
            .map(move |(a, b)| a.x + (b.x - a.x) * (north - a.y) / (b.y - a.y))
    }

    pub fn contains(&self, place: Place) -> bool {
        self.crossings(place.y).filter(|east| *east < place.x).count() % 2 == 1
    }

    /// Whether any of the straight way between two places is inside.
    pub fn meets(&self, from: Place, to: Place) -> bool {
        self.contains(to) || self.edges().any(|(a, b)| cross([a, b], [from, to]))
    }

    /// The distance to the outline: negative inside.
    pub fn distance(&self, place: Place) -> f32 {
        outline_distance(&self.0, place)
    }

    /// The points of a square lattice through the origin that lie inside both this and `within`,
    /// as runs of columns, each with its north.
    fn runs(&self, spacing: f32, within: Rect) -> impl Iterator<Item = (Range<i32>, f32)> {
        let rect = self.bounds().intersect(within);
        let steps =
            move |from: f32, to: f32| (from / spacing).ceil() as i32..(to / spacing).ceil() as i32;
        steps(rect.min.y, rect.max.y).flat_map(move |row| {
            let north = row as f32 * spacing;
            let mut crossings: Vec<_> = self.crossings(north).collect();
            crossings.sort_by(f32::total_cmp);
            (0..crossings.len() / 2).map(move |span| {
                let (from, to) = (crossings[2 * span], crossings[2 * span + 1]);
                (steps(from.max(rect.min.x), to.min(rect.max.x)), north)
            })
        })
    }

    /// Visits the points of a square lattice through the origin that lie inside both this and `within`.
    pub fn fill(&self, spacing: f32, within: Rect, mut visit: impl FnMut(Place)) {
        for (columns, north) in self.runs(spacing, within) {
            columns.for_each(|column| visit(Vec2::new(column as f32 * spacing, north)));
        }
    }

    /// How many points [`Self::fill`] would visit.
    pub fn count(&self, spacing: f32, within: Rect) -> usize {
        self.runs(spacing, within).map(|(columns, _)| columns.len()).sum()
    }

    /// Square metres inside both this and `within`, to the nearest cell of the ground.
    pub fn size_within(&self, within: Rect) -> f32 {
        self.count(CELL, within) as f32 * CELL * CELL
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::vec2;

    use super::*;

    #[test]
    fn a_notched_outline_leaves_its_notch_out() {
        let ell = Area(
            [[0., 0.], [20., 0.], [20., 10.], [10., 10.], [10., 20.], [0., 20.]]
                .map(Vec2::from)
                .into(),
        );
        let everywhere = Rect::new(-99., -99., 99., 99.);
        let mut count = 0;
        ell.fill(1.0, everywhere, |_| count += 1);
        assert_eq!(count, 300);
        assert_eq!(ell.count(1.0, everywhere), 300);
        assert_eq!(ell.distance(vec2(13., 15.)), 3.0);
        assert_eq!(ell.distance(vec2(4., 15.)), -4.0);
    }
}
