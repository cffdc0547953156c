//! Test helpers for child processes.
//!
//! A test that must be killed, or must measure its own memory, runs itself again in a child
//! process. It starts the child with [`rerun_command`], and uses [`rerun_folder`] to tell which process it is in.

use std::{
    env,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread::{self, sleep},
    time::{Duration, Instant},
};

const TIMEOUT: Duration = Duration::from_secs(240);
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// The environment variable that marks the child process, and passes it a folder.
const FOLDER_VARIABLE: &str = "REARVIEW_TEST_FOLDER";

/// A command that runs only the calling test, in a child process where [`rerun_folder`] returns `folder`.
/// Call it on the test's own thread, because the thread's name is the test's name.
pub fn rerun_command(folder: &Path) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", thread::current().name().unwrap(), "--nocapture"]);
    command.env(FOLDER_VARIABLE, folder).stdin(Stdio::null());
    command
}

/// The folder that was passed to [`rerun_command`], or `None` in the parent process.
pub fn rerun_folder() -> Option<PathBuf> {
    env::var_os(FOLDER_VARIABLE).map(PathBuf::from)
}

/// Polls until `is_done`, and panics if that takes too long.
#[track_caller]
pub fn wait_for(description: &str, mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < TIMEOUT, "gave up waiting for {description}");
        sleep(POLL_INTERVAL);
    }
}

/// A child process that is killed on drop, so that a failed test leaves nothing running.
pub struct KillOnDrop(pub Child);

impl KillOnDrop {
    /// Spawns the command.
    pub fn of(command: &mut Command) -> Self {
        Self(command.spawn().unwrap())
    }

    pub fn is_running(&mut self) -> bool {
        self.0.try_wait().unwrap().is_none()
    }
}

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// A memory field of `/proc/self/status`, such as `VmRSS`, in megabytes. `None` on a system that
/// does not have that file.
pub fn memory_megabytes(field: &str) -> Option<u32> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':'))?;
    Some(line.trim().strip_suffix(" kB")?.parse::<u32>().ok()? / 1000)
}
