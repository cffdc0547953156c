//! Runs a scenario through the real `rearview trace` command, and parses the CSV that it prints.

use serde::Deserialize;

use crate::cli_fixture::CliFixture;

/// The player's car at one tick. Distances are in metres, and angles in degrees.
#[derive(Clone, Debug, Deserialize)]
pub struct TraceRow {
    pub seconds: f32,
    pub east: f32,
    pub north: f32,
    pub height: f32,
    pub heading: f32,
    pub pitch: f32,
    pub roll: f32,
    pub speed_kmh: f32,
    pub outcome: String,
    pub gear: i8,
    pub damage: f32,
}

/// Traces a run of the fixture's `level.toml`, at 60 rows a second. `keys` are added to the scenario.
pub fn trace(cli: &CliFixture, seconds: f32, keys: &str) -> Vec<TraceRow> {
    let scenario = format!("format = 1\nlevel = \"level.toml\"\nseconds = {seconds}\n{keys}");
    cli.write("run.scenario.toml", scenario);
    let table = cli.ok(&["trace", "run.scenario.toml"]).stdout;
    csv::Reader::from_reader(table.as_bytes()).deserialize().map(Result::unwrap).collect()
}
