//! The player's recordings, on three shelves: `automatic/`, `kept/` and `best/`.

mod files;
mod prune;
mod writer;

use std::{
    cmp::Reverse,
    fs::{self, File},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::{Context, Result};
use files::{RecordingFile, filed, names};
pub use prune::{MOST_AUTOMATIC, MOST_AUTOMATIC_BYTES, Origin};
pub use writer::RecordingWriter;

use crate::{
    disk,
    replay::Summary,
    sim::{Difficulty, Outcome, Sim},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shelf {
    /// Every run, until it is pruned.
    Automatic,
    Kept,
    Best,
}

impl Shelf {
    pub fn name(self) -> &'static str {
        ["automatic", "kept", "best"][self as usize]
    }
}

/// A recording, as a list shows it.
#[derive(Clone, Debug)]
pub struct SavedRecording {
    pub path: PathBuf,
    /// The level's name.
    pub level: String,
    pub difficulty: Difficulty,
    pub shelf: Shelf,
    pub outcome: Outcome,
    pub seconds: f32,
    pub modified: SystemTime,
}

#[derive(Clone, Debug)]
pub struct Recordings {
    folder: PathBuf,
}

impl Recordings {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    fn shelf(&self, shelf: Shelf) -> PathBuf {
        self.folder.join(shelf.name())
    }

    /// Starts an automatic recording of a run that has not been stepped.
    pub fn begin(&self, sim: &Sim, origin: Origin) -> RecordingWriter {
        let folder = self.shelf(Shelf::Automatic);
        let stem = prune::automatic_stem(SystemTime::now(), &sim.level().file.name, origin);
        RecordingWriter::start(sim, folder.clone(), move || {
            fs::create_dir_all(&folder)?;
            prune::make_room(&folder, origin);
            let mut attempts = names(&folder, &stem).map(|it| Ok((File::create_new(&it)?, it)));
            let taken = |it: &io::Result<_>| {
                it.as_ref().is_err_and(|error| error.kind() == ErrorKind::AlreadyExists)
            };
            attempts.find(|it| !taken(it)).unwrap_or(Err(ErrorKind::AlreadyExists.into()))
        })
    }

    /// Copies a recording to where it is never pruned or replaced. Keeping it twice keeps one.
    pub fn keep(&self, path: impl AsRef<Path>) -> Result<PathBuf> {
        let (bytes, folder) = (read(path.as_ref())?, self.shelf(Shelf::Kept));
        let stem = path.as_ref().file_stem().unwrap_or_default().to_string_lossy();
        let kept = names(&folder, &stem)
            .find(|it| !it.exists() || fs::read(it).is_ok_and(|there| there == bytes))
            .context("there is no free name to keep it under")?;
        if !kept.exists() {
            disk::create(&kept, bytes.as_slice())?;
        }
        Ok(kept)
    }

    /// Copies a recording over the best run for `key`, which names a level and a difficulty,
    /// unless that was quicker.
    pub fn mark_best(&self, path: impl AsRef<Path>, key: &str) -> Result<PathBuf> {
        let mark = blake3::hash(key.as_bytes()).to_hex();
        let best =
            self.shelf(Shelf::Best).join(format!("{}-{}.replay", disk::slug(key), &mark[..8]));
        let (standing, challenger) = (Summary::read(&best), Summary::read(path.as_ref()));
        if standing
            .zip(challenger)
            .is_none_or(|(standing, challenger)| challenger.end < standing.end)
        {
            disk::replace(&best, read(path.as_ref())?.as_slice())?;
        }
        Ok(best)
    }

    /// Newest first. One that the player has dropped into the folder itself counts as kept, and a
    /// run that has been kept is not listed again as automatic.
    pub fn list(&self) -> Vec<SavedRecording> {
        let shelves = [Shelf::Automatic, Shelf::Kept, Shelf::Best].map(|it| (it, self.shelf(it)));
        let is_kept = |file: &RecordingFile| {
            let twin = self.shelf(Shelf::Kept).join(file.path.file_name().unwrap_or_default());
            twin.metadata().is_ok_and(|twin| twin.len() == file.bytes)
        };
        let mut list: Vec<_> = (shelves.into_iter().chain([(Shelf::Kept, self.folder.clone())]))
            .flat_map(|(shelf, folder)| filed(&folder).into_iter().map(move |file| (shelf, file)))
            .filter(|(shelf, file)| *shelf != Shelf::Automatic || !is_kept(file))
            .filter_map(|(shelf, RecordingFile { path, modified, .. })| {
                let Summary { level, difficulty, outcome, end } = Summary::read(&path)?;
                let seconds = end.seconds();
                Some(SavedRecording { path, level, difficulty, shelf, outcome, seconds, modified })
            })
            .collect();
        list.sort_by_key(|saved| Reverse(saved.modified));
        list
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}
