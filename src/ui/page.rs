//! A menu screen as plain data: its text, and what each of its rows does. `pages` builds these,
//! `menu` applies their effects, and `menu_panel` draws them.

use std::ops::RangeInclusive;

use crate::{
    game::{BrowserCommand, GameCommand, LabOptions, Screen},
    input::Action,
    platform::IS_BROWSER,
    profile::Settings,
};

/// What activating a row does. A variant that changes a value holds the new value.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Nothing,
    GameCommand(GameCommand),
    Settings(Box<Settings>),
    /// Waits for the key or button to bind.
    Rebind(Action),
    Seed(u32),
    Lab(LabOptions),
}

/// One line of a menu.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub label: String,
    pub value: String,
    /// Shown below the rows while this one has the focus.
    pub note: String,
    /// Marks a row that has something wrong with it.
    pub alert: bool,
    /// The effect of pressing Enter on the row, or clicking it.
    pub accept: Effect,
    /// The effects of pressing left and right, if the row has a value to adjust.
    pub adjust: Option<[Effect; 2]>,
    /// The index of the mirror that the driver looks at while this row has the focus.
    pub mirror: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Page {
    pub title: String,
    pub description: String,
    pub rows: Vec<Row>,
    /// Marks a page that reports a failure, such as a lost run.
    pub alert: bool,
}

impl Row {
    pub fn new(label: impl Into<String>, accept: Effect) -> Self {
        Self {
            label: label.into(),
            value: String::new(),
            note: String::new(),
            alert: false,
            accept,
            adjust: None,
            mirror: None,
        }
    }

    pub fn command(label: impl Into<String>, command: GameCommand) -> Self {
        Self::new(label, Effect::GameCommand(command))
    }

    /// A row that opens another screen.
    pub fn open(label: &str, screen: Screen) -> Self {
        Self::command(label, GameCommand::Open(screen))
    }

    pub fn back() -> Self {
        Self::command("Back", GameCommand::Back)
    }

    /// The row that closes the game. A web page has none.
    pub fn quit() -> Option<Self> {
        (!IS_BROWSER).then(|| Self::command("Quit", GameCommand::Quit))
    }

    /// A row that only a web page has.
    pub fn in_browser(label: &str, command: BrowserCommand) -> Option<Self> {
        IS_BROWSER.then(|| Self::command(label, GameCommand::Browser(command)))
    }

    /// A row that cycles through `choices`. `effect_of` gives the effect of selecting one.
    pub fn choice<T: Copy + PartialEq>(
        label: &str,
        current: T,
        choices: &[(T, &str)],
        effect_of: impl Fn(T) -> Effect,
    ) -> Self {
        let index = choices.iter().position(|(choice, _)| *choice == current).unwrap_or(0);
        let effect_after = |steps: usize| effect_of(choices[(index + steps) % choices.len()].0);
        let previous = effect_after(choices.len() - 1);
        let next = effect_after(1);
        Self {
            adjust: Some([previous, next.clone()]),
            ..Self::new(label, next).value(choices[index].1)
        }
    }

    /// A row that moves a number through `range` in multiples of `step`. `effect_of` gives the
    /// effect of selecting a value.
    pub fn slider(
        label: &str,
        current: f32,
        range: RangeInclusive<f32>,
        step: f32,
        effect_of: impl Fn(f32) -> Effect,
    ) -> Self {
        let stepped = |steps: f32| {
            effect_of(
                (((current / step).round() + steps) * step).clamp(*range.start(), *range.end()),
            )
        };
        Self { adjust: Some([stepped(-1.0), stepped(1.0)]), ..Self::new(label, Effect::Nothing) }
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
        description: impl Into<String>,
        rows: impl IntoIterator<Item = Row>,
    ) -> Self {
        Self {
            title: title.into(),
            description: description.into(),
            rows: rows.into_iter().collect(),
            alert: false,
        }
    }
}
