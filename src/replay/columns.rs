//! The named values that can be read from a snapshot. They are the columns of `rearview trace`,
//! and the keys that a scenario's `[[expect]]` table can test.

use std::fmt;

use crate::{
    level::{VehicleId, spec::Beams},
    sim::{AiState, HuntPhase, Ignition, Outcome, Snapshot, VehicleState},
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
    read: fn(&Snapshot, &VehicleState) -> Cell,
}

impl Column {
    /// Its value for one car. All but the time are empty for a car that has left the run.
    pub fn value(&self, snapshot: &Snapshot, car: VehicleId) -> Cell {
        let is_time = matches!(self.name, "tick" | "seconds");
        let state = snapshot.vehicles.get(car).or(is_time.then(|| snapshot.player()));
        state.map_or(Cell::Empty, |state| (self.read)(snapshot, state))
    }
}

const fn number(name: &'static str, read: fn(&Snapshot, &VehicleState) -> Cell) -> Column {
    Column { name, words: &[], read }
}

const OUTCOMES: [&str; 4] = [
    Outcome::Driving.name(),
    Outcome::Escaped.name(),
    Outcome::Caught.name(),
    Outcome::Wrecked.name(),
];

pub const COLUMNS: &[Column] = &[
    number("tick", |it, _| Cell::Integer(it.tick.0.into())),
    number("seconds", |it, _| Cell::Number(it.tick.seconds())),
    number("east", |_, car| Cell::Number(car.place().x)),
    number("north", |_, car| Cell::Number(car.place().y)),
    number("height", |_, car| Cell::Number(car.position.y)),
    // Rounded before it is wrapped, so that a heading just west of north reads 0 and not 360.
    number("heading", |_, car| Cell::Number((car.heading().0 * 1000.0).round() / 1000.0 % 360.0)),
    number("pitch", |_, car| Cell::Number(car.pitch_and_roll().0)),
    number("roll", |_, car| Cell::Number(car.pitch_and_roll().1)),
    number("speed_kmh", |_, car| Cell::Number(car.speed() * KMH_PER_MPS)),
    number("nearest_pursuer_m", |it, car| {
        it.nearest_pursuer_to(car).map_or(Cell::Empty, Cell::Number)
    }),
    Column { name: "outcome", words: &OUTCOMES, read: |it, _| Cell::Word(it.outcome.name()) },
    number("rpm", |_, car| Cell::Number(car.rpm)),
    number("gear", |_, car| Cell::Integer(car.gear.into())),
    number("skid", |_, car| Cell::Number(car.skid)),
    number("damage", |_, car| Cell::Number(car.damage.total)),
    number("held", |it, _| Cell::Number(it.caught_progress)),
    number("chasing", |it, _| {
        Cell::Integer(it.pursuers().filter(|car| car.ai_state == AiState::Chasing).count() as i64)
    }),
    Column {
        name: "beams",
        words: &["dipped", "main", "dark"],
        read: |_, car| {
            Cell::Word(match car.beams {
                Beams::Dipped => "dipped",
                Beams::Main => "main",
                Beams::Dark => "dark",
            })
        },
    },
    Column {
        name: "engine",
        words: &["off", "cranking", "running"],
        read: |_, car| {
            Cell::Word(match car.ignition {
                Ignition::Off => "off",
                Ignition::Cranking => "cranking",
                Ignition::Running => "running",
            })
        },
    },
    number("visibility", |it, _| Cell::Number(it.weather.visibility)),
    number("rain", |it, _| Cell::Number(it.weather.rain)),
    Column { name: "hunt", words: &HuntPhase::NAMES, read: |it, _| Cell::Word(it.hunt.name()) },
];
