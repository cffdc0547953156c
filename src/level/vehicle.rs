//! A level's vehicles: the id and role of each, which car it is, and where it starts.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};

use super::spec::{CarSpec, PursuerSpec, StartMode};
use crate::units::{Heading, Place};

/// Identifies one of a level's vehicles for a whole run, even while it is out of the run.
/// The player's is 0, and pursuers count from 1 in the level's order, as scenarios count them.
/// Traffic comes after them.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct VehicleId(pub u16);

impl VehicleId {
    pub const PLAYER: Self = Self(0);

    /// The id of the level's `[[pursuer]]` with this index, from 0.
    pub fn of_pursuer(index: usize) -> Self {
        Self(index as u16 + 1)
    }

    /// Its position in any list that has an entry for each of the level's vehicles.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl fmt::Display for VehicleId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// The part that a vehicle plays in the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Player,
    Pursuer,
    Traffic,
}

/// A vehicle, and where the level starts it.
#[derive(Clone, Debug)]
pub struct SpawnPoint {
    pub id: VehicleId,
    pub role: Role,
    pub car: Arc<CarSpec>,
    pub at: Place,
    pub heading: Heading,
}

/// One `[[pursuer]]` of the level file, with its kind and its car loaded.
#[derive(Clone, Debug)]
pub struct Pursuer {
    pub spawn: SpawnPoint,
    pub kind: PursuerSpec,
    pub start_mode: StartMode,
    /// The waypoints of its patrol, if it has one.
    pub patrol: Vec<Place>,
}

/// One `[[traffic]]` of the level file, with its car loaded.
#[derive(Clone, Debug)]
pub struct Traffic {
    pub spawn: SpawnPoint,
    /// The places that it drives through, after the one where it starts.
    pub route: Vec<Place>,
    /// Metres a second.
    pub speed: f32,
}
