//! Reads a level's files from its own folder, which may be in memory, from a recording, or from the
//! assets built into the binary. Nothing else can be reached through a [`Source`], and all that it
//! reads is kept in a [`Bundle`] for recordings.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use include_dir::{Dir, include_dir};

use super::{
    Bundle, FileKey, MAX_TEXT_BYTES, MemoryFolder, Problem, bundle::Contents, did_you_mean,
};
use crate::disk::{check_size, read_limited};

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");
static LEVELS: Dir = include_dir!("$CARGO_MANIFEST_DIR/levels");

const MEGABYTE: u64 = 1 << 20;
/// The limit for all of a level's files together.
const MAX_BUNDLE_BYTES: u64 = 64 * MEGABYTE;

fn toml_names_in(folder: Option<&'static Dir<'static>>) -> impl Iterator<Item = &'static str> {
    folder
        .into_iter()
        .flat_map(Dir::files)
        .filter_map(|file| file.path().file_name()?.to_str()?.strip_suffix(".toml"))
}

/// The names of the levels that are built into the binary.
pub fn built_in_levels() -> impl Iterator<Item = &'static str> {
    toml_names_in(Some(&LEVELS))
}

/// The names of the built-in assets in one folder, such as `cars`.
pub fn built_in_names(folder: &str) -> impl Iterator<Item = &'static str> + use<> {
    toml_names_in(ASSETS.get_dir(folder))
}

/// Where a level's own files are looked for.
#[derive(Clone, Debug)]
enum Folder {
    Disk(PathBuf),
    Memory(MemoryFolder),
}

/// Where one level's files come from.
#[derive(Clone, Debug)]
pub struct Source {
    folder: Folder,
    /// The files that have been read so far.
    pub bundle: Bundle,
    /// Every path that was looked for, whether or not it was found. A change to any of them may
    /// change the level.
    pub consulted: Vec<PathBuf>,
}

impl Source {
    /// Finds a level by its path or, if no file is there, by its built-in name.
    pub fn locate(level: &Path) -> Result<Self, Problem> {
        if level.is_file() {
            return Ok(Self::file(level));
        }
        let name = level.to_string_lossy().to_lowercase();
        match Self::built_in(&name) {
            Some(source) => Ok(source),
            None if level.with_extension("toml").is_file() => {
                Err(Problem::new(level.display(), "there is no such file or built-in level")
                    .help(format!("did you mean `{}`?", level.with_extension("toml").display())))
            }
            None if level.is_dir() => {
                Err(Problem::new(level.display(), "this is a folder")
                    .help("name the level file in it"))
            }
            None => {
                Err(Problem::new(level.display(), "there is no such file or built-in level").help(
                    format!("of the built-in levels, {}", did_you_mean(&name, built_in_levels())),
                ))
            }
        }
    }

    /// The built-in level with this name, in any case.
    pub fn built_in(level: &str) -> Option<Self> {
        let name = format!("{}.toml", level.trim().to_lowercase());
        Some(Self::text(&name, LEVELS.get_file(&name)?.contents_utf8()?))
    }

    /// The level at `path`, which may use the other files in its folder.
    pub fn file(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Self::within(path.parent().unwrap_or(Path::new("")), &name)
    }

    /// The file at `path` under `folder`, which may use any file under `folder`.
    pub fn within(folder: &Path, path: &str) -> Self {
        let bundle = Bundle { main: FileKey::own(path), files: BTreeMap::new() };
        Self { folder: Folder::Disk(folder.to_owned()), ..Self::stored(bundle) }
    }

    /// The level at `path` among `files`, which may use the other files in its folder.
    pub fn in_memory(files: &MemoryFolder, path: &str) -> Self {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let bundle = Bundle { main: FileKey::own(name), files: BTreeMap::new() };
        Self { folder: Folder::Memory(files.subfolder(folder)), ..Self::stored(bundle) }
    }

    /// A level that exists only in memory, and so can use only built-in assets.
    pub fn text(name: &str, text: &str) -> Self {
        let main = FileKey::own(name);
        let files = [(main.clone(), Contents(text.as_bytes().into()))].into();
        Self::stored(Bundle { main, files })
    }

    /// A level whose own files all come from a bundle, such as the one in a recording.
    pub fn stored(bundle: Bundle) -> Self {
        Self { folder: Folder::Memory(MemoryFolder::default()), bundle, consulted: Vec::new() }
    }

    /// What to call a file in messages.
    pub fn name(&self, key: &FileKey) -> String {
        match (key.in_folder(), &self.folder) {
            (Some(path), Folder::Disk(folder)) => folder.join(path).display().to_string(),
            (Some(path), Folder::Memory(_)) => path.to_owned(),
            (None, _) => key.0.clone(),
        }
    }

    /// The names, without `.toml`, of the TOML files in a folder beside the level, such as `cars`.
    pub fn own_names(&self, folder: &str) -> Vec<String> {
        let names: Vec<String> = match &self.folder {
            Folder::Disk(root) => {
                let entries = fs::read_dir(Path::new(".").join(root).join(folder)).into_iter();
                entries
                    .flatten()
                    .flatten()
                    .filter_map(|it| it.file_name().into_string().ok())
                    .collect()
            }
            Folder::Memory(files) => {
                files.subfolder(folder).files().map(|(path, _)| path.to_owned()).collect()
            }
        };
        names.iter().filter_map(|it| Some(it.strip_suffix(".toml")?.to_owned())).collect()
    }

    /// Returns a file's bytes, and adds it to the bundle if it is not there yet.
    pub fn read(&mut self, key: &FileKey) -> io::Result<Arc<[u8]>> {
        if let Some(contents) = self.bundle.files.get(key) {
            return Ok(contents.0.clone());
        }
        let is_main = *key == self.bundle.main;
        let limit =
            if is_main || key.0.ends_with(".toml") { MAX_TEXT_BYTES } else { MAX_BUNDLE_BYTES };
        let bytes: Arc<[u8]> = match (key.in_folder(), &self.folder) {
            (Some(path), Folder::Disk(folder)) => {
                let folder = Path::new(".").join(folder);
                self.consulted.push(folder.join(path));
                read_limited(&resolve(&folder, path, is_main)?, limit)?.into()
            }
            (Some(path), Folder::Memory(files)) => {
                let bytes = files.get(path).ok_or_else(not_found)?;
                check_size(bytes.len() as u64, limit)?;
                bytes.clone()
            }
            (None, _) => {
                let asset = key.0.strip_prefix("assets/").and_then(|path| ASSETS.get_file(path));
                asset.ok_or_else(not_found)?.contents().into()
            }
        };
        if key.in_folder().is_some() {
            self.check_room_for(&bytes)?;
        }
        self.bundle.files.insert(key.clone(), Contents(bytes.clone()));
        Ok(bytes)
    }

    fn check_room_for(&self, bytes: &[u8]) -> io::Result<()> {
        let used: u64 = self.bundle.files.values().map(|file| file.0.len() as u64).sum();
        if used + bytes.len() as u64 > MAX_BUNDLE_BYTES {
            let megabytes = MAX_BUNDLE_BYTES / MEGABYTE;
            return Err(io::Error::other(format!(
                "it takes the level's files past the limit of {megabytes} MB"
            )));
        }
        Ok(())
    }
}

/// The real path of `path` under the level's folder. A link that leads out of the folder is refused.
fn resolve(folder: &Path, path: &str, is_main: bool) -> io::Result<PathBuf> {
    let real_path = folder.join(path).canonicalize().map_err(|error| {
        if error.kind() == io::ErrorKind::NotFound { not_found() } else { error }
    })?;
    // The user chose the main file, so it may be a link to anywhere. The files that it names must
    // stay inside the folder.
    if !is_main && !real_path.starts_with(folder.canonicalize()?) {
        return Err(io::Error::other("it is a link that leads outside the level's folder"));
    }
    Ok(real_path)
}

fn not_found() -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, "there is no such file")
}
