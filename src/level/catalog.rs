//! Finds, loads and caches the cars, pursuer kinds, surfaces, props and models that a level names.
//! Each file is loaded once, so its errors are reported once.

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
    spec::{CarFault, CarSpec, PropSpec, PursuerSpec, Surface},
};
use crate::files::{
    Document, FileKey, MAX_TEXT_BYTES, Problem, Problems, Source, built_in_names, decode,
    did_you_mean, portable_path,
};

/// The longest chain of `base` files. A longer one is taken for a cycle.
const MAX_BASE_DEPTH: usize = 8;
const MAX_SURFACES: usize = 200;
const MAX_PROP_KINDS: usize = 1000;

/// An index into a level's surfaces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct SurfaceId(pub u8);

/// An index into a level's prop kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PropKindId(pub u16);

/// A loaded prop file, with the model and the car that it names.
#[derive(Debug)]
pub struct PropKind {
    pub name: String,
    pub spec: PropSpec,
    pub model: Option<Arc<Model>>,
    pub car: Option<Arc<CarSpec>>,
}

/// A loaded surface file, with the props that it names.
#[derive(Debug)]
pub struct SurfaceKind {
    pub name: String,
    pub spec: Surface,
    pub undergrowth: Vec<PropKindId>,
}

/// The assets that have been loaded for one level.
pub struct Catalog<'a> {
    pub source: &'a mut Source,
    pub problems: Problems,
    pub surfaces: Vec<SurfaceKind>,
    pub kinds: Vec<PropKind>,
    // Caches of each file that has been tried. `None` means that it failed to load.
    surface_ids: BTreeMap<FileKey, Option<SurfaceId>>,
    kind_ids: BTreeMap<FileKey, Option<PropKindId>>,
    cars: BTreeMap<FileKey, Option<Arc<CarSpec>>>,
    pursuers: BTreeMap<FileKey, Option<(PursuerSpec, Arc<CarSpec>)>>,
    models: BTreeMap<FileKey, Option<Arc<Model>>>,
    budget: MemoryBudget,
    /// The file that each `(folder, plain name)` has resolved to.
    keys_by_name: BTreeMap<(String, String), FileKey>,
}

/// Whether a name is the path of a glTF file.
pub fn is_model(name: &str) -> bool {
    [".gltf", ".glb"].iter().any(|ending| name.trim().to_lowercase().ends_with(ending))
}

/// A method that returns `None` has added the reason to `problems`. Each kind of asset has one
/// method that takes a name, with the value that gives it (`named_by`), and one ending in `_file`
/// that takes a file's key.
impl<'a> Catalog<'a> {
    pub fn new(source: &'a mut Source) -> Self {
        Self {
            source,
            problems: Problems::default(),
            surfaces: Vec::new(),
            kinds: Vec::new(),
            surface_ids: BTreeMap::new(),
            kind_ids: BTreeMap::new(),
            cars: BTreeMap::new(),
            pursuers: BTreeMap::new(),
            models: BTreeMap::new(),
            budget: MemoryBudget::default(),
            keys_by_name: BTreeMap::new(),
        }
    }

    /// Returns the value, or records the problem and returns `None`.
    pub fn report<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.problems.push(problem)).ok()
    }

    /// Reads a file by its path relative to the file that names it.
    pub fn file(&mut self, path: &str, named_by: FileRef) -> Option<(FileKey, Arc<[u8]>)> {
        let found = named_by.file.key.join(path).and_then(|key| match self.source.read(&key) {
            Ok(bytes) => Ok((key, bytes)),
            Err(error) => Err(format!("cannot read `{}`: {error}", portable_path(path))),
        });
        let help =
            "keep the file in the level's folder, and give its path from the file that names it";
        self.report(found.map_err(|message| named_by.problem(message).help(help)))
    }

    /// Resolves an asset's name or path to a file. A plain name means `folder/name.toml` beside the
    /// level or, failing that, the built-in asset.
    fn find(&mut self, folder: &str, name: &str, named_by: FileRef) -> Option<FileKey> {
        if !self.problems.wants_errors() {
            return None;
        }
        if name.contains(['/', '\\', ':'])
            || name.trim().to_lowercase().ends_with(".toml")
            || is_model(name)
        {
            return self.file(name, named_by).map(|(key, _)| key);
        }
        let cache_key = (folder.to_owned(), name.to_owned());
        let is_base = named_by.path == "/base";
        if let Some(key) = self.keys_by_name.get(&cache_key).filter(|_| !is_base) {
            return Some(key.clone());
        }
        let path = |name: &str| format!("{folder}/{}.toml", name.trim());
        let lower = path(&name.to_lowercase());
        for key in [FileKey::own(&path(name)), FileKey::own(&lower), FileKey::built_in(&lower)] {
            // A file is not its own base: one that overrides a built-in asset may inherit from it.
            if is_base && key == named_by.file.key {
                continue;
            }
            match self.source.read(&key) {
                Ok(_) => {
                    if !is_base {
                        self.keys_by_name.insert(cache_key, key.clone());
                    }
                    return Some(key);
                }
                Err(error)
                    if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
                Err(error) => {
                    return self.report(Err(
                        named_by.problem(format!("cannot read `{}`: {error}", path(name)))
                    ));
                }
            }
        }
        let own = self.source.own_names(folder);
        let known: BTreeSet<_> = built_in_names(folder)
            .map(|it| it as &str)
            .chain(own.iter().map(String::as_str))
            .collect();
        let help =
            format!("{} Or put your own in {lower} beside the level", did_you_mean(name, known));
        self.report(Err(named_by
            .problem(format!("there is no `{name}` among the {folder}"))
            .help(help)))
    }

    /// Parses a file against `T`'s schema, and merges in its `base`, which is looked for in
    /// `folder`. `depth` is the number of `base` keys that have been followed to reach it.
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
        // Files that come from a recording have not been through the size check on disk reads.
        let text = self.report(bytes.and_then(|bytes| match bytes.len() as u64 {
            ..=MAX_TEXT_BYTES => decode(&name, &bytes),
            _ => Err(Problem::new(
                &name,
                format!("it is over the limit of {} MB", MAX_TEXT_BYTES >> 20),
            )),
        }))?;
        let mut file = LoadedFile {
            key: key.clone(),
            base: None,
            document: Document::parse::<T>(&name, text, &mut self.problems)?,
        };
        if let Some(base) = file.document.value["base"].as_str() {
            if depth == MAX_BASE_DEPTH {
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

    /// Parses a file and its bases into a `T`.
    fn load_spec<T: JsonSchema + DeserializeOwned>(
        &mut self,
        key: &FileKey,
        folder: &str,
    ) -> Option<(T, LoadedFile)> {
        let file = self.document::<T>(key, folder, 0)?;
        Some((file.document.typed(&mut self.problems)?, file))
    }

    pub fn car(&mut self, name: &str, named_by: FileRef) -> Option<Arc<CarSpec>> {
        let key = self.find("cars", name, named_by)?;
        self.car_file(&key)
    }

    pub fn car_file(&mut self, key: &FileKey) -> Option<Arc<CarSpec>> {
        if !self.cars.contains_key(key) {
            let car = self.load_spec::<CarSpec>(key, "cars").map(|(car, file)| {
                report_car_faults(&car, &file, &mut self.problems);
                Arc::new(car)
            });
            self.cars.insert(key.clone(), car);
        }
        self.cars[key].clone()
    }

    pub fn pursuer(
        &mut self,
        name: &str,
        named_by: FileRef,
    ) -> Option<(PursuerSpec, Arc<CarSpec>)> {
        let key = self.find("pursuers", name, named_by)?;
        self.pursuer_file(&key)
    }

    pub fn pursuer_file(&mut self, key: &FileKey) -> Option<(PursuerSpec, Arc<CarSpec>)> {
        if !self.pursuers.contains_key(key) {
            let pursuer =
                self.load_spec::<PursuerSpec>(key, "pursuers").and_then(|(kind, file)| {
                    let car = self.car(&kind.car, file.origin("/car"))?;
                    Some((kind, car))
                });
            self.pursuers.insert(key.clone(), pursuer);
        }
        self.pursuers[key].clone()
    }

    pub fn surface(&mut self, name: &str, named_by: FileRef) -> Option<SurfaceId> {
        let key = self.find("surfaces", name, named_by)?;
        self.surface_file(&key)
    }

    pub fn surface_file(&mut self, key: &FileKey) -> Option<SurfaceId> {
        if !self.surface_ids.contains_key(key) {
            let id = self.load_spec::<Surface>(key, "surfaces").and_then(|(spec, file)| {
                if self.surfaces.len() == MAX_SURFACES {
                    return self.report(Err(file
                        .at("")
                        .problem(format!("a level may use at most {MAX_SURFACES} surfaces"))));
                }
                let undergrowth = self.props(&spec.undergrowth, file.at("/undergrowth"))?;
                self.surfaces.push(SurfaceKind { name: key.stem().to_owned(), spec, undergrowth });
                Some(SurfaceId(self.surfaces.len() as u8 - 1))
            });
            self.surface_ids.insert(key.clone(), id);
        }
        self.surface_ids[key]
    }

    pub fn props(&mut self, names: &[String], named_by: FileRef) -> Option<Vec<PropKindId>> {
        let load = |(index, name): (usize, &String)| {
            self.prop(name, named_by.file.at(&format!("{}/{index}", named_by.path)))
        };
        // Load them all before giving up, so that one bad name does not hide the next.
        let ids: Vec<_> = names.iter().enumerate().map(load).collect();
        ids.into_iter().collect()
    }

    /// Loads a prop by its name or file. A bare glTF file becomes a solid prop with no other parts.
    pub fn prop(&mut self, name: &str, named_by: FileRef) -> Option<PropKindId> {
        let key = self.find("props", name, named_by)?;
        if is_model(name) && !self.kind_ids.contains_key(&key) {
            let spec = PropSpec { solid: true, ..PropSpec::default() };
            let id = self.model(name, named_by).and_then(|model| {
                self.add_prop_kind(
                    PropKind { name: key.stem().to_owned(), spec, model: Some(model), car: None },
                    named_by,
                )
            });
            self.kind_ids.insert(key.clone(), id);
        }
        self.prop_file(&key)
    }

    pub fn prop_file(&mut self, key: &FileKey) -> Option<PropKindId> {
        if !self.kind_ids.contains_key(key) {
            let id = self.load_spec::<PropSpec>(key, "props").and_then(|(spec, file)| {
                let model =
                    spec.model.as_ref().and_then(|path| self.model(path, file.at("/model")));
                let car = spec.car.as_ref().and_then(|name| self.car(name, file.at("/car")));
                let is_only_parts =
                    spec.model.is_none() && spec.car.is_none() && spec.wires.is_empty();
                if spec.breaks.is_some() && !is_only_parts {
                    let message = "a prop with a `model`, a `car` or `wires` cannot break";
                    file.report("/breaks", message, "leave `breaks` out", &mut self.problems);
                }
                self.add_prop_kind(
                    PropKind { name: key.stem().to_owned(), spec, model, car },
                    file.at(""),
                )
            });
            self.kind_ids.insert(key.clone(), id);
        }
        self.kind_ids[key]
    }

    fn add_prop_kind(&mut self, kind: PropKind, named_by: FileRef) -> Option<PropKindId> {
        if self.kinds.len() == MAX_PROP_KINDS {
            return self
                .report(Err(named_by
                    .problem(format!("a level may use at most {MAX_PROP_KINDS} kinds of prop"))));
        }
        self.kinds.push(kind);
        Some(PropKindId(self.kinds.len() as u16 - 1))
    }

    fn model(&mut self, path: &str, named_by: FileRef) -> Option<Arc<Model>> {
        let (key, _) = self.file(path, named_by)?;
        self.load_model(&key, |error| {
            named_by.problem(format!("cannot use the model `{path}`: {error}"))
        })
    }

    /// Loads a model that no other file names, as when it is checked by itself.
    pub fn model_file(&mut self, key: &FileKey) -> Option<Arc<Model>> {
        let name = self.source.name(key);
        self.load_model(key, |error| Problem::new(name, format!("cannot use this model: {error}")))
    }

    fn load_model(
        &mut self,
        key: &FileKey,
        to_problem: impl FnOnce(String) -> Problem,
    ) -> Option<Arc<Model>> {
        if let Some(model) = self.models.get(key) {
            return model.clone();
        }
        let bytes = self.source.read(key).map_err(|error| error.to_string());
        let mut read_relative = |uri: &str| {
            self.source
                .read(&key.join(uri)?)
                .map_err(|error| format!("cannot read `{uri}`: {error}"))
        };
        let model =
            bytes.and_then(|bytes| Model::load(&bytes, &mut read_relative, &mut self.budget));
        let help = "export it as glTF 2.0, with its files in the level's folder";
        let model = self.report(model.map_err(|error| to_problem(error).help(help))).map(Arc::new);
        self.models.insert(key.clone(), model.clone());
        model
    }
}

/// Reports each rule that the car breaks. An inherited value is quoted in the help, since it cannot
/// be seen in the file.
fn report_car_faults(car: &CarSpec, file: &LoadedFile, problems: &mut Problems) {
    for CarFault { path, message, help } in car.faults() {
        let help = match file.document.value.pointer(&path) {
            Some(value) if !file.document.gives(&path) => {
                let key = path[1..].replace('/', ".");
                format!("`{key}` is {value}, from the base: {help}")
            }
            _ => help.to_owned(),
        };
        problems.push(file.at(&path).problem(message).help(help));
    }
}
