//! A scenario's `[[expect]]` table, and the comparison of one snapshot with it. `evaluate` decides
//! which snapshots to compare. Doc comments on the table's fields are shown in its JSON Schema.

use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    columns::{COLUMNS, Cell, Column},
    expected_amount::Amount,
};
use crate::{
    files::schema,
    level::{Level, VehicleId},
    sim::{EventKind, Snapshot, rear_view::RearView},
};

/// The value that a trace column is expected to have.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum ExpectedValue {
    Word(String),
    Amount(Amount),
}

/// Adds each trace column to the table's schema as a key, and forbids unknown keys.
fn add_column_keys(expect: &mut Schema) {
    let amount = schema::<Amount>()["anyOf"].take();
    expect.insert("additionalProperties".into(), false.into());
    if let Some(Value::Object(keys)) = expect.get_mut("properties") {
        for column in COLUMNS {
            let value_schema = if column.words.is_empty() {
                json!({ "anyOf": amount })
            } else {
                json!({ "type": "string", "enum": column.words })
            };
            keys.insert(column.name.into(), value_schema);
        }
    }
}

/// Holds `at` a time, `during` a span, at some point `within` a span, or else when the run ends.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[schemars(transform = add_column_keys)]
pub struct Expect {
    #[schemars(range(min = 0))]
    pub at: Option<f32>,
    /// [from, to] in seconds: it must hold at every tick.
    #[schemars(inner(range(min = 0)))]
    pub during: Option<[f32; 2]>,
    /// [from, to] in seconds: it must hold at one tick or more.
    #[schemars(inner(range(min = 0)))]
    pub within: Option<[f32; 2]>,
    /// Something that must happen `within` the span, or else at some time in the run.
    pub event: Option<EventKind>,
    /// How often the event happens. Left out, once or more.
    pub count: Option<Amount>,
    /// The name of the pursuer or traffic car whose columns these are. Left out, the player's.
    pub car: Option<String>,
    /// The name of the mirror that `shows` or `hides` a pursuer.
    pub mirror: Option<String>,
    /// A pursuer, counted from 1, of which a lit headlamp is in the mirror.
    #[schemars(range(min = 1, max = 64))]
    pub shows: Option<usize>,
    /// A pursuer of which none is.
    #[schemars(range(min = 1, max = 64))]
    pub hides: Option<usize>,
    /// A PNG from `rearview shot --quality low` that the driver's view must match.
    pub picture: Option<String>,
    /// The share of the picture's pixels that may differ visibly. Left out, 0.005.
    #[schemars(range(min = 0, max = 1))]
    pub tolerance: Option<f32>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub columns: BTreeMap<String, ExpectedValue>,
}

/// One key of an expectation that does not hold, with the phrases for its failure message.
#[derive(Clone, Debug)]
pub(super) struct Mismatch {
    pub key: String,
    pub expected: String,
    pub actual: String,
}

impl ExpectedValue {
    fn matches(&self, column: &Column, cell: Cell) -> bool {
        match self {
            Self::Word(word) => matches!(cell, Cell::Word(actual) if actual == word),
            Self::Amount(amount) => cell.number().is_some_and(|number| {
                if column.name == "heading" {
                    amount.allows_heading(number)
                } else {
                    amount.allows(number)
                }
            }),
        }
    }
}

impl Expect {
    /// The index of the mirror that `mirror` names, if the player's car has it.
    pub(super) fn mirror_index(&self, level: &Level) -> Option<usize> {
        level.player.car.mirror.iter().position(|mirror| {
            self.mirror.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(&mirror.name))
        })
    }

    /// The columns, `shows` and `hides` that do not hold in this snapshot.
    pub(super) fn mismatches(&self, level: &Level, snapshot: &Snapshot) -> Vec<Mismatch> {
        let car = self.car.as_ref().and_then(|name| level.find_vehicle(name).ok());
        let mismatch =
            |column| self.column_mismatch(column, snapshot, car.unwrap_or(VehicleId::PLAYER));
        let mut mismatches: Vec<_> = COLUMNS.iter().filter_map(mismatch).collect();
        mismatches.extend(self.mirror_mismatches(level, snapshot));
        mismatches
    }

    fn column_mismatch(
        &self,
        column: &Column,
        snapshot: &Snapshot,
        car: VehicleId,
    ) -> Option<Mismatch> {
        let value = self.columns.get(column.name)?;
        let cell = column.value(snapshot, car);
        if value.matches(column, cell) {
            return None;
        }
        let expected = match value {
            ExpectedValue::Word(word) => format!("{} to be {word}", column.name),
            ExpectedValue::Amount(amount) => format!("{} to be {amount}", column.name),
        };
        let expected = match &self.car {
            Some(name) => format!("{name}'s {expected}"),
            None => expected,
        };
        let actual =
            if cell == Cell::Empty { "it was empty".into() } else { format!("it was {cell}") };
        Some(Mismatch { key: column.name.into(), expected, actual })
    }

    fn mirror_mismatches(&self, level: &Level, snapshot: &Snapshot) -> Vec<Mismatch> {
        let mut mismatches = Vec::new();
        let Some(mirror) = self.mirror_index(level) else { return mismatches };
        let view = RearView::new(level, snapshot);
        let mirrors = &level.player.car.mirror;
        for (key, number, should_show) in
            [("shows", self.shows, true), ("hides", self.hides, false)]
        {
            let Some(number) = number else { continue };
            let pursuer = VehicleId::of_pursuer(number - 1);
            if view.shows_lamps(mirror, pursuer) == should_show {
                continue;
            }
            let showing: Vec<_> = (0..mirrors.len())
                .filter(|index| view.shows_lamps(*index, pursuer))
                .map(|index| mirrors[index].name.as_str())
                .collect();
            mismatches.push(Mismatch {
                key: key.into(),
                expected: format!(
                    "pursuer {number}'s lamps {}to be in the {} mirror",
                    if should_show { "" } else { "not " },
                    mirrors[mirror].name
                ),
                actual: if showing.is_empty() {
                    "they were in none".into()
                } else {
                    format!("they were in: {}", showing.join(", "))
                },
            });
        }
        mismatches
    }
}
