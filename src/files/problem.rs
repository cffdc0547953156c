//! Errors and warnings about a user's file, and how they are printed: like a compiler's, with the
//! line quoted and a hint on how to fix it.

use std::{fmt, ops::Range};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    /// A mistake that earlier releases accepted, so existing levels may have it. The level still
    /// opens, with a warning, but it fails `rearview check`.
    Tolerated,
    Warning,
}

/// Where a problem is in its file, and the text to quote. Lines and columns count from 1.
#[derive(Clone, Debug)]
struct Excerpt {
    line: usize,
    column: usize,
    /// The line or, if it is long, the part of it near the problem.
    text: String,
    /// The bytes of `text` to underline.
    span: Range<usize>,
}

/// One error or warning about a file.
#[derive(Clone, Debug)]
pub struct Problem {
    pub severity: Severity,
    pub file: String,
    pub message: String,
    /// How to fix it.
    pub help: Option<String>,
    excerpt: Option<Box<Excerpt>>,
    /// Whether it may be only a consequence of an error that has already been reported.
    is_secondary: bool,
}

/// How much of a line is quoted on each side of a problem.
const CONTEXT_BYTES: usize = 200;

/// Shortens a message, which may quote a user's text of any length.
fn truncated(text: String) -> String {
    const MAX_CHARS: usize = 1000;
    text.char_indices().nth(MAX_CHARS).map(|(end, _)| format!("{}…", &text[..end])).unwrap_or(text)
}

impl Problem {
    /// An error about the file as a whole. [`Self::at`] gives it a position.
    pub fn new(file: impl fmt::Display, message: impl fmt::Display) -> Self {
        let file = file.to_string();
        let message = truncated(message.to_string());
        Self {
            severity: Severity::Error,
            file,
            message,
            help: None,
            excerpt: None,
            is_secondary: false,
        }
    }

    /// An error that is worth showing only if no other has been reported.
    pub(super) fn secondary(file: &str, message: impl fmt::Display) -> Self {
        Self { is_secondary: true, ..Self::new(file, message) }
    }

    /// Points at the bytes `span` of the file's `text`, up to the end of their first line.
    pub fn at(mut self, text: &str, span: Range<usize>) -> Self {
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let from = text.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES)).max(line_start);
        let line = text[from..text.floor_char_boundary(start + CONTEXT_BYTES)]
            .lines()
            .next()
            .unwrap_or_default();
        let offset_in_line = |offset: usize| line.floor_char_boundary(offset.max(start) - from);
        self.excerpt = Some(Box::new(Excerpt {
            line: text[..from].matches('\n').count() + 1,
            column: text[line_start..start].chars().count() + 1,
            text: line.to_owned(),
            span: offset_in_line(start)..offset_in_line(span.end),
        }));
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(truncated(help.into()));
        self
    }

    pub fn warning(mut self) -> Self {
        self.severity = Severity::Warning;
        self
    }

    pub fn tolerated(mut self) -> Self {
        self.severity = Severity::Tolerated;
        self
    }

    /// `file:line:column`, or just the file if the problem has no position.
    pub fn location(&self) -> String {
        let file = printable(&self.file);
        let Some(excerpt) = &self.excerpt else { return file };
        format!("{file}:{}:{}", excerpt.line, excerpt.column)
    }

    /// The problem in one line, for lists.
    pub fn summary(&self) -> String {
        format!("{}: {}", self.location(), printable(&self.message))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Tolerated | Severity::Warning => Level::WARNING,
        };
        let mut group = Group::with_title(level.primary_title(self.summary()));
        if let Some(excerpt) = &self.excerpt {
            let mark = AnnotationKind::Primary.span(excerpt.span.clone());
            group = group
                .element(Snippet::source(&excerpt.text).line_start(excerpt.line).annotation(mark));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(printable(help)));
        }
        for line in Renderer::plain().render(&[group]).lines() {
            writeln!(out, "{}", printable(line))?;
        }
        Ok(())
    }
}

impl std::error::Error for Problem {}

/// The errors and warnings collected while loading a file and everything that it names.
#[derive(Clone, Debug, Default)]
pub struct Problems(pub Vec<Problem>);

impl Problems {
    /// The most problems that are kept. More help nobody, and locating each costs a pass over the
    /// file.
    pub const MAX_KEPT: usize = 100;

    /// Adds a problem, unless the list is full, or the problem is secondary and there is already an
    /// error.
    pub fn push(&mut self, problem: Problem) {
        let has_room =
            if problem.severity == Severity::Error { self.wants_errors() } else { !self.is_full() };
        if has_room && !(problem.is_secondary && self.has_errors()) {
            self.0.push(problem);
        }
    }

    /// Whether another error would be kept. There is always room for the first.
    pub fn wants_errors(&self) -> bool {
        !self.is_full() || !self.has_errors()
    }

    pub fn is_full(&self) -> bool {
        self.0.len() >= Self::MAX_KEPT
    }

    pub fn errors(&self) -> impl Iterator<Item = &Problem> {
        self.0.iter().filter(|problem| problem.severity == Severity::Error)
    }

    pub fn has_errors(&self) -> bool {
        self.errors().next().is_some()
    }

    /// Turns each [`Severity::Tolerated`] problem into an error.
    pub fn strict(mut self) -> Self {
        for problem in self.0.iter_mut().filter(|it| it.severity == Severity::Tolerated) {
            problem.severity = Severity::Error;
        }
        self
    }

    /// The first error in one line.
    pub fn summary(&self) -> String {
        self.errors().next().map(Problem::summary).unwrap_or_default()
    }

    /// Sorts the problems by position and removes duplicates. Returns `value` with the warnings if
    /// there is a value and no error, and otherwise fails with all the problems.
    pub fn into_result<T>(mut self, value: Option<T>) -> Result<(T, Self), Self> {
        self.0.sort_by_key(|problem| {
            (
                problem.file.clone(),
                problem.excerpt.as_ref().map(|excerpt| (excerpt.line, excerpt.column)),
            )
        });
        self.0.dedup_by(|a, b| a.summary() == b.summary());
        match value {
            Some(value) if !self.has_errors() => Ok((value, self)),
            _ => Err(self),
        }
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let all: Vec<_> = self.0.iter().map(Problem::to_string).collect();
        out.write_str(all.join("\n").trim_end())
    }
}

impl std::error::Error for Problems {}

/// Escapes the characters in a user's text that a terminal or an XML reader would act on: controls,
/// bidirectional overrides and non-characters.
pub fn printable(text: &str) -> String {
    let needs_escape = |c: char| {
        c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.chars()
        .map(|c| if needs_escape(c) { c.escape_default().to_string() } else { c.into() })
        .collect()
}
