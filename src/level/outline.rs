//! The geometry of an [`Area`]: the outline that a level draws round a forest, patch, pool or
//! trigger. The basic polygon functions are in [`polygon`], which the mirrors use too. Two are
//! offered again here, for the parts of the crate that may use `level` but not `mirror`.

use std::ops::Range;

use bevy::math::{Rect, Vec2};

use super::spec::Area;
use crate::{mirror::polygon, units::Place};

/// The point of the segment from `a` to `b` that is nearest to `place`.
pub fn nearest_on_segment(a: Place, b: Place, place: Place) -> Place {
    polygon::nearest_on_segment(a, b, place)
}

/// The smallest rectangle that contains all the places.
pub fn bounds(places: impl IntoIterator<Item = Place>) -> Rect {
    polygon::bounds(places)
}

/// Consecutive points in one row of a square lattice.
struct LatticeRun {
    columns: Range<i32>,
    north: f32,
}

fn segments_cross([a, b]: [Place; 2], [c, d]: [Place; 2]) -> bool {
    let is_left = |from: Place, to: Place, place: Place| (to - from).perp_dot(place - from) > 0.0;
    is_left(a, b, c) != is_left(a, b, d) && is_left(c, d, a) != is_left(c, d, b)
}

impl Area {
    pub fn bounds(&self) -> Rect {
        bounds(self.0.iter().copied())
    }

    /// The mean of its corners.
    pub fn middle(&self) -> Place {
        self.0.iter().sum::<Vec2>() / self.0.len() as f32
    }

    pub fn contains(&self, place: Place) -> bool {
        polygon::contains(&self.0, place)
    }

    /// Whether any part of the line segment between two places is inside.
    pub fn intersects_segment(&self, from: Place, to: Place) -> bool {
        self.contains(to)
            || polygon::edges(&self.0).any(|(a, b)| segments_cross([a, b], [from, to]))
    }

    /// Metres to the outline: negative inside.
    pub fn distance(&self, place: Place) -> f32 {
        polygon::signed_distance(&self.0, place)
    }

    /// The points that [`Self::for_each_lattice_point`] visits, found by scanning each row for the outline's edges.
    fn lattice_runs(&self, spacing: f32, within: Rect) -> impl Iterator<Item = LatticeRun> {
        let rect = self.bounds().intersect(within);
        let indices =
            move |from: f32, to: f32| (from / spacing).ceil() as i32..(to / spacing).ceil() as i32;
        indices(rect.min.y, rect.max.y).flat_map(move |row| {
            let north = row as f32 * spacing;
            let mut crossings: Vec<_> = polygon::crossings(&self.0, north).collect();
            crossings.sort_by(f32::total_cmp);
            (0..crossings.len() / 2).map(move |pair| {
                let west = crossings[2 * pair].max(rect.min.x);
                let east = crossings[2 * pair + 1].min(rect.max.x);
                LatticeRun { columns: indices(west, east), north }
            })
        })
    }

    /// Visits each point of a square lattice through the origin that is inside both this area and
    /// `within`, row by row from the south-west.
    pub fn for_each_lattice_point(&self, spacing: f32, within: Rect, mut visit: impl FnMut(Place)) {
        for run in self.lattice_runs(spacing, within) {
            for column in run.columns {
                visit(Vec2::new(column as f32 * spacing, run.north));
            }
        }
    }

    /// How many points [`Self::for_each_lattice_point`] would visit.
    pub fn count_lattice_points(&self, spacing: f32, within: Rect) -> usize {
        self.lattice_runs(spacing, within).map(|run| run.columns.len()).sum()
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::vec2;

    use super::*;

    #[test]
    fn a_notched_outline_leaves_its_notch_out() {
        let l_shape = Area(
            [[0., 0.], [20., 0.], [20., 10.], [10., 10.], [10., 20.], [0., 20.]]
                .map(Vec2::from)
                .into(),
        );
        let everywhere = Rect::new(-99., -99., 99., 99.);
        let mut count = 0;
        l_shape.for_each_lattice_point(1.0, everywhere, |_| count += 1);
        assert_eq!(count, 300);
        assert_eq!(l_shape.count_lattice_points(1.0, everywhere), 300);
        assert_eq!(l_shape.distance(vec2(13., 15.)), 3.0);
        assert_eq!(l_shape.distance(vec2(4., 15.)), -4.0);
    }
}
