//! The browser's [`Storage`]. The page keeps the files in memory and copies each change to IndexedDB
//! afterwards, so a write cannot fail here. The page reports a failed copy later.

use std::{
    io::{self, Cursor, ErrorKind},
    path::Path,
    time::{Duration, UNIX_EPOCH},
};

use anyhow::ensure;

use super::page;
use crate::{
    disk::check_size,
    store::{FileAppender, FileReader, Storage, StoredFile},
};

#[derive(Clone, Copy, Debug)]
pub struct BrowserStorage;

fn key(path: &Path) -> String {
    path.to_string_lossy().into()
}

/// Reads a whole file, however large it is.
pub fn contents(path: &Path) -> io::Result<Vec<u8>> {
    page::read_stored(&key(path)).ok_or(ErrorKind::NotFound.into())
}

impl Storage for BrowserStorage {
    fn size(&self, path: &Path) -> Option<u64> {
        page::stored_size(&key(path)).map(u64::from)
    }

    fn list(&self, folder: &Path) -> Vec<StoredFile> {
        let describe = |key: String| {
            let modified = UNIX_EPOCH + Duration::from_millis(page::stored_time(&key) as u64);
            Some(StoredFile { bytes: self.size(key.as_ref())?, path: key.into(), modified })
        };
        let paths = page::stored_paths().into_iter();
        paths.filter(|key| Path::new(key).parent() == Some(folder)).filter_map(describe).collect()
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        check_size(self.size(path).unwrap_or(0), limit)?;
        contents(path)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn FileReader>> {
        Ok(Box::new(Cursor::new(contents(path)?)))
    }

    fn replace(&self, path: &Path, contents: &[u8]) -> anyhow::Result<()> {
        page::replace_stored(&key(path), contents);
        Ok(())
    }

    fn create(&self, path: &Path, contents: &[u8]) -> anyhow::Result<()> {
        ensure!(!self.exists(path), "{} already exists", path.display());
        self.replace(path, contents)
    }

    fn create_appendable(&self, path: &Path) -> io::Result<Option<Box<dyn FileAppender>>> {
        if self.exists(path) {
            return Ok(None);
        }
        Ok(Some(Box::new(BrowserFile { key: key(path) })))
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        page::remove_stored(&key(path));
        Ok(())
    }
}

struct BrowserFile {
    key: String,
}

impl FileAppender for BrowserFile {
    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        page::append_stored(&self.key, bytes);
        Ok(())
    }

    /// Stores the file again in one piece, which is quicker to load than hundreds.
    fn sync(&mut self) -> io::Result<()> {
        page::replace_stored(&self.key, &contents(self.key.as_ref())?);
        Ok(())
    }
}
