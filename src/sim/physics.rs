//! A run's own Bevy world, which holds Rapier and nothing that is drawn.

use bevy::{
    ecs::{schedule::SingleThreadedExecutor, system::RunSystemOnce},
    prelude::*,
};
use bevy_rapier3d::{
    plugin::systems::{init_colliders, init_rigid_bodies},
    prelude::*,
    rapier::{
        dynamics::{RigidBody as Body, RigidBodyHandle},
        geometry::ColliderHandle,
        math::Pose,
    },
};

use super::{
    car::Wrench,
    colliders::{BODY_FRICTION, Hull, PreparedLevel},
};
use crate::{
    level::{GroupId, HiddenGroups, SpatialQuery, SpawnPoint, VehicleId},
    units::{self, Tick},
};

/// Half the thickness and half the height, in metres, of the invisible walls round the map.
const WALL_HALF_THICKNESS: f32 = 50.0;
const WALL_HALF_HEIGHT: f32 = 30_000.0;
/// A car's mass is spread as in a box of this share of its length.
const MASS_LENGTH: f32 = 0.9;

pub(super) struct Physics {
    world: World,
    step: Schedule,
    /// The entity that holds Rapier's sets.
    context: Entity,
    /// By [`VehicleId`]. The body of a vehicle that is not in the run is disabled.
    cars: Vec<CarHandles>,
    groups: Vec<(GroupId, ColliderHandle)>,
}

/// One thing's push on a car in one step.
pub(super) struct Contact {
    /// `None` for the ground and the scenery.
    pub vehicle: Option<VehicleId>,
    /// Newton seconds.
    pub impulse: f32,
    /// Where it landed, measured from the middle of the car's hull along the car's own axes.
    pub point: Vec3,
    /// The line along which it acted, in world space.
    pub normal: Vec3,
}

struct CarHandles {
    body: RigidBodyHandle,
    hull: ColliderHandle,
}

/// Returns the entities of the car's body and of its collider.
fn spawn_car(world: &mut World, query: SpatialQuery, spawn: &SpawnPoint) -> (Entity, Entity) {
    let body = &spawn.car.body;
    let Hull { centre, half_size } = Hull::of(&spawn.car);
    let (at, rotation) = query.resting_pose(&spawn.car, spawn.at, spawn.heading);
    let squared = vec3(body.width, body.height, body.length * MASS_LENGTH).map(|side| side * side);
    let mass = MassProperties {
        local_center_of_mass: Vec3::Y * body.mass_height - centre,
        mass: body.mass,
        principal_inertia_local_frame: Quat::IDENTITY,
        principal_inertia: (Vec3::splat(squared.element_sum()) - squared) * body.mass / 12.0,
    };
    let pose = Transform::from_translation(at).with_rotation(rotation);
    let car = world
        .spawn((RigidBody::Dynamic, pose, GlobalTransform::from(pose), Sleeping::disabled()))
        .id();
    let hull = world.spawn((
        Collider::cuboid(half_size.x, half_size.y, half_size.z),
        ColliderMassProperties::MassProperties(mass),
        Friction { coefficient: BODY_FRICTION, combine_rule: CoefficientCombineRule::Min },
        Transform::from_translation(centre),
        ChildOf(car),
    ));
    (car, hull.id())
}

fn spawn_walls(world: &mut World, bounds: Rect) {
    let reach = bounds.max + WALL_HALF_THICKNESS;
    for side in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        let half_size =
            Vec2::select(side.cmpeq(Vec2::ZERO), reach, Vec2::splat(WALL_HALF_THICKNESS));
        let pose = Transform::from_translation(units::world(side * reach, 0.0));
        let wall = Collider::cuboid(half_size.x, WALL_HALF_HEIGHT, half_size.y);
        world.spawn((wall, pose, GlobalTransform::from(pose)));
    }
}

/// A world with Rapier's plugin set up in it, and nothing else.
fn empty_world() -> World {
    let mut app = App::new();
    app.init_resource::<Time>()
        .insert_resource(TimestepMode::Fixed { dt: Tick::SECONDS, substeps: 1 })
        .add_plugins(RapierPhysicsPlugin::<NoUserData>::default().with_default_system_setup(false))
        .edit_schedule(PreStartup, |schedule| {
            schedule.set_executor(SingleThreadedExecutor::new());
        });
    let mut world = std::mem::take(app.world_mut());
    world.run_schedule(PreStartup);
    world
}

/// Gives the new bodies and colliders their handles. Call it after each kind of entity is spawned: a
/// query visits one kind in the order of spawning, but the kinds in an order that depends on the platform.
#[expect(clippy::expect_used, reason = "the plugin has inserted all that its systems need")]
fn hand_to_rapier(world: &mut World) {
    world.run_system_once(init_rigid_bodies).expect("a valid system");
    world.run_system_once(init_colliders).expect("a valid system");
}

#[expect(clippy::expect_used, reason = "these are the components that the plugin itself inserts")]
impl Physics {
    pub fn new(prepared: &PreparedLevel) -> Self {
        let level = &prepared.level;
        let mut world = empty_world();
        let context = world
            .query_filtered::<Entity, With<DefaultRapierContext>>()
            .single(&world)
            .expect("one context");

        // The order of Rapier's handles decides the run.
        let query = level.query(level.hidden);
        let cars: Vec<_> =
            level.spawns().map(|spawn| spawn_car(&mut world, query, spawn)).collect();
        hand_to_rapier(&mut world);
        world.spawn(Collider::from(prepared.terrain.clone()));
        let mut groups = Vec::new();
        for (group, shape) in &prepared.scenery {
            let entity = world.spawn(Collider::from(shape.clone())).id();
            groups.extend(group.map(|group| (group, entity)));
        }
        hand_to_rapier(&mut world);
        spawn_walls(&mut world, level.bounds());
        hand_to_rapier(&mut world);

        // Nothing is spawned later and forces go straight to the bodies, so a tick is Rapier's step
        // alone.
        let mut step = Schedule::default();
        step.set_executor(SingleThreadedExecutor::new());
        step.add_systems(RapierPhysicsPlugin::<NoUserData>::get_systems(
            PhysicsSet::StepSimulation,
        ));

        let collider = |entity| world.get::<RapierColliderHandle>(entity).expect("a collider").0;
        let handles = |(body, hull)| CarHandles {
            body: world.get::<RapierRigidBodyHandle>(body).expect("a body").0,
            hull: collider(hull),
        };
        let cars = cars.into_iter().map(handles).collect();
        let groups = groups.into_iter().map(|(group, entity)| (group, collider(entity))).collect();
        let mut physics = Self { world, step, context, cars, groups };
        physics.set_hidden(level.hidden);
        physics
    }

    pub fn body(&self, id: VehicleId) -> &Body {
        let set = self.world.get::<RapierRigidBodySet>(self.context).expect("bodies");
        &set.bodies[self.cars[id.index()].body]
    }

    fn body_mut(&mut self, id: VehicleId) -> &mut Body {
        let set = self.world.get_mut::<RapierRigidBodySet>(self.context).expect("bodies");
        &mut set.into_inner().bodies[self.cars[id.index()].body]
    }

    /// Sets what pushes a vehicle in the next step. Its coming contacts are found `look_ahead`
    /// metres before they happen.
    pub fn set_forces(&mut self, id: VehicleId, wrench: Wrench, look_ahead: f32) {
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

    /// Switches off the colliders of the props that are absent, and switches on the rest.
    pub fn set_hidden(&mut self, hidden: HiddenGroups) {
        let mut set =
            self.world.get_mut::<RapierContextColliders>(self.context).expect("colliders");
        for (group, collider) in &self.groups {
            set.colliders[*collider].set_enabled(!hidden.hides(Some(*group)));
        }
    }

    /// Changes a vehicle's velocity and angular velocity at once.
    pub fn add_velocity(&mut self, id: VehicleId, linear: Vec3, angular: Vec3) {
        let body = self.body_mut(id);
        body.set_linvel(body.linvel() + linear, true);
        body.set_angvel(body.angvel() + angular, true);
    }

    /// All that pushed on a vehicle in the last step.
    pub fn contacts(&self, id: VehicleId) -> impl Iterator<Item = Contact> {
        let simulation =
            self.world.get::<RapierContextSimulation>(self.context).expect("a simulation");
        let hull = self.cars[id.index()].hull;
        simulation.narrow_phase.contact_pairs_with(hull).filter_map(move |pair| {
            let impulse = pair.total_impulse_magnitude();
            if impulse <= 0.0 {
                return None;
            }
            let is_first = pair.collider1 == hull;
            let other = if is_first { pair.collider2 } else { pair.collider1 };
            let (manifold, _) = pair.find_deepest_contact()?;
            let on_hull =
                manifold.points.iter().map(|it| if is_first { it.local_p1 } else { it.local_p2 });
            let vehicle = self.cars.iter().position(|car| car.hull == other);
            Some(Contact {
                vehicle: vehicle.map(|index| VehicleId(index as u16)),
                impulse,
                point: on_hull.sum::<Vec3>() / manifold.points.len() as f32,
                normal: pair.max_impulse().1,
            })
        })
    }
}
