//! Reads and checks level, car and prop files, and builds terrain, roads and scenery from them as
//! plain data. Nothing here touches the ECS.
//!
//! This file defines the result, [`Level`]. To see how one is loaded, start at `build.rs`.

mod asset;
mod audit;
mod build;
mod catalog;
mod file_kind;
pub mod folder;
mod ground;
mod hills;
mod limits;
mod loaded_file;
mod lookup;
mod memory_estimate;
mod model;
mod obstacles;
pub mod outline;
mod placement;
mod pool;
mod portable_math;
mod roads;
mod scenery;
mod spatial_query;
pub mod spec;
mod vehicle;
mod vehicle_names;

use bevy::math::Rect;

use crate::files::{Bundle, Problems};
pub use asset::check_asset;
pub use catalog::{PropKind, PropKindId, SurfaceId, SurfaceKind};
pub use file_kind::FileKind;
pub use ground::{GROUND_CELL_SIZE, Ground};
pub use hills::decode_image;
pub use limits::MAX_ROAD_LENGTH;
pub use model::{Model, ModelMesh, Texture};
pub use obstacles::{GroupId, HiddenGroups, Obstacle, Obstacles};
pub use pool::Pool;
pub use roads::{Link, LinkKind, NODE_SPACING, Node, NodeId, Road, Roads};
pub use scenery::{Appearance, PlacedProp};
pub use spatial_query::{DROWNING_DEPTH, SpatialQuery, WheelContact};
use spec::{CarSpec, LevelFile, PropEntry};
pub use vehicle::{Pursuer, Role, SpawnPoint, Traffic, VehicleId};

pub use vehicle_names::UnknownVehicle;

use crate::units::Seed;

/// What a trigger does when it fires, with its names resolved to ids.
#[derive(Clone, Debug)]
pub struct TriggerEffects {
    pub wake: Vec<VehicleId>,
    pub show: Vec<GroupId>,
    pub hide: Vec<GroupId>,
}

/// A level that has been checked and built. It does not change during a run.
#[derive(Debug)]
pub struct Level {
    /// The level file, as it was written.
    pub file: LevelFile,
    /// The file's seed, unless a scenario chose another.
    pub seed: Seed,
    pub ground: Ground,
    pub roads: Roads,
    pub pools: Vec<Pool>,
    /// The surfaces that the level uses, indexed by [`SurfaceId`].
    pub surfaces: Vec<SurfaceKind>,
    /// The kinds of prop and tree that the level uses, indexed by [`PropKindId`].
    pub prop_kinds: Vec<PropKind>,
    /// Every prop, and then every tree.
    pub scenery: Vec<PlacedProp>,
    pub obstacles: Obstacles,
    pub player: SpawnPoint,
    pub pursuers: Vec<Pursuer>,
    pub traffic: Vec<Traffic>,
    /// One for each of the file's triggers.
    pub trigger_effects: Vec<TriggerEffects>,
    /// The group of each `[[prop]]`. Only those with a name have one.
    pub prop_groups: Vec<Option<GroupId>>,
    /// The groups that are hidden when a run starts.
    pub hidden: HiddenGroups,
    /// The files that the level was loaded from.
    pub bundle: Bundle,
    /// The problems that did not stop it from loading.
    pub warnings: Problems,
}

impl Level {
    pub fn prop_kind(&self, id: PropKindId) -> &PropKind {
        &self.prop_kinds[usize::from(id.0)]
    }

    /// An id that is out of range gives the last surface.
    pub fn surface(&self, id: SurfaceId) -> &SurfaceKind {
        &self.surfaces[usize::from(id.0).min(self.surfaces.len() - 1)]
    }

    /// The `[[prop]]` that placed this copy. `None` for a forest's tree.
    pub fn prop_entry(&self, placed: &PlacedProp) -> Option<&PropEntry> {
        placed.entry.map(|index| &self.file.prop[index as usize])
    }

    pub fn appearance(&self, placed: &PlacedProp) -> Appearance {
        Appearance::of(placed, self.prop_entry(placed))
    }

    /// The group with which triggers show and hide this copy, if it has one.
    pub fn group(&self, placed: &PlacedProp) -> Option<GroupId> {
        placed.entry.and_then(|index| self.prop_groups[index as usize])
    }

    /// The player's spawn point, then each pursuer's, and then each traffic car's.
    pub fn spawns(&self) -> impl Iterator<Item = &SpawnPoint> {
        let pursuers = self.pursuers.iter().map(|pursuer| &pursuer.spawn);
        let traffic = self.traffic.iter().map(|traffic| &traffic.spawn);
        [&self.player].into_iter().chain(pursuers).chain(traffic)
    }

    /// The pursuer with this id, which must be one of this level's.
    pub fn pursuer(&self, id: VehicleId) -> &Pursuer {
        &self.pursuers[id.index() - 1]
    }

    /// The pursuer with this id, or `None` for the player and for traffic.
    pub fn find_pursuer(&self, id: VehicleId) -> Option<&Pursuer> {
        self.pursuers.get(id.index().checked_sub(1)?)
    }

    /// The car of the vehicle with this id, which must be one of this level's.
    pub fn car(&self, id: VehicleId) -> &CarSpec {
        match id.index().checked_sub(1 + self.pursuers.len()) {
            Some(index) => &self.traffic[index].spawn.car,
            None if id == VehicleId::PLAYER => &self.player.car,
            None => &self.pursuer(id).spawn.car,
        }
    }

    /// Takes out the pursuers and the traffic, and leaves the player alone on the roads.
    pub fn remove_other_vehicles(&mut self) {
        self.pursuers.clear();
        self.traffic.clear();
        self.file.pursuer.clear();
        self.file.traffic.clear();
        for effects in &mut self.trigger_effects {
            effects.wake.clear();
        }
    }

    /// The part of the map that can be driven on.
    pub fn bounds(&self) -> Rect {
        self.ground.bounds
    }

    /// Spatial queries on the level, with these groups of props hidden.
    pub fn query(&self, hidden: HiddenGroups) -> SpatialQuery<'_> {
        SpatialQuery {
            ground: &self.ground,
            roads: &self.roads,
            obstacles: &self.obstacles,
            pools: &self.pools,
            hidden,
        }
    }
}
