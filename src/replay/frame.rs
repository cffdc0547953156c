//! A snapshot as a recording stores it: rounded to whole numbers, and enough to draw and to hear.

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

/// What each of a car's numbers is multiplied by: position (3), rotation (4), velocity (3),
/// steering, distance rolled, rpm, throttle and skid.
const SCALES: [f32; 15] =
    [100., 100., 100., 1e4, 1e4, 1e4, 1e4, 10., 10., 10., 1e3, 10., 0.1, 9., 9.];

// A value's place in its list is what is stored, so these lists may only ever be added to.
const BEAMS: [Beams; 3] = [Beams::Dipped, Beams::Main, Beams::Dark];
const IGNITIONS: [Ignition; 3] = [Ignition::Running, Ignition::Cranking, Ignition::Off];
const AI_STATES: [AiState; 4] =
    [AiState::Idle, AiState::Patrolling, AiState::Chasing, AiState::Searching];
const SIGNALS: [Option<Signal>; 4] =
    [None, Some(Signal::Flash), Some(Signal::Left), Some(Signal::Right)];

/// The scaled numbers, then gear, surface and three bits for each switch.
type Car = [i32; 18];

fn pack(car: &VehicleState) -> Car {
    fn index<T: PartialEq>(list: &[T], value: T) -> i32 {
        list.iter().position(|it| *it == value).unwrap_or(0) as i32
    }
    let rest = [car.steer, car.rolled, car.rpm, car.throttle, car.skid];
    let numbers =
        [&car.position.to_array()[..], &car.rotation.to_array(), &car.velocity.to_array(), &rest]
            .concat();
    let flags = i32::from(car.braking) | i32::from(car.handbrake) << 1 | i32::from(car.horn) << 2;
    let switches = [
        flags,
        index(&BEAMS, car.beams),
        index(&AI_STATES, car.ai_state),
        index(&SIGNALS, car.signal),
        index(&IGNITIONS, car.ignition),
    ];
    let last = [
        car.gear.into(),
        car.surface.0.into(),
        switches.iter().rev().fold(0, |bits, switch| bits << 3 | switch),
    ];
    std::array::from_fn(|i| {
        SCALES
            .get(i)
            .map_or_else(|| last[i - SCALES.len()], |scale| (numbers[i] * scale).round() as i32)
    })
}

fn unpack(car: &Car, spawn: &SpawnPoint) -> Option<VehicleState> {
    let numbers: [f32; 15] = std::array::from_fn(|i| car[i] as f32 / SCALES[i]);
    let switch = |index: u32| (car[17] >> (3 * index) & 7) as usize;
    let (position, rotation, velocity) = (
        Vec3::from_slice(&numbers),
        Quat::from_slice(&numbers[3..]),
        Vec3::from_slice(&numbers[7..]),
    );
    let possible = position.length() < 1e5
        && (rotation.length() - 1.0).abs() < 0.01
        && velocity.length() < 1e3;
    possible.then_some(VehicleState {
        id: spawn.id,
        role: spawn.role,
        position,
        rotation: rotation.normalize(),
        velocity,
        turning: 0.0,
        steer: numbers[10],
        rolled: numbers[11],
        rpm: numbers[12],
        throttle: numbers[13],
        skid: numbers[14],
        gear: car[15].try_into().ok()?,
        surface: SurfaceId(car[16].try_into().ok()?),
        braking: switch(0) & 1 != 0,
        handbrake: switch(0) & 2 != 0,
        horn: switch(0) & 4 != 0,
        beams: *BEAMS.get(switch(1))?,
        ai_state: *AI_STATES.get(switch(2))?,
        signal: *SIGNALS.get(switch(3))?,
        ignition: *IGNITIONS.get(switch(4))?,
    })
}

fn is_usual<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Frame {
    /// The vehicles that are in the run, in order of id.
    cars: Vec<Car>,
    /// The level's other vehicles.
    #[serde(skip_serializing_if = "is_usual")]
    absent: Vec<VehicleId>,
    /// Damage, how nearly caught, and rain, in hundredths; then visibility in metres.
    state: [u32; 4],
    #[serde(skip_serializing_if = "is_usual")]
    pub outcome: Outcome,
    #[serde(skip_serializing_if = "is_usual")]
    dip: bool,
    #[serde(skip_serializing_if = "is_usual")]
    stuck: bool,
    /// Left out while all are sound.
    #[serde(skip_serializing_if = "is_usual")]
    mirrors: Vec<MirrorCondition>,
    #[serde(skip_serializing_if = "is_usual")]
    hidden: HiddenGroups,
    #[serde(skip_serializing_if = "is_usual")]
    line: Option<(u16, Tick)>,
}

impl Frame {
    pub fn of(snapshot: &Snapshot, level: &Level) -> Self {
        let Snapshot { damage, held, weather, outcome, dip, stuck, hidden, line, .. } = *snapshot;
        Self {
            cars: snapshot.vehicles.iter().map(pack).collect(),
            absent: level
                .spawns()
                .map(|it| it.id)
                .filter(|id| !snapshot.vehicles.contains(*id))
                .collect(),
            state: [damage * 100.0, held * 100.0, weather.rain * 100.0, weather.visibility]
                .map(|it| it.round() as u32),
            mirrors: if snapshot.mirrors.iter().all(is_usual) {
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

    /// The snapshot, unless the frame could not be of this level.
    pub fn snapshot(&self, tick: Tick, level: &Level) -> Option<Snapshot> {
        let mirrors = level.player.car.mirror.len();
        let present = || level.spawns().filter(|spawn| !self.absent.contains(&spawn.id));
        let fits = self.cars.len() == present().count()
            && !self.absent.contains(&VehicleId::PLAYER)
            && (self.mirrors.is_empty() || self.mirrors.len() == mirrors)
            && self.line.is_none_or(|(trigger, _)| usize::from(trigger) < level.file.trigger.len())
            && self.state[..3].iter().all(|share| *share <= 100)
            && self.state[3] > 0;
        let [damage, held, rain, visibility] = self.state.map(|it| it as f32);
        fits.then_some(Snapshot {
            tick,
            outcome: self.outcome,
            vehicles: self
                .cars
                .iter()
                .zip(present())
                .map(|(car, spawn)| unpack(car, spawn))
                .collect::<Option<_>>()?,
            damage: damage / 100.0,
            held: held / 100.0,
            dip: self.dip,
            mirrors: if self.mirrors.is_empty() {
                vec![MirrorCondition::Sound; mirrors]
            } else {
                self.mirrors.clone()
            },
            weather: Weather { visibility, rain: rain / 100.0 },
            hidden: self.hidden,
            line: self.line,
            stuck: self.stuck,
        })
    }
}
