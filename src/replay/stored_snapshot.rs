//! The snapshot inside a keyframe. It is quantised to integers, and holds only what is needed to
//! render the run and play its sound. The field names and the packing are the recording format.

use bevy::math::I16Vec3;
use serde::{Deserialize, Serialize};

use super::stored_vehicle::{PackedCar, PackedDamage, pack, unpack};
use crate::{
    level::{HiddenGroups, Level, VehicleId, spec::Weather},
    sim::{BrokenProp, BrokenProps, HuntPhase, MirrorCondition, Outcome, Snapshot, Vehicles},
    units::Tick,
};

/// What a breaking car's velocity is multiplied by before it is rounded.
const VELOCITY_SCALE: f32 = 10.0;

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
    #[serde(skip_serializing_if = "is_default")]
    hunt: HuntPhase,
    /// For each damaged vehicle. Without an entry, the player's has only the total in `state`.
    #[serde(skip_serializing_if = "is_default")]
    damage: Vec<PackedDamage>,
    /// Degrees to the right, for each spotlight that is on.
    #[serde(skip_serializing_if = "is_default")]
    spotlights: Vec<(VehicleId, i16)>,
    /// Each prop broken since the previous keyframe: its index, the tick, and the car's velocity.
    #[serde(skip_serializing_if = "is_default")]
    broken: Vec<(u32, Tick, [i16; 3])>,
}

impl StoredSnapshot {
    /// `previous` is the tick of the keyframe before this one.
    pub fn from_snapshot(snapshot: &Snapshot, level: &Level, previous: Tick) -> Self {
        let Snapshot { caught_progress, weather, outcome, dip, stuck, hidden, hunt, .. } =
            *snapshot;
        let percentages = [snapshot.damage(), caught_progress, weather.rain].map(|it| it * 100.0);
        let [damage, caught_progress, rain] = percentages;
        let are_mirrors_sound = snapshot.mirrors.iter().all(is_default);
        let newly_broken = snapshot.broken.all().iter().filter(|prop| prop.tick > previous);
        let pack_broken = |prop: &BrokenProp| {
            (
                prop.index,
                prop.tick,
                (prop.velocity * VELOCITY_SCALE).round().as_i16vec3().to_array(),
            )
        };
        Self {
            cars: snapshot.vehicles.iter().map(pack).collect(),
            absent: level
                .spawns()
                .map(|it| it.id)
                .filter(|id| !snapshot.vehicles.contains(*id))
                .collect(),
            state: [damage, caught_progress, rain, weather.visibility].map(|it| it.round() as u32),
            mirrors: if are_mirrors_sound { Vec::new() } else { snapshot.mirrors.clone() },
            outcome,
            dip,
            stuck,
            hidden,
            line: snapshot.spoken_line,
            hunt,
            damage: snapshot.vehicles.iter().filter_map(PackedDamage::of).collect(),
            spotlights: (snapshot.vehicles.iter())
                .filter_map(|car| Some((car.id, car.spotlight?.to_degrees().round() as i16)))
                .collect(),
            broken: newly_broken.map(pack_broken).collect(),
        }
    }

    /// Returns `None` if it is not valid for this level. `broken` has the props that earlier
    /// keyframes have broken.
    pub fn to_snapshot(
        &self,
        tick: Tick,
        level: &Level,
        mut broken: BrokenProps,
    ) -> Option<Snapshot> {
        let mirror_count = level.player.car.mirror.len();
        let is_valid = (self.mirrors.is_empty() || self.mirrors.len() == mirror_count)
            && self.line.is_none_or(|(trigger, _)| usize::from(trigger) < level.file.trigger.len())
            && self.broken.iter().all(|(index, ..)| (*index as usize) < level.scenery.len())
            && self.state[..3].iter().all(|percent| *percent <= 100)
            && self.state[3] > 0;
        if !is_valid {
            return None;
        }
        for &(index, tick, velocity) in &self.broken {
            let velocity = I16Vec3::from(velocity).as_vec3() / VELOCITY_SCALE;
            broken.push(BrokenProp { index, tick, velocity });
        }
        let [_, caught_progress, rain, visibility] = self.state.map(|it| it as f32);
        Some(Snapshot {
            tick,
            outcome: self.outcome,
            vehicles: self.vehicles(level)?,
            hunt: self.hunt,
            broken,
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

    fn vehicles(&self, level: &Level) -> Option<Vehicles> {
        let present = || level.spawns().filter(|spawn| !self.absent.contains(&spawn.id));
        if self.cars.len() != present().count() || self.absent.contains(&VehicleId::PLAYER) {
            return None;
        }
        let unpacked = self.cars.iter().zip(present()).map(|(car, spawn)| unpack(car, spawn));
        let mut vehicles: Vehicles = unpacked.collect::<Option<_>>()?;
        vehicles[VehicleId::PLAYER].damage.total = self.state[0] as f32 / 100.0;
        for damage in &self.damage {
            vehicles.get_mut(damage.0)?.damage = damage.unpack()?;
        }
        for (id, degrees) in &self.spotlights {
            vehicles.get_mut(*id)?.spotlight = Some(f32::from(*degrees).to_radians());
        }
        Some(vehicles)
    }
}
