//! The one interface through which wheels, sight and placement ask about the world.
//!
//! It answers from the smooth ground and the index of obstacles. Callers do not know that, so a new
//! kind of thing to drive on or to see past is added here alone.

use bevy::math::{Quat, Vec3};

use super::{
    catalog::SurfaceId,
    ground::Ground,
    obstacles::{HiddenGroups, Obstacle, Obstacles},
    pool::Pool,
    portable_math,
    roads::Roads,
    spec::CarSpec,
};
use crate::units::{Heading, Place, place, world};

/// The bottom and top of a car's body, in metres above the ground, for testing against obstacles.
const BODY_BOTTOM: f32 = 0.2;
const BODY_TOP: f32 = 1.6;

/// Metres of water in which a car drowns.
pub const DROWNING_DEPTH: f32 = 0.9;

/// The level, with some groups of props hidden. [`Level::query`](super::Level::query) makes one.
#[derive(Clone, Copy)]
pub struct SpatialQuery<'a> {
    pub(super) ground: &'a Ground,
    pub(super) roads: &'a Roads,
    pub(super) obstacles: &'a Obstacles,
    pub(super) pools: &'a [Pool],
    pub(super) hidden: HiddenGroups,
}

/// Where a wheel's ray hits the surface that the wheel rolls on.
#[derive(Clone, Copy, Debug)]
pub struct WheelContact {
    /// Metres along the ray.
    pub distance: f32,
    pub normal: Vec3,
}

/// Wheels.
impl SpatialQuery<'_> {
    /// Casts a short ray along the unit vector `down`. `rest_length` is the expected distance.
    pub fn cast_wheel(self, from: Vec3, down: Vec3, rest_length: f32) -> Option<WheelContact> {
        let (distance, normal) = self.ground.cast_ray(from, down, rest_length)?;
        Some(WheelContact { distance, normal })
    }

    /// The surface under a tyre here.
    pub fn surface(self, at: Place) -> SurfaceId {
        self.ground.surface(self.roads, at)
    }
}

/// Sight.
impl<'a> SpatialQuery<'a> {
    /// Whether neither land nor anything solid stands between two points.
    pub fn has_line_of_sight(self, from: Vec3, to: Vec3) -> bool {
        let mut between = self.obstacles_along(place(from), place(to));
        self.is_above_land(from, to) && !between.any(|obstacle| obstacle.blocks(from, to, 0.0))
    }

    /// Whether no hill stands between two points.
    pub fn is_above_land(self, from: Vec3, to: Vec3) -> bool {
        self.ground.has_line_of_sight(from, to)
    }

    /// The obstacles that may come near a line. Some are returned more than once.
    pub fn obstacles_along(self, from: Place, to: Place) -> impl Iterator<Item = &'a Obstacle> {
        self.obstacles.along(from, to, self.hidden)
    }

    /// The obstacles within `margin` metres of a place, at any height.
    pub fn obstacles_near(self, at: Place, margin: f32) -> impl Iterator<Item = &'a Obstacle> {
        self.obstacles.near(at, margin, self.hidden)
    }
}

/// Placement.
impl<'a> SpatialQuery<'a> {
    /// The height of the surface that a car would stand on.
    pub fn floor_height(self, at: Place) -> f32 {
        self.ground.height(at)
    }

    /// The height of the surface of the water that covers a place, if any does.
    pub fn water_level(self, at: Place) -> Option<f32> {
        let covers = |pool: &&Pool| pool.bounds.contains(at) && pool.area.contains(at);
        self.pools.iter().filter(covers).map(|pool| pool.height_at(at)).reduce(f32::max)
    }

    /// Whether water here is deep enough to drown a car that stands on the bed.
    pub fn is_deep_water(self, at: Place) -> bool {
        self.water_level(at).is_some_and(|level| level - self.floor_height(at) > DROWNING_DEPTH)
    }

    /// Metres to the nearest road's edge, negative on the road. Far from any road it is capped.
    pub fn verge(self, at: Place) -> f32 {
        self.ground.verge(self.roads, at)
    }

    /// The position and rotation of a car that stands here on its four wheels.
    pub fn resting_pose(self, car: &CarSpec, at: Place, heading: Heading) -> (Vec3, Quat) {
        let contacts = car.hubs().map(|hub| {
            let at = at + place(heading.rotation() * hub);
            world(at, self.floor_height(at))
        });
        let up = (contacts[3] - contacts[0]).cross(contacts[1] - contacts[2]).normalize_or(Vec3::Y);
        let height = contacts.iter().map(|contact| contact.y).sum::<f32>() / 4.0;
        (
            world(at, height),
            portable_math::normalize(portable_math::tilt_towards(up) * heading.rotation()),
        )
    }

    /// Whether a car would hit an obstacle, rather than pass over or under it.
    pub fn stops_cars(self, obstacle: &Obstacle) -> bool {
        let floor = self.floor_height(obstacle.at);
        obstacle.bottom < floor + BODY_TOP && obstacle.top > floor + BODY_BOTTOM
    }

    /// The obstacles within `margin` metres of a place that a car would hit.
    pub fn blocking_obstacles(self, at: Place, margin: f32) -> impl Iterator<Item = &'a Obstacle> {
        self.obstacles_near(at, margin).filter(move |obstacle| self.stops_cars(obstacle))
    }

    /// Whether a car at this place is `margin` metres clear of everything that it would hit.
    pub fn is_clear(self, at: Place, margin: f32) -> bool {
        self.blocking_obstacles(at, margin).next().is_none()
    }

    /// Whether a car can drive straight between two places, `margin` metres clear of everything.
    pub fn is_passable(self, from: Place, to: Place, margin: f32) -> bool {
        !self
            .obstacles_along(from, to)
            .any(|it| it.crossing(from, to, margin).is_some() && self.stops_cars(it))
    }
}
