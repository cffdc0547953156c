//! The file that is being imported, and the error messages that point into it.

use crate::files::Problem;

/// The file's name and contents.
#[derive(Clone, Copy)]
pub struct SourceFile<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

impl SourceFile<'_> {
    pub fn problem(self, message: impl std::fmt::Display, help: &str) -> Problem {
        Problem::new(self.name, message).help(help)
    }

    /// A problem at a position in the file. `line` and `column` count from 1.
    pub fn problem_at(self, line: usize, column: usize, message: String, help: &str) -> Problem {
        let lines = self.text.split_inclusive('\n').take(line.saturating_sub(1));
        let start: usize = lines.map(str::len).sum();
        let character = self.text[start..].char_indices().nth(column.saturating_sub(1));
        let at = character.map_or(self.text.len(), |(offset, _)| start + offset);
        self.problem(message, help).at(self.text, at..at + 1)
    }
}
