//! A level or asset file that has been parsed, with helpers that report a problem at one of its
//! values. The catalog makes these, and every later check reports through them.

use std::fmt::Display;

use crate::files::{Document, FileKey, Problem, Problems};

/// A parsed file and the chain of files that it inherits from.
pub struct LoadedFile {
    pub key: FileKey,
    pub document: Document,
    /// The file that its `base` key names.
    pub base: Option<Box<LoadedFile>>,
}

/// One value in a file, typically a value that names another file. Errors in following the name are
/// reported here.
#[derive(Clone, Copy)]
pub struct FileRef<'a> {
    pub file: &'a LoadedFile,
    /// The value's path in the file, such as `/player/car`.
    pub path: &'a str,
}

impl FileRef<'_> {
    /// An error that points at this value.
    pub fn problem(&self, message: impl Display) -> Problem {
        self.file.document.problem(self.path, message)
    }
}

impl LoadedFile {
    /// The value at `path` in this file.
    pub fn at<'a>(&'a self, path: &'a str) -> FileRef<'a> {
        FileRef { file: self, path }
    }

    /// Reports an error at the value at `path`. Finding its line is slow, so that is skipped if the
    /// error would not be kept.
    pub fn report(
        &self,
        path: &str,
        message: impl Display,
        help: impl Into<String>,
        problems: &mut Problems,
    ) {
        if problems.wants_errors() {
            problems.push(self.at(path).problem(message).help(help));
        }
    }

    /// Like [`Self::report`], but for a warning.
    pub fn warn(
        &self,
        path: &str,
        message: impl Display,
        help: impl Into<String>,
        problems: &mut Problems,
    ) {
        if !problems.is_full() {
            problems.push(self.at(path).problem(message).help(help).warning());
        }
    }

    /// The value at `path` in the file that actually gives it: this one, or one that it inherits
    /// from.
    pub fn origin<'a>(&'a self, path: &'a str) -> FileRef<'a> {
        match &self.base {
            Some(base) if !self.document.gives(path) => base.origin(path),
            _ => self.at(path),
        }
    }
}
