//! Writes the files that help to debug a failed test: a map of the run, and any screenshots that
//! differ. It also suggests a `rearview shot` command that shows the moment of the failure.

use std::{
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering},
};

use anyhow::Result;

use super::{Case, TestResult, TestStatus};
use crate::{
    console::shell_word,
    disk::{self, Output, OutputFormat, Overwrite},
    level::Level,
    replay::{Failure, Trail},
    tools::map_file,
};

/// The default folder for these files, and for backups of replaced recordings.
pub const FAILURES_FOLDER: &str = "rearview-failures";
/// The most maps drawn in one run of the suite. When thousands of seeds fail, more only cost time.
const MAX_MAPS: usize = 50;

/// Writes the files of one case.
pub(super) struct FailureFiles<'a> {
    pub folder: &'a Path,
    pub case: &'a Case,
    /// A count that all cases share.
    pub maps_drawn: &'a AtomicUsize,
}

impl FailureFiles<'_> {
    /// Marks `result` as failed, adds the failures to it, and writes their files. `trails` is
    /// called only if a map is drawn, because it plays the run again.
    pub fn report(
        &self,
        failures: Vec<Failure>,
        level: &Level,
        trails: impl FnOnce() -> Vec<Trail>,
        result: &mut TestResult,
    ) {
        result.status = TestStatus::Failed;
        if self.maps_drawn.fetch_add(1, Ordering::Relaxed) < MAX_MAPS {
            let trails = trails();
            result.notes.push(self.save("map", "map.png", |path| {
                map_file::write(level, &trails, path, Overwrite::default())
            }));
        }
        let image_pairs = failures.iter().filter_map(|failure| failure.images.as_ref());
        for (number, pair) in (1..).zip(image_pairs) {
            for (role, image) in ["actual", "difference"].into_iter().zip(pair) {
                let label = format!("{role} picture");
                let suffix = format!("{role}-{number}.png");
                result.notes.push(self.save(&label, &suffix, |path| {
                    Output::new(path, OutputFormat::Png, Overwrite::default())?.write_png(image)
                }));
            }
        }
        for failure in failures {
            let note = format!("see it: {}", self.shot_command(&failure));
            if !result.notes.contains(&note) {
                result.notes.push(note);
            }
            result.problems.push(failure.problem);
        }
    }

    /// The path for one of this case's files. It includes a hash of the case's full name, because
    /// tests in different folders may share a file name.
    fn path(&self, suffix: &str) -> PathBuf {
        let name = self.case.path.file_name().unwrap_or_default().to_string_lossy();
        let stem = disk::slug(name.split('.').next().unwrap_or_default());
        let seed = self.case.seed().map_or(String::new(), |seed| format!("-seed-{}", seed.0));
        let hash = blake3::hash(self.case.name.as_bytes()).to_hex();
        self.folder.join(format!("{stem}{seed}-{}.{suffix}", &hash[..6]))
    }

    /// Writes one file, and returns a note that says where it is or why it could not be written.
    fn save(&self, label: &str, suffix: &str, write: impl FnOnce(&Path) -> Result<()>) -> String {
        let path = self.path(suffix);
        match write(&path) {
            Ok(()) => format!("{label}: {}", path.display()),
            Err(error) => format!("no {label}: {error:#}"),
        }
    }

    /// The command that takes a screenshot of the failure, ready to paste into a shell.
    fn shot_command(&self, failure: &Failure) -> String {
        let mut command = format!(
            "rearview shot {} --at {:.2} --out {}",
            shell_word(&self.case.path),
            failure.tick.seconds(),
            shell_word(&self.path("shot.png"))
        );
        if let Some(seed) = self.case.seed() {
            command += &format!(" --seed {}", seed.0);
        }
        if let Some([actual, _]) = &failure.images {
            command += &format!(" --quality low --size {}x{}", actual.width(), actual.height());
        }
        command
    }
}
