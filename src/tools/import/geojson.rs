//! Reads GeoJSON.

use geojson::{Feature, GeoJson, GeometryValue, Position};
use serde_json::Value;

use super::{
    Input, LONGEST_NAME,
    survey::{Fix, Survey},
};
use crate::files::Problem;

/// A geometry's lines and, if `rings`, the outlines of its polygons.
fn lines(geometry: &GeometryValue, rings: bool) -> Vec<&Vec<Position>> {
    match geometry {
        GeometryValue::LineString { coordinates } => vec![coordinates],
        GeometryValue::MultiLineString { coordinates } => coordinates.iter().collect(),
        GeometryValue::Polygon { coordinates } if rings => coordinates.iter().take(1).collect(),
        GeometryValue::MultiPolygon { coordinates } if rings => {
            coordinates.iter().filter_map(|polygon| polygon.first()).collect()
        }
        GeometryValue::GeometryCollection { geometries } => {
            geometries.iter().flat_map(|geometry| lines(&geometry.value, rings)).collect()
        }
        _ => Vec::new(),
    }
}

fn lines_of(feature: &Feature, rings: bool) -> Vec<&Vec<Position>> {
    feature.geometry.iter().flat_map(|geometry| lines(&geometry.value, rings)).collect()
}

/// A property, which some exporters put under `tags`.
fn tag(feature: &Feature, key: &str) -> Option<String> {
    let mut properties = feature.properties.iter().flatten();
    let own = properties.find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value);
    match own.or_else(|| feature.property("tags")?.get(key))? {
        Value::String(text) if !text.trim().is_empty() => {
            Some(text.chars().take(LONGEST_NAME).collect())
        }
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn fix(input: Input, position: &Position) -> Result<Fix, Problem> {
    let fix = match *position.as_slice() {
        [longitude, latitude, ref rest @ ..] => {
            Fix::new(latitude, longitude, rest.first().copied())
        }
        _ => None,
    };
    fix.ok_or_else(|| {
        let message = format!("{:?} is not [longitude, latitude] in degrees", position.as_slice());
        input.problem(message, "export it in WGS 84 (EPSG:4326), with the longitude first")
    })
}

pub fn read(input: Input) -> Result<Survey, Problem> {
    let file = serde_json::from_str(input.text).map_err(|error| {
        input.problem_at(
            error.line(),
            error.column(),
            format!("not valid GeoJSON: {error}"),
            "export it again",
        )
    })?;
    let mut survey = Survey::default();
    let mut features = match file {
        GeoJson::FeatureCollection(all) => {
            survey.title =
                all.foreign_members.and_then(|it| Some(it.get("name")?.as_str()?.to_owned()));
            all.features
        }
        GeoJson::Feature(feature) => vec![feature],
        GeoJson::Geometry(geometry) => vec![geometry.into()],
    };
    // Beside highways, other lines are rivers and fences; beside lines, polygons are fields.
    let is_highway = |it: &Feature| tag(it, "highway").is_some() && !lines_of(it, false).is_empty();
    if features.iter().any(is_highway) {
        features.retain(is_highway);
    }
    let rings = features.iter().all(|feature| lines_of(feature, false).is_empty());
    for feature in &features {
        let fixes =
            |line: &Vec<Position>| line.iter().map(|position| fix(input, position)).collect();
        let lines = lines_of(feature, rings).into_iter().map(fixes).collect::<Result<_, _>>()?;
        survey.add_tagged(lines, |key| tag(feature, key));
    }
    if let [only] = &survey.ways[..] {
        survey.title = survey.title.or(only.name.clone());
    }
    Ok(survey)
}
