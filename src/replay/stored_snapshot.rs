//! The snapshot inside a keyframe. It is quantised to integers, and holds only what is needed to
//! render the run and play its sound. The field names and the packing are the recording format.

use bevy::math::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    level::{
        HiddenGroups, Level, SpawnPoint, SurfaceId, VehicleId,
        spec::{Beams, Weather},
    },
    sim::{AiState, Ignition, MirrorCondition, Outcome, Signal, Snapshot, VehicleState},
    units::Tick,
};

/// What each of a car's floats is multiplied by before it is rounded: position (3), rotation (4),
/// velocity (3), steering, distance rolled, rpm, throttle and skid.
const SCALES: [f32; 15] =
    [100., 100., 100., 1e4, 1e4, 1e4, 1e4, 10., 10., 10., 1e3, 10., 0.1, 9., 9.];

// A value is stored as its index in these lists, so only ever append to them.
const BEAMS: [Beams; 3] = [Beams::Dipped, Beams::Main, Beams::Dark];
const IGNITIONS: [Ignition; 3] = [Ignition::Running, Ignition::Cranking, Ignition::Off];
const AI_STATES: [AiState; 4] =
    [AiState::Idle, AiState::Patrolling, AiState::Chasing, AiState::Searching];
const SIGNALS: [Option<Signal>; 4] =
    [None, Some(Signal::Flash), Some(Signal::Left), Some(Signal::Right)];

/// One car: the scaled floats (see [`SCALES`]), its gear, its surface, and a bit field of switches.
type PackedCar = [i32; 18];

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

fn pack(car: &VehicleState) -> PackedCar {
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
fn unpack(car: &PackedCar, spawn: &SpawnPoint) -> Option<VehicleState> {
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
    })
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A [`Snapshot`] in its stored form.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StoredSnapshot {
    /// The vehicles that are in the run, in order of id.
    cars: Vec<PackedCar>,
    /// The level's other vehicles.
    #[serde(skip_serializing_if = "is_default")]
    absent: Vec<VehicleId>,
    /// Damage, progress towards being caught, and rain, as percentages; then visibility in metres.
    state: [u32; 4],
    #[serde(skip_serializing_if = "is_default")]
    pub outcome: Outcome,
    #[serde(skip_serializing_if = "is_default")]
    dip: bool,
    #[serde(skip_serializing_if = "is_default")]
    stuck: bool,
    /// Empty while no mirror is damaged.
    #[serde(skip_serializing_if = "is_default")]
    mirrors: Vec<MirrorCondition>,
    #[serde(skip_serializing_if = "is_default")]
    hidden: HiddenGroups,
    /// The trigger whose line of text was last said, and when.
    #[serde(skip_serializing_if = "is_default")]
    line: Option<(u16, Tick)>,
}

impl StoredSnapshot {
    pub fn from_snapshot(snapshot: &Snapshot, level: &Level) -> Self {
        let Snapshot {
            damage,
            caught_progress,
            weather,
            outcome,
            dip,
            stuck,
            hidden,
            spoken_line: line,
            ..
        } = *snapshot;
        Self {
            cars: snapshot.vehicles.iter().map(pack).collect(),
            absent: level
                .spawns()
                .map(|it| it.id)
                .filter(|id| !snapshot.vehicles.contains(*id))
                .collect(),
            state: [
                damage * 100.0,
                caught_progress * 100.0,
                weather.rain * 100.0,
                weather.visibility,
            ]
            .map(|it| it.round() as u32),
            mirrors: if snapshot.mirrors.iter().all(is_default) {
                Vec::new()
            } else {
                snapshot.mirrors.clone()
            },
            outcome,
            dip,
            stuck,
            hidden,
            line,
        }
    }

    /// Unpacks the frame. Returns `None` if it is not valid for this level.
    pub fn to_snapshot(&self, tick: Tick, level: &Level) -> Option<Snapshot> {
        let mirror_count = level.player.car.mirror.len();
        let present = || level.spawns().filter(|spawn| !self.absent.contains(&spawn.id));
        let is_valid = self.cars.len() == present().count()
            && !self.absent.contains(&VehicleId::PLAYER)
            && (self.mirrors.is_empty() || self.mirrors.len() == mirror_count)
            && self.line.is_none_or(|(trigger, _)| usize::from(trigger) < level.file.trigger.len())
            && self.state[..3].iter().all(|percent| *percent <= 100)
            && self.state[3] > 0;
        let [damage, caught_progress, rain, visibility] = self.state.map(|it| it as f32);
        is_valid.then_some(Snapshot {
            tick,
            outcome: self.outcome,
            vehicles: self
                .cars
                .iter()
                .zip(present())
                .map(|(car, spawn)| unpack(car, spawn))
                .collect::<Option<_>>()?,
            damage: damage / 100.0,
            caught_progress: caught_progress / 100.0,
            dip: self.dip,
            mirrors: if self.mirrors.is_empty() {
                vec![MirrorCondition::Sound; mirror_count]
            } else {
                self.mirrors.clone()
            },
            weather: Weather { visibility, rain: rain / 100.0 },
            hidden: self.hidden,
            spoken_line: self.line,
            stuck: self.stuck,
        })
    }
}
