//! The interface through which settings, progress and recordings are read and written. A platform
//! with no file system, such as a browser, supplies its own implementation.

use std::{
    fmt::Debug,
    io::{self, Read, Seek},
    path::{Path, PathBuf},
    time::SystemTime,
};

/// Files, keyed by path. Writing a file creates any folders that it needs.
pub trait Storage: Debug + Send + Sync {
    /// The size in bytes of whatever is at `path`, or `None` if nothing is there.
    fn size(&self, path: &Path) -> Option<u64>;

    fn exists(&self, path: &Path) -> bool {
        self.size(path).is_some()
    }

    /// The files directly inside `folder`, in any order. A missing or unreadable folder has none.
    fn list(&self, folder: &Path) -> Vec<StoredFile>;

    /// Reads a whole file. It is an error if the file has more than `limit` bytes.
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>>;

    /// Opens a file of any size, so that parts of it can be read.
    fn open(&self, path: &Path) -> io::Result<Box<dyn FileReader>>;

    /// Writes a whole file atomically, replacing any that is there. The error names the path.
    fn replace(&self, path: &Path, contents: &[u8]) -> anyhow::Result<()>;

    /// Like [`Self::replace`], but it is an error if the file already exists.
    fn create(&self, path: &Path, contents: &[u8]) -> anyhow::Result<()>;

    /// Creates an empty file to append to. Returns `None` if the name is already taken.
    fn create_appendable(&self, path: &Path) -> io::Result<Option<Box<dyn FileAppender>>>;

    fn remove(&self, path: &Path) -> io::Result<()>;
}

/// One entry of [`Storage::list`].
#[derive(Clone, Debug)]
pub struct StoredFile {
    pub path: PathBuf,
    pub bytes: u64,
    pub modified: SystemTime,
}

/// A file that is open for reading.
pub trait FileReader: Read + Seek {}

impl<T: Read + Seek> FileReader for T {}

/// A file that is written a piece at a time.
pub trait FileAppender: Send {
    /// Adds to the file without buffering, so the bytes survive if the game is killed.
    fn append(&mut self, bytes: &[u8]) -> io::Result<()>;

    /// Waits until all that was appended would also survive a power cut.
    fn sync(&mut self) -> io::Result<()>;
}
