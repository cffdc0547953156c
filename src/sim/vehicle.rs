//! What can be seen and heard of each vehicle at one tick.

use std::ops::{Index, IndexMut};

use bevy::math::{EulerRot, FloatExt, Quat, Vec2, Vec3};

use super::Damage;
use crate::{
    level::{
        Obstacle, Role, SurfaceId, VehicleId,
        spec::{Beams, CarSpec},
    },
    units::{Heading, Place, Side, place},
};

/// What a pursuer seems to be doing. The player's car is always `Idle`, and so is traffic that is
/// not wrecked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AiState {
    #[default]
    Idle,
    Patrolling,
    Chasing,
    Searching,
    /// It has crashed out for good.
    Wrecked,
}

/// What a driver signals. A pursuer shows it until its attack is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// It flashes its lamps, and will ram.
    Flash,
    /// It pulls out to this side: a pursuer to swipe, and traffic to overtake.
    Left,
    Right,
}

impl Signal {
    pub fn towards(side: Side) -> Self {
        if side == Side::Left { Self::Left } else { Self::Right }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ignition {
    Off,
    Cranking,
    #[default]
    Running,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct VehicleState {
    pub id: VehicleId,
    pub role: Role,
    pub position: Vec3,
    pub rotation: Quat,
    pub velocity: Vec3,
    /// Radians a second, to the right.
    pub yaw_rate: f32,
    /// The front wheels' angle, in radians to the right.
    pub steer: f32,
    /// Metres that the wheels have rolled forwards.
    pub rolled: f32,
    pub rpm: f32,
    pub throttle: f32,
    /// From 1 up; -1 is reverse.
    pub gear: i8,
    pub ignition: Ignition,
    /// How hard the tyres slide, from 0 to 1.
    pub skid: f32,
    pub surface: SurfaceId,
    pub beams: Beams,
    pub braking: bool,
    pub handbrake: bool,
    pub horn: bool,
    pub ai_state: AiState,
    pub signal: Option<Signal>,
    pub damage: Damage,
    /// The way that a searcher's spotlight points while it is on, in radians to the right.
    pub spotlight: Option<f32>,
}

impl VehicleState {
    pub fn place(&self) -> Place {
        place(self.position)
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// The way that it points, on the map.
    pub fn facing(&self) -> Vec2 {
        place(self.forward()).normalize_or(Vec2::Y)
    }

    pub fn speed(&self) -> f32 {
        self.velocity.length()
    }

    /// Negative when it rolls backwards.
    pub fn forward_speed(&self) -> f32 {
        self.velocity.dot(self.forward())
    }

    /// Whether its reversing lamps are lit.
    pub fn is_reversing(&self) -> bool {
        self.gear < 0 && self.ignition == Ignition::Running
    }

    /// The side on which an indicator blinks. A car that runs dark shows none.
    pub fn indicator(&self) -> Option<Side> {
        match self.signal? {
            _ if self.beams == Beams::Dark => None,
            Signal::Flash => None,
            Signal::Left => Some(Side::Left),
            Signal::Right => Some(Side::Right),
        }
    }

    /// The headlamps that are not smashed, in the car's own space.
    pub fn working_headlamps(&self, car: &CarSpec) -> impl Iterator<Item = Vec3> {
        car.headlamps().filter(|lamp| self.damage.has_headlamp_at(lamp.x))
    }

    /// The direction in which its spotlight shines, if that is on.
    pub fn spotlight_direction(&self) -> Option<Vec3> {
        self.spotlight.map(|angle| self.rotation * Quat::from_rotation_y(-angle) * Vec3::NEG_Z)
    }

    pub fn heading(&self) -> Heading {
        Heading::of(self.facing())
    }

    /// Degrees nose up, and degrees right side down.
    pub fn pitch_and_roll(&self) -> (f32, f32) {
        let (_, pitch, roll) = self.rotation.to_euler(EulerRot::YXZ);
        (pitch.to_degrees(), -roll.to_degrees())
    }

    pub fn to_world(&self, point: Vec3) -> Vec3 {
        self.position + self.rotation * point
    }

    pub fn to_local(&self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * (point - self.position)
    }

    /// The box that it fills.
    pub fn bounding_box(&self, car: &CarSpec) -> Obstacle {
        let half_size = Vec2::new(car.body.width, car.body.length) / 2.0;

        Obstacle {
            at: self.place(),
            facing: self.facing(),
            half_size,
            round: false,
            bottom: self.position.y,
            top: self.position.y + car.body.height,
            group: None,
        }
    }

    /// The state that lies this share of the way to `next`.
    pub(super) fn blend(&self, next: &Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(next.position, share),
            rotation: self.rotation.slerp(next.rotation, share),
            velocity: self.velocity.lerp(next.velocity, share),
            yaw_rate: self.yaw_rate.lerp(next.yaw_rate, share),
            steer: self.steer.lerp(next.steer, share),
            rolled: self.rolled.lerp(next.rolled, share),
            rpm: self.rpm.lerp(next.rpm, share),
            skid: self.skid.lerp(next.skid, share),
            spotlight: self.spotlight.map(|from| from.lerp(next.spotlight.unwrap_or(from), share)),
            ..*self
        }
    }
}

/// The vehicles that are in the run, in order of id. Indexing by one that is not panics.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vehicles(Vec<VehicleState>);

impl Vehicles {
    fn position(&self, id: VehicleId) -> Result<usize, usize> {
        match self.0.get(id.index()) {
            // The usual case, while no earlier vehicle has left.
            Some(vehicle) if vehicle.id == id => Ok(id.index()),
            _ => self.0.binary_search_by_key(&id, |vehicle| vehicle.id),
        }
    }

    pub fn get(&self, id: VehicleId) -> Option<&VehicleState> {
        self.position(id).ok().map(|index| &self.0[index])
    }

    pub fn get_mut(&mut self, id: VehicleId) -> Option<&mut VehicleState> {
        self.position(id).ok().map(|index| &mut self.0[index])
    }

    pub fn contains(&self, id: VehicleId) -> bool {
        self.position(id).is_ok()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &VehicleState> + Clone {
        self.0.iter()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut VehicleState> {
        self.0.iter_mut()
    }

    /// Adds a vehicle, in place of any with the same id.
    pub fn insert(&mut self, vehicle: VehicleState) {
        match self.position(vehicle.id) {
            Ok(index) => self.0[index] = vehicle,
            Err(index) => self.0.insert(index, vehicle),
        }
    }

    pub fn remove(&mut self, id: VehicleId) {
        self.0.retain(|vehicle| vehicle.id != id);
    }
}

impl FromIterator<VehicleState> for Vehicles {
    fn from_iter<T: IntoIterator<Item = VehicleState>>(vehicles: T) -> Self {
        let mut vehicles: Vec<_> = vehicles.into_iter().collect();
        vehicles.sort_by_key(|vehicle| vehicle.id);
        Self(vehicles)
    }
}

impl Index<VehicleId> for Vehicles {
    type Output = VehicleState;

    fn index(&self, id: VehicleId) -> &VehicleState {
        &self.0[self.position(id).unwrap_or_else(|_| panic!("vehicle {id} is not in the run"))]
    }
}

impl IndexMut<VehicleId> for Vehicles {
    fn index_mut(&mut self, id: VehicleId) -> &mut VehicleState {
        let index = self.position(id).unwrap_or_else(|_| panic!("vehicle {id} is not in the run"));
        &mut self.0[index]
    }
}
