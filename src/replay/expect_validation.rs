//! Finds mistakes in how an `[[expect]]` table is written, before anything is run. `Scenario`
//! turns them into problems that point at the file's lines.

use super::{Expect, expect::ExpectedValue};
use crate::{files::did_you_mean, level::Level};

/// A mistake in an `[[expect]]` table.
pub(super) struct InvalidKey<'a> {
    /// The key to point at. If empty, the mistake is in the table as a whole.
    pub key: &'a str,
    pub message: String,
    /// How to fix it.
    pub help: String,
}

impl<'a> InvalidKey<'a> {
    fn new(key: &'a str, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { key, message: message.into(), help: help.into() }
    }
}

impl Expect {
    /// The mistakes that can be found without loading the level.
    pub(super) fn validate(&self) -> Vec<InvalidKey<'_>> {
        let mut errors = self.invalid_times();
        errors.extend(self.invalid_combinations());
        errors.extend(self.invalid_ranges());
        errors
    }

    fn invalid_times(&self) -> Vec<InvalidKey<'_>> {
        let mut errors = Vec::new();
        let times = [self.at.is_some(), self.during.is_some(), self.within.is_some()];
        if times.iter().filter(|is_given| **is_given).count() > 1 {
            let help = "keep one of `at`, `during` and `within`";
            errors.push(InvalidKey::new("at", "this has more than one time", help));
        }
        for (key, span) in [("during", self.during), ("within", self.within)] {
            if span.is_some_and(|[from, to]| to < from) {
                errors.push(InvalidKey::new(
                    key,
                    "this span ends before it begins",
                    "write [from, to]",
                ));
            }
        }
        errors
    }

    /// Keys that cannot be used together, or that need another key.
    fn invalid_combinations(&self) -> Vec<InvalidKey<'_>> {
        let names_pursuer = self.shows.is_some() || self.hides.is_some();
        let checks_state = !self.columns.is_empty() || names_pursuer;
        let has_event = self.event.is_some();
        let has_picture = self.picture.is_some();
        let mut errors = Vec::new();
        let mut reject =
            |key, message: &str, help: &str| errors.push(InvalidKey::new(key, message, help));
        if !checks_state && !has_event && !has_picture {
            let help = "add a trace column, an `event`, a `mirror` or a `picture`";
            reject("", "this expects nothing", help);
        }
        if self.mirror.is_some() != names_pursuer {
            let help = "give the mirror's name and the pursuer's number";
            reject("mirror", "`mirror` and `shows` or `hides` go together", help);
        }
        if has_event && (self.at.is_some() || self.during.is_some()) {
            let help = "write `within = [from, to]`, or no time for the whole run";
            reject("event", "an event takes only `within`", help);
        }
        if has_event && (checks_state || has_picture) {
            let help = "move the other keys to another";
            reject("event", "an event needs an [[expect]] of its own", help);
        }
        if self.car.is_some() && self.columns.is_empty() {
            reject(
                "car",
                "nothing is expected of this car",
                "add a trace column, such as `speed_kmh`",
            );
        }
        if self.count.is_some() && !has_event {
            reject("count", "there is no event to count", "add `event`");
        }
        if has_picture && (self.during.is_some() || self.within.is_some()) {
            reject("picture", "a picture is of one moment", "use `at`");
        }
        if self.tolerance.is_some() && !has_picture {
            let help = "for a number, write { min = …, max = … }";
            reject("tolerance", "only a picture has a tolerance", help);
        }
        errors
    }

    fn invalid_ranges(&self) -> Vec<InvalidKey<'_>> {
        let amounts = self.columns.iter().filter_map(|(key, value)| match value {
            ExpectedValue::Amount(amount) => Some((key.as_str(), *amount)),
            ExpectedValue::Word(_) => None,
        });
        let mut errors = Vec::new();
        for (key, amount) in amounts.chain(self.count.map(|count| ("count", count))) {
            let (min, max) = amount.limits();
            // A range of headings that crosses north has `min` above `max`.
            let is_empty = min > max && key != "heading";
            let is_unbounded = min == f64::MIN && max == f64::MAX;
            if is_empty || is_unbounded {
                let help = "give `min`, `max` or both, with `min` the smaller";
                errors.push(InvalidKey::new(key, "this range allows nothing, or everything", help));
            }
        }
        errors
    }

    /// Returns a mistake if the table names a car, a mirror or a pursuer that the level does not have.
    pub(super) fn validate_against(&self, level: &Level) -> Option<InvalidKey<'_>> {
        if let Some(Err(error)) = self.car.as_ref().map(|name| level.find_vehicle(name)) {
            return Some(InvalidKey::new("car", error.message, error.help));
        }
        let name = self.mirror.as_ref()?;
        if self.mirror_index(level).is_none() {
            let help = did_you_mean(
                name,
                level.player.car.mirror.iter().map(|mirror| mirror.name.as_str()),
            );
            let message = format!("the car has no mirror called `{name}`");
            return Some(InvalidKey::new("mirror", message, help));
        }
        let count = level.pursuers.len();
        let (key, number) = [("shows", self.shows), ("hides", self.hides)]
            .into_iter()
            .find(|(_, number)| *number > Some(count))?;
        let message = format!("there is no pursuer {}", number?);
        Some(InvalidKey::new(key, message, format!("the level has {count}, counted from 1")))
    }
}
