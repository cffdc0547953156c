//! Writes a run as CSV, for `rearview trace`.

use std::io::Write;

use super::{Playback, columns::COLUMNS};
use crate::level::VehicleId;

/// Writes a header, a row for the initial state, and a row for each tick, all for one car.
pub fn write(mut playback: Playback, car: VehicleId, out: impl Write) -> std::io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    let to_io_error = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => std::io::Error::other(format!("{other:?}")),
    };
    table.write_record(COLUMNS.iter().map(|column| column.name)).map_err(to_io_error)?;
    loop {
        table
            .write_record(
                COLUMNS.iter().map(|column| column.value(playback.snapshot(), car).to_string()),
            )
            .map_err(to_io_error)?;
        if !playback.advance() {
            return table.flush();
        }
    }
}
