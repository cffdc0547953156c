//! The solid scenery as simple upright shapes, in a uniform grid of buckets that finds those near a
//! place or a line. Also the groups in which triggers show and hide props.

use bevy::math::{IVec2, Rect, Vec2, Vec3, ivec2, vec2};
use serde::{Deserialize, Serialize};

use crate::{
    mirror::polygon::nearest_on_segment,
    units::{Place, place, right_of},
};

/// Metres along a bucket's side.
const BUCKET_SIZE: f32 = 12.0;
/// An obstacle is listed in every bucket within this many metres of it. So this is the widest
/// margin that a query along a line may use.
const BUCKET_MARGIN: f32 = 2.5;
/// A line is searched in pieces of this many metres, or in longer ones if they would be too many.
const LINE_STEP: f32 = 2.0 * BUCKET_SIZE;
const MAX_LINE_STEPS: f32 = 200.0;

/// Identifies the props that have one name, which triggers show and hide together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GroupId(pub u8);

/// The groups that are hidden, as one bit for each [`GroupId`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HiddenGroups(pub u64);

impl HiddenGroups {
    pub const MAX_GROUPS: usize = 64;

    /// A prop that is in no group is never hidden.
    pub fn hides(self, group: Option<GroupId>) -> bool {
        group.is_some_and(|group| (self.0 >> group.0) & 1 == 1)
    }

    pub fn set(&mut self, group: GroupId, hidden: bool) {
        self.0 = (self.0 & !(1 << group.0)) | (u64::from(hidden) << group.0);
    }
}

/// An upright box or, if `round`, an upright cylinder.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    pub at: Place,
    /// The unit vector in which its front faces.
    pub facing: Vec2,
    /// Half its width and half its depth. A cylinder's radius is the first.
    pub half_size: Vec2,
    pub round: bool,
    /// The heights of its bottom and top, in world space.
    pub bottom: f32,
    pub top: f32,
    pub group: Option<GroupId>,
}

impl Obstacle {
    /// A place in its own frame: metres to its right, and metres in front of it.
    fn local(&self, place: Place) -> Vec2 {
        vec2((place - self.at).dot(right_of(self.facing)), (place - self.at).dot(self.facing))
    }

    /// Metres from a place to its footprint: 0 inside a box, and negative inside a cylinder.
    pub fn distance(&self, place: Place) -> f32 {
        if self.round {
            return place.distance(self.at) - self.half_size.x;
        }
        (self.local(place).abs() - self.half_size).max(Vec2::ZERO).length()
    }

    /// If the line from `from` to `to` passes within `margin` metres, the fraction of the way at
    /// which it enters the box, or is nearest to the cylinder.
    pub fn crossing(&self, from: Place, to: Place, margin: f32) -> Option<f32> {
        if self.round {
            let nearest = nearest_on_segment(from, to, self.at);
            let radius = self.half_size.x + margin;
            return (nearest.distance_squared(self.at) <= radius * radius)
                .then(|| nearest.distance(from) / from.distance(to).max(1e-6));
        }
        // The slab method: find where the line is between each pair of opposite sides.
        let start = self.local(from);
        let half = self.half_size + margin;
        let span = (self.local(to) - start).map(|it| if it == 0.0 { 1e-9 } else { it });
        let to_min_sides = (-half - start) / span;
        let to_max_sides = (half - start) / span;
        let enter = to_min_sides.min(to_max_sides).max_element().max(0.0);
        let leave = to_min_sides.max(to_max_sides).min_element().min(1.0);
        (enter <= leave).then_some(enter)
    }

    /// Whether it blocks the line between two points, when made `margin` metres wider all round.
    pub fn blocks(&self, from: Vec3, to: Vec3, margin: f32) -> bool {
        self.crossing(place(from), place(to), margin)
            .is_some_and(|fraction| (self.bottom..self.top).contains(&from.lerp(to, fraction).y))
    }

    pub(super) fn bounds(&self) -> Rect {
        let half_size = (right_of(self.facing) * self.half_size.x).abs()
            + (self.facing * self.half_size.y).abs();
        Rect::from_center_half_size(self.at, half_size)
    }
}

/// A square grid of buckets, centred on the origin and numbered row by row.
#[derive(Clone, Copy, Debug)]
struct BucketGrid {
    /// Buckets from the origin to the edge, east and north.
    half_size: IVec2,
}

impl BucketGrid {
    fn bucket_count(self) -> u32 {
        (self.half_size * 2 + 1).element_product() as u32
    }

    /// The buckets that a rectangle overlaps. Those at the edge also hold all that is beyond it.
    fn overlapping(self, rect: Rect) -> impl Iterator<Item = usize> {
        let half_size = self.half_size;
        let [min, max] = [rect.min, rect.max].map(|at| {
            (at / BUCKET_SIZE).floor().as_ivec2().clamp(-half_size, half_size) + half_size
        });
        let strides = ivec2(1, half_size.x * 2 + 1);
        (min.y..=max.y)
            .flat_map(move |y| (min.x..=max.x).map(move |x| ivec2(x, y).dot(strides) as usize))
    }
}

/// All of a level's obstacles, and a spatial index of them.
#[derive(Debug)]
pub struct Obstacles {
    pub all: Vec<Obstacle>,
    grid: BucketGrid,
    /// Bucket `i` lists `members[starts[i]..starts[i + 1]]`.
    starts: Vec<u32>,
    /// Indices into `all`, bucket by bucket.
    members: Vec<u32>,
}

impl Obstacles {
    pub(super) fn new(all: Vec<Obstacle>, bounds: Rect) -> Self {
        let grid = BucketGrid { half_size: (bounds.half_size() / BUCKET_SIZE).ceil().as_ivec2() };
        let mut entries: Vec<(u32, u32)> = Vec::new();
        for (obstacle, member) in all.iter().zip(0..) {
            let buckets = grid.overlapping(obstacle.bounds().inflate(BUCKET_MARGIN));
            entries.extend(buckets.map(|bucket| (bucket as u32, member)));
        }
        entries.sort_unstable();
        let mut start = 0;
        let start_of = |bucket: u32| {
            start += entries[start..].iter().take_while(|(earlier, _)| *earlier < bucket).count();
            start as u32
        };
        let starts = (0..=grid.bucket_count()).map(start_of).collect();
        let members = entries.iter().map(|(_, member)| *member).collect();
        Self { all, grid, starts, members }
    }

    /// About how many buckets an obstacle would be listed in.
    pub(super) fn estimated_entries(obstacle: &Obstacle) -> f32 {
        (obstacle.bounds().inflate(BUCKET_MARGIN).size() / BUCKET_SIZE + 1.0).element_product()
    }

    /// The obstacles that are not hidden, in each bucket that a rectangle overlaps.
    fn candidates(&self, rect: Rect, hidden: HiddenGroups) -> impl Iterator<Item = &Obstacle> {
        (self.grid.overlapping(rect))
            .flat_map(|bucket| {
                &self.members[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
            })
            .map(|index| &self.all[*index as usize])
            .filter(move |obstacle| !hidden.hides(obstacle.group))
    }

    /// The obstacles within `margin` metres of a place.
    pub fn near(
        &self,
        at: Place,
        margin: f32,
        hidden: HiddenGroups,
    ) -> impl Iterator<Item = &Obstacle> {
        let extra_margin = Vec2::splat((margin - BUCKET_MARGIN).max(0.0));
        self.candidates(Rect::from_center_half_size(at, extra_margin), hidden)
            .filter(move |obstacle| obstacle.distance(at) <= margin)
    }

    /// The obstacles that may be within [`BUCKET_MARGIN`] of a line. Some are returned more than
    /// once.
    pub fn along(
        &self,
        from: Place,
        to: Place,
        hidden: HiddenGroups,
    ) -> impl Iterator<Item = &Obstacle> {
        let steps = (from.distance(to) / LINE_STEP).ceil().clamp(1.0, MAX_LINE_STEPS) as u32;
        let at = move |step: u32| from.lerp(to, step as f32 / steps as f32);
        (0..steps).flat_map(move |step| {
            self.candidates(Rect::from_corners(at(step), at(step + 1)), hidden)
        })
    }
}
