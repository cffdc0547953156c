//! Parses GeoJSON into roads.

use geojson::{Feature, GeoJson, GeometryValue, Position};
use serde_json::Value;

use super::{
    source_file::SourceFile,
    ways::{GeoPoint, MAX_NAME_CHARS, ParsedRoads},
};
use crate::files::Problem;

/// A geometry's lines and, with `use_polygons`, the outlines of its polygons.
fn geometry_lines(geometry: &GeometryValue, use_polygons: bool) -> Vec<&Vec<Position>> {
    match geometry {
        GeometryValue::LineString { coordinates } => vec![coordinates],
        GeometryValue::MultiLineString { coordinates } => coordinates.iter().collect(),
        GeometryValue::Polygon { coordinates } if use_polygons => {
            coordinates.iter().take(1).collect()
        }
        GeometryValue::MultiPolygon { coordinates } if use_polygons => {
            coordinates.iter().filter_map(|polygon| polygon.first()).collect()
        }
        GeometryValue::GeometryCollection { geometries } => geometries
            .iter()
            .flat_map(|geometry| geometry_lines(&geometry.value, use_polygons))
            .collect(),
        _ => Vec::new(),
    }
}

fn feature_lines(feature: &Feature, use_polygons: bool) -> Vec<&Vec<Position>> {
    feature
        .geometry
        .iter()
        .flat_map(|geometry| geometry_lines(&geometry.value, use_polygons))
        .collect()
}

/// Looks up a feature's property. Some exporters nest the properties under `tags`.
fn tag(feature: &Feature, key: &str) -> Option<String> {
    let mut properties = feature.properties.iter().flatten();
    let own = properties.find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value);
    match own.or_else(|| feature.property("tags")?.get(key))? {
        Value::String(text) if !text.trim().is_empty() => {
            Some(text.chars().take(MAX_NAME_CHARS).collect())
        }
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn parse_point(input: SourceFile, position: &Position) -> Result<GeoPoint, Problem> {
    let point = match *position.as_slice() {
        [longitude, latitude, ref rest @ ..] => {
            GeoPoint::new(latitude, longitude, rest.first().copied())
        }
        _ => None,
    };
    point.ok_or_else(|| {
        let message = format!("{:?} is not [longitude, latitude] in degrees", position.as_slice());
        input.problem(message, "export it in WGS 84 (EPSG:4326), with the longitude first")
    })
}

pub fn parse(input: SourceFile) -> Result<ParsedRoads, Problem> {
    let file = serde_json::from_str(input.text).map_err(|error| {
        input.problem_at(
            error.line(),
            error.column(),
            format!("not valid GeoJSON: {error}"),
            "export it again",
        )
    })?;
    let mut parsed = ParsedRoads::default();
    let mut features = match file {
        GeoJson::FeatureCollection(all) => {
            parsed.title =
                all.foreign_members.and_then(|it| Some(it.get("name")?.as_str()?.to_owned()));
            all.features
        }
        GeoJson::Feature(feature) => vec![feature],
        GeoJson::Geometry(geometry) => vec![geometry.into()],
    };
    // If some lines are tagged as highways, the others are things such as rivers and fences.
    let is_highway =
        |it: &Feature| tag(it, "highway").is_some() && !feature_lines(it, false).is_empty();
    if features.iter().any(is_highway) {
        features.retain(is_highway);
    }
    // Polygons are usually fields, so they count as roads only in a file that has no lines.
    let use_polygons = features.iter().all(|feature| feature_lines(feature, false).is_empty());
    for feature in &features {
        let parse_line = |line: &Vec<Position>| {
            line.iter().map(|position| parse_point(input, position)).collect()
        };
        let lines = feature_lines(feature, use_polygons)
            .into_iter()
            .map(parse_line)
            .collect::<Result<_, _>>()?;
        parsed.add_tagged(lines, |key| tag(feature, key));
    }
    if let [only] = &parsed.ways[..] {
        parsed.title = parsed.title.or(only.name.clone());
    }
    Ok(parsed)
}
