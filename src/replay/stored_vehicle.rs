//! A vehicle inside a keyframe, quantised to integers. The packing is the recording format.

use bevy::math::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    level::{SpawnPoint, SurfaceId, VehicleId, spec::Beams},
    sim::{AiState, Damage, Ignition, Signal, VehicleState},
    units::Side,
};

/// What each of a car's floats is multiplied by before it is rounded: position (3), rotation (4),
/// velocity (3), steering, distance rolled, rpm, throttle and skid.
const SCALES: [f32; 15] =
    [100., 100., 100., 1e4, 1e4, 1e4, 1e4, 10., 10., 10., 1e3, 10., 0.1, 9., 9.];

// A value is stored as its index in these lists, so only ever append to them.
const BEAMS: [Beams; 3] = [Beams::Dipped, Beams::Main, Beams::Dark];
const IGNITIONS: [Ignition; 3] = [Ignition::Running, Ignition::Cranking, Ignition::Off];
const AI_STATES: [AiState; 5] =
    [AiState::Idle, AiState::Patrolling, AiState::Chasing, AiState::Searching, AiState::Wrecked];
const SIGNALS: [Option<Signal>; 4] =
    [None, Some(Signal::Flash), Some(Signal::Left), Some(Signal::Right)];

/// One car: the scaled floats (see [`SCALES`]), its gear, its surface, and a bit field of switches.
pub(super) type PackedCar = [i32; 18];

// Indices into a `PackedCar`.
const GEAR: usize = 15;
const SURFACE: usize = 16;
const SWITCHES: usize = 17;
/// The width of each switch in the bit field. From the lowest, they are the brake, handbrake and
/// horn flags together, then the beams, AI state, signal and ignition.
const SWITCH_BITS: u32 = 3;
const SWITCH_MASK: i32 = (1 << SWITCH_BITS) - 1;

// A stored car beyond these limits must come from a damaged file.
/// Metres from the origin.
const MAX_DISTANCE: f32 = 1e5;
/// Metres a second.
const MAX_SPEED: f32 = 1e3;
/// How far the length of its rotation quaternion may be from 1.
const MAX_ROTATION_ERROR: f32 = 0.01;

pub(super) fn pack(car: &VehicleState) -> PackedCar {
    fn index<T: PartialEq>(list: &[T], value: T) -> i32 {
        list.iter().position(|it| *it == value).unwrap_or(0) as i32
    }
    let scalars = [car.steer, car.rolled, car.rpm, car.throttle, car.skid];
    let numbers = [
        &car.position.to_array()[..],
        &car.rotation.to_array(),
        &car.velocity.to_array(),
        &scalars,
    ]
    .concat();
    let flags = i32::from(car.braking) | i32::from(car.handbrake) << 1 | i32::from(car.horn) << 2;
    let switches = [
        flags,
        index(&BEAMS, car.beams),
        index(&AI_STATES, car.ai_state),
        index(&SIGNALS, car.signal),
        index(&IGNITIONS, car.ignition),
    ];
    let integers = [
        car.gear.into(),
        car.surface.0.into(),
        switches.iter().rev().fold(0, |bits, switch| bits << SWITCH_BITS | switch),
    ];
    std::array::from_fn(|i| {
        SCALES
            .get(i)
            .map_or_else(|| integers[i - SCALES.len()], |scale| (numbers[i] * scale).round() as i32)
    })
}

/// The inverse of [`pack`]. Returns `None` if a value is out of range.
pub(super) fn unpack(car: &PackedCar, spawn: &SpawnPoint) -> Option<VehicleState> {
    let numbers: [f32; 15] = std::array::from_fn(|i| car[i] as f32 / SCALES[i]);
    let switch = |index: u32| (car[SWITCHES] >> (SWITCH_BITS * index) & SWITCH_MASK) as usize;
    let position = Vec3::from_slice(&numbers);
    let rotation = Quat::from_slice(&numbers[3..]);
    let velocity = Vec3::from_slice(&numbers[7..]);
    let is_plausible = position.length() < MAX_DISTANCE
        && (rotation.length() - 1.0).abs() < MAX_ROTATION_ERROR
        && velocity.length() < MAX_SPEED;
    is_plausible.then_some(VehicleState {
        id: spawn.id,
        role: spawn.role,
        position,
        rotation: rotation.normalize(),
        velocity,
        yaw_rate: 0.0,
        steer: numbers[10],
        rolled: numbers[11],
        rpm: numbers[12],
        throttle: numbers[13],
        skid: numbers[14],
        gear: car[GEAR].try_into().ok()?,
        surface: SurfaceId(car[SURFACE].try_into().ok()?),
        braking: switch(0) & 1 != 0,
        handbrake: switch(0) & 2 != 0,
        horn: switch(0) & 4 != 0,
        beams: *BEAMS.get(switch(1))?,
        ai_state: *AI_STATES.get(switch(2))?,
        signal: *SIGNALS.get(switch(3))?,
        ignition: *IGNITIONS.get(switch(4))?,
        damage: Damage::default(),
        spotlight: None,
    })
}

/// A vehicle's [`Damage`]: its id; the total, nose, tail and pull as percentages; its dead headlamp;
/// and whether its boot is open and it is flooded.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct PackedDamage(pub VehicleId, [i8; 4], Option<Side>, bool, bool);

impl PackedDamage {
    /// `None` for a sound car.
    pub fn of(state: &VehicleState) -> Option<Self> {
        let Damage { total, nose, tail, pull, dead_headlamp, is_boot_open, is_flooded } =
            state.damage;
        let percentages = [total, nose, tail, pull].map(|it| (it * 100.0).round() as i8);
        (percentages != [0; 4] || is_flooded).then_some(Self(
            state.id,
            percentages,
            dead_headlamp,
            is_boot_open,
            is_flooded,
        ))
    }

    /// `None` if a value is out of range.
    pub fn unpack(self) -> Option<Damage> {
        let Self(_, percentages, dead_headlamp, is_boot_open, is_flooded) = self;
        let [total, nose, tail, pull] = percentages.map(|it| f32::from(it) / 100.0);
        let is_valid = [total, nose, tail, pull.abs()].iter().all(|it| (0.0..=1.0).contains(it));
        is_valid.then_some(Damage {
            total,
            nose,
            tail,
            pull,
            dead_headlamp,
            is_boot_open,
            is_flooded,
        })
    }
}
