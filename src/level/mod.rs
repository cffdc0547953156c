//! Reads and checks level, car and prop files, and builds terrain, roads and scenery from them as
//! plain data. Nothing here touches the ECS.

mod asset;
mod audit;
mod build;
mod catalog;
mod density;
pub mod files;
mod ground;
mod hills;
mod limits;
mod lookup;
mod model;
mod obstacles;
mod open;
pub mod outline;
mod pool;
mod roads;
mod scenery;
pub mod spec;

use std::{path::Path, sync::Arc};

use bevy::math::Vec3;

pub use asset::{FileKind, check_asset};
pub use catalog::{KindId, PropKind, SurfaceId, SurfaceKind};
use files::{Bundle, Problems, Source};
pub use ground::{CELL, Ground};
pub use hills::decode_picture;
pub use limits::LONGEST_ROADS;
pub use model::{Model, Piece, Texture};
pub use obstacles::{GroupId, Hidden, Obstacle, Obstacles};
pub use pool::Pool;
pub use roads::{NODE_SPACING, Node, NodeId, Road, Roads};
pub use scenery::{Appearance, Placed};
use spec::{CarSpec, LevelFile, Opening, PropEntry, PursuerSpec};

use crate::units::{Heading, Place, Seed};

/// Where a car begins, and which car it is.
#[derive(Clone, Debug)]
pub struct Berth {
    pub car: Arc<CarSpec>,
    pub at: Place,
    pub heading: Heading,
}

#[derive(Clone, Debug)]
pub struct Pursuer {
    pub berth: Berth,
    pub kind: PursuerSpec,
    pub opening: Opening,
    pub patrol: Vec<Place>,
}

/// What a trigger does, with its names looked up.
#[derive(Clone, Debug)]
pub struct Effects {
    /// Indices into [`Level::pursuers`].
    pub wake: Vec<usize>,
    pub show: Vec<GroupId>,
    pub hide: Vec<GroupId>,
}

#[derive(Debug)]
pub struct Level {
    pub file: LevelFile,
    /// The file's seed, unless a scenario chose another.
    pub seed: Seed,
    pub ground: Ground,
    pub roads: Roads,
    pub pools: Vec<Pool>,
    pub surfaces: Vec<SurfaceKind>,
    pub kinds: Vec<PropKind>,
    pub scenery: Vec<Placed>,
    pub obstacles: Obstacles,
    pub player: Berth,
    pub pursuers: Vec<Pursuer>,
    /// One for each of the file's triggers.
    pub effects: Vec<Effects>,
    /// The group of each `[[prop]]` that has a name.
    pub groups: Vec<Option<GroupId>>,
    /// What is absent at the start.
    pub hidden: Hidden,
    pub bundle: Bundle,
    pub warnings: Problems,
}

impl Level {
    /// Loads a level by its path or built-in name.
    pub fn open(level: &Path) -> Result<Self, Problems> {
        Self::load(&mut Source::locate(level)?, None)
    }

    /// Loads a level that uses only built-in assets.
    pub fn parse(name: &str, text: &str) -> Result<Self, Problems> {
        Self::load(&mut Source::text(name, text), None)
    }

    pub fn kind(&self, id: KindId) -> &PropKind {
        &self.kinds[usize::from(id.0)]
    }

    pub fn surface(&self, id: SurfaceId) -> &SurfaceKind {
        &self.surfaces[usize::from(id.0).min(self.surfaces.len() - 1)]
    }

    pub fn entry(&self, placed: &Placed) -> Option<&PropEntry> {
        placed.entry.map(|index| &self.file.prop[index as usize])
    }

    pub fn appearance(&self, placed: &Placed) -> Appearance {
        Appearance::of(placed, self.entry(placed))
    }

    pub fn group(&self, placed: &Placed) -> Option<GroupId> {
        placed.entry.and_then(|index| self.groups[index as usize])
    }

    /// The player's, then each pursuer's.
    pub fn berths(&self) -> impl Iterator<Item = &Berth> {
        [&self.player].into_iter().chain(self.pursuers.iter().map(|pursuer| &pursuer.berth))
    }

    /// The car with this index among [`Self::berths`].
    pub fn car(&self, index: usize) -> &CarSpec {
        &index.checked_sub(1).map_or(&self.player, |pursuer| &self.pursuers[pursuer].berth).car
    }

    /// Whether neither ground nor anything solid stands between two points.
    pub fn is_clear(&self, from: Vec3, to: Vec3, hidden: Hidden) -> bool {
        let mut between =
            self.obstacles.along(crate::units::place(from), crate::units::place(to), hidden);
        self.ground.is_clear(from, to) && !between.any(|obstacle| obstacle.blocks(from, to, 0.0))
    }

    /// The obstacles at `at` that a car would hit rather than pass over or under.
    pub fn in_the_way(
        &self,
        at: Place,
        margin: f32,
        hidden: Hidden,
    ) -> impl Iterator<Item = &Obstacle> {
        self.obstacles.near(at, margin, hidden).filter(move |obstacle| self.stops_cars(obstacle))
    }

    pub fn stops_cars(&self, obstacle: &Obstacle) -> bool {
        let ground = self.ground.height(obstacle.at);
        obstacle.bottom < ground + 1.6 && obstacle.top > ground + 0.2
    }
}
