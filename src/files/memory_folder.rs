//! A folder of files that is held in memory, such as one that was dropped on a web page.

use std::{collections::BTreeMap, sync::Arc};

use super::portable_path;

/// Files by their paths, which have forward slashes. Clones share the files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MemoryFolder(Arc<BTreeMap<String, Arc<[u8]>>>);

impl FromIterator<(String, Vec<u8>)> for MemoryFolder {
    fn from_iter<T: IntoIterator<Item = (String, Vec<u8>)>>(files: T) -> Self {
        let entry = |(path, bytes): (String, Vec<u8>)| (portable_path(&path), bytes.into());
        Self(Arc::new(files.into_iter().map(entry).collect()))
    }
}

impl MemoryFolder {
    pub fn get(&self, path: &str) -> Option<&Arc<[u8]>> {
        self.0.get(path)
    }

    /// Every file's path and contents, in the order of the paths.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(path, bytes)| (path.as_str(), &**bytes))
    }

    /// The files under `folder`, with paths relative to it. An empty name means this folder itself.
    pub fn subfolder(&self, folder: &str) -> Self {
        if folder.is_empty() {
            return self.clone();
        }
        let prefix = format!("{folder}/");
        let inside = self.0.iter().filter_map(|(path, bytes)| {
            Some((path.strip_prefix(&prefix)?.to_owned(), bytes.clone()))
        });
        Self(Arc::new(inside.collect()))
    }
}
