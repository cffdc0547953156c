//! Where a level's files come from: its own folder, a recording, or the binary. Nothing else can
//! be reached through here, and all that is read is kept for the recording.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use base64::prelude::{BASE64_STANDARD, Engine};
use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};

use super::{Problem, nearest};
use crate::disk::read_limited;

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");
static LEVELS: Dir = include_dir!("$CARGO_MANIFEST_DIR/levels");

const MEGABYTE: u64 = 1 << 20;
pub const LARGEST_TEXT: u64 = 4 * MEGABYTE;
/// For all of a level's files together.
const LARGEST_BUNDLE: u64 = 64 * MEGABYTE;

fn names_in(folder: Option<&'static Dir<'static>>) -> impl Iterator<Item = &'static str> {
    folder
        .into_iter()
        .flat_map(Dir::files)
        .filter_map(|file| file.path().file_name()?.to_str()?.strip_suffix(".toml"))
}

pub fn built_in_levels() -> impl Iterator<Item = &'static str> {
    names_in(Some(&LEVELS))
}

/// The built-in assets in one folder, such as `cars`.
pub fn built_in_names(folder: &str) -> impl Iterator<Item = &'static str> + use<> {
    names_in(ASSETS.get_dir(folder))
}

/// A path as written in a file, with Windows' separators made universal. In "models\tree.glb"
/// TOML has read `\t` as a tab, which is in no file's name.
pub fn portable(path: &str) -> String {
    let escapes = [
        ('\\', "/"),
        ('\u{8}', "/b"),
        ('\u{1b}', "/e"),
        ('\u{c}', "/f"),
        ('\n', "/n"),
        ('\r', "/r"),
        ('\t', "/t"),
    ];
    escapes
        .iter()
        .fold(path.trim().to_owned(), |path, (escape, meant)| path.replace(*escape, meant))
}

/// Whether it has control characters that text in no encoding has. UTF-16 is full of zeros.
fn is_binary(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_control() && !c.is_whitespace() && c != '\0')
}

/// UTF-8, or UTF-16 with its byte-order mark.
pub fn decode(name: &str, bytes: &[u8]) -> Result<String, Problem> {
    let (text, _, damaged) = encoding_rs::UTF_8.decode(bytes);
    match text.find(['\u{fffd}', '\0']) {
        Some(at) if damaged || text[at..].starts_with('\0') => Err(if is_binary(&text) {
            Problem::new(name, "this is a binary file, not text")
                .help("if it is a zip or another archive, unpack it and name the file inside")
        } else {
            Problem::new(name, "this is not UTF-8 text")
                .at(&text, at..at + 1)
                .help("save the file as UTF-8")
        }),
        _ => Ok(text.into_owned()),
    }
}

pub fn read_text(path: &Path) -> Result<String, Problem> {
    let name = path.display().to_string();
    let bytes = read_limited(path, LARGEST_TEXT)
        .map_err(|error| Problem::new(&name, format!("cannot read it: {error}")))?;
    decode(&name, &bytes)
}

/// A file's name in a bundle: `level/…` in the level's folder, or `assets/…` among the built-ins.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileKey(String);

impl FileKey {
    pub fn own(path: &str) -> Self {
        Self(format!("level/{path}"))
    }

    pub fn built_in(path: &str) -> Self {
        Self(format!("assets/{path}"))
    }

    /// The file that this one names with `path`.
    pub fn join(&self, path: &str) -> Result<Self, String> {
        let path = portable(path);
        let outside = || format!("`{path}` is outside the level's folder");
        if path.starts_with('/') || path.contains(':') {
            return Err(outside());
        }
        let mut parts: Vec<_> = self.0.split('/').collect();
        parts.pop();
        for part in path.split('/') {
            match part {
                "" | "." => {}
                ".." if parts.len() <= 1 => return Err(outside()),
                ".." => drop(parts.pop()),
                _ => parts.push(part),
            }
        }
        Ok(Self(parts.join("/")))
    }

    pub fn file_name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }

    /// The file's name without its folder or ending.
    pub fn stem(&self) -> &str {
        Path::new(&self.0).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    /// The path from the level's folder, unless this is a built-in asset.
    pub fn in_folder(&self) -> Option<&str> {
        self.0.strip_prefix("level/")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
struct Contents(Arc<[u8]>);

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    Text(String),
    Binary { base64: String },
}

impl From<Contents> for Stored {
    fn from(Contents(bytes): Contents) -> Self {
        String::from_utf8(bytes.to_vec())
            .map_or_else(|_| Self::Binary { base64: BASE64_STANDARD.encode(bytes) }, Self::Text)
    }
}

impl TryFrom<Stored> for Contents {
    type Error = base64::DecodeError;

    fn try_from(stored: Stored) -> Result<Self, Self::Error> {
        Ok(Self(match stored {
            Stored::Text(text) => text.into_bytes().into(),
            Stored::Binary { base64 } => BASE64_STANDARD.decode(base64)?.into(),
        }))
    }
}

/// A level and every file that it uses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bundle {
    pub main: FileKey,
    files: BTreeMap<FileKey, Contents>,
}

impl Bundle {
    /// Tells one version of a level from another.
    pub fn fingerprint(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        for (_, contents) in self.files.iter().filter(|(key, _)| key.in_folder().is_some()) {
            hasher.update(&contents.0);
        }
        hasher.finalize().to_hex()[..12].to_owned()
    }
}

#[derive(Clone, Debug)]
pub struct Source {
    folder: Option<PathBuf>,
    pub bundle: Bundle,
    /// Every path that was looked for, found or not: a change to any of them changes the level.
    pub consulted: Vec<PathBuf>,
}

impl Source {
    /// A path, or else a built-in level's name.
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
            None => Err(Problem::new(level.display(), "there is no such file or built-in level")
                .help(format!("of the built-in levels, {}", nearest(&name, built_in_levels())))),
        }
    }

    pub fn built_in(level: &str) -> Option<Self> {
        let name = format!("{}.toml", level.trim().to_lowercase());
        Some(Self::text(&name, LEVELS.get_file(&name)?.contents_utf8()?))
    }

    pub fn file(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Self::within(path.parent().unwrap_or(Path::new("")), &name)
    }

    /// The file at `path` under `folder`.
    pub fn within(folder: &Path, path: &str) -> Self {
        let bundle = Bundle { main: FileKey::own(path), files: BTreeMap::new() };
        Self { folder: Some(folder.to_owned()), ..Self::stored(bundle) }
    }

    /// A level that is on no disk, and so can use only built-in assets.
    pub fn text(name: &str, text: &str) -> Self {
        let main = FileKey::own(name);
        let files = [(main.clone(), Contents(text.as_bytes().into()))].into();
        Self::stored(Bundle { main, files })
    }

    pub fn stored(bundle: Bundle) -> Self {
        Self { folder: None, bundle, consulted: Vec::new() }
    }

    /// What to call a file in messages.
    pub fn name(&self, key: &FileKey) -> String {
        match (key.in_folder(), &self.folder) {
            (Some(path), Some(folder)) => folder.join(path).display().to_string(),
            (Some(path), None) => path.to_owned(),
            (None, _) => key.0.clone(),
        }
    }

    /// The plain names of the TOML files in one of the folders beside the level, such as `cars`.
    pub fn own_names(&self, folder: &str) -> Vec<String> {
        let entries =
            self.folder.iter().flat_map(|it| fs::read_dir(Path::new(".").join(it).join(folder)));
        let names = entries.flatten().flatten().filter_map(|it| it.file_name().into_string().ok());
        names.filter_map(|it| Some(it.strip_suffix(".toml")?.to_owned())).collect()
    }

    pub fn read(&mut self, key: &FileKey) -> io::Result<Arc<[u8]>> {
        if let Some(contents) = self.bundle.files.get(key) {
            return Ok(contents.0.clone());
        }
        let missing = || io::Error::new(io::ErrorKind::NotFound, "there is no such file");
        let bytes: Arc<[u8]> = match (key.in_folder(), &self.folder) {
            (Some(path), Some(folder)) => {
                let folder = Path::new(".").join(folder);
                self.consulted.push(folder.join(path));
                let real = folder.join(path).canonicalize().map_err(|error| {
                    if error.kind() == io::ErrorKind::NotFound { missing() } else { error }
                })?;
                // The user chose the level's own file; only what that names is confined.
                if *key != self.bundle.main && !real.starts_with(folder.canonicalize()?) {
                    return Err(io::Error::other(
                        "it is a link that leads outside the level's folder",
                    ));
                }
                let used: u64 = self.bundle.files.values().map(|it| it.0.len() as u64).sum();
                let limit = if path.ends_with(".toml") || *key == self.bundle.main {
                    LARGEST_TEXT
                } else {
                    LARGEST_BUNDLE
                };
                let bytes = read_limited(&real, limit)?;
                if used + bytes.len() as u64 > LARGEST_BUNDLE {
                    let most = LARGEST_BUNDLE / MEGABYTE;
                    return Err(io::Error::other(format!(
                        "it takes the level's files past the limit of {most} MB"
                    )));
                }
                bytes.into()
            }
            (Some(_), None) => return Err(missing()),
            (None, _) => key
                .0
                .strip_prefix("assets/")
                .and_then(|path| ASSETS.get_file(path))
                .ok_or_else(missing)?
                .contents()
                .into(),
        };
        self.bundle.files.insert(key.clone(), Contents(bytes.clone()));
        Ok(bytes)
    }
}
