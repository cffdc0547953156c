//! Records a run as it is played. The lines go to a background thread that does all of the
//! writing, so a slow disk never holds up a frame.

use std::{
    io,
    path::PathBuf,
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver, Sender},
    },
    thread::{self, JoinHandle},
};

use crate::{
    console,
    replay::Recorder,
    sim::{Controls, Sim},
    store::{FileAppender, Storage, UNWRITABLE_ADVICE},
    units::Tick,
};

/// A newly created file, and its path.
type NewFile = (Box<dyn FileAppender>, PathBuf);

/// A recording in progress. Dropping it without [`Self::finish`] leaves the recording cut short.
pub struct RecordingWriter {
    recorder: Recorder,
    lines: Sender<String>,
    thread: Option<JoinHandle<Option<PathBuf>>>,
    folder: PathBuf,
    /// The mutex only makes this `Sync`, so that it can live in a Bevy resource.
    errors: Mutex<Receiver<io::Error>>,
}

impl RecordingWriter {
    /// The thread calls `create` to make the file in `folder`, once there is something to put in it.
    pub(super) fn start(
        sim: &Sim,
        storage: Arc<dyn Storage>,
        folder: PathBuf,
        create: impl FnOnce(&dyn Storage) -> io::Result<NewFile> + Send + 'static,
    ) -> Self {
        let (recorder, header) = Recorder::start(sim);
        let (lines, line_receiver) = mpsc::channel();
        let (error_sender, errors) = mpsc::channel();
        let thread_error_sender = error_sender.clone();
        let spawned = thread::Builder::new().name("recording".into()).spawn(move || {
            write_lines(&*storage, header, line_receiver, create).unwrap_or_else(|error| {
                thread_error_sender.send(error).ok();
                None
            })
        });
        let thread = match spawned {
            Ok(thread) => Some(thread),
            Err(error) => {
                error_sender.send(error).ok();
                None
            }
        };
        Self { recorder, lines, thread, folder, errors: errors.into() }
    }

    /// Records the tick that `sim` has just been stepped through with `controls`.
    pub fn record_tick(&mut self, sim: &Sim, controls: Controls) {
        if let Some(line) = self.recorder.record_tick(sim, controls) {
            // This fails only if the thread has stopped, and then it has sent its own error.
            self.lines.send(line).ok();
        }
    }

    /// Takes the message for the player about why recording has stopped, if it has.
    pub fn take_error(&mut self) -> Option<String> {
        let error = self.errors.get_mut().ok()?.try_recv().ok()?;
        let folder = self.folder.display();
        Some(format!("This run is not being recorded in {folder}: {error}. {UNWRITABLE_ADVICE}"))
    }

    /// Waits for the thread to finish, and returns the file's path if it holds the whole run.
    pub fn finish(mut self, sim: &Sim) -> Option<PathBuf> {
        if sim.snapshot().tick > Tick(0) {
            let last = std::mem::take(&mut self.recorder).finish(sim);
            self.lines.send(last).ok();
        }
        // Dropping the sender tells the thread to finish.
        self.lines = mpsc::channel().0;
        let path = self.thread.take()?.join().ok()?;
        if let Some(error) = self.take_error() {
            console::say(format!("warning: {error}"));
        }
        path
    }
}

/// The body of the thread. Nothing is buffered, so a game that is killed loses at most one line.
/// Returns the file's path, or `None` if no line ever came.
fn write_lines(
    storage: &dyn Storage,
    header: String,
    lines: Receiver<String>,
    create: impl FnOnce(&dyn Storage) -> io::Result<NewFile>,
) -> io::Result<Option<PathBuf>> {
    let Ok(first) = lines.recv() else { return Ok(None) };
    let (mut file, path) = create(storage)?;
    if let Err(error) = file.append((header + &first).as_bytes()) {
        drop(file);
        storage.remove(&path).ok();
        return Err(error);
    }
    for line in lines {
        file.append(line.as_bytes())?;
    }
    file.sync()?;
    Ok(Some(path))
}
