//! Looks up all that a level names. Whatever cannot be found is reported and given a stand-in, so
//! that one mistake does not hide the next.

use std::{collections::BTreeMap, fmt::Display, sync::Arc};

use bevy::math::Vec2;

use super::{
    Effects, GroupId, HiddenGroups, PropKindId, SurfaceId, VehicleId,
    catalog::Catalog,
    hills::{Hills, decode_picture, is_grey},
    loaded_file::LoadedFile,
    scenery::Layout,
    spec::{CarSpec, LevelFile, PropEntry, PursuerSpec, Trigger},
};
use crate::files::{FileKey, nearest};
use crate::units::Seed;

/// Metres between the props of a row, where neither the level nor the prop says.
const USUAL_SPACING: f32 = 20.0;

/// What the file's entries name, in the order of those entries.
pub(super) struct ResolvedNames<'f> {
    pub soil: SurfaceId,
    pub hills: Hills,
    pub paving: Vec<SurfaceId>,
    pub patches: Vec<SurfaceId>,
    pub trees: Vec<Vec<PropKindId>>,
    pub car: Arc<CarSpec>,
    pub pursuers: Vec<(PursuerSpec, Arc<CarSpec>)>,
    pub props: Vec<Option<(PropKindId, Layout<'f>)>>,
    pub groups: Vec<Option<GroupId>>,
    pub hidden: HiddenGroups,
    pub effects: Vec<Effects>,
}

/// The entries of one table that have each name, whatever its case.
struct Names {
    table: &'static str,
    entries: BTreeMap<String, Vec<usize>>,
}

impl Names {
    fn of<'n>(table: &'static str, names: impl Iterator<Item = &'n Option<String>>) -> Self {
        let mut entries = BTreeMap::<_, Vec<_>>::new();
        for (index, name) in names.enumerate().filter_map(|(i, name)| Some((i, name.as_ref()?))) {
            entries.entry(name.trim().to_lowercase()).or_default().push(index);
        }
        Self { table, entries }
    }
}

pub(super) struct Lookup<'a, 'c> {
    pub catalog: &'a mut Catalog<'c>,
    pub open: &'a LoadedFile,
}

impl Lookup<'_, '_> {
    pub fn parts<'f>(
        &mut self,
        file: &'f LevelFile,
        seed: Seed,
        size: Vec2,
    ) -> Option<ResolvedNames<'f>> {
        let soil = self.surface(&file.terrain.surface, "/terrain/surface");
        let paving = (file.road.iter().enumerate())
            .map(|(i, it)| self.surface(&it.surface, &format!("/road/{i}/surface")))
            .collect();
        let patches = (file.patch.iter().enumerate())
            .map(|(i, it)| self.surface(&it.surface, &format!("/patch/{i}/surface")))
            .collect();
        let (catalog, open) = (&mut *self.catalog, self.open);
        let trees = (file.forest.iter().enumerate())
            .map(|(i, it)| {
                catalog.props(&it.trees, open.at(&format!("/forest/{i}/trees"))).unwrap_or_default()
            })
            .collect();
        let car = catalog
            .car(file.player.car.as_deref().unwrap_or("saloon"), open.at("/player/car"))
            .or_else(|| catalog.car_file(&FileKey::built_in("cars/saloon.toml")));
        let pursuers = (file.pursuer.iter().enumerate())
            .map(|(i, it)| {
                let (kind, path) =
                    (it.kind.as_deref().unwrap_or("rammer"), format!("/pursuer/{i}/kind"));
                let usual = FileKey::built_in("pursuers/rammer.toml");
                catalog.pursuer(kind, open.at(&path)).or_else(|| catalog.pursuer_file(&usual))
            })
            .collect::<Option<_>>();
        let roads = Names::of("road", file.road.iter().map(|it| &it.name));
        let props =
            file.prop.iter().enumerate().map(|(i, it)| self.layout(i, it, &roads)).collect();
        let named_props = Names::of("prop", file.prop.iter().map(|it| &it.name));
        let (groups, hidden) = self.groups(file, &named_props);
        let named_pursuers = Names::of("pursuer", file.pursuer.iter().map(|it| &it.name));
        let effects = (file.trigger.iter().enumerate())
            .map(|(i, it)| self.effects(i, it, [&named_pursuers, &named_props], &groups))
            .collect();
        let hills = self.hills(file, seed, size).unwrap_or(Hills::Flat);
        let (car, pursuers) = (car?, pursuers?);
        Some(ResolvedNames {
            soil,
            hills,
            paving,
            patches,
            trees,
            car,
            pursuers,
            props,
            groups,
            hidden,
            effects,
        })
    }

    fn fault(&mut self, path: &str, message: impl Display, help: impl Into<String>) {
        self.open.report(path, message, help, &mut self.catalog.problems);
    }

    fn surface(&mut self, name: &str, path: &str) -> SurfaceId {
        let found = self.catalog.surface(name, self.open.at(path));
        let usual = || FileKey::built_in("surfaces/asphalt.toml");
        found.or_else(|| self.catalog.surface_file(&usual())).unwrap_or_default()
    }

    fn named<'n>(&mut self, name: &str, among: &'n Names, path: &str) -> &'n [usize] {
        let found = among.entries.get(&name.trim().to_lowercase());
        if found.is_none() && self.catalog.problems.wants_errors() {
            let help = match among.entries.is_empty() {
                true => format!("give a [[{}]] this `name`", among.table),
                false => nearest(name, among.entries.keys().map(String::as_str)),
            };
            self.fault(path, format!("no {} has the name `{name}`", among.table), help);
        }
        found.map_or(&[], Vec::as_slice)
    }

    fn layout<'f>(
        &mut self,
        index: usize,
        entry: &'f PropEntry,
        roads: &Names,
    ) -> Option<(PropKindId, Layout<'f>)> {
        let path = |key: &str| format!("/prop/{index}/{key}");
        let kind = self.catalog.prop(&entry.kind, self.open.at(&path("kind")));
        let spec = kind.map(|kind| &self.catalog.kinds[usize::from(kind.0)].spec);
        let (usual, has_sign) =
            (spec.and_then(|spec| spec.spacing), spec.is_none_or(|spec| spec.sign.is_some()));
        if entry.text.is_some() && !has_sign {
            let message = format!("a `{}` has nowhere to show text", entry.kind);
            self.fault(&path("text"), message, "use kind = \"sign\"");
        }
        if entry.hidden && entry.name.is_none() {
            let help = "give it a `name`, and `show` that in a trigger";
            self.fault(&path("hidden"), "nothing can ever show this prop", help);
        }
        if entry.along.is_some_and(|[from, to]| from > to) {
            self.fault(
                &path("along"),
                "this stretch ends before it begins",
                "put the lesser number first",
            );
        }
        let row_keys = entry.spacing.is_some() || entry.offset.is_some() || entry.along.is_some();
        let layout = match (entry.at, &entry.area, entry.count, &entry.road) {
            (Some(at), None, None, None) if !row_keys => Layout::Single(at),
            (None, Some(area), Some(count), None) if !row_keys => Layout::Scatter(area, count),
            (None, None, None, Some(road)) => Layout::Row {
                road: *self.named(road, roads, &path("road")).first()?,
                spacing: entry.spacing.or(usual).unwrap_or(USUAL_SPACING),
            },
            _ => {
                let help = "give `at`; or `area` and `count`; or `road`, with `spacing`, `offset` and `along` if you like";
                self.fault(&path(""), "it is not clear where this prop goes", help);
                return None;
            }
        };
        Some((kind?, layout))
    }

    /// Numbers the props' names in the order in which they first appear.
    fn groups(&mut self, file: &LevelFile, names: &Names) -> (Vec<Option<GroupId>>, HiddenGroups) {
        let (mut groups, mut hidden) = (vec![None; file.prop.len()], HiddenGroups::default());
        let mut members: Vec<_> = names.entries.values().collect();
        members.sort();
        if let Some(over) = members.get(HiddenGroups::MOST_GROUPS) {
            let message =
                format!("props may have at most {} different names", HiddenGroups::MOST_GROUPS);
            self.fault(
                &format!("/prop/{}/name", over[0]),
                message,
                "give props that appear together one name",
            );
        }
        for (group, props) in (0..HiddenGroups::MOST_GROUPS as u8).map(GroupId).zip(members) {
            props.iter().for_each(|prop| groups[*prop] = Some(group));
            hidden.set(group, props.iter().any(|prop| file.prop[*prop].hidden));
        }
        (groups, hidden)
    }

    fn effects(
        &mut self,
        index: usize,
        trigger: &Trigger,
        [pursuers, props]: [&Names; 2],
        groups: &[Option<GroupId>],
    ) -> Effects {
        let causes = [trigger.at.is_some(), trigger.area.is_some(), trigger.time.is_some()];
        if causes.iter().filter(|given| **given).count() != 1 {
            let help = "give one of `at`, `area` and `time`";
            self.fault(
                &format!("/trigger/{index}"),
                "it is not clear what sets this trigger off",
                help,
            );
        }
        let path = |key: &str, i: usize| format!("/trigger/{index}/{key}/{i}");
        let wake = trigger.wake.iter().enumerate();
        let wake = wake
            .flat_map(|(i, name)| self.named(name, pursuers, &path("wake", i)))
            .map(|index| VehicleId::of_pursuer(*index))
            .collect();
        let [show, hide] =
            [("show", &trigger.show), ("hide", &trigger.hide)].map(|(key, names)| {
                let group = |(i, name): (usize, &String)| {
                    groups[*self.named(name, props, &path(key, i)).first()?]
                };
                names.iter().enumerate().filter_map(group).collect()
            });
        Effects { wake, show, hide }
    }

    fn hills(&mut self, file: &LevelFile, seed: Seed, size: Vec2) -> Option<Hills> {
        const PATH: &str = "/terrain/heightmap";
        let Some(path) = &file.terrain.heightmap else {
            return Some(Hills::seeded(seed, file.terrain.relief));
        };
        let (_, png) = self.catalog.file(path, self.open.at(PATH))?;
        if file.terrain.relief == 0.0 && !self.open.document.is_faulty("/terrain/relief") {
            self.fault(
                PATH,
                "the heightmap has no height",
                "set `relief` to the height that white stands for",
            );
        }
        let help = "save it as a grey PNG of 8 or 16 bits";
        let picture = decode_picture(&png)
            .map_err(|error| self.fault(PATH, format!("cannot use `{path}`: {error}"), help))
            .ok()?;
        if !is_grey(&picture) {
            let message = format!("the heightmap `{path}` is not grey, so its heights are misread");
            let help =
                format!("{help}; colour-coded heights, such as Terrain-RGB, need converting");
            self.catalog.problems.push(self.open.at(PATH).problem(message).help(help).tolerated());
        }
        Some(Hills::mapped(&picture, size))
    }
}
