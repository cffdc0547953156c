//! Finds and loads the cars, pursuer kinds, surfaces and props that a level names.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::ErrorKind,
    sync::Arc,
};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::{
    Model,
    loaded_file::{FileRef, LoadedFile},
    model::MemoryBudget,
    spec::{CarSpec, PropSpec, PursuerSpec, Surface},
};
use crate::files::{
    Document, FileKey, LARGEST_TEXT, Problem, Problems, Source, built_in_names, decode, nearest,
    portable,
};

/// How many files may inherit from each other in a row.
const DEEPEST_BASE: usize = 8;
const MOST_SURFACES: usize = 200;
const MOST_PROP_KINDS: usize = 1000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct SurfaceId(pub u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PropKindId(pub u16);

#[derive(Debug)]
pub struct PropKind {
    pub name: String,
    pub spec: PropSpec,
    pub model: Option<Arc<Model>>,
    pub car: Option<Arc<CarSpec>>,
}

#[derive(Debug)]
pub struct SurfaceKind {
    pub name: String,
    pub spec: Surface,
    pub undergrowth: Vec<PropKindId>,
}

pub struct Catalog<'a> {
    pub source: &'a mut Source,
    pub problems: Problems,
    pub surfaces: Vec<SurfaceKind>,
    pub kinds: Vec<PropKind>,
    surface_ids: BTreeMap<FileKey, Option<SurfaceId>>,
    kind_ids: BTreeMap<FileKey, Option<PropKindId>>,
    cars: BTreeMap<FileKey, Option<Arc<CarSpec>>>,
    pursuers: BTreeMap<FileKey, Option<(PursuerSpec, Arc<CarSpec>)>>,
    models: BTreeMap<FileKey, Option<Arc<Model>>>,
    budget: MemoryBudget,
    /// What each plain name in each folder has turned out to mean.
    found: BTreeMap<(String, String), FileKey>,
}

pub fn is_model(name: &str) -> bool {
    [".gltf", ".glb"].iter().any(|ending| name.trim().to_lowercase().ends_with(ending))
}

impl<'a> Catalog<'a> {
    pub fn new(source: &'a mut Source) -> Self {
        let (surface_ids, kind_ids, cars, pursuers, models, budget, found) = Default::default();
        Self {
            source,
            problems: Problems::default(),
            surfaces: Vec::new(),
            kinds: Vec::new(),
            surface_ids,
            kind_ids,
            cars,
            pursuers,
            models,
            budget,
            found,
        }
    }

    pub fn report<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.problems.push(problem)).ok()
    }

    /// A file by its path from the file that mentions it.
    pub fn file(&mut self, path: &str, by: FileRef) -> Option<(FileKey, Arc<[u8]>)> {
        let found = by.file.key.join(path).and_then(|key| match self.source.read(&key) {
            Ok(bytes) => Ok((key, bytes)),
            Err(error) => Err(format!("cannot read `{}`: {error}", portable(path))),
        });
        let help =
            "keep the file in the level's folder, and give its path from the file that names it";
        self.report(found.map_err(|message| by.problem(message).help(help)))
    }

    /// A plain name means `folder/name.toml` beside the level or, failing that, the built-in one.
    fn find(&mut self, folder: &str, name: &str, by: FileRef) -> Option<FileKey> {
        if !self.problems.wants_errors() {
            return None;
        }
        if name.contains(['/', '\\', ':'])
            || name.trim().to_lowercase().ends_with(".toml")
            || is_model(name)
        {
            return self.file(name, by).map(|(key, _)| key);
        }
        let known = (folder.to_owned(), name.to_owned());
        let is_base = by.path == "/base";
        if let Some(key) = self.found.get(&known).filter(|_| !is_base) {
            return Some(key.clone());
        }
        let path = |name: &str| format!("{folder}/{}.toml", name.trim());
        let lower = path(&name.to_lowercase());
        for key in [FileKey::own(&path(name)), FileKey::own(&lower), FileKey::built_in(&lower)] {
            // A file that replaces a built-in one may still build on it.
            if is_base && key == by.file.key {
                continue;
            }
            match self.source.read(&key) {
                Ok(_) => {
                    self.found.extend((!is_base).then(|| (known, key.clone())));
                    return Some(key);
                }
                Err(error)
                    if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
                Err(error) => {
                    return self
                        .report(Err(by.problem(format!("cannot read `{}`: {error}", path(name)))));
                }
            }
        }
        let own = self.source.own_names(folder);
        let known: BTreeSet<_> = built_in_names(folder)
            .map(|it| it as &str)
            .chain(own.iter().map(String::as_str))
            .collect();
        let help = format!("{} Or put your own in {lower} beside the level", nearest(name, known));
        self.report(Err(by.problem(format!("there is no `{name}` among the {folder}")).help(help)))
    }

    pub fn document<T: JsonSchema>(
        &mut self,
        key: &FileKey,
        folder: &str,
        depth: usize,
    ) -> Option<LoadedFile> {
        let name = self.source.name(key);
        let bytes = self
            .source
            .read(key)
            .map_err(|error| Problem::new(&name, format!("cannot read it: {error}")));
        // A recording brings its own copies, which no one has measured yet.
        let text = self.report(bytes.and_then(|bytes| match bytes.len() as u64 {
            ..=LARGEST_TEXT => decode(&name, &bytes),
            _ => Err(Problem::new(
                &name,
                format!("it is over the limit of {} MB", LARGEST_TEXT >> 20),
            )),
        }))?;
        let mut file = LoadedFile {
            key: key.clone(),
            base: None,
            document: Document::parse::<T>(&name, text, &mut self.problems)?,
        };
        if let Some(base) = file.document.value["base"].as_str() {
            if depth == DEEPEST_BASE {
                return self.report(Err(file
                    .at("/base")
                    .problem("these files are each other's base")
                    .help("take one `base` out")));
            }
            let base = self.find(folder, base, file.at("/base"))?;
            let base = self.document::<T>(&base, folder, depth + 1)?;
            file.document.inherit(base.document.value.clone());
            file.base = Some(Box::new(base));
        }
        Some(file)
    }

    pub fn open<T: JsonSchema + DeserializeOwned>(
        &mut self,
        key: &FileKey,
        folder: &str,
    ) -> Option<(T, LoadedFile)> {
        let file = self.document::<T>(key, folder, 0)?;
        Some((file.document.typed(&mut self.problems)?, file))
    }

    pub fn car(&mut self, name: &str, by: FileRef) -> Option<Arc<CarSpec>> {
        let key = self.find("cars", name, by)?;
        self.car_file(&key)
    }

    pub fn car_file(&mut self, key: &FileKey) -> Option<Arc<CarSpec>> {
        if !self.cars.contains_key(key) {
            let car = self.open::<CarSpec>(key, "cars").map(|(car, file)| {
                for (path, fault, cure) in car.faults() {
                    let inherited = (file.document.value.pointer(&path))
                        .filter(|_| !file.document.gives(&path))
                        .map(|value| {
                            format!("`{}` is {value}, from the base: ", path[1..].replace('/', "."))
                        });
                    let help = inherited.unwrap_or_default() + cure;
                    self.problems.push(file.at(&path).problem(fault).help(help));
                }
                Arc::new(car)
            });
            self.cars.insert(key.clone(), car);
        }
        self.cars[key].clone()
    }

    pub fn pursuer(&mut self, name: &str, by: FileRef) -> Option<(PursuerSpec, Arc<CarSpec>)> {
        let key = self.find("pursuers", name, by)?;
        self.pursuer_file(&key)
    }

    pub fn pursuer_file(&mut self, key: &FileKey) -> Option<(PursuerSpec, Arc<CarSpec>)> {
        if !self.pursuers.contains_key(key) {
            let pursuer = self.open::<PursuerSpec>(key, "pursuers").and_then(|(kind, file)| {
                let car = self.car(&kind.car, file.origin("/car"))?;
                Some((kind, car))
            });
            self.pursuers.insert(key.clone(), pursuer);
        }
        self.pursuers[key].clone()
    }

    pub fn surface(&mut self, name: &str, by: FileRef) -> Option<SurfaceId> {
        let key = self.find("surfaces", name, by)?;
        self.surface_file(&key)
    }

    pub fn surface_file(&mut self, key: &FileKey) -> Option<SurfaceId> {
        if !self.surface_ids.contains_key(key) {
            let id = self.open::<Surface>(key, "surfaces").and_then(|(spec, file)| {
                if self.surfaces.len() == MOST_SURFACES {
                    return self.report(Err(file
                        .at("")
                        .problem(format!("a level may use at most {MOST_SURFACES} surfaces"))));
                }
                let undergrowth = self.props(&spec.undergrowth, file.at("/undergrowth"))?;
                self.surfaces.push(SurfaceKind { name: key.stem().to_owned(), spec, undergrowth });
                Some(SurfaceId(self.surfaces.len() as u8 - 1))
            });
            self.surface_ids.insert(key.clone(), id);
        }
        self.surface_ids[key]
    }

    pub fn props(&mut self, names: &[String], by: FileRef) -> Option<Vec<PropKindId>> {
        let each = |(index, name): (usize, &String)| {
            self.prop(name, by.file.at(&format!("{}/{index}", by.path)))
        };
        names.iter().enumerate().map(each).collect::<Vec<_>>().into_iter().collect()
    }

    pub fn prop(&mut self, name: &str, by: FileRef) -> Option<PropKindId> {
        let key = self.find("props", name, by)?;
        if is_model(name) && !self.kind_ids.contains_key(&key) {
            let spec = PropSpec { solid: true, ..PropSpec::default() };
            let id = self.model(name, by).and_then(|model| {
                self.add(
                    PropKind { name: key.stem().to_owned(), spec, model: Some(model), car: None },
                    by,
                )
            });
            self.kind_ids.insert(key.clone(), id);
        }
        self.prop_file(&key)
    }

    pub fn prop_file(&mut self, key: &FileKey) -> Option<PropKindId> {
        if !self.kind_ids.contains_key(key) {
            let id = self.open::<PropSpec>(key, "props").and_then(|(spec, file)| {
                let model =
                    spec.model.as_ref().and_then(|path| self.model(path, file.at("/model")));
                let car = spec.car.as_ref().and_then(|name| self.car(name, file.at("/car")));
                self.add(PropKind { name: key.stem().to_owned(), spec, model, car }, file.at(""))
            });
            self.kind_ids.insert(key.clone(), id);
        }
        self.kind_ids[key]
    }

    fn add(&mut self, kind: PropKind, by: FileRef) -> Option<PropKindId> {
        if self.kinds.len() == MOST_PROP_KINDS {
            return self.report(Err(
                by.problem(format!("a level may use at most {MOST_PROP_KINDS} kinds of prop"))
            ));
        }
        self.kinds.push(kind);
        Some(PropKindId(self.kinds.len() as u16 - 1))
    }

    fn model(&mut self, path: &str, by: FileRef) -> Option<Arc<Model>> {
        let (key, _) = self.file(path, by)?;
        self.load_model(&key, |error| by.problem(format!("cannot use the model `{path}`: {error}")))
    }

    /// A model that no file has named.
    pub fn model_file(&mut self, key: &FileKey) -> Option<Arc<Model>> {
        let name = self.source.name(key);
        self.load_model(key, |error| Problem::new(name, format!("cannot use this model: {error}")))
    }

    fn load_model(
        &mut self,
        key: &FileKey,
        blame: impl FnOnce(String) -> Problem,
    ) -> Option<Arc<Model>> {
        if let Some(model) = self.models.get(key) {
            return model.clone();
        }
        let bytes = self.source.read(key).map_err(|error| error.to_string());
        let mut beside = |uri: &str| {
            self.source
                .read(&key.join(uri)?)
                .map_err(|error| format!("cannot read `{uri}`: {error}"))
        };
        let model = bytes.and_then(|bytes| Model::load(&bytes, &mut beside, &mut self.budget));
        let help = "export it as glTF 2.0, with its files in the level's folder";
        let model = self.report(model.map_err(|error| blame(error).help(help))).map(Arc::new);
        self.models.insert(key.clone(), model.clone());
        model
    }
}
