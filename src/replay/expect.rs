//! What a scenario can expect, and how one snapshot is held against it.

use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    amount::Amount,
    trace::{COLUMNS, Cell},
};
use crate::files::{nearest, schema};
use crate::{
    level::{Level, VehicleId},
    sim::{EventKind, Snapshot, rear_view::RearView},
};

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum Wanted {
    Word(String),
    Amount(Amount),
}

/// Makes each column of the trace a known key.
fn with_columns(expect: &mut Schema) {
    let amount = schema::<Amount>()["anyOf"].take();
    expect.insert("additionalProperties".into(), false.into());
    if let Some(Value::Object(keys)) = expect.get_mut("properties") {
        for column in COLUMNS {
            let shape = if column.words.is_empty() {
                json!({ "anyOf": amount })
            } else {
                json!({ "type": "string", "enum": column.words })
            };
            keys.insert(column.name.into(), shape);
        }
    }
}

/// Holds `at` a time, `during` a span, at some point `within` a span, or else when the run ends.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[schemars(transform = with_columns)]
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
    pub columns: BTreeMap<String, Wanted>,
}

/// A key of an expectation that does not hold.
#[derive(Clone, Debug)]
pub(super) struct Miss {
    pub key: String,
    pub expected: String,
    pub actual: String,
}

impl Expect {
    /// What is wrong with it as written: the key, the fault and its cure.
    pub(super) fn faults(&self) -> Vec<(&str, &'static str, &'static str)> {
        let sighted = self.shows.is_some() || self.hides.is_some();
        let of_state = !self.columns.is_empty() || sighted;
        let times = [self.at.is_some(), self.during.is_some(), self.within.is_some()];
        let backwards = |span: Option<[f32; 2]>| span.is_some_and(|[from, to]| to < from);
        let mut faults: Vec<_> = [
            (
                times.iter().filter(|given| **given).count() > 1,
                "at",
                "this has more than one time",
                "keep one of `at`, `during` and `within`",
            ),
            (
                backwards(self.during),
                "during",
                "this span ends before it begins",
                "write [from, to]",
            ),
            (
                backwards(self.within),
                "within",
                "this span ends before it begins",
                "write [from, to]",
            ),
            (
                !of_state && self.event.is_none() && self.picture.is_none(),
                "",
                "this expects nothing",
                "add a trace column, an `event`, a `mirror` or a `picture`",
            ),
            (
                self.mirror.is_some() != sighted,
                "mirror",
                "`mirror` and `shows` or `hides` go together",
                "give the mirror's name and the pursuer's number",
            ),
            (
                self.event.is_some() && (times[0] || times[1]),
                "event",
                "an event takes only `within`",
                "write `within = [from, to]`, or no time for the whole run",
            ),
            (
                self.event.is_some() && (of_state || self.picture.is_some()),
                "event",
                "an event needs an [[expect]] of its own",
                "move the other keys to another",
            ),
            (
                self.count.is_some() && self.event.is_none(),
                "count",
                "there is no event to count",
                "add `event`",
            ),
            (
                self.picture.is_some() && (times[1] || times[2]),
                "picture",
                "a picture is of one moment",
                "use `at`",
            ),
            (
                self.tolerance.is_some() && self.picture.is_none(),
                "tolerance",
                "only a picture has a tolerance",
                "for a number, write { min = …, max = … }",
            ),
        ]
        .into_iter()
        .filter_map(|(faulty, key, fault, cure)| faulty.then_some((key, fault, cure)))
        .collect();
        let amounts = self.columns.iter().filter_map(|(key, wanted)| {
            if let Wanted::Amount(amount) = wanted { Some((key.as_str(), *amount)) } else { None }
        });
        for (key, amount) in amounts.chain(self.count.map(|count| ("count", count))) {
            let (min, max) = amount.limits();
            if (min > max && key != "heading") || (min, max) == (f64::MIN, f64::MAX) {
                faults.push((
                    key,
                    "this range allows nothing, or everything",
                    "give `min`, `max` or both, with `min` the smaller",
                ));
            }
        }
        faults
    }

    /// What it names that this level does not have.
    pub(super) fn misfit(&self, level: &Level) -> Option<(&'static str, String, String)> {
        let name = self.mirror.as_ref()?;
        if self.mirror_index(level).is_none() {
            let help =
                nearest(name, level.player.car.mirror.iter().map(|mirror| mirror.name.as_str()));
            return Some(("mirror", format!("the car has no mirror called `{name}`"), help));
        }
        let count = level.pursuers.len();
        let (key, number) = [("shows", self.shows), ("hides", self.hides)]
            .into_iter()
            .find(|(_, number)| *number > Some(count))?;
        Some((
            key,
            format!("there is no pursuer {}", number?),
            format!("the level has {count}, counted from 1"),
        ))
    }

    fn mirror_index(&self, level: &Level) -> Option<usize> {
        level.player.car.mirror.iter().position(|mirror| {
            self.mirror.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(&mirror.name))
        })
    }

    /// The columns and sightings that do not hold in this snapshot.
    pub(super) fn misses(&self, level: &Level, snapshot: &Snapshot) -> Vec<Miss> {
        let mut misses = Vec::new();
        for (column, wanted) in
            COLUMNS.iter().filter_map(|column| Some((column, self.columns.get(column.name)?)))
        {
            let cell = (column.read)(snapshot);
            let expected = match wanted {
                Wanted::Word(word) if matches!(cell, Cell::Word(actual) if actual == word) => {
                    continue;
                }
                Wanted::Amount(amount)
                    if cell.number().is_some_and(|it| {
                        if column.name == "heading" {
                            amount.allows_heading(it)
                        } else {
                            amount.allows(it)
                        }
                    }) =>
                {
                    continue;
                }
                Wanted::Word(word) => word.clone(),
                Wanted::Amount(amount) => amount.to_string(),
            };
            let actual =
                if cell == Cell::Empty { "it was empty".into() } else { format!("it was {cell}") };
            misses.push(Miss {
                key: column.name.into(),
                expected: format!("{} to be {expected}", column.name),
                actual,
            });
        }
        if let Some(mirror) = self.mirror_index(level) {
            let view = RearView::new(level, snapshot);
            let mirrors = &level.player.car.mirror;
            for (key, pursuer, wanted) in
                [("shows", self.shows, true), ("hides", self.hides, false)]
            {
                let Some(number) = pursuer.filter(|number| {
                    view.shows_lamps(mirror, VehicleId::of_pursuer(number - 1)) != wanted
                }) else {
                    continue;
                };
                let showing: Vec<_> = (0..mirrors.len())
                    .filter(|it| view.shows_lamps(*it, VehicleId::of_pursuer(number - 1)))
                    .map(|it| mirrors[it].name.as_str())
                    .collect();
                misses.push(Miss {
                    key: key.into(),
                    expected: format!(
                        "pursuer {number}'s lamps {}to be in the {} mirror",
                        if wanted { "" } else { "not " },
                        mirrors[mirror].name
                    ),
                    actual: if showing.is_empty() {
                        "they were in none".into()
                    } else {
                        format!("they were in: {}", showing.join(", "))
                    },
                });
            }
        }
        misses
    }
}
