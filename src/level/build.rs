//! From a level's file to the level: looks up names, then raises ground, roads and scenery.

use bevy::math::{Rect, Vec2};
use serde_json::Value;

use super::{
    Berth, Effects, Ground, GroupId, Hidden, KindId, Level, Obstacles, Pool, Pursuer, Roads, audit,
    catalog::{Catalog, Open, is_model},
    files::{Problem, Problems, Source, nearest, schema},
    hills::Hills,
    limits,
    roads::knots,
    scenery::{Layout, Placed, Planter},
    spec::{
        CarSpec, LARGEST_TERRAIN, LevelFile, Markings, Opening, PropEntry, PropSpec, PursuerSpec,
        Surface,
    },
};
use crate::units::{Heading, Place, Seed};

/// Metres of land round the roads, where the file gives no size.
const USUAL_MARGIN: f32 = 150.0;
/// Metres that a forest keeps from solid props.
const PROP_CLEARANCE: f32 = 2.5;
/// Entries in the index of obstacles, in which a large one counts many times.
const LARGEST_INDEX: f32 = 20e6;

/// The kinds of TOML file that make up a level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileKind {
    Level,
    Car,
    Pursuer,
    Surface,
    Prop,
}

impl FileKind {
    pub fn schema(self) -> Value {
        match self {
            Self::Level => schema::<LevelFile>(),
            Self::Car => schema::<CarSpec>(),
            Self::Pursuer => schema::<PursuerSpec>(),
            Self::Surface => schema::<Surface>(),
            Self::Prop => schema::<PropSpec>(),
        }
    }

    /// The folder beside a level in which files of this kind are found by name.
    pub fn folder(self) -> &'static str {
        match self {
            Self::Level => "levels",
            Self::Car => "cars",
            Self::Pursuer => "pursuers",
            Self::Surface => "surfaces",
            Self::Prop => "props",
        }
    }
}

/// Checks the source's main file as a `kind`, with all that it names, and gives its warnings.
pub fn check_asset(source: &mut Source, kind: FileKind) -> Result<Problems, Problems> {
    let key = source.bundle.main.clone();
    let mut catalog = Catalog::new(source);
    let loaded = match kind {
        FileKind::Level => return Level::load(source, None).map(|level| level.warnings),
        FileKind::Car => catalog.car_file(&key).map(drop),
        FileKind::Pursuer => catalog.pursuer_file(&key).map(drop),
        FileKind::Surface => catalog.surface_file(&key).map(drop),
        FileKind::Prop if is_model(key.file_name()) => catalog.model_file(&key).map(drop),
        FileKind::Prop => catalog.prop_file(&key).map(drop),
    };
    catalog.problems.judge(loaded).map(|((), warnings)| warnings)
}

/// All of them, or none; unlike `collect`, it goes on past a failure so that each is reported.
fn every<T>(results: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    results.collect::<Vec<_>>().into_iter().collect()
}

struct Builder<'a> {
    catalog: Catalog<'a>,
    open: Open,
}

impl Level {
    /// Loads the source's main file, with another seed than its own if one is given.
    pub fn load(source: &mut Source, seed: Option<Seed>) -> Result<Self, Problems> {
        let key = source.bundle.main.clone();
        let mut catalog = Catalog::new(source);
        let Some((file, open)) = catalog.open::<LevelFile>(&key, "") else {
            return catalog.problems.judge(None).map(|(level, _)| level);
        };
        let mut builder = Builder { catalog, open };
        let level = builder.build(&file, seed.unwrap_or(file.seed));
        let Builder { catalog: Catalog { mut problems, .. }, open } = builder;
        if let Some(level) = &level {
            audit::built(level, &open, &mut problems);
        }
        problems.judge(level).map(|(level, warnings)| Self { warnings, ..level })
    }
}

impl Level {
    /// A problem at a value, such as `/goal/at`, of the level that was loaded from `source`.
    pub fn problem(source: &mut Source, path: &str, message: impl std::fmt::Display) -> Problem {
        let key = source.bundle.main.clone();
        match Catalog::new(source).open::<LevelFile>(&key, "") {
            Some((_, file)) => file.at(path).problem(message),
            None => Problem::new(source.name(&key), message),
        }
    }
}

impl Builder<'_> {
    fn fault<T>(
        &mut self,
        path: &str,
        message: impl std::fmt::Display,
        help: impl Into<String>,
    ) -> Option<T> {
        self.catalog.report(Err(self.open.at(path).problem(message).help(help)))
    }

    /// The indices of the entries called `name`.
    fn named<'n>(
        &mut self,
        name: &str,
        among: impl Iterator<Item = &'n Option<String>> + Clone,
        what: &str,
        path: &str,
    ) -> Option<Vec<usize>> {
        let same = |it: &String| it.to_lowercase() == name.to_lowercase();
        let found: Vec<_> = among
            .clone()
            .enumerate()
            .filter(|(_, it)| it.as_ref().is_some_and(same))
            .map(|(i, _)| i)
            .collect();
        if found.is_empty() {
            return self.fault(
                path,
                format!("no {what} has the name `{name}`"),
                nearest(name, among.flatten().map(String::as_str)),
            );
        }
        Some(found)
    }

    fn layout<'f>(
        &mut self,
        file: &'f LevelFile,
        index: usize,
        entry: &'f PropEntry,
    ) -> Option<(KindId, Layout<'f>)> {
        let path = |key: &str| format!("/prop/{index}/{key}");
        let kind = self.catalog.prop(&entry.kind, self.open.at(&path("kind")));
        let spec = kind.map(|kind| &self.catalog.kinds[usize::from(kind.0)].spec);
        let (usual, has_sign) =
            (spec.and_then(|spec| spec.spacing), spec.is_none_or(|spec| spec.sign.is_some()));
        if entry.text.is_some() && !has_sign {
            self.fault::<()>(
                &path("text"),
                format!("a `{}` has nowhere to show text", entry.kind),
                "use kind = \"sign\"",
            );
        }
        if entry.hidden && entry.name.is_none() {
            self.fault::<()>(
                &path("hidden"),
                "nothing can ever show this prop",
                "give it a `name`, and `show` that in a trigger",
            );
        }
        let row_keys = entry.spacing.is_some() || entry.offset.is_some() || entry.along.is_some();
        let layout = match (entry.at, &entry.area, entry.count, &entry.road) {
            (Some(at), None, None, None) if !row_keys => Layout::Single(at),
            (None, Some(area), Some(count), None) if !row_keys => Layout::Scatter(area, count),
            (None, None, None, Some(road)) => {
                let road = self.named(
                    road,
                    file.road.iter().map(|road| &road.name),
                    "road",
                    &path("road"),
                )?[0];
                Layout::Row { road, spacing: entry.spacing.or(usual).unwrap_or(20.0) }
            }
            _ => {
                let help = "give `at`; or `area` and `count`; or `road`, with `spacing`, `offset` and `along` if you like";
                return self.fault(&path(""), "it is not clear where this prop goes", help);
            }
        };
        Some((kind?, layout))
    }

    fn groups(&mut self, file: &LevelFile) -> (Vec<Option<GroupId>>, Hidden) {
        let (mut names, mut hidden) = (Vec::new(), Hidden::default());
        let group = |(index, entry): (usize, &PropEntry)| {
            let name = entry.name.as_ref()?.to_lowercase();
            let at = names.iter().position(|known| *known == name).unwrap_or(names.len());
            if at == Hidden::MOST_GROUPS {
                let message = format!("props may have at most {at} different names");
                return self.fault(
                    &format!("/prop/{index}/name"),
                    message,
                    "give props that appear together one name",
                );
            }
            names.extend((at == names.len()).then_some(name));
            hidden.0 |= u64::from(entry.hidden) << at;
            Some(GroupId(at as u8))
        };
        (file.prop.iter().enumerate().map(group).collect(), hidden)
    }

    fn effects(&mut self, file: &LevelFile, groups: &[Option<GroupId>]) -> Option<Vec<Effects>> {
        every(file.trigger.iter().enumerate().map(|(index, trigger)| {
            let causes = [trigger.at.is_some(), trigger.area.is_some(), trigger.time.is_some()];
            if causes.iter().filter(|given| **given).count() != 1 {
                self.fault::<()>(
                    &format!("/trigger/{index}"),
                    "it is not clear what sets this trigger off",
                    "give one of `at`, `area` and `time`",
                );
            }
            let mut find =
                |key: &str, names: &[String], among: Vec<&Option<String>>, what: &str| {
                    let each = |(i, name): (usize, &String)| {
                        self.named(
                            name,
                            among.iter().copied(),
                            what,
                            &format!("/trigger/{index}/{key}/{i}"),
                        )
                    };
                    every(names.iter().enumerate().map(each)).map(|found| found.concat())
                };
            let wake = find(
                "wake",
                &trigger.wake,
                file.pursuer.iter().map(|it| &it.name).collect(),
                "pursuer",
            );
            let [show, hide] =
                [("show", &trigger.show), ("hide", &trigger.hide)].map(|(key, names)| {
                    let props =
                        find(key, names, file.prop.iter().map(|it| &it.name).collect(), "prop")?;
                    Some(props.into_iter().filter_map(|prop| groups[prop]).collect())
                });
            Some(Effects { wake: wake?, show: show?, hide: hide? })
        }))
    }

    fn hills(&mut self, file: &LevelFile, seed: Seed, size: Vec2) -> Option<Hills> {
        let Some(path) = &file.terrain.heightmap else {
            return Some(Hills::seeded(seed, file.terrain.relief));
        };
        let (_, png) = self.catalog.file(path, self.open.at("/terrain/heightmap"))?;
        if file.terrain.relief == 0.0 {
            return self.fault(
                "/terrain/heightmap",
                "the heightmap has no height",
                "set `relief` to the height that white stands for",
            );
        }
        Hills::mapped(&png, size).map_or_else(
            |error| {
                self.fault(
                    "/terrain/heightmap",
                    format!("cannot use `{path}`: {error}"),
                    "save it as a grey PNG of 8 or 16 bits",
                )
            },
            Some,
        )
    }

    fn build(&mut self, file: &LevelFile, seed: Seed) -> Option<Level> {
        let size = file.terrain.size.unwrap_or_else(|| {
            let places = file.road.iter().flat_map(|road| &road.points).map(|point| point.place());
            let reach = places
                .chain([file.player.at, file.goal.at])
                .fold(Vec2::ZERO, |reach, at| reach.max(at.abs()));
            ((reach + USUAL_MARGIN) * 2.0).min(Vec2::splat(LARGEST_TERRAIN))
        });
        let bounds = Rect::from_center_size(Vec2::ZERO, size);
        let (catalog, open) = (&mut self.catalog, &self.open);
        let on_map = audit::places(file, bounds, open, &mut catalog.problems);
        let soil = catalog.surface(&file.terrain.surface, open.at("/terrain/surface"));
        let paving =
            every(file.road.iter().enumerate().map(|(i, it)| {
                catalog.surface(&it.surface, open.at(&format!("/road/{i}/surface")))
            }));
        let patches =
            every(file.patch.iter().enumerate().map(|(i, it)| {
                catalog.surface(&it.surface, open.at(&format!("/patch/{i}/surface")))
            }));
        let trees = every(
            file.forest
                .iter()
                .enumerate()
                .map(|(i, it)| catalog.props(&it.trees, open.at(&format!("/forest/{i}/trees")))),
        );
        let car =
            catalog.car(file.player.car.as_deref().unwrap_or("saloon"), open.at("/player/car"));
        let kinds = every(file.pursuer.iter().enumerate().map(|(i, it)| {
            catalog.pursuer(
                it.kind.as_deref().unwrap_or("rammer"),
                open.at(&format!("/pursuer/{i}/kind")),
            )
        }));
        let props = every(
            file.prop.iter().enumerate().map(|(index, entry)| self.layout(file, index, entry)),
        );
        let (groups, hidden) = self.groups(file);
        let effects = self.effects(file, &groups);
        let hills = self.hills(file, seed, size);
        let distinct =
            every(file.road.iter().enumerate().map(|(i, road)| match knots(road).0.len() {
                1 => self.fault(
                    &format!("/road/{i}/points"),
                    "the road's points are all in one place",
                    "move them apart",
                ),
                _ => Some(()),
            }));

        let (trees, props) = (trees?, props?);
        let mut excess = Problems::default();
        limits::check(file, bounds, &self.catalog.kinds, &trees, &props, &self.open, &mut excess);
        let within_limits = excess.0.is_empty();
        excess.0.into_iter().for_each(|problem| self.catalog.problems.push(problem));
        let (paving, hills, _) = (paving?, hills?, distinct.filter(|_| within_limits && on_map)?);

        let mut roads = Roads::lay(file.road.iter().zip(paving).map(|(road, surface)| {
            let marked = self.catalog.surfaces[usize::from(surface.0)].spec.loose == 0.0
                && road.width >= 5.5;
            (
                road,
                surface,
                road.markings.unwrap_or(if marked { Markings::Dashed } else { Markings::None }),
            )
        }));
        let relief = file.terrain.relief;
        let (base, sunk) = match file.terrain.follow_roads {
            true => (Hills::through(&roads.fixed_heights(), size), relief / 2.0),
            false => (Hills::Flat, 0.0),
        };
        let mut ground =
            Ground::raise(size, soil?, |at| base.at(at) + hills.at(at) * relief - sunk);
        roads.grade(|at| ground.height(at));
        ground.cut(&roads);
        file.patch
            .iter()
            .zip(patches?)
            .for_each(|(patch, surface)| ground.patch(&patch.area, surface));
        let flood = |entry: &super::spec::PoolEntry| {
            let pool = Pool::fit(entry, &ground);
            ground.flood(&pool, entry.depth);
            pool
        };
        let pools: Vec<_> = file.pool.iter().map(flood).collect();

        let prop_kinds = std::mem::take(&mut self.catalog.kinds);
        let planter = Planter {
            file,
            seed,
            ground: &ground,
            roads: &roads,
            pools: &pools,
            kinds: &prop_kinds,
        };
        let mut scenery = Vec::new();
        for (index, (kind, layout)) in props.into_iter().enumerate() {
            planter.props(index, &file.prop[index], kind, layout, &mut scenery);
        }
        let mut index = |scenery: &[Placed]| {
            let solid = scenery
                .iter()
                .filter(|it| it.entry.is_none_or(|entry| file.prop[entry as usize].is_solid()));
            let all: Vec<_> = solid
                .flat_map(|it| {
                    it.obstacles(
                        &prop_kinds[usize::from(it.kind.0)],
                        it.entry.and_then(|entry| groups[entry as usize]),
                    )
                })
                .collect();
            if all.iter().map(Obstacles::cost).sum::<f32>() > LARGEST_INDEX {
                return self.fault(
                    "/prop",
                    "the solid props cover the terrain many times over",
                    "use fewer or smaller ones",
                );
            }
            Some(Obstacles::index(all, bounds))
        };
        let built = index(&scenery)?;
        for (index, (forest, trees)) in file.forest.iter().zip(trees).enumerate() {
            planter.forest(
                index,
                forest,
                &trees,
                |at| built.near(at, PROP_CLEARANCE, Hidden::default()).next().is_none(),
                &mut scenery,
            );
        }
        let obstacles = index(&scenery)?;

        let berth = |car, at: Place, heading: Option<Heading>, bound_for: Place| Berth {
            car,
            at,
            heading: heading.unwrap_or_else(|| Heading::of(roads.way_to(at, bound_for))),
        };
        let player = berth(car?, file.player.at, file.player.heading, file.goal.at);
        let pursuers = (file.pursuer.iter().zip(kinds?))
            .map(|(entry, (kind, car))| Pursuer {
                berth: berth(
                    car,
                    entry.at,
                    entry.heading,
                    entry.patrol.first().copied().unwrap_or(file.player.at),
                ),
                kind,
                opening: entry.start.unwrap_or(if entry.patrol.is_empty() {
                    Opening::Hunt
                } else {
                    Opening::Patrol
                }),
                patrol: entry.patrol.clone(),
            })
            .collect();
        Some(Level {
            file: file.clone(),
            seed,
            ground,
            roads,
            pools,
            surfaces: std::mem::take(&mut self.catalog.surfaces),
            kinds: prop_kinds,
            scenery,
            obstacles,
            player,
            pursuers,
            effects: effects?,
            groups,
            hidden,
            bundle: self.catalog.source.bundle.clone(),
            warnings: Problems::default(),
        })
    }
}
