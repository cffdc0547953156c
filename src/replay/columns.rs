//! The named values that can be read from a snapshot. They are the columns of `rearview trace`,
//! and the keys that a scenario's `[[expect]]` table can test.

use std::fmt;

use crate::{
    level::spec::Beams,
    sim::{AiState, Ignition, Outcome, Snapshot},
    units::KMH_PER_MPS,
};

/// One column's value at one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Empty,
    Integer(i64),
    Number(f32),
    Word(&'static str),
}

impl Cell {
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Integer(integer) => Some(integer as f64),
            Self::Number(number) => Some(number.into()),
            Self::Empty | Self::Word(_) => None,
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Integer(integer) => write!(out, "{integer}"),
            // A value that rounds to zero is written without a minus sign.
            Self::Number(number) => {
                write!(out, "{:.4}", if number.abs() < 5e-5 { 0.0 } else { *number })
            }
            Self::Word(word) => out.write_str(word),
        }
    }
}

pub struct Column {
    pub name: &'static str,
    /// The values of a column that holds words. It is empty for a numeric column.
    pub words: &'static [&'static str],
    pub read: fn(&Snapshot) -> Cell,
}

const fn number(name: &'static str, read: fn(&Snapshot) -> Cell) -> Column {
    Column { name, words: &[], read }
}

const OUTCOMES: [&str; 4] = [
    Outcome::Driving.name(),
    Outcome::Escaped.name(),
    Outcome::Caught.name(),
    Outcome::Wrecked.name(),
];

pub const COLUMNS: &[Column] = &[
    number("tick", |it| Cell::Integer(it.tick.0.into())),
    number("seconds", |it| Cell::Number(it.tick.seconds())),
    number("east", |it| Cell::Number(it.player().place().x)),
    number("north", |it| Cell::Number(it.player().place().y)),
    number("height", |it| Cell::Number(it.player().position.y)),
    // Rounded before it is wrapped, so that a heading just west of north reads 0 and not 360.
    number("heading", |it| {
        Cell::Number((it.player().heading().0 * 1000.0).round() / 1000.0 % 360.0)
    }),
    number("pitch", |it| Cell::Number(it.player().pitch_and_roll().0)),
    number("roll", |it| Cell::Number(it.player().pitch_and_roll().1)),
    number("speed_kmh", |it| Cell::Number(it.player().speed() * KMH_PER_MPS)),
    number("nearest_pursuer_m", |it| it.nearest_pursuer().map_or(Cell::Empty, Cell::Number)),
    Column { name: "outcome", words: &OUTCOMES, read: |it| Cell::Word(it.outcome.name()) },
    number("rpm", |it| Cell::Number(it.player().rpm)),
    number("gear", |it| Cell::Integer(it.player().gear.into())),
    number("skid", |it| Cell::Number(it.player().skid)),
    number("damage", |it| Cell::Number(it.damage)),
    number("held", |it| Cell::Number(it.caught_progress)),
    number("chasing", |it| {
        Cell::Integer(it.pursuers().filter(|car| car.ai_state == AiState::Chasing).count() as i64)
    }),
    Column {
        name: "beams",
        words: &["dipped", "main", "dark"],
        read: |it| {
            Cell::Word(match it.player().beams {
                Beams::Dipped => "dipped",
                Beams::Main => "main",
                Beams::Dark => "dark",
            })
        },
    },
    Column {
        name: "engine",
        words: &["off", "cranking", "running"],
        read: |it| {
            Cell::Word(match it.player().ignition {
                Ignition::Off => "off",
                Ignition::Cranking => "cranking",
                Ignition::Running => "running",
            })
        },
    },
    number("visibility", |it| Cell::Number(it.weather.visibility)),
    number("rain", |it| Cell::Number(it.weather.rain)),
];
