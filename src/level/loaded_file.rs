//! A file that a level has read, and the values in it that can be blamed.

use std::fmt::Display;

use crate::files::{Document, FileKey, Problem, Problems};

/// A file that has been read.
pub struct LoadedFile {
    pub key: FileKey,
    pub document: Document,
    /// The file that it inherits from.
    pub base: Option<Box<LoadedFile>>,
}

/// The value in one file that names another.
#[derive(Clone, Copy)]
pub struct FileRef<'a> {
    pub file: &'a LoadedFile,
    pub path: &'a str,
}

impl FileRef<'_> {
    pub fn problem(&self, message: impl Display) -> Problem {
        self.file.document.problem(self.path, message)
    }
}

impl LoadedFile {
    pub fn at<'a>(&'a self, path: &'a str) -> FileRef<'a> {
        FileRef { file: self, path }
    }

    /// Reports an error at a value. Finding its line is slow, so that waits until there is room.
    pub fn report(
        &self,
        path: &str,
        message: impl Display,
        help: impl Into<String>,
        to: &mut Problems,
    ) {
        if to.wants_errors() {
            to.push(self.at(path).problem(message).help(help));
        }
    }

    pub fn warn(
        &self,
        path: &str,
        message: impl Display,
        help: impl Into<String>,
        to: &mut Problems,
    ) {
        if !to.is_full() {
            to.push(self.at(path).problem(message).help(help).warning());
        }
    }

    /// The value in the file that gives it: this one, or one that it inherits from.
    pub fn origin<'a>(&'a self, path: &'a str) -> FileRef<'a> {
        match &self.base {
            Some(base) if !self.document.gives(path) => base.origin(path),
            _ => self.at(path),
        }
    }
}
