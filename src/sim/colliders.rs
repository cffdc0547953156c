//! The collision shapes of a level's terrain, scenery and cars.

use std::sync::Arc;

use bevy::math::{Vec3, ivec2, vec3};
use bevy_rapier3d::{
    parry::{shape::HeightFieldFlags, utils::Array2},
    rapier::{geometry::SharedShape, math::Pose},
};

use super::breakables::Breakables;
use crate::{
    level::{GROUND_CELL_SIZE, Ground, GroupId, Level, Obstacle, spec::CarSpec},
    units::{Heading, world},
};

/// Metres between the ground and a car's hull.
const GROUND_CLEARANCE: f32 = 0.3;
/// Bodywork slides along what it meets rather than catching on it.
pub(super) const BODY_FRICTION: f32 = 0.25;

/// A level with its collision shapes, which are slow to build and shared by all its runs.
pub struct PreparedLevel {
    pub level: Level,
    pub(super) terrain: SharedShape,
    /// One compound shape for each group of props. A collider for each tree is several times slower.
    pub(super) scenery: Vec<(Option<GroupId>, SharedShape)>,
    pub(super) breakables: Breakables,
}

impl PreparedLevel {
    pub fn new(level: Level) -> Arc<Self> {
        let terrain = terrain_shape(&level.ground);
        let mut obstacles: Vec<_> = level.obstacles.all.iter().collect();
        obstacles.sort_by_key(|obstacle| obstacle.group);
        let compound = |group: &[&Obstacle]| {
            let shapes = group.iter().copied().map(obstacle_shape).collect();
            (group[0].group, SharedShape::compound(shapes))
        };
        let scenery = obstacles.chunk_by(|a, b| a.group == b.group).map(compound).collect();
        Arc::new(Self { breakables: Breakables::new(&level), level, terrain, scenery })
    }
}

fn terrain_shape(ground: &Ground) -> SharedShape {
    let reach = ground.half_cells;
    let points = (reach * 2 + 1).as_uvec2();
    let height = |south: usize, east: usize| {
        ground.point(ivec2(east as i32 - reach.x, reach.y - south as i32)).height
    };
    let heights = Array2::from_fn(points.y as usize, points.x as usize, height);
    let size = reach.as_vec2() * 2.0 * GROUND_CELL_SIZE;
    let scale = vec3(size.x, 1.0, size.y);
    SharedShape::heightfield_with_flags(heights, scale, HeightFieldFlags::FIX_INTERNAL_EDGES)
}

pub(super) fn obstacle_shape(obstacle: &Obstacle) -> (Pose, SharedShape) {
    let half_height = (obstacle.top - obstacle.bottom) / 2.0;
    let centre = world(obstacle.at, obstacle.bottom + half_height);
    let shape = if obstacle.round {
        SharedShape::cylinder(half_height, obstacle.half_size.x)
    } else {
        SharedShape::cuboid(obstacle.half_size.x, half_height, obstacle.half_size.y)
    };
    (Pose::from_parts(centre, Heading::of(obstacle.facing).rotation()), shape)
}

/// The box with which a car collides, in the car's own space.
pub(super) struct Hull {
    pub centre: Vec3,
    pub half_size: Vec3,
}

impl Hull {
    pub fn of(car: &CarSpec) -> Self {
        let body = &car.body;
        Self {
            centre: Vec3::Y * (GROUND_CLEARANCE + body.height) / 2.0,
            half_size: vec3(body.width, body.height - GROUND_CLEARANCE, body.length) / 2.0,
        }
    }
}
