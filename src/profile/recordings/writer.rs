//! A recording under way. Its lines go to a thread that does all the work on the disk.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::PathBuf,
    sync::mpsc::{self, Receiver, Sender},
    thread::{self, JoinHandle},
};

use crate::{
    console,
    replay::Recorder,
    sim::{Controls, Sim},
    store::UNWRITABLE,
    units::Tick,
};

/// Dropped without [`RecordingWriter::finish`], it leaves a recording that is cut short.
pub struct RecordingWriter {
    recorder: Recorder,
    lines: Sender<String>,
    writer: Option<JoinHandle<Option<PathBuf>>>,
    folder: PathBuf,
    /// In a lock only so that a tape can live in a Bevy resource.
    errors: std::sync::Mutex<Receiver<io::Error>>,
}

impl RecordingWriter {
    /// `create` makes the file in `folder`, once there is something to put in it.
    pub(super) fn start(
        sim: &Sim,
        folder: PathBuf,
        create: impl FnOnce() -> io::Result<(File, PathBuf)> + Send + 'static,
    ) -> Self {
        let (recorder, header) = Recorder::start(sim);
        let ((lines, inbox), (complain, errors)) = (mpsc::channel(), mpsc::channel());
        let from_writer = complain.clone();
        let writer = thread::Builder::new().name("recording".into()).spawn(move || {
            write(header, inbox, create).map_err(|error| from_writer.send(error)).ok()?
        });
        let writer = writer.map_err(|error| complain.send(error)).ok();
        Self { recorder, lines, writer, folder, errors: errors.into() }
    }

    /// Notes the tick that `controls` have just made.
    pub fn note(&mut self, sim: &Sim, controls: Controls) {
        if let Some(line) = self.recorder.note(sim, controls) {
            // A writer that has stopped has said why.
            self.lines.send(line).ok();
        }
    }

    /// Why recording has stopped, the first time that this is asked after it has.
    pub fn take_error(&mut self) -> Option<String> {
        let error = self.errors.get_mut().ok()?.try_recv().ok()?;
        let folder = self.folder.display();
        Some(format!("This run is not being recorded in {folder}: {error}. {UNWRITABLE}"))
    }

    /// Waits for the writer, and gives the file if it holds the whole run.
    pub fn finish(mut self, sim: &Sim) -> Option<PathBuf> {
        if sim.snapshot().tick > Tick(0) {
            let last = std::mem::take(&mut self.recorder).finish(sim);
            self.lines.send(last).ok();
        }
        // Hanging up is what tells the writer to finish.
        self.lines = mpsc::channel().0;
        let path = self.writer.take()?.join().ok()?;
        if let Some(take_error) = self.take_error() {
            console::say(format!("warning: {take_error}"));
        }
        path
    }
}

/// Each line goes straight to the system, so a game that is killed loses only the one under way.
fn write(
    header: String,
    lines: Receiver<String>,
    create: impl FnOnce() -> io::Result<(File, PathBuf)>,
) -> io::Result<Option<PathBuf>> {
    let Ok(first) = lines.recv() else { return Ok(None) };
    let (mut file, path) = create()?;
    if let Err(error) = file.write_all((header + &first).as_bytes()) {
        drop(file);
        fs::remove_file(&path).ok();
        return Err(error);
    }
    lines.iter().try_for_each(|line| file.write_all(line.as_bytes()))?;
    file.sync_data()?;
    Ok(Some(path))
}
