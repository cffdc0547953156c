//! A screen as plain data: what it says, and what each of its rows does.

use std::ops::RangeInclusive;

use crate::{game::GameCommand, input::Action, profile::Settings};

/// What a press on a row leads to. Whatever changes a value holds the value as it would be.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Nothing,
    GameCommand(GameCommand),
    Settings(Box<Settings>),
    /// Waits for the key or button to bind.
    Rebind(Action),
    Seed(u32),
    Lab(crate::game::Lab),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub label: String,
    pub value: String,
    /// Shown below the rows while this one has the focus.
    pub note: String,
    /// Marks a row that has something wrong with it.
    pub alarming: bool,
    pub accept: Effect,
    /// Left and right.
    pub adjust: Option<[Effect; 2]>,
    /// The mirror that the driver looks at meanwhile.
    pub mirror: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Page {
    pub title: String,
    pub about: String,
    pub rows: Vec<Row>,
    /// Marks bad news.
    pub alarming: bool,
}

impl Row {
    pub fn new(label: impl Into<String>, accept: Effect) -> Self {
        Self {
            label: label.into(),
            value: String::new(),
            note: String::new(),
            alarming: false,
            accept,
            adjust: None,
            mirror: None,
        }
    }

    pub fn order(label: impl Into<String>, order: GameCommand) -> Self {
        Self::new(label, Effect::GameCommand(order))
    }

    pub fn back() -> Self {
        Self::order("Back", GameCommand::Back)
    }

    /// Goes round `choices`, of which `make` gives the effect.
    pub fn choice<T: Copy + PartialEq>(
        label: &str,
        now: T,
        choices: &[(T, &str)],
        make: impl Fn(T) -> Effect,
    ) -> Self {
        let at = choices.iter().position(|(choice, _)| *choice == now).unwrap_or(0);
        let [before, after] =
            [choices.len() - 1, 1].map(|step| make(choices[(at + step) % choices.len()].0));
        Self {
            adjust: Some([before, after.clone()]),
            ..Self::new(label, after).value(choices[at].1)
        }
    }

    pub fn slider(
        label: &str,
        now: f32,
        range: RangeInclusive<f32>,
        step: f32,
        make: impl Fn(f32) -> Effect,
    ) -> Self {
        let moved = |steps: f32| {
            make((((now / step).round() + steps) * step).clamp(*range.start(), *range.end()))
        };
        Self { adjust: Some([moved(-1.0), moved(1.0)]), ..Self::new(label, Effect::Nothing) }
    }

    pub fn value(self, value: impl Into<String>) -> Self {
        Self { value: value.into(), ..self }
    }

    pub fn note(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }
}

impl Page {
    pub fn new(
        title: impl Into<String>,
        about: impl Into<String>,
        rows: impl IntoIterator<Item = Row>,
    ) -> Self {
        Self {
            title: title.into(),
            about: about.into(),
            rows: rows.into_iter().collect(),
            alarming: false,
        }
    }
}
