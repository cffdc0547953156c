//! The desktop's [`Storage`]: ordinary files, written atomically by `disk`.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::Path,
};

use super::{FileAppender, FileReader, Storage, StoredFile};
use crate::disk;

/// The operating system's file system.
#[derive(Clone, Copy, Debug)]
pub struct FileSystem;

impl Storage for FileSystem {
    fn size(&self, path: &Path) -> Option<u64> {
        Some(path.metadata().ok()?.len())
    }

    fn list(&self, folder: &Path) -> Vec<StoredFile> {
        let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
        let describe = |entry: io::Result<fs::DirEntry>| {
            let path = entry.ok()?.path();
            let metadata = path.metadata().ok().filter(fs::Metadata::is_file)?;
            Some(StoredFile { path, bytes: metadata.len(), modified: metadata.modified().ok()? })
        };
        entries.filter_map(describe).collect()
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        disk::read_limited(path, limit)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn FileReader>> {
        Ok(Box::new(File::open(path)?))
    }

    fn replace(&self, path: &Path, contents: &[u8]) -> anyhow::Result<()> {
        disk::replace(path, contents)
    }

    fn create(&self, path: &Path, contents: &[u8]) -> anyhow::Result<()> {
        disk::create(path, contents)
    }

    fn create_appendable(&self, path: &Path) -> io::Result<Option<Box<dyn FileAppender>>> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        match File::create_new(path) {
            Ok(file) => Ok(Some(Box::new(file))),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }
}

impl FileAppender for File {
    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.write_all(bytes)
    }

    fn sync(&mut self) -> io::Result<()> {
        self.sync_data()
    }
}
