//! From a level's file to the level: looks up names, then raises ground, roads and scenery.

use std::fmt::Display;

use bevy::math::{Rect, Vec2};
use rstar::RTree;

use super::{
    FileKind, Ground, HiddenGroups, Level, Obstacles, Pool, PropKind, Pursuer, Roads, Role,
    SpawnPoint, SurfaceKind, VehicleId, audit,
    catalog::Catalog,
    density,
    hills::Hills,
    limits,
    loaded_file::LoadedFile,
    lookup::{Lookup, ResolvedNames},
    scenery::{PlacedProp, Planter},
    spec::{LARGEST_TERRAIN, LevelFile, Markings, PoolEntry, StartMode},
};
use crate::files::{Problem, Problems, Source};
use crate::units::{Heading, Place, Seed, place};

/// Metres of land round the roads, where the file gives no size.
const USUAL_MARGIN: f32 = 150.0;
/// Metres that a forest keeps from solid props.
const PROP_CLEARANCE: f32 = 2.5;
/// And from signs, so that they can be read.
const SIGN_CLEARANCE: f32 = 6.0;
/// Metres of width from which a sealed road has two lanes.
const TWO_LANES: f32 = 5.5;
/// Entries in the index of obstacles, in which a large one counts many times.
const LARGEST_INDEX: f32 = 20e6;

impl Level {
    /// Loads the source's main file, with another seed than its own if one is given.
    pub fn load(source: &mut Source, seed: Option<Seed>) -> Result<Self, Problems> {
        let key = source.bundle.main.clone();
        let mut catalog = Catalog::new(source);
        let level = catalog.document::<LevelFile>(&key, "", 0).and_then(|open| {
            if let Some(problem) = other_kind(&open) {
                catalog.problems = problem.into();
                return None;
            }
            let level = build(&mut catalog, &open, seed)?;
            density::check(&level, &open, &mut catalog.problems);
            audit::built(&level, &open, &mut catalog.problems);
            Some(level)
        });
        catalog.problems.judge(level).map(|(level, warnings)| Self { warnings, ..level })
    }

    /// A problem at a value, such as `/goal/at`, of the level that was loaded from `source`.
    pub fn problem(source: &mut Source, path: &str, message: impl Display) -> Problem {
        let key = source.bundle.main.clone();
        match Catalog::new(source).document::<LevelFile>(&key, "", 0) {
            Some(file) => file.at(path).problem(message),
            None => Problem::new(source.name(&key), message),
        }
    }
}

/// Tells a file that is not meant for a level, whose every key would otherwise be an error.
fn other_kind(open: &LoadedFile) -> Option<Problem> {
    if !open.document.is_faulty("") {
        return None;
    }
    let kind = match FileKind::of_text(open.document.text())? {
        FileKind::Level => return None,
        FileKind::Scenario => "a scenario",
        FileKind::Car | FileKind::Pursuer | FileKind::Surface | FileKind::Prop => "an asset",
    };
    let problem = open.at("").problem(format!("this is {kind}, not a level"));
    Some(problem.help("name the level file that it belongs to"))
}

fn build(catalog: &mut Catalog, open: &LoadedFile, seed: Option<Seed>) -> Option<Level> {
    let document = &open.document;
    let file: LevelFile = document.typed(&mut catalog.problems).or_else(|| document.salvaged())?;
    let seed = seed.unwrap_or(file.seed);
    let spoilt = |path: &str| document.is_faulty(path);
    let shapeless = ["/terrain/size", "/player/at", "/goal/at"].into_iter().any(spoilt)
        || (0..file.road.len()).any(|road| spoilt(&format!("/road/{road}/points")));
    let size = file.terrain.size.unwrap_or_else(|| {
        if shapeless { Vec2::splat(LARGEST_TERRAIN) } else { fitted_size(&file) }
    });
    let bounds = Rect::from_center_size(Vec2::ZERO, size);
    let can_be_laid = audit::written(&file, bounds, open, &mut catalog.problems) && !shapeless;
    let parts = Lookup { catalog, open }.parts(&file, seed, size)?;
    let within_limits = limits::check(&file, bounds, &catalog.kinds, &parts, open);
    catalog.report(within_limits).filter(|()| can_be_laid && !catalog.surfaces.is_empty())?;

    let (ground, roads, pools) = land(&file, size, &parts, &catalog.surfaces);
    let planter = Planter {
        file: &file,
        seed,
        ground: &ground,
        roads: &roads,
        pools: &pools,
        kinds: &catalog.kinds,
    };
    let planted = plant(&planter, &parts).ok_or_else(|| {
        let problem = open.at("/prop").problem("the solid props cover the terrain many times over");
        problem.help("use fewer or smaller ones")
    });
    let (scenery, obstacles) = catalog.report(planted)?;

    let spawn = |id, role, car, at: Place, heading: Option<Heading>, bound_for: Place| SpawnPoint {
        id,
        role,
        car,
        at,
        heading: heading.unwrap_or_else(|| Heading::of(roads.way_to(at, bound_for))),
    };
    let player = spawn(
        VehicleId::PLAYER,
        Role::Player,
        parts.car,
        file.player.at,
        file.player.heading,
        file.goal.at,
    );
    let pursuers = (file.pursuer.iter().zip(parts.pursuers))
        .enumerate()
        .map(|(index, (entry, (kind, car)))| {
            let round = entry.patrol.first().copied();
            Pursuer {
                spawn: spawn(
                    VehicleId::of_pursuer(index),
                    Role::Pursuer,
                    car,
                    entry.at,
                    entry.heading,
                    round.unwrap_or(file.player.at),
                ),
                kind,
                start_mode: entry.start.or(round.map(|_| StartMode::Patrol)).unwrap_or_default(),
                patrol: entry.patrol.clone(),
            }
        })
        .collect();
    Some(Level {
        seed,
        ground,
        roads,
        pools,
        surfaces: std::mem::take(&mut catalog.surfaces),
        kinds: std::mem::take(&mut catalog.kinds),
        scenery,
        obstacles,
        player,
        pursuers,
        effects: parts.effects,
        groups: parts.groups,
        hidden: parts.hidden,
        bundle: catalog.source.bundle.clone(),
        warnings: Problems::default(),
        file,
    })
}

fn fitted_size(file: &LevelFile) -> Vec2 {
    let places = file.road.iter().flat_map(|road| &road.points).map(|point| point.place());
    let reach = places
        .chain([file.player.at, file.goal.at])
        .fold(Vec2::ZERO, |reach, at| reach.max(at.abs()));
    ((reach + USUAL_MARGIN) * 2.0).min(Vec2::splat(LARGEST_TERRAIN))
}

fn land(
    file: &LevelFile,
    size: Vec2,
    parts: &ResolvedNames,
    surfaces: &[SurfaceKind],
) -> (Ground, Roads, Vec<Pool>) {
    let mut roads = Roads::lay(file.road.iter().zip(&parts.paving).map(|(road, surface)| {
        let marked = surfaces[usize::from(surface.0)].spec.loose == 0.0 && road.width >= TWO_LANES;
        let usual = if marked { Markings::Dashed } else { Markings::None };
        (road, *surface, road.markings.unwrap_or(usual))
    }));
    let relief = file.terrain.relief;
    let (base, sunk) = match file.terrain.follow_roads {
        true => (Hills::through(&roads.fixed_heights(), size), relief / 2.0),
        false => (Hills::Flat, 0.0),
    };
    let mut ground =
        Ground::raise(size, parts.soil, |at| base.at(at) + parts.hills.at(at) * relief - sunk);
    roads.grade(|at| ground.height(at));
    ground.cut(&roads);
    for (patch, surface) in file.patch.iter().zip(&parts.patches) {
        ground.patch(&patch.area, *surface);
    }
    let flood = |entry: &PoolEntry| {
        let pool = Pool::fit(entry, &ground);
        ground.flood(&pool, entry.depth);
        pool
    };
    let pools = file.pool.iter().map(flood).collect();
    (ground, roads, pools)
}

/// Props first, then the forests round them. `None` if they are too much to index.
fn plant(planter: &Planter, parts: &ResolvedNames) -> Option<(Vec<PlacedProp>, Obstacles)> {
    let (file, mut scenery) = (planter.file, Vec::new());
    let kind = |it: &PlacedProp| -> &PropKind { &planter.kinds[usize::from(it.kind.0)] };
    let index = |scenery: &[PlacedProp]| {
        let solid = scenery
            .iter()
            .filter(|it| it.entry.is_none_or(|entry| file.prop[entry as usize].is_solid()));
        let all: Vec<_> = solid
            .flat_map(|it| {
                it.obstacles(kind(it), it.entry.and_then(|entry| parts.groups[entry as usize]))
            })
            .collect();
        let cost: f32 = all.iter().map(Obstacles::cost).sum();
        (cost <= LARGEST_INDEX).then(|| Obstacles::index(all, planter.ground.bounds))
    };
    for (index, prop) in parts.props.iter().enumerate() {
        if let Some((kind, layout)) = *prop {
            planter.props(index, &file.prop[index], kind, layout, &mut scenery);
        }
    }
    let props = index(&scenery)?;
    let signs = scenery.iter().filter(|it| kind(it).spec.sign.is_some());
    let signs = RTree::bulk_load(signs.map(|it| place(it.at).to_array()).collect());
    let fits = |at: Place| {
        let sign =
            signs.nearest_neighbor(at.to_array()).map(|sign| at.distance(Place::from(*sign)));
        props.near(at, PROP_CLEARANCE, HiddenGroups::default()).next().is_none()
            && sign.is_none_or(|metres| metres > SIGN_CLEARANCE)
    };
    for (index, trees) in parts.trees.iter().enumerate().filter(|(_, trees)| !trees.is_empty()) {
        planter.forest(index, &file.forest[index], trees, fits, &mut scenery);
    }
    let obstacles = index(&scenery)?;
    Some((scenery, obstacles))
}
