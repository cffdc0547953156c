//! Loads a [`Level`]: parses and checks its file, looks up the names in it, and then builds the
//! roads, ground, scenery and spawn points.

use std::{fmt::Display, path::Path, sync::Arc};

use bevy::math::{Rect, Vec2};

use super::{
    FileKind, Ground, Level, Pool, Pursuer, Roads, Role, SpawnPoint, SurfaceId, SurfaceKind,
    Traffic, VehicleId, audit,
    catalog::Catalog,
    hills::Hills,
    limits,
    loaded_file::LoadedFile,
    lookup::{NameResolver, ResolvedNames},
    memory_estimate,
    placement::SceneryPlacer,
    spec::{CarSpec, LevelFile, MAX_TERRAIN_SIZE, Markings, PursuerSpec, StartMode},
};
use crate::files::{Problem, Problems, Source};
use crate::units::{Heading, KMH_PER_MPS, Place, Seed};

/// Metres of land round the roads, where the file gives no size for the terrain.
const DEFAULT_MARGIN: f32 = 150.0;
/// Metres of width from which a sealed road has two lanes.
const TWO_LANE_WIDTH: f32 = 5.5;

impl Level {
    /// Loads a level by its path or built-in name.
    pub fn open(level: &Path) -> Result<Self, Problems> {
        Self::load(&mut Source::locate(level)?, None)
    }

    /// Loads a level from its text. It can use only built-in assets.
    pub fn parse(name: &str, text: &str) -> Result<Self, Problems> {
        Self::load(&mut Source::text(name, text), None)
    }

    /// Loads the source's main file. A `seed` replaces the file's own.
    pub fn load(source: &mut Source, seed: Option<Seed>) -> Result<Self, Problems> {
        let key = source.bundle.main.clone();
        let mut catalog = Catalog::new(source);
        let level = catalog.document::<LevelFile>(&key, "", 0).and_then(|loaded| {
            if let Some(problem) = wrong_file_kind(&loaded) {
                catalog.problems = problem.into();
                return None;
            }
            let level = build(&mut catalog, &loaded, seed)?;
            memory_estimate::check(&level, &loaded, &mut catalog.problems);
            audit::check_built(&level, &loaded, &mut catalog.problems);
            Some(level)
        });
        catalog.problems.into_result(level).map(|(level, warnings)| Self { warnings, ..level })
    }

    /// Makes a problem that points to a value, such as `/goal/at`, in the level file of `source`.
    pub fn problem(source: &mut Source, path: &str, message: impl Display) -> Problem {
        let key = source.bundle.main.clone();
        match Catalog::new(source).document::<LevelFile>(&key, "", 0) {
            Some(loaded) => loaded.at(path).problem(message),
            None => Problem::new(source.name(&key), message),
        }
    }
}

/// One clear error for a file that is not a level at all, in place of an error for each of its
/// keys.
fn wrong_file_kind(loaded: &LoadedFile) -> Option<Problem> {
    if !loaded.document.is_faulty("") {
        return None;
    }
    let kind = match FileKind::of_text(loaded.document.text())? {
        FileKind::Level => return None,
        FileKind::Scenario => "a scenario",
        FileKind::Car | FileKind::Pursuer | FileKind::Surface | FileKind::Prop => "an asset",
    };
    let problem = loaded.at("").problem(format!("this is {kind}, not a level"));
    Some(problem.help("name the level file that it belongs to"))
}

/// Goes as far as it can even if the file has errors, so that one load reports as many as possible.
/// They are added to the catalog's problems.
fn build(catalog: &mut Catalog, loaded: &LoadedFile, seed: Option<Seed>) -> Option<Level> {
    let document = &loaded.document;
    let file: LevelFile = document.typed(&mut catalog.problems).or_else(|| document.salvaged())?;
    let seed = seed.unwrap_or(file.seed);
    let has_bad_geometry = has_geometry_errors(&file, loaded);
    let size = file.terrain.size.unwrap_or_else(|| {
        if has_bad_geometry { Vec2::splat(MAX_TERRAIN_SIZE) } else { fitted_size(&file) }
    });
    let bounds = Rect::from_center_size(Vec2::ZERO, size);
    let can_build = audit::check_before_build(&file, bounds, loaded, &mut catalog.problems)
        && !has_bad_geometry;
    let names = NameResolver { catalog, level_file: loaded }.resolve(&file, seed, size)?;
    let within_limits = limits::check(&file, bounds, &catalog.kinds, &names, loaded);
    catalog.report(within_limits)?;
    if !can_build || catalog.surfaces.is_empty() {
        return None;
    }

    let mut roads = lay_roads(&file, &names.road_surfaces, &catalog.surfaces);
    let mut ground = bare_ground(&file, size, &names, &roads);
    roads.grade(|at| ground.height(at));
    ground.cut_roads(&roads);
    for (patch, surface) in file.patch.iter().zip(&names.patches) {
        ground.paint_patch(&patch.area, *surface);
    }
    let pools = add_pools(&file, &mut ground);

    let placer = SceneryPlacer {
        file: &file,
        seed,
        ground: &ground,
        roads: &roads,
        pools: &pools,
        kinds: &catalog.kinds,
    };
    let placed = placer.place_all(&names).ok_or_else(|| {
        let problem =
            loaded.at("/prop").problem("the solid props cover the terrain many times over");
        problem.help("use fewer or smaller ones")
    });
    let (scenery, obstacles) = catalog.report(placed)?;

    Some(Level {
        player: player_spawn(&file, names.car, &roads),
        pursuers: pursuers(&file, names.pursuers, &roads),
        traffic: traffic(&file, names.traffic, &roads),
        seed,
        ground,
        roads,
        pools,
        surfaces: std::mem::take(&mut catalog.surfaces),
        prop_kinds: std::mem::take(&mut catalog.kinds),
        scenery,
        obstacles,
        trigger_effects: names.effects,
        prop_groups: names.groups,
        hidden: names.hidden,
        bundle: catalog.source.bundle.clone(),
        warnings: Problems::default(),
        file,
    })
}

/// Whether there is an error in any of the values that decide the terrain's size.
fn has_geometry_errors(file: &LevelFile, loaded: &LoadedFile) -> bool {
    let has_error = |path: &str| loaded.document.is_faulty(path);
    ["/terrain/size", "/player/at", "/goal/at"].into_iter().any(has_error)
        || (0..file.road.len()).any(|road| has_error(&format!("/road/{road}/points")))
}

/// The size of a terrain, centred on the origin, that holds the roads, the start and the goal.
fn fitted_size(file: &LevelFile) -> Vec2 {
    let places = file.road.iter().flat_map(|road| &road.points).map(|point| point.place());
    let extent = places
        .chain([file.player.at, file.goal.at])
        .fold(Vec2::ZERO, |extent, at| extent.max(at.abs()));
    ((extent + DEFAULT_MARGIN) * 2.0).min(Vec2::splat(MAX_TERRAIN_SIZE))
}

/// The road network, without heights yet. `road_surfaces` has one entry for each road.
fn lay_roads(file: &LevelFile, road_surfaces: &[SurfaceId], surfaces: &[SurfaceKind]) -> Roads {
    Roads::from_entries(file.road.iter().zip(road_surfaces).map(|(road, surface)| {
        let is_sealed = surfaces[usize::from(surface.0)].spec.loose == 0.0;
        let has_lanes = is_sealed && road.width >= TWO_LANE_WIDTH;
        let default_markings = if has_lanes { Markings::Dashed } else { Markings::None };
        (road, *surface, road.markings.unwrap_or(default_markings))
    }))
}

/// The hills, before any road or pool is cut into them.
fn bare_ground(file: &LevelFile, size: Vec2, names: &ResolvedNames, roads: &Roads) -> Ground {
    let relief = file.terrain.relief;
    let mut base = Hills::Flat;
    let mut lowered_by = 0.0;
    if file.terrain.follow_roads {
        // The hills lie half above and half below a surface through the roads' fixed heights.
        base = Hills::interpolated(&roads.fixed_heights(), size);
        lowered_by = relief / 2.0;
    }
    Ground::new(size, names.terrain_surface, |at| {
        base.height(at) + names.hills.height(at) * relief - lowered_by
    })
}

/// Fits each pool to the ground as the earlier pools have left it, and then carves its bed.
fn add_pools(file: &LevelFile, ground: &mut Ground) -> Vec<Pool> {
    let mut pools = Vec::new();
    for entry in &file.pool {
        let pool = Pool::new(entry, |at| ground.height(at));
        ground.carve_pool(&pool, entry.depth);
        pools.push(pool);
    }
    pools
}

/// The heading of a car whose entry gives none: along the road, towards its destination.
fn default_heading(roads: &Roads, at: Place, destination: Place) -> Heading {
    Heading::of(roads.direction_towards(at, destination))
}

fn player_spawn(file: &LevelFile, car: Arc<CarSpec>, roads: &Roads) -> SpawnPoint {
    let at = file.player.at;
    let heading = file.player.heading.unwrap_or_else(|| default_heading(roads, at, file.goal.at));
    SpawnPoint { id: VehicleId::PLAYER, role: Role::Player, car, at, heading }
}

/// `specs` has the kind and the car of each `[[pursuer]]`.
fn pursuers(
    file: &LevelFile,
    specs: Vec<(PursuerSpec, Arc<CarSpec>)>,
    roads: &Roads,
) -> Vec<Pursuer> {
    let mut pursuers = Vec::new();
    for (index, (entry, (kind, car))) in file.pursuer.iter().zip(specs).enumerate() {
        let first_waypoint = entry.patrol.first().copied();
        let destination = first_waypoint.unwrap_or(file.player.at);
        let heading =
            entry.heading.unwrap_or_else(|| default_heading(roads, entry.at, destination));
        let id = VehicleId::of_pursuer(index);
        pursuers.push(Pursuer {
            spawn: SpawnPoint { id, role: Role::Pursuer, car, at: entry.at, heading },
            kind,
            start_mode: entry
                .start
                .or(first_waypoint.map(|_| StartMode::Patrol))
                .unwrap_or_default(),
            patrol: entry.patrol.clone(),
        });
    }
    pursuers
}

/// `cars` has the car of each `[[traffic]]`. One whose route is too short has been reported, and is
/// left out.
fn traffic(file: &LevelFile, cars: Vec<Arc<CarSpec>>, roads: &Roads) -> Vec<Traffic> {
    let mut traffic = Vec::new();
    for (entry, car) in file.traffic.iter().zip(cars) {
        let [at, next, ..] = entry.route[..] else { continue };
        let id = VehicleId((1 + file.pursuer.len() + traffic.len()) as u16);
        let heading = default_heading(roads, at, next);
        traffic.push(Traffic {
            spawn: SpawnPoint { id, role: Role::Traffic, car, at, heading },
            route: entry.route[1..].to_vec(),
            speed: entry.speed_kmh / KMH_PER_MPS,
        });
    }
    traffic
}
