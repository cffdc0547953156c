//! Records a run as it is played. The lines are queued, and written by a background task, so a slow
//! disk never holds up a frame.

use std::{
    io, mem,
    path::PathBuf,
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver, Sender},
    },
};

use bevy::tasks::{IoTaskPool, TaskPool};

use crate::{
    console,
    platform::advice,
    replay::Recorder,
    sim::{Controls, Sim},
    store::{FileAppender, Storage},
    units::Tick,
};

/// A newly created file, and its path.
type NewFile = (Box<dyn FileAppender>, PathBuf);
type CreateFile = Box<dyn FnOnce(&dyn Storage) -> io::Result<NewFile> + Send>;

/// A recording in progress. Dropping it without [`Self::finish`] leaves the recording cut short.
pub struct RecordingWriter {
    recorder: Recorder,
    lines: Sender<String>,
    file: Arc<Mutex<RecordingFile>>,
    folder: PathBuf,
}

impl RecordingWriter {
    /// `create` is called to make the file in `folder`, once there is something to put in it.
    pub(super) fn start(
        sim: &Sim,
        storage: Arc<dyn Storage>,
        folder: PathBuf,
        create: CreateFile,
    ) -> Self {
        let (recorder, header) = Recorder::start(sim);
        let (lines, queue) = mpsc::channel();
        let state = FileState::NotCreated { header, create };
        let file = RecordingFile { storage, queue, state, error: None };
        Self { recorder, lines, file: Arc::new(file.into()), folder }
    }

    /// Records the tick that `sim` has just been stepped through with `controls`.
    pub fn record_tick(&mut self, sim: &Sim, controls: Controls) {
        let Some(line) = self.recorder.record_tick(sim, controls) else { return };
        self.lines.send(line).ok();
        let file = self.file.clone();
        let write = async move {
            if let Ok(mut file) = file.lock() {
                file.write_queued_lines();
            }
        };
        IoTaskPool::get_or_init(TaskPool::new).spawn(write).detach();
    }

    /// Takes the message for the player about why recording has stopped, if it has.
    pub fn take_error(&mut self) -> Option<String> {
        let error = self.file.try_lock().ok()?.error.take()?;
        Some(self.describe(&error))
    }

    fn describe(&self, error: &io::Error) -> String {
        let folder = self.folder.display();
        format!("This run is not being recorded in {folder}: {error}. {}", advice::UNWRITABLE)
    }

    /// Writes what is left, and returns the file's path if it holds the whole run.
    pub fn finish(mut self, sim: &Sim) -> Option<PathBuf> {
        if sim.snapshot().tick > Tick(0) {
            let last = mem::take(&mut self.recorder).finish(sim);
            self.lines.send(last).ok();
        }
        let mut file = self.file.lock().ok()?;
        let path = file.close();
        if let Some(error) = &file.error {
            console::say(format!("warning: {}", self.describe(error)));
        }
        path
    }
}

enum FileState {
    NotCreated {
        header: String,
        create: CreateFile,
    },
    Open(NewFile),
    /// It is finished, or a write has failed.
    Closed,
}

/// The end of the queue that writes. Nothing is buffered, so a game that is killed loses only the
/// lines that are still queued.
struct RecordingFile {
    storage: Arc<dyn Storage>,
    queue: Receiver<String>,
    state: FileState,
    /// Why writing stopped, until that has been reported.
    error: Option<io::Error>,
}

impl RecordingFile {
    fn write_queued_lines(&mut self) {
        while let Ok(line) = self.queue.try_recv() {
            if let Err(error) = self.write_line(&line) {
                self.error = Some(error);
            }
        }
    }

    /// After an error the file is closed, and later lines are dropped.
    fn write_line(&mut self, line: &str) -> io::Result<()> {
        match mem::replace(&mut self.state, FileState::Closed) {
            FileState::NotCreated { header, create } => {
                let (mut file, path) = create(&*self.storage)?;
                if let Err(error) = file.append((header + line).as_bytes()) {
                    drop(file);
                    self.storage.remove(&path).ok();
                    return Err(error);
                }
                self.state = FileState::Open((file, path));
            }
            FileState::Open((mut file, path)) => {
                file.append(line.as_bytes())?;
                self.state = FileState::Open((file, path));
            }
            FileState::Closed => {}
        }
        Ok(())
    }

    /// Returns the file's path if it has any lines, and all of them were written.
    fn close(&mut self) -> Option<PathBuf> {
        self.write_queued_lines();
        let FileState::Open((mut file, path)) = mem::replace(&mut self.state, FileState::Closed)
        else {
            return None;
        };
        self.error = file.sync().err();
        self.error.is_none().then_some(path)
    }
}
