//! Resolves the names in a level file: assets through the [`Catalog`], and roads, props and
//! pursuers within the file. A name that cannot be found is reported and replaced by a default, so
//! that one mistake does not hide the next.

use std::{collections::BTreeMap, fmt::Display, sync::Arc};

use bevy::math::Vec2;

use super::{
    GroupId, HiddenGroups, PropKindId, SurfaceId, TriggerEffects, VehicleId,
    catalog::Catalog,
    hills::{Hills, decode_image, is_grey},
    loaded_file::LoadedFile,
    scenery::PropLayout,
    spec::{CarSpec, LevelFile, PropEntry, PursuerSpec, Trigger},
};
use crate::{
    files::{FileKey, did_you_mean},
    units::Seed,
};

/// The distance between the props of a row, in metres, if neither the level nor the prop gives one.
const DEFAULT_ROW_SPACING: f32 = 20.0;

/// Everything that a level file names. Each list has one item for each entry of its table, in
/// order.
pub(super) struct ResolvedNames<'f> {
    /// The terrain's surface.
    pub terrain_surface: SurfaceId,
    pub hills: Hills,
    /// Each road's surface.
    pub road_surfaces: Vec<SurfaceId>,
    /// Each patch's surface.
    pub patches: Vec<SurfaceId>,
    /// The kinds of tree in each forest.
    pub trees: Vec<Vec<PropKindId>>,
    /// The player's car.
    pub car: Arc<CarSpec>,
    pub pursuers: Vec<(PursuerSpec, Arc<CarSpec>)>,
    /// Each traffic entry's car.
    pub traffic: Vec<Arc<CarSpec>>,
    /// Each prop entry's kind and layout, or `None` if the entry has an error.
    pub props: Vec<Option<(PropKindId, PropLayout<'f>)>>,
    /// Each prop entry's group, if it has a `name`.
    pub groups: Vec<Option<GroupId>>,
    /// The groups that are hidden at the start.
    pub hidden: HiddenGroups,
    /// What each trigger does.
    pub effects: Vec<TriggerEffects>,
}

/// The indices of one table's entries, by their lower-case `name`. Several may share a name.
struct NameIndex {
    table: &'static str,
    entries: BTreeMap<String, Vec<usize>>,
}

impl NameIndex {
    fn of<'n>(table: &'static str, names: impl Iterator<Item = &'n Option<String>>) -> Self {
        let mut entries = BTreeMap::<_, Vec<_>>::new();
        for (index, name) in names.enumerate().filter_map(|(i, name)| Some((i, name.as_ref()?))) {
            entries.entry(name.trim().to_lowercase()).or_default().push(index);
        }
        Self { table, entries }
    }
}

/// Resolves one level file's names, and reports errors into the catalog's problems.
pub(super) struct NameResolver<'a, 'c> {
    pub catalog: &'a mut Catalog<'c>,
    /// The level's file, for errors to point into.
    pub level_file: &'a LoadedFile,
}

impl NameResolver<'_, '_> {
    /// Resolves every name in `file`. `seed` and the terrain's `size` are for the hills. Returns
    /// `None` only if a built-in default cannot be loaded either.
    pub fn resolve<'f>(
        &mut self,
        file: &'f LevelFile,
        seed: Seed,
        size: Vec2,
    ) -> Option<ResolvedNames<'f>> {
        let terrain_surface = self.resolve_surface(&file.terrain.surface, "/terrain/surface");
        let road_surfaces = (file.road.iter().enumerate())
            .map(|(i, it)| self.resolve_surface(&it.surface, &format!("/road/{i}/surface")))
            .collect();
        let patches = (file.patch.iter().enumerate())
            .map(|(i, it)| self.resolve_surface(&it.surface, &format!("/patch/{i}/surface")))
            .collect();
        let trees = self.resolve_trees(file);
        let car = self.resolve_car(file.player.car.as_deref(), "/player/car");
        let traffic: Vec<_> = (file.traffic.iter().enumerate())
            .map(|(i, it)| self.resolve_car(it.car.as_deref(), &format!("/traffic/{i}/car")))
            .collect();
        let pursuers = self.resolve_pursuers(file);
        let roads = NameIndex::of("road", file.road.iter().map(|it| &it.name));
        let props =
            file.prop.iter().enumerate().map(|(i, it)| self.resolve_prop(i, it, &roads)).collect();
        let named_props = NameIndex::of("prop", file.prop.iter().map(|it| &it.name));
        let (groups, hidden) = self.assign_groups(file, &named_props);
        let named_pursuers = NameIndex::of("pursuer", file.pursuer.iter().map(|it| &it.name));
        let effects = (file.trigger.iter().enumerate())
            .map(|(i, it)| self.resolve_trigger(i, it, &named_pursuers, &named_props, &groups))
            .collect();
        let hills = self.load_hills(file, seed, size).unwrap_or(Hills::Flat);
        Some(ResolvedNames {
            terrain_surface,
            hills,
            road_surfaces,
            patches,
            trees,
            car: car?,
            pursuers: pursuers?,
            traffic: traffic.into_iter().collect::<Option<_>>()?,
            props,
            groups,
            hidden,
            effects,
        })
    }

    fn resolve_trees(&mut self, file: &LevelFile) -> Vec<Vec<PropKindId>> {
        let forests = file.forest.iter().enumerate();
        forests
            .map(|(i, forest)| {
                let path = format!("/forest/{i}/trees");
                self.catalog.props(&forest.trees, self.level_file.at(&path)).unwrap_or_default()
            })
            .collect()
    }

    fn resolve_car(&mut self, name: Option<&str>, path: &str) -> Option<Arc<CarSpec>> {
        let found = self.catalog.car(name.unwrap_or("saloon"), self.level_file.at(path));
        found.or_else(|| self.catalog.car_file(&FileKey::built_in("cars/saloon.toml")))
    }

    fn resolve_pursuers(&mut self, file: &LevelFile) -> Option<Vec<(PursuerSpec, Arc<CarSpec>)>> {
        let fallback = FileKey::built_in("pursuers/rammer.toml");
        let entries = file.pursuer.iter().enumerate();
        entries
            .map(|(i, entry)| {
                let kind = entry.kind.as_deref().unwrap_or("rammer");
                let found =
                    self.catalog.pursuer(kind, self.level_file.at(&format!("/pursuer/{i}/kind")));
                found.or_else(|| self.catalog.pursuer_file(&fallback))
            })
            .collect()
    }

    fn report(&mut self, path: &str, message: impl Display, help: impl Into<String>) {
        self.level_file.report(path, message, help, &mut self.catalog.problems);
    }

    fn resolve_surface(&mut self, name: &str, path: &str) -> SurfaceId {
        let found = self.catalog.surface(name, self.level_file.at(path));
        let fallback = || FileKey::built_in("surfaces/asphalt.toml");
        found.or_else(|| self.catalog.surface_file(&fallback())).unwrap_or_default()
    }

    /// The indices of the entries with this name. If there are none, it reports an error at `path`.
    fn entries_named<'n>(&mut self, name: &str, among: &'n NameIndex, path: &str) -> &'n [usize] {
        let found = among.entries.get(&name.trim().to_lowercase());
        if found.is_none() && self.catalog.problems.wants_errors() {
            let help = if among.entries.is_empty() {
                format!("give a [[{}]] this `name`", among.table)
            } else {
                did_you_mean(name, among.entries.keys().map(String::as_str))
            };
            self.report(path, format!("no {} has the name `{name}`", among.table), help);
        }
        found.map_or(&[], Vec::as_slice)
    }

    /// Loads a `[[prop]]` entry's kind, and works out whether it is a single prop, a scatter or a
    /// row.
    fn resolve_prop<'f>(
        &mut self,
        index: usize,
        entry: &'f PropEntry,
        roads: &NameIndex,
    ) -> Option<(PropKindId, PropLayout<'f>)> {
        let path = |key: &str| format!("/prop/{index}/{key}");
        let kind = self.catalog.prop(&entry.kind, self.level_file.at(&path("kind")));
        let spec = kind.map(|kind| &self.catalog.kinds[usize::from(kind.0)].spec);
        let kind_spacing = spec.and_then(|spec| spec.spacing);
        let has_sign = spec.is_none_or(|spec| spec.sign.is_some());
        if entry.text.is_some() && !has_sign {
            let message = format!("a `{}` has nowhere to show text", entry.kind);
            self.report(&path("text"), message, "use kind = \"sign\"");
        }
        if entry.hidden && entry.name.is_none() {
            let help = "give it a `name`, and `show` that in a trigger";
            self.report(&path("hidden"), "nothing can ever show this prop", help);
        }
        if entry.along.is_some_and(|[from, to]| from > to) {
            self.report(
                &path("along"),
                "this stretch ends before it begins",
                "put the lesser number first",
            );
        }
        let has_row_keys =
            entry.spacing.is_some() || entry.offset.is_some() || entry.along.is_some();
        let layout = match (entry.at, &entry.area, entry.count, &entry.road) {
            (Some(at), None, None, None) if !has_row_keys => PropLayout::Single(at),
            (None, Some(area), Some(count), None) if !has_row_keys => {
                PropLayout::Scatter(area, count)
            }
            (None, None, None, Some(road)) => PropLayout::Row {
                road: *self.entries_named(road, roads, &path("road")).first()?,
                spacing: entry.spacing.or(kind_spacing).unwrap_or(DEFAULT_ROW_SPACING),
            },
            _ => {
                let help = "give `at`; or `area` and `count`; or `road`, with `spacing`, `offset` and `along` if you like";
                self.report(&path(""), "it is not clear where this prop goes", help);
                return None;
            }
        };
        Some((kind?, layout))
    }

    /// Gives each distinct prop name a group, numbered in order of first appearance. Returns each
    /// entry's group, and the groups that start hidden.
    fn assign_groups(
        &mut self,
        file: &LevelFile,
        names: &NameIndex,
    ) -> (Vec<Option<GroupId>>, HiddenGroups) {
        let mut groups = vec![None; file.prop.len()];
        let mut hidden = HiddenGroups::default();
        let mut members: Vec<_> = names.entries.values().collect();
        members.sort();
        if let Some(excess) = members.get(HiddenGroups::MAX_GROUPS) {
            let message =
                format!("props may have at most {} different names", HiddenGroups::MAX_GROUPS);
            self.report(
                &format!("/prop/{}/name", excess[0]),
                message,
                "give props that appear together one name",
            );
        }
        for (group, props) in (0..HiddenGroups::MAX_GROUPS as u8).map(GroupId).zip(members) {
            for prop in props {
                groups[*prop] = Some(group);
            }
            hidden.set(group, props.iter().any(|prop| file.prop[*prop].hidden));
        }
        (groups, hidden)
    }

    fn resolve_trigger(
        &mut self,
        index: usize,
        trigger: &Trigger,
        pursuers: &NameIndex,
        props: &NameIndex,
        groups: &[Option<GroupId>],
    ) -> TriggerEffects {
        let causes = [trigger.at.is_some(), trigger.area.is_some(), trigger.time.is_some()];
        if causes.iter().filter(|given| **given).count() != 1 {
            let help = "give one of `at`, `area` and `time`";
            self.report(
                &format!("/trigger/{index}"),
                "it is not clear what sets this trigger off",
                help,
            );
        }
        let path = |key: &str, i: usize| format!("/trigger/{index}/{key}/{i}");
        let mut wake = Vec::new();
        for (i, name) in trigger.wake.iter().enumerate() {
            let named = self.entries_named(name, pursuers, &path("wake", i));
            wake.extend(named.iter().map(|index| VehicleId::of_pursuer(*index)));
        }
        let mut groups_named = |key: &str, names: &[String]| {
            let group = |(i, name): (usize, &String)| {
                groups[*self.entries_named(name, props, &path(key, i)).first()?]
            };
            names.iter().enumerate().filter_map(group).collect()
        };
        let show = groups_named("show", &trigger.show);
        let hide = groups_named("hide", &trigger.hide);
        TriggerEffects { wake, show, hide }
    }

    /// The hills from the heightmap or, if the level has none, from the seed.
    fn load_hills(&mut self, file: &LevelFile, seed: Seed, size: Vec2) -> Option<Hills> {
        const PATH: &str = "/terrain/heightmap";
        let Some(path) = &file.terrain.heightmap else {
            return Some(Hills::from_noise(seed, file.terrain.relief));
        };
        let (_, png) = self.catalog.file(path, self.level_file.at(PATH))?;
        if file.terrain.relief == 0.0 && !self.level_file.document.is_faulty("/terrain/relief") {
            self.report(
                PATH,
                "the heightmap has no height",
                "set `relief` to the height that white stands for",
            );
        }
        let help = "save it as a grey PNG of 8 or 16 bits";
        let image = match decode_image(&png) {
            Ok(image) => image,
            Err(error) => {
                self.report(PATH, format!("cannot use `{path}`: {error}"), help);
                return None;
            }
        };
        if !is_grey(&image) {
            let message = format!("the heightmap `{path}` is not grey, so its heights are misread");
            let help =
                format!("{help}; colour-coded heights, such as Terrain-RGB, need converting");
            self.catalog
                .problems
                .push(self.level_file.at(PATH).problem(message).help(help).tolerated());
        }
        Some(Hills::from_heightmap(&image, size))
    }
}
