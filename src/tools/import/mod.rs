//! Turns real roads into a level: reads them, lays them flat, tidies them, and sets a chase on them.

mod geojson;
mod plan;
mod survey;
mod tags;
mod tidy;
mod write;
mod xml;

use std::path::Path;

use crate::files::{Problem, Problems, decode};
use crate::{disk::read_limited, level::Level};

const LARGEST: u64 = 64 << 20;
/// Characters that are kept of any name or tag.
const LONGEST_NAME: usize = 100;

pub struct Imported {
    /// The level file.
    pub text: String,
    /// Of road.
    pub metres: f32,
    /// What was left out or changed.
    pub notes: Vec<String>,
    /// What `check` will say of the level.
    pub warnings: Problems,
}

/// The file that is being imported, for messages.
#[derive(Clone, Copy)]
struct Input<'a> {
    name: &'a str,
    text: &'a str,
}

impl Input<'_> {
    fn problem(self, message: impl std::fmt::Display, help: &str) -> Problem {
        Problem::new(self.name, message).help(help)
    }

    /// Both count from 1.
    fn problem_at(self, line: usize, column: usize, message: String, help: &str) -> Problem {
        let lines = self.text.split_inclusive('\n').take(line.saturating_sub(1));
        let start: usize = lines.map(str::len).sum();
        let within = self.text[start..].char_indices().nth(column.saturating_sub(1));
        let at = within.map_or(self.text.len(), |(offset, _)| start + offset);
        self.problem(message, help).at(self.text, at..at + 1)
    }
}

/// Makes the level that is to be saved as `out`. With `crop`, roads that reach too far for one
/// level are cut short rather than refused.
pub fn import(file: &Path, out: &Path, crop: bool) -> Result<Imported, Problems> {
    let name = file.display().to_string();
    let bytes = read_limited(file, LARGEST)
        .map_err(|error| Problem::new(&name, format!("cannot read it: {error}")))?;
    let input = Input { name: &name, text: &decode(&name, &bytes)? };
    let mut survey = match input.text.trim_start().chars().next() {
        Some('<') => xml::read(input)?,
        Some('{') => geojson::read(input)?,
        None => return Err(input.problem("the file is empty", "export it again").into()),
        _ => {
            let help = "export the roads in one of those formats";
            return Err(input
                .problem("this is not GPX, GeoJSON or OpenStreetMap XML", help)
                .into());
        }
    };
    let title = survey.title.take();
    let title =
        title.unwrap_or_else(|| out.file_stem().unwrap_or_default().to_string_lossy().into());
    let mut notes = std::mem::take(&mut survey.notes);
    let roads = tidy::roads(survey.lay_flat(input, crop, &mut notes)?);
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
    let bare = load(&write::level(&title, &roads, None))?;
    let chase = plan::chase(&bare.roads, roads[0].traced, &mut notes).ok_or_else(|| {
        input.problem("the road is too short to drive", "import one of 50 m or more")
    })?;
    let metres = bare.roads.roads.iter().map(|road| road.length).sum();
    drop(bare);
    let text = write::level(&title, &roads, Some(&chase));
    Ok(Imported { warnings: load(&text)?.warnings, text, metres, notes })
}
