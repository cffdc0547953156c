//! The columns of `rearview trace`, which are also what a scenario can expect things of.

use std::{fmt, io::Write};

use super::Playback;
use crate::{
    level::spec::Beams,
    sim::{AiState, Ignition, Outcome, Snapshot},
    units::KMH_PER_MPS,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Empty,
    Whole(i64),
    Number(f32),
    Word(&'static str),
}

impl Cell {
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Whole(whole) => Some(whole as f64),
            Self::Number(number) => Some(number.into()),
            Self::Empty | Self::Word(_) => None,
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Whole(whole) => write!(out, "{whole}"),
            // What rounds to zero is written without a sign.
            Self::Number(number) => {
                write!(out, "{:.4}", if number.abs() < 5e-5 { 0.0 } else { *number })
            }
            Self::Word(word) => out.write_str(word),
        }
    }
}

pub struct Column {
    pub name: &'static str,
    /// What it can hold, if that is words and not numbers.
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
    number("tick", |it| Cell::Whole(it.tick.0.into())),
    number("seconds", |it| Cell::Number(it.tick.seconds())),
    number("east", |it| Cell::Number(it.player().place().x)),
    number("north", |it| Cell::Number(it.player().place().y)),
    number("height", |it| Cell::Number(it.player().position.y)),
    // Rounded first, so that a hair west of north reads 0 and not 360.
    number("heading", |it| {
        Cell::Number((it.player().heading().0 * 1000.0).round() / 1000.0 % 360.0)
    }),
    number("pitch", |it| Cell::Number(it.player().pitch_and_roll().0)),
    number("roll", |it| Cell::Number(it.player().pitch_and_roll().1)),
    number("speed_kmh", |it| Cell::Number(it.player().speed() * KMH_PER_MPS)),
    number("nearest_pursuer_m", |it| it.nearest_pursuer().map_or(Cell::Empty, Cell::Number)),
    Column { name: "outcome", words: &OUTCOMES, read: |it| Cell::Word(it.outcome.name()) },
    number("rpm", |it| Cell::Number(it.player().rpm)),
    number("gear", |it| Cell::Whole(it.player().gear.into())),
    number("skid", |it| Cell::Number(it.player().skid)),
    number("damage", |it| Cell::Number(it.damage)),
    number("held", |it| Cell::Number(it.held)),
    number("chasing", |it| {
        Cell::Whole(it.pursuers().filter(|car| car.ai_state == AiState::Chasing).count() as i64)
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

/// Writes a row for the start and for each tick after it.
pub fn write(mut playback: Playback, out: impl Write) -> std::io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    let plain = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => std::io::Error::other(format!("{other:?}")),
    };
    table.write_record(COLUMNS.iter().map(|column| column.name)).map_err(plain)?;
    loop {
        table
            .write_record(
                COLUMNS.iter().map(|column| (column.read)(playback.snapshot()).to_string()),
            )
            .map_err(plain)?;
        if !playback.advance() {
            return table.flush();
        }
    }
}
