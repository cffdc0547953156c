//! What a failure leaves behind: a map, pictures, and the command that shows the moment.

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

/// When thousands of seeds fail, more maps than this only cost time.
const MOST_MAPS: usize = 50;

pub(super) struct FailureFiles<'a> {
    pub folder: &'a Path,
    pub case: &'a Case,
    /// By all cases together.
    pub maps_drawn: &'a AtomicUsize,
}

impl FailureFiles<'_> {
    /// A file of this case's own, though another folder has a test of the same name.
    pub fn file(&self, ending: &str) -> PathBuf {
        let name = self.case.path.file_name().unwrap_or_default().to_string_lossy();
        let stem = disk::slug(name.split('.').next().unwrap_or_default());
        let seed = self.case.seed().map_or(String::new(), |seed| format!("-seed-{}", seed.0));
        let mark = blake3::hash(self.case.name.as_bytes()).to_hex();
        self.folder.join(format!("{stem}{seed}-{}.{ending}", &mark[..6]))
    }

    pub fn leave(
        &self,
        failures: Vec<Failure>,
        level: &Level,
        trails: impl FnOnce() -> Vec<Trail>,
        result: &mut TestResult,
    ) {
        result.status = TestStatus::Failed;
        let mut write = |what: &str, ending: &str, save: &dyn Fn(&Path) -> Result<()>| {
            let path = self.file(ending);
            result.notes.push(match save(&path) {
                Ok(()) => format!("{what}: {}", path.display()),
                Err(error) => format!("no {what}: {error:#}"),
            });
        };
        if self.maps_drawn.fetch_add(1, Ordering::Relaxed) < MOST_MAPS {
            let trails = trails();
            write("map", "map.png", &|path| {
                map_file::write(level, &trails, path, Overwrite::default())
            });
        }
        let pictures = failures.iter().filter_map(|failure| failure.pictures.as_ref());
        for (number, pair) in (1..).zip(pictures) {
            for (what, picture) in ["actual", "difference"].into_iter().zip(pair) {
                write(&format!("{what} picture"), &format!("{what}-{number}.png"), &|path| {
                    Output::new(path, OutputFormat::Png, Overwrite::default())?.write_png(picture)
                });
            }
        }
        for failure in failures {
            let command = format!("see it: {}", self.shot(&failure));
            if !result.notes.contains(&command) {
                result.notes.push(command);
            }
            result.problems.push(failure.problem);
        }
    }

    /// The command that draws the moment of a failure, ready to paste into a shell.
    fn shot(&self, failure: &Failure) -> String {
        let mut command = format!(
            "rearview shot {} --at {:.2} --out {}",
            shell_word(&self.case.path),
            failure.moment.seconds(),
            shell_word(&self.file("shot.png"))
        );
        command.extend(self.case.seed().map(|seed| format!(" --seed {}", seed.0)));
        command.extend(failure.pictures.as_ref().map(|[actual, _]| {
            format!(" --quality low --size {}x{}", actual.width(), actual.height())
        }));
        command
    }
}
