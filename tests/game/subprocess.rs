//! Other processes, such as a test run again by itself to be killed or weighed.

use std::{
    env,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
};

const FOLDER: &str = "REARVIEW_TEST_FOLDER";

/// The command that runs the calling test alone, in which [`folder`] gives this folder.
pub fn again(folder: &Path) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", thread::current().name().unwrap(), "--nocapture"]);
    command.env(FOLDER, folder).stdin(Stdio::null());
    command
}

/// None in the test's first process.
pub fn folder() -> Option<PathBuf> {
    env::var_os(FOLDER).map(PathBuf::from)
}

/// Killed when it is dropped, so that a failed test leaves nothing running.
pub struct Process(pub Child);

impl Process {
    pub fn of(command: &mut Command) -> Self {
        Self(command.spawn().unwrap())
    }

    pub fn is_running(&mut self) -> bool {
        self.0.try_wait().unwrap().is_none()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// A figure of this process's memory, such as `VmRSS`, where the system gives those.
pub fn megabytes(field: &str) -> Option<u32> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':'))?;
    Some(line.trim().strip_suffix(" kB")?.parse::<u32>().ok()? / 1000)
}
