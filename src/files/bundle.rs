//! The in-memory copy of a level and every file that it uses. [`super::Source`] fills it, and a
//! recording stores it so that the run can be replayed without the original files.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

/// Converts a path from a user's file to forward slashes. It also undoes accidental TOML escapes:
/// in "models\tree.glb" TOML reads `\t` as a tab, which no file name contains.
pub fn portable_path(path: &str) -> String {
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

/// A file's name in a bundle: `level/…` in the level's folder, or `assets/…` among the built-ins.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileKey(pub(super) String);

impl FileKey {
    /// The file at `path` in the level's own folder.
    pub fn own(path: &str) -> Self {
        Self(format!("level/{path}"))
    }

    /// The built-in asset at `path`, such as `cars/saloon.toml`.
    pub fn built_in(path: &str) -> Self {
        Self(format!("assets/{path}"))
    }

    /// Resolves `path` relative to this file. Fails if it leads outside the level's folder.
    pub fn join(&self, path: &str) -> Result<Self, String> {
        let path = portable_path(path);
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
                ".." => {
                    parts.pop();
                }
                _ => parts.push(part),
            }
        }
        Ok(Self(parts.join("/")))
    }

    pub fn file_name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }

    /// The file's name without its folder or extension.
    pub fn stem(&self) -> &str {
        Path::new(&self.0).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    /// The path from the level's folder, unless this is a built-in asset.
    pub fn in_folder(&self) -> Option<&str> {
        self.0.strip_prefix("level/")
    }
}

/// One file's bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub(super) struct Contents(pub(super) Arc<[u8]>);

/// How a file is written in a recording: as plain text if it is UTF-8, and otherwise as base64.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    Text(String),
    Binary { base64: String },
}

impl From<Contents> for Stored {
    fn from(Contents(bytes): Contents) -> Self {
        match String::from_utf8(bytes.to_vec()) {
            Ok(text) => Self::Text(text),
            Err(_) => Self::Binary { base64: BASE64_STANDARD.encode(bytes) },
        }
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
    /// The file that names all the others.
    pub main: FileKey,
    pub(super) files: BTreeMap<FileKey, Contents>,
}

impl Bundle {
    /// A short hash of the level's own files, which tells one version of the level from another.
    pub fn fingerprint(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        for (_, contents) in self.files.iter().filter(|(key, _)| key.in_folder().is_some()) {
            hasher.update(&contents.0);
        }
        hasher.finalize().to_hex()[..12].to_owned()
    }
}
