//! A number or a range in a scenario's `[[expect]]` table, and the test of a value against it.

use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;

/// How far a number may be from an expected value and still equal it.
const EQUAL_WITHIN: f64 = 0.005;

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Range {
    min: Option<f64>,
    max: Option<f64>,
}

/// A value, or { min, max } with either left out.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Amount {
    Exactly(f64),
    Between(Range),
}

impl Amount {
    /// The smallest and largest values allowed. An open end is `f64::MIN` or `f64::MAX`.
    pub(super) fn limits(self) -> (f64, f64) {
        match self {
            Self::Exactly(value) => (value - EQUAL_WITHIN, value + EQUAL_WITHIN),
            Self::Between(Range { min, max }) => (min.unwrap_or(f64::MIN), max.unwrap_or(f64::MAX)),
        }
    }

    pub(super) fn allows(self, value: f64) -> bool {
        let (min, max) = self.limits();
        (min..=max).contains(&value)
    }

    /// Like [`Self::allows`], but a range with both ends runs clockwise from `min` to `max`, so it
    /// can cross north.
    pub(super) fn allows_heading(self, degrees: f64) -> bool {
        match self.limits() {
            (min, max) if (max - min).abs() < 360.0 => {
                (degrees - min).rem_euclid(360.0) <= (max - min).rem_euclid(360.0)
            }
            _ => self.allows(degrees),
        }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Exactly(value) => write!(out, "{value}"),
            Self::Between(Range { min: Some(min), max: Some(max) }) => {
                write!(out, "from {min} to {max}")
            }
            Self::Between(Range { min: Some(min), .. }) => write!(out, "at least {min}"),
            Self::Between(Range { max, .. }) => {
                write!(out, "at most {}", max.unwrap_or(f64::INFINITY))
            }
        }
    }
}
