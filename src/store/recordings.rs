//! The player's recordings, on three shelves: `automatic/`, `kept/` and `best/`.

mod tape;

use std::{
    cmp::Reverse,
    fs::{self, File},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::{Context, Result};
use chrono::{DateTime, NaiveDateTime, Utc};
pub use tape::Tape;

use crate::{
    disk,
    replay::{Recording, Summary},
    sim::{Difficulty, Outcome, Sim},
};

/// The budget: this many automatic recordings, in this many bytes besides the newest.
pub const MOST_AUTOMATIC: usize = 100;
pub const MOST_AUTOMATIC_BYTES: u64 = 100_000_000;
/// How an automatic recording's name begins, in UTC. A file named otherwise is never pruned.
const STAMP: &str = "%Y-%m-%d-%H%M%S-";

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
pub struct Saved {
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
    pub fn begin(&self, sim: &Sim) -> Tape {
        let folder = self.shelf(Shelf::Automatic);
        let stamp = DateTime::<Utc>::from(SystemTime::now()).format(STAMP);
        let stem = format!("{stamp}{}", disk::slug(&sim.level().file.name));
        Tape::start(sim, folder.clone(), move || {
            fs::create_dir_all(&folder)?;
            prune(&folder);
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
            disk::create(&kept, &bytes)?;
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
            disk::replace(&best, &read(path.as_ref())?)?;
        }
        Ok(best)
    }

    /// Newest first. One that the player has dropped into the folder itself counts as kept, and a
    /// run that has been kept is not listed again as automatic.
    pub fn list(&self) -> Vec<Saved> {
        let shelves = [Shelf::Automatic, Shelf::Kept, Shelf::Best].map(|it| (it, self.shelf(it)));
        let is_kept = |file: &Filed| {
            let twin = self.shelf(Shelf::Kept).join(file.path.file_name().unwrap_or_default());
            twin.metadata().is_ok_and(|twin| twin.len() == file.bytes)
        };
        let mut list: Vec<_> = (shelves.into_iter().chain([(Shelf::Kept, self.folder.clone())]))
            .flat_map(|(shelf, folder)| filed(&folder).into_iter().map(move |file| (shelf, file)))
            .filter(|(shelf, file)| *shelf != Shelf::Automatic || !is_kept(file))
            .filter_map(|(shelf, Filed { path, modified, .. })| {
                let Summary { level, difficulty, outcome, end } = Summary::read(&path)?;
                let seconds = end.seconds();
                Some(Saved { path, level, difficulty, shelf, outcome, seconds, modified })
            })
            .collect();
        list.sort_by_key(|saved| Reverse(saved.modified));
        list
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// `stem.replay`, `stem-2.replay` and so on.
fn names(folder: &Path, stem: &str) -> impl Iterator<Item = PathBuf> {
    let later = (2..10_000).map(move |number| format!("{stem}-{number}.replay"));
    [format!("{stem}.replay")].into_iter().chain(later).map(|name| folder.join(name))
}

struct Filed {
    path: PathBuf,
    bytes: u64,
    modified: SystemTime,
}

/// The recordings in a folder, newest first.
fn filed(folder: &Path) -> Vec<Filed> {
    let mut files: Vec<_> = (fs::read_dir(folder).into_iter().flatten().flatten())
        .map(|entry| entry.path())
        .filter(|path| Recording::is_named_by(path))
        .filter_map(|path| {
            let about = path.metadata().ok().filter(fs::Metadata::is_file)?;
            Some(Filed { path, bytes: about.len(), modified: about.modified().ok()? })
        })
        .collect();
    files.sort_by(|a, b| (b.modified, &b.path).cmp(&(a.modified, &a.path)));
    files
}

/// Makes room in the budget for one more.
fn prune(folder: &Path) {
    let ours = |file: &Filed| {
        let name = file.path.file_name().unwrap_or_default().to_string_lossy();
        NaiveDateTime::parse_and_remainder(&name, STAMP).is_ok()
    };
    let mut bytes = 0;
    for (count, file) in (1..).zip(filed(folder).into_iter().filter(ours)) {
        bytes += file.bytes;
        if count >= MOST_AUTOMATIC || bytes > MOST_AUTOMATIC_BYTES {
            // One that cannot be removed now is tried again at the next run.
            fs::remove_file(file.path).ok();
        }
    }
}
