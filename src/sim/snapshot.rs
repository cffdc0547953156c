//! A snapshot: all that can be seen or heard of a run at one tick. The view, the sound and the
//! menus know the run only through these.

use bevy::math::FloatExt;
use serde::{Deserialize, Serialize};

use super::{AiState, BrokenProps, VehicleState, Vehicles};
use crate::{
    level::{HiddenGroups, Role, VehicleId, spec::Weather},
    units::Tick,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    #[default]
    Driving,
    Escaped,
    Caught,
    Wrecked,
}

impl Outcome {
    pub const fn name(self) -> &'static str {
        ["driving", "escaped", "caught", "wrecked"][self as usize]
    }
}

/// What the pack as a whole is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum HuntPhase {
    /// Nobody is after the player, or they hang back out of sight.
    #[default]
    Quiet,
    /// They follow as distant lights.
    Distant,
    /// They close in, or wait for a chance to attack.
    Stalking,
    Attack,
    /// They mean to close in, and cannot find the player.
    Lost,
    /// They have given up the chase, and look around.
    Searching,
}

impl HuntPhase {
    pub const NAMES: [&str; 6] = ["quiet", "distant", "stalking", "attack", "lost", "searching"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// A mirror's state, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MirrorCondition {
    #[default]
    Sound,
    Askew,
    Cracked,
    Gone,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    pub tick: Tick,
    pub outcome: Outcome,
    /// The player's is always among them.
    pub vehicles: Vehicles,
    pub hunt: HuntPhase,
    pub broken: BrokenProps,
    /// How near the player is to being caught, from 0 to 1.
    pub caught_progress: f32,
    /// Whether the centre mirror is dipped.
    pub dip: bool,
    /// One for each of the player's mirrors.
    pub mirrors: Vec<MirrorCondition>,
    pub weather: Weather,
    pub hidden: HiddenGroups,
    /// The last trigger that had something to say, and when it fired.
    pub spoken_line: Option<(u16, Tick)>,
    /// Whether the player has been trying to move, and failing.
    pub stuck: bool,
}

impl Snapshot {
    pub fn player(&self) -> &VehicleState {
        &self.vehicles[VehicleId::PLAYER]
    }

    pub fn player_mut(&mut self) -> &mut VehicleState {
        &mut self.vehicles[VehicleId::PLAYER]
    }

    /// Those that are in the run, in the level's order.
    pub fn pursuers(&self) -> impl Iterator<Item = &VehicleState> + Clone {
        self.vehicles.iter().filter(|vehicle| vehicle.role == Role::Pursuer)
    }

    /// Every vehicle but the player's.
    pub fn others(&self) -> impl Iterator<Item = &VehicleState> + Clone {
        self.vehicles.iter().filter(|vehicle| vehicle.role != Role::Player)
    }

    /// To the player's car, from 0 to 1, where 1 is wrecked.
    pub fn damage(&self) -> f32 {
        self.player().damage.total
    }

    /// Metres from the player to the nearest pursuer that is not wrecked.
    pub fn nearest_pursuer(&self) -> Option<f32> {
        self.nearest_pursuer_to(self.player())
    }

    /// The same for any vehicle. A pursuer does not count itself.
    pub fn nearest_pursuer_to(&self, vehicle: &VehicleState) -> Option<f32> {
        let counts = |car: &&VehicleState| car.id != vehicle.id && car.ai_state != AiState::Wrecked;
        self.pursuers()
            .filter(counts)
            .map(|car| car.position.distance(vehicle.position))
            .reduce(f32::min)
    }

    /// The moment that lies this share of the way to `next`. What cannot blend stays as it is here.
    pub fn blend(&self, next: &Self, share: f32) -> Self {
        if share <= 0.0 || share >= 1.0 {
            return if share <= 0.0 { self } else { next }.clone();
        }
        let blend = |from: &VehicleState| {
            next.vehicles.get(from.id).map_or(*from, |to| from.blend(to, share))
        };
        let vehicles = self.vehicles.iter().map(blend).collect();
        Self {
            vehicles,
            caught_progress: self.caught_progress.lerp(next.caught_progress, share),
            ..self.clone()
        }
    }
}
