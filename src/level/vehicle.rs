//! The vehicles that a level has: who each is, which car it is, and where it starts.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};

use super::spec::{CarSpec, PursuerSpec, StartMode};
use crate::units::{Heading, Place};

/// Names one of a level's vehicles for a whole run, whether or not it is in the run just now.
/// The player's is 0, and pursuers count from 1 in the level's order, as scenarios count them.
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Player,
    Pursuer,
}

/// A vehicle as the level sets it out.
#[derive(Clone, Debug)]
pub struct SpawnPoint {
    pub id: VehicleId,
    pub role: Role,
    pub car: Arc<CarSpec>,
    pub at: Place,
    pub heading: Heading,
}

#[derive(Clone, Debug)]
pub struct Pursuer {
    pub spawn: SpawnPoint,
    pub kind: PursuerSpec,
    pub start_mode: StartMode,
    pub patrol: Vec<Place>,
}
