//! What is wrong with a file, and how that is shown.

use std::{fmt, ops::Range};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    /// A mistake that released levels may hold. The level still opens, with a warning, but it
    /// fails `check`.
    Tolerated,
    Warning,
}

#[derive(Clone, Debug)]
struct Spot {
    line: usize,
    column: usize,
    /// The line, or the part of a long one that is near the fault.
    text: String,
    span: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub severity: Severity,
    pub file: String,
    pub message: String,
    pub help: Option<String>,
    spot: Option<Box<Spot>>,
    /// Whether it may only follow from a fault that has been reported.
    knock_on: bool,
}

/// Bytes of a line that are shown to each side of a fault.
const CONTEXT: usize = 200;

/// A message may quote a user's text of any length.
fn clipped(text: String) -> String {
    const LONGEST: usize = 1000;
    text.char_indices().nth(LONGEST).map(|(end, _)| format!("{}…", &text[..end])).unwrap_or(text)
}

impl Problem {
    pub fn new(file: impl fmt::Display, message: impl fmt::Display) -> Self {
        let (file, message) = (file.to_string(), clipped(message.to_string()));
        Self { severity: Severity::Error, file, message, help: None, spot: None, knock_on: false }
    }

    pub(super) fn knock_on(file: &str, message: impl fmt::Display) -> Self {
        Self { knock_on: true, ..Self::new(file, message) }
    }

    /// Points at the bytes `span` of the file's `text`, up to the end of their first line.
    pub fn at(mut self, text: &str, span: Range<usize>) -> Self {
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let from = text.floor_char_boundary(start.saturating_sub(CONTEXT)).max(line_start);
        let line = text[from..text.floor_char_boundary(start + CONTEXT)]
            .lines()
            .next()
            .unwrap_or_default();
        let within = |offset: usize| line.floor_char_boundary(offset.max(start) - from);
        self.spot = Some(Box::new(Spot {
            line: text[..from].matches('\n').count() + 1,
            column: text[line_start..start].chars().count() + 1,
            text: line.to_owned(),
            span: within(start)..within(span.end),
        }));
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(clipped(help.into()));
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

    /// `file:line:column`, or just the file where the problem has no one place in it.
    pub fn location(&self) -> String {
        let file = printable(&self.file);
        let Some(spot) = &self.spot else { return file };
        format!("{file}:{}:{}", spot.line, spot.column)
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
        if let Some(spot) = &self.spot {
            let mark = AnnotationKind::Primary.span(spot.span.clone());
            group =
                group.element(Snippet::source(&spot.text).line_start(spot.line).annotation(mark));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(printable(help)));
        }
        Renderer::plain()
            .render(&[group])
            .lines()
            .try_for_each(|line| writeln!(out, "{}", printable(line)))
    }
}

/// Everything found in one go.
#[derive(Clone, Debug, Default)]
pub struct Problems(pub Vec<Problem>);

impl Problems {
    /// More than this many help nobody, and each costs a pass over the file.
    pub const MOST: usize = 100;

    pub fn push(&mut self, problem: Problem) {
        let room =
            if problem.severity == Severity::Error { self.wants_errors() } else { !self.is_full() };
        if room && !(problem.knock_on && self.has_errors()) {
            self.0.push(problem);
        }
    }

    /// Whether another error would be kept. There is always room for the first.
    pub fn wants_errors(&self) -> bool {
        !self.is_full() || !self.has_errors()
    }

    pub fn is_full(&self) -> bool {
        self.0.len() >= Self::MOST
    }

    pub fn errors(&self) -> impl Iterator<Item = &Problem> {
        self.0.iter().filter(|problem| problem.severity == Severity::Error)
    }

    pub fn has_errors(&self) -> bool {
        self.errors().next().is_some()
    }

    /// With each tolerated mistake as an error.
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

    /// `value` and the warnings, unless there were errors.
    pub fn judge<T>(mut self, value: Option<T>) -> Result<(T, Self), Self> {
        self.0.sort_by_key(|it| {
            (it.file.clone(), it.spot.as_ref().map(|spot| (spot.line, spot.column)))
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

/// A user's text with anything that a terminal or an XML reader would act on spelled out.
pub fn printable(text: &str) -> String {
    let acts = |c: char| {
        c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.chars().map(|c| if acts(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

impl std::error::Error for Problem {}
