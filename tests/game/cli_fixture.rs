//! Test helper: a temporary folder in which the real `rearview` binary is run.
//!
//! The user's folders are redirected into it, so no test touches real settings or recordings.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;

/// A temporary working directory, which starts empty and is deleted on drop.
pub struct CliFixture(TempDir);

/// The exit code, standard output and standard error of a finished command.
#[derive(Debug)]
pub struct CommandOutput {
    /// `None` if a signal killed it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// The absolute path of a file or folder in this repository.
pub fn project_path(path: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path).display().to_string()
}

impl CliFixture {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, creating any folders that it needs, and returns its path.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A command that runs the binary here, with no display and the user's folders under `home/`.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rearview"));
        command.args(args).current_dir(self.0.path()).env("REARVIEW_HOME", self.path("home"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn run(&self, args: &[&str]) -> CommandOutput {
        CommandOutput::of(&mut self.command(args))
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> CommandOutput {
        let output = self.run(args);
        assert_eq!(output.status, Some(0), "{args:?}\n{}{}", output.stdout, output.stderr);
        output
    }

    /// Runs a command that must exit with 1, and returns its standard output and error, joined.
    #[track_caller]
    pub fn fails(&self, args: &[&str]) -> String {
        let output = self.run(args);
        assert_eq!(output.status, Some(1), "{args:?}\n{}{}", output.stdout, output.stderr);
        output.stdout + &output.stderr
    }
}

impl CommandOutput {
    /// Runs a command to completion.
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

/// The rest of the first line of `output` that starts with `label: `.
pub fn labelled_value<'a>(output: &'a str, label: &str) -> &'a str {
    let label = format!("{label}: ");
    output.lines().find_map(|line| line.trim().strip_prefix(&label)).expect(output)
}
