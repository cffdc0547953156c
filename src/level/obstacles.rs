//! Everything solid that stands on the ground, indexed for "what is near" and "what is between".

use bevy::math::{IVec2, Rect, Vec2, Vec3, ivec2, vec2};
use serde::{Deserialize, Serialize};

use super::outline::nearest_on_segment;
use crate::units::{Place, place, right_of};

/// Metres along a bucket's side.
const BUCKET: f32 = 12.0;
/// The widest margin that a query may ask for.
const WIDEST_MARGIN: f32 = 2.5;

/// Named props, which triggers show and hide together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GroupId(pub u8);

/// The groups that are absent at the moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HiddenGroups(pub u64);

impl HiddenGroups {
    pub const MOST_GROUPS: usize = 64;

    pub fn hides(self, group: Option<GroupId>) -> bool {
        group.is_some_and(|group| self.0 >> group.0 & 1 == 1)
    }

    pub fn set(&mut self, group: GroupId, hidden: bool) {
        self.0 = self.0 & !(1 << group.0) | u64::from(hidden) << group.0;
    }
}

/// An upright box or, if `round`, a post.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    pub at: Place,
    /// The way its front faces.
    pub facing: Vec2,
    /// Half its width and half its depth.
    pub half: Vec2,
    pub round: bool,
    pub bottom: f32,
    pub top: f32,
    pub group: Option<GroupId>,
}

impl Obstacle {
    fn local(&self, place: Place) -> Vec2 {
        vec2((place - self.at).dot(right_of(self.facing)), (place - self.at).dot(self.facing))
    }

    pub fn distance(&self, place: Place) -> f32 {
        if self.round {
            return place.distance(self.at) - self.half.x;
        }
        (self.local(place).abs() - self.half).max(Vec2::ZERO).length()
    }

    /// The share of the way from `from` to `to` at which that line comes within `margin`.
    pub fn crossing(&self, from: Place, to: Place, margin: f32) -> Option<f32> {
        if self.round {
            let nearest = nearest_on_segment(from, to, self.at);
            let reach = self.half.x + margin;
            return (nearest.distance_squared(self.at) <= reach * reach)
                .then(|| nearest.distance(from) / from.distance(to).max(1e-6));
        }
        let (start, half) = (self.local(from), self.half + margin);
        let span = (self.local(to) - start).map(|it| if it == 0.0 { 1e-9 } else { it });
        let (a, b) = ((-half - start) / span, (half - start) / span);
        let (enter, leave) = (a.min(b).max_element().max(0.0), a.max(b).min_element().min(1.0));
        (enter <= leave).then_some(enter)
    }

    /// Whether it stands between two points, made `margin` wider all round.
    pub fn blocks(&self, from: Vec3, to: Vec3, margin: f32) -> bool {
        self.crossing(place(from), place(to), margin)
            .is_some_and(|share| (self.bottom..self.top).contains(&from.lerp(to, share).y))
    }

    pub(super) fn bounds(&self) -> Rect {
        let reach = (right_of(self.facing) * self.half.x).abs() + (self.facing * self.half.y).abs();
        Rect::from_center_half_size(self.at, reach)
    }
}

#[derive(Debug)]
pub struct Obstacles {
    pub all: Vec<Obstacle>,
    reach: IVec2,
    /// Bucket `i` lists `members[starts[i]..starts[i + 1]]`.
    starts: Vec<u32>,
    members: Vec<u32>,
}

impl Obstacles {
    pub(super) fn index(all: Vec<Obstacle>, bounds: Rect) -> Self {
        let reach = (bounds.half_size() / BUCKET).ceil().as_ivec2();
        let mut obstacles =
            Self { all: Vec::new(), reach, starts: Vec::new(), members: Vec::new() };
        let mut pairs: Vec<_> = (all.iter().zip(0..))
            .flat_map(|(obstacle, index)| {
                obstacles
                    .buckets(obstacle.bounds().inflate(WIDEST_MARGIN))
                    .map(move |bucket| (bucket as u32, index))
            })
            .collect();
        pairs.sort_unstable();
        let mut at = 0;
        let start = |bucket: u32| {
            at += pairs[at..].iter().take_while(|pair| pair.0 < bucket).count();
            at as u32
        };
        obstacles.starts = (0..=(reach * 2 + 1).element_product() as u32).map(start).collect();
        obstacles.members = pairs.iter().map(|pair| pair.1).collect();
        Self { all, ..obstacles }
    }

    /// How many buckets an obstacle would be listed in.
    pub(super) fn cost(obstacle: &Obstacle) -> f32 {
        (obstacle.bounds().inflate(WIDEST_MARGIN).size() / BUCKET + 1.0).element_product()
    }

    fn buckets(&self, rect: Rect) -> impl Iterator<Item = usize> + use<> {
        let reach = self.reach;
        let [min, max] = [rect.min, rect.max]
            .map(|at| (at / BUCKET).floor().as_ivec2().clamp(-reach, reach) + reach);
        (min.y..=max.y).flat_map(move |y| {
            (min.x..=max.x).map(move |x| ivec2(x, y).dot(ivec2(1, reach.x * 2 + 1)) as usize)
        })
    }

    fn listed(&self, rect: Rect, hidden: HiddenGroups) -> impl Iterator<Item = &Obstacle> {
        self.buckets(rect)
            .flat_map(|bucket| {
                &self.members[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
            })
            .map(|index| &self.all[*index as usize])
            .filter(move |obstacle| !hidden.hides(obstacle.group))
    }

    /// Those within `margin` of a place.
    pub fn near(
        &self,
        at: Place,
        margin: f32,
        hidden: HiddenGroups,
    ) -> impl Iterator<Item = &Obstacle> {
        let beyond = Vec2::splat((margin - WIDEST_MARGIN).max(0.0));
        self.listed(Rect::from_center_half_size(at, beyond), hidden)
            .filter(move |obstacle| obstacle.distance(at) <= margin)
    }

    /// Those that may come within [`WIDEST_MARGIN`] of a line; some more than once.
    pub fn along(
        &self,
        from: Place,
        to: Place,
        hidden: HiddenGroups,
    ) -> impl Iterator<Item = &Obstacle> {
        let steps = (from.distance(to) / (2.0 * BUCKET)).ceil().clamp(1.0, 200.0) as u32;
        let at = move |step: u32| from.lerp(to, step as f32 / steps as f32);
        (0..steps)
            .flat_map(move |step| self.listed(Rect::from_corners(at(step), at(step + 1)), hidden))
    }
}
