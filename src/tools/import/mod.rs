//! `rearview import`: turns real roads into a level. It parses the file (`xml`, `geojson`), projects
//! the roads to metres (`projection`), cleans them up (`simplify`), places the cars and the goal
//! (`spawns`), and writes the TOML (`level_text`).

mod geojson;
mod heights;
mod level_text;
mod osm_tags;
mod projection;
mod simplify;
mod source_file;
mod spawns;
mod ways;
mod xml;

use std::path::Path;

use source_file::SourceFile;
use ways::ParsedRoads;

use crate::{
    disk::read_limited,
    files::{Problem, Problems, decode},
    level::Level,
};

const MAX_FILE_BYTES: u64 = 64 << 20;

/// The result of an import.
pub struct Imported {
    /// The text of the level file.
    pub text: String,
    /// The total length of its roads.
    pub metres: f32,
    /// Notes for the user on what was left out or changed.
    pub notes: Vec<String>,
    /// The warnings that `rearview check` will give for the level.
    pub warnings: Problems,
}

/// Parses the file in the format that its first character suggests.
fn parse(input: SourceFile) -> Result<ParsedRoads, Problem> {
    match input.text.trim_start().chars().next() {
        Some('<') => xml::parse(input),
        Some('{') => geojson::parse(input),
        None => Err(input.problem("the file is empty", "export it again")),
        _ => {
            let help = "export the roads in one of those formats";
            Err(input.problem("this is not GPX, GeoJSON or OpenStreetMap XML", help))
        }
    }
}

/// Makes the level that is to be saved as `out`. With `crop`, roads that reach too far for one
/// level are cut short rather than refused.
pub fn import(file: &Path, out: &Path, crop: bool) -> Result<Imported, Problems> {
    let name = file.display().to_string();
    let bytes = read_limited(file, MAX_FILE_BYTES)
        .map_err(|error| Problem::new(&name, format!("cannot read it: {error}")))?;
    let input = SourceFile { name: &name, text: &decode(&name, &bytes)? };
    let mut parsed = parse(input)?;
    let title = parsed.title.take();
    let title =
        title.unwrap_or_else(|| out.file_stem().unwrap_or_default().to_string_lossy().into());
    let mut notes = std::mem::take(&mut parsed.notes);
    let roads =
        simplify::simplify_roads(projection::project(parsed.ways, input, crop, &mut notes)?);
    if roads.is_empty() {
        let help = "import a track, a route, a LineString, or ways with a `highway` for cars";
        let message = ["there is no road in this file".to_owned()].into_iter().chain(notes);
        return Err(input.problem(message.collect::<Vec<_>>().join("; "), help).into());
    }
    let load = |text: &str| {
        Level::parse(&out.display().to_string(), text).map_err(|problems| {
            let cause = problems.errors().next().map(|it| it.message.as_str()).unwrap_or_default();
            input.problem(
                format!("these roads do not make a level: {cause}"),
                "import fewer of them",
            )
        })
    };
    // The cars are placed on the road graph, which only loading a level builds.
    let roads_only = load(&level_text::roads_only(&title, &roads))?;
    let layout =
        spawns::choose(&roads_only.roads, roads[0].is_gps_track, &mut notes).ok_or_else(|| {
            input.problem("the road is too short to drive", "import one of 50 m or more")
        })?;
    let metres = roads_only.roads.roads.iter().map(|road| road.length).sum();
    drop(roads_only);
    let text = level_text::complete(&title, &roads, &layout);
    Ok(Imported { warnings: load(&text)?.warnings, text, metres, notes })
}
