//! The benchmark's baseline: Rapier alone, with the same cars' bodies and wheel rays on the same
//! terrain, and no scenery, tyres, drivers, rules or looking ahead for contacts.

use bevy::math::Vec3;
use bevy_rapier3d::rapier::prelude::*;

use super::{PreparedLevel, Snapshot, car::wheel_rays, physics};

pub struct BareRapier {
    world: PhysicsWorld,
    cars: Vec<(RigidBodyHandle, [Vec3; 4], f32)>,
}

impl BareRapier {
    pub fn new(prepared: &PreparedLevel) -> Self {
        let mut world = PhysicsWorld::new();
        world.insert_collider(ColliderBuilder::new(prepared.terrain.clone()), None);
        let add = |spawn: &crate::level::SpawnPoint| {
            let ((middle, half), (starts, length)) =
                (physics::hull(&spawn.car), wheel_rays(&spawn.car));
            let body = RigidBodyBuilder::dynamic().can_sleep(false);
            let hull = ColliderBuilder::cuboid(half.x, half.y, half.z)
                .translation(middle)
                .mass(spawn.car.body.mass);
            (world.insert(body, hull.friction(physics::BODY_FRICTION)).0, starts, length)
        };
        let cars = prepared.level.spawns().map(add).collect();
        Self { world, cars }
    }

    /// Puts the cars where a real run had them, so that both measure the same motion.
    pub fn follow(&mut self, snapshot: &Snapshot) {
        for car in snapshot.vehicles.iter() {
            let (body, ..) = &self.cars[car.id.index()];
            let body = &mut self.world.bodies[*body];
            body.set_position(Pose::from_parts(car.position, car.rotation), true);
            body.set_linvel(car.velocity, true);
            body.set_angvel(Vec3::ZERO, true);
        }
    }

    /// Casts the wheels' rays and steps once. Returns how many found ground.
    pub fn step(&mut self) -> usize {
        let mut grounded = 0;
        for (body, starts, length) in &self.cars {
            let pose = *self.world.bodies[*body].position();
            for start in starts {
                let ray = Ray::new(pose.transform_point(*start), pose.rotation * Vec3::NEG_Y);
                let hit = self.world.cast_ray_and_get_normal(
                    &ray,
                    length + 0.2,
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
