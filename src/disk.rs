//! Writing a user's file so that a kill or a full disk never leaves half of it.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use anyhow::{Context, Result};
use tempfile::{Builder, NamedTempFile};

/// An empty file beside `path`, which `persist` can move there in one step.
pub fn draft(path: &Path) -> io::Result<NamedTempFile> {
    let folder = Path::new(".").join(path.parent().unwrap_or(Path::new("")));
    fs::create_dir_all(&folder)?;
    Builder::new().prefix(".rearview-").make_in(folder, |path| fs::File::create_new(path))
}

fn filled(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut draft = draft(path)?;
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

/// Writes a file whole, in place of any that is there.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || match path.canonicalize() {
        // A device or a pipe cannot be swapped for another file, and a link should stay a link.
        _ if path.exists() && !path.is_file() => fs::write(path, bytes),
        Ok(real) => Ok(filled(&real, bytes)?.persist(&real).map(drop)?),
        Err(_) => Ok(filled(path, bytes)?.persist(path).map(drop)?),
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Writes a file whole, unless there is one already.
pub fn create(path: &Path, bytes: &[u8]) -> Result<()> {
    let write =
        || -> io::Result<()> { Ok(filled(path, bytes)?.persist_noclobber(path).map(drop)?) };
    write().with_context(|| format!("cannot write {}", path.display()))
}

pub fn save_png(path: &Path, picture: &image::RgbImage) -> Result<()> {
    let mut png = io::Cursor::new(Vec::new());
    picture.write_to(&mut png, image::ImageFormat::Png)?;
    replace(path, png.get_ref())
}

/// A user's words as part of a file's name that every system allows.
pub fn slug(words: &str) -> String {
    let short: String = words.to_lowercase().chars().take(40).collect();
    let parts: Vec<_> =
        short.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()).collect();
    if parts.is_empty() { "run".into() } else { parts.join("-") }
}
