//! A run's own Bevy world, holding Rapier and nothing that is drawn.

use std::sync::Arc;

use bevy::{
    ecs::{schedule::SingleThreadedExecutor, system::RunSystemOnce},
    prelude::*,
};
use bevy_rapier3d::{
    parry::{shape::HeightFieldFlags, utils::Array2},
    plugin::systems::{init_colliders, init_rigid_bodies},
    prelude::*,
    rapier::{
        dynamics::{RigidBody as Body, RigidBodyHandle},
        geometry::{ColliderHandle, SharedShape},
        math::Pose,
    },
};

use super::car::Wrench;
use crate::{
    level::{
        CELL, GroupId, HiddenGroups, Level, Obstacle, SpatialQuery, SpawnPoint, VehicleId,
        spec::CarSpec,
    },
    units::{Heading, Tick, world},
};

/// Metres between the ground and the body's box.
const CLEARANCE: f32 = 0.3;
/// Bodywork slides along what it meets rather than catching on it.
pub(super) const BODY_FRICTION: f32 = 0.25;
const WALL_THICKNESS: f32 = 50.0;

/// A level with its collision shapes, which are slow to build and shared by all its runs.
pub struct PreparedLevel {
    pub level: Level,
    pub(super) terrain: SharedShape,
    /// Scenery is one compound shape for each group: a collider a tree is several times slower.
    scenery: Vec<(Option<GroupId>, SharedShape)>,
}

pub(super) fn solid(obstacle: &Obstacle) -> (Pose, SharedShape) {
    let (half, half_height) = (obstacle.half, (obstacle.top - obstacle.bottom) / 2.0);
    let pose = Pose::from_parts(
        world(obstacle.at, obstacle.bottom + half_height),
        Heading::of(obstacle.facing).rotation(),
    );
    (
        pose,
        if obstacle.round {
            SharedShape::cylinder(half_height, half.x)
        } else {
            SharedShape::cuboid(half.x, half_height, half.y)
        },
    )
}

impl PreparedLevel {
    pub fn new(level: Level) -> Arc<Self> {
        let (reach, across) = (level.ground.reach, (level.ground.reach * 2 + 1).as_uvec2());
        let height = |south: usize, east: usize| {
            level.ground.point(ivec2(east as i32 - reach.x, reach.y - south as i32)).height
        };
        let heights = Array2::from_fn(across.y as usize, across.x as usize, height);
        let extent = reach.as_vec2() * 2.0 * CELL;
        let terrain = SharedShape::heightfield_with_flags(
            heights,
            vec3(extent.x, 1.0, extent.y),
            HeightFieldFlags::FIX_INTERNAL_EDGES,
        );
        let mut obstacles: Vec<_> = level.obstacles.all.iter().collect();
        obstacles.sort_by_key(|obstacle| obstacle.group);
        let compound = |group: &[&Obstacle]| {
            (group[0].group, SharedShape::compound(group.iter().copied().map(solid).collect()))
        };
        let scenery = obstacles.chunk_by(|a, b| a.group == b.group).map(compound).collect();
        Arc::new(Self { level, terrain, scenery })
    }
}

/// The body's box: its middle in the car's own space, and its half extents.
pub(super) fn hull(car: &CarSpec) -> (Vec3, Vec3) {
    let body = &car.body;
    (
        Vec3::Y * (CLEARANCE + body.height) / 2.0,
        vec3(body.width, body.height - CLEARANCE, body.length) / 2.0,
    )
}

pub(super) struct Physics {
    world: World,
    step: Schedule,
    context: Entity,
    /// By [`VehicleId`]. The body of a vehicle that is not in the run is disabled.
    cars: Vec<(RigidBodyHandle, ColliderHandle)>,
    groups: Vec<(GroupId, ColliderHandle)>,
}

fn spawn_car(world: &mut World, query: SpatialQuery, spawn: &SpawnPoint) -> [Entity; 2] {
    let (body, (middle, half)) = (&spawn.car.body, hull(&spawn.car));
    let (at, rotation) = query.resting_pose(&spawn.car, spawn.at, spawn.heading);
    let squared = vec3(body.width, body.height, body.length * 0.9).map(|side| side * side);
    let mass = MassProperties {
        local_center_of_mass: Vec3::Y * body.mass_height - middle,
        mass: body.mass,
        principal_inertia_local_frame: Quat::IDENTITY,
        principal_inertia: (Vec3::splat(squared.element_sum()) - squared) * body.mass / 12.0,
    };
    let pose = Transform::from_translation(at).with_rotation(rotation);
    let car = world
        .spawn((RigidBody::Dynamic, pose, GlobalTransform::from(pose), Sleeping::disabled()))
        .id();
    let shape =
        (Collider::cuboid(half.x, half.y, half.z), ColliderMassProperties::MassProperties(mass));
    [
        car,
        world
            .spawn((
                shape,
                Friction { coefficient: BODY_FRICTION, combine_rule: CoefficientCombineRule::Min },
                Transform::from_translation(middle),
                ChildOf(car),
            ))
            .id(),
    ]
}

#[expect(clippy::expect_used, reason = "these are the components that the plugin itself inserts")]
impl Physics {
    pub fn new(prepared: &PreparedLevel) -> Self {
        let mut app = App::new();
        app.init_resource::<Time>()
            .insert_resource(TimestepMode::Fixed { dt: Tick::SECONDS, substeps: 1 })
            .add_plugins(
                RapierPhysicsPlugin::<NoUserData>::default().with_default_system_setup(false),
            )
            .edit_schedule(PreStartup, |schedule| {
                schedule.set_executor(SingleThreadedExecutor::new());
            });
        let mut world = std::mem::take(app.world_mut());
        world.run_schedule(PreStartup);
        let context = world
            .query_filtered::<Entity, With<DefaultRapierContext>>()
            .single(&world)
            .expect("one context");

        let query = prepared.level.query(prepared.level.hidden);
        let cars: Vec<_> =
            prepared.level.spawns().map(|spawn| spawn_car(&mut world, query, spawn)).collect();
        world.spawn(Collider::from(prepared.terrain.clone()));
        let scenery: Vec<_> = prepared
            .scenery
            .iter()
            .map(|(group, shape)| (*group, world.spawn(Collider::from(shape.clone())).id()))
            .collect();
        let half = prepared.level.bounds().max + WALL_THICKNESS;
        for side in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            let (size, at) = (
                Vec2::select(side.cmpeq(Vec2::ZERO), half, Vec2::splat(WALL_THICKNESS)),
                Transform::from_translation(crate::units::world(side * half, 0.0)),
            );
            world.spawn((
                Collider::cuboid(size.x, 30_000.0, size.y),
                at,
                GlobalTransform::from(at),
            ));
        }
        // Nothing is spawned later and forces go straight to the bodies, so the plugin's systems
        // that copy components to Rapier run once, and a tick is its step alone.
        world.run_system_once(init_rigid_bodies).expect("a valid system");
        world.run_system_once(init_colliders).expect("a valid system");
        let mut step = Schedule::default();
        step.set_executor(SingleThreadedExecutor::new());
        step.add_systems(RapierPhysicsPlugin::<NoUserData>::get_systems(
            PhysicsSet::StepSimulation,
        ));

        let collider = |entity| world.get::<RapierColliderHandle>(entity).expect("a collider").0;
        let cars = cars
            .into_iter()
            .map(|[body, hull]| {
                (world.get::<RapierRigidBodyHandle>(body).expect("a body").0, collider(hull))
            })
            .collect();
        let groups = scenery
            .into_iter()
            .filter_map(|(group, entity)| Some((group?, collider(entity))))
            .collect();
        let mut physics = Self { world, step, context, cars, groups };
        physics.hide(prepared.level.hidden);
        physics
    }

    pub fn body(&self, id: VehicleId) -> &Body {
        let set = self.world.get::<RapierRigidBodySet>(self.context).expect("bodies");
        &set.bodies[self.cars[id.index()].0]
    }

    fn body_mut(&mut self, id: VehicleId) -> &mut Body {
        let set = self.world.get_mut::<RapierRigidBodySet>(self.context).expect("bodies");
        &mut set.into_inner().bodies[self.cars[id.index()].0]
    }

    /// Sets what pushes a vehicle in the next step. Its coming contacts are found `look_ahead`
    /// metres before they happen.
    pub fn push(&mut self, id: VehicleId, wrench: Wrench, look_ahead: f32) {
        let body = self.body_mut(id);
        body.set_soft_ccd_prediction(look_ahead);
        body.reset_forces(false);
        body.reset_torques(false);
        body.add_force(wrench.force, false);
        body.add_torque(wrench.torque, false);
    }

    /// Advances one tick.
    pub fn step(&mut self) {
        self.step.run(&mut self.world);
    }

    /// Sets a vehicle down at rest.
    pub fn teleport(&mut self, id: VehicleId, (at, rotation): (Vec3, Quat)) {
        let body = self.body_mut(id);
        body.set_position(Pose::from_parts(at, rotation), true);
        body.set_linvel(Vec3::ZERO, true);
        body.set_angvel(Vec3::ZERO, true);
    }

    /// A vehicle that is not enabled neither moves nor collides.
    pub fn set_enabled(&mut self, id: VehicleId, enabled: bool) {
        self.body_mut(id).set_enabled(enabled);
    }

    pub fn hide(&mut self, hidden: HiddenGroups) {
        let mut set =
            self.world.get_mut::<RapierContextColliders>(self.context).expect("colliders");
        for (group, collider) in &self.groups {
            set.colliders[*collider].set_enabled(!hidden.hides(Some(*group)));
        }
    }

    /// Whether this car pushed on the player's in the last step.
    pub fn touches_player(&self, id: VehicleId) -> bool {
        let simulation =
            self.world.get::<RapierContextSimulation>(self.context).expect("a simulation");
        simulation
            .narrow_phase
            .contact_pair(self.cars[VehicleId::PLAYER.index()].1, self.cars[id.index()].1)
            .is_some_and(|pair| pair.total_impulse_magnitude() > 0.0)
    }
}
