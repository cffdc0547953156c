//! The benchmark's baseline: Rapier alone, with the same cars' bodies and wheel rays on the same
//! terrain, and no scenery, tyres, drivers, rules or looking ahead for contacts.

use bevy::math::Vec3;
use bevy_rapier3d::rapier::prelude::*;

use super::{
    PreparedLevel, Snapshot,
    car::wheel_rays,
    colliders::{BODY_FRICTION, Hull},
};
use crate::level::SpawnPoint;

/// Metres past its resting length to which a wheel's ray is cast.
const DROOP: f32 = 0.2;

pub struct BareRapier {
    world: PhysicsWorld,
    cars: Vec<BareCar>,
}

struct BareCar {
    body: RigidBodyHandle,
    ray_starts: [Vec3; 4],
    ray_length: f32,
}

impl BareRapier {
    pub fn new(prepared: &PreparedLevel) -> Self {
        let mut world = PhysicsWorld::new();
        world.insert_collider(ColliderBuilder::new(prepared.terrain.clone()), None);
        let add = |spawn: &SpawnPoint| {
            let Hull { centre, half_size } = Hull::of(&spawn.car);
            let collider = ColliderBuilder::cuboid(half_size.x, half_size.y, half_size.z)
                .translation(centre)
                .mass(spawn.car.body.mass)
                .friction(BODY_FRICTION);
            let (body, _) = world.insert(RigidBodyBuilder::dynamic().can_sleep(false), collider);
            let (ray_starts, ray_length) = wheel_rays(&spawn.car);
            BareCar { body, ray_starts, ray_length }
        };
        let cars = prepared.level.spawns().map(add).collect();
        Self { world, cars }
    }

    /// Puts the cars where a real run had them, so that both measure the same motion.
    pub fn follow(&mut self, snapshot: &Snapshot) {
        for car in snapshot.vehicles.iter() {
            let body = &mut self.world.bodies[self.cars[car.id.index()].body];
            body.set_position(Pose::from_parts(car.position, car.rotation), true);
            body.set_linvel(car.velocity, true);
            body.set_angvel(Vec3::ZERO, true);
        }
    }

    /// Casts the wheels' rays and steps once. Returns how many found ground.
    pub fn step(&mut self) -> usize {
        let mut grounded = 0;
        for car in &self.cars {
            let pose = *self.world.bodies[car.body].position();
            for start in car.ray_starts {
                let ray = Ray::new(pose.transform_point(start), pose.rotation * Vec3::NEG_Y);
                let hit = self.world.cast_ray_and_get_normal(
                    &ray,
                    car.ray_length + DROOP,
                    true,
                    QueryFilter::only_fixed(),
                );
                grounded += usize::from(hit.is_some());
            }
        }
        self.world.step();
        grounded
    }
}
