//! Reads a road's width, surface and name from its OpenStreetMap tags. GeoJSON exports carry the
//! same tags, so both parsers use this.

use std::ops::RangeInclusive;

use super::ways::{GeoPoint, ParsedRoads, RoadStyle, Way};

const METRES_PER_FOOT: f32 = 0.3048;
/// Metres.
const LANE_WIDTH: f32 = 3.25;
/// A width that is worked out from the `lanes` tag is clamped to these limits, in metres.
const MIN_WIDTH_FROM_LANES: f32 = 4.0;
const MAX_WIDTH_FROM_LANES: f32 = 40.0;
/// Metres. A `width` tag outside this range is ignored.
const VALID_WIDTHS: RangeInclusive<f32> = 2.0..=200.0;

/// The usual width in metres of a class of highway, or `None` if that class is not for cars.
fn class_width(highway: &str) -> Option<f32> {
    match highway.trim_end_matches("_link") {
        "motorway" | "trunk" | "raceway" => Some(10.0),
        "primary" => Some(8.0),
        "secondary" | "road" | "yes" => Some(7.0),
        "tertiary" => Some(6.5),
        "unclassified" | "residential" => Some(5.5),
        "living_street" | "service" => Some(4.5),
        "track" => Some(4.0),
        _ => None,
    }
}

/// The built-in surface that is closest to a `surface` tag.
fn parse_surface(tag: &str) -> Option<&'static str> {
    match tag.split([':', ';']).next()?.trim() {
        "asphalt" | "paved" | "concrete" | "chipseal" | "paving_stones" | "sett"
        | "cobblestone" | "unhewn_cobblestone" | "bricks" | "metal" | "wood" => Some("asphalt"),
        "gravel" | "fine_gravel" | "compacted" | "unpaved" | "pebblestone" | "rock" | "shells" => {
            Some("gravel")
        }
        "mud" | "dirt" | "earth" | "ground" | "soil" | "clay" | "sand" => Some("mud"),
        "grass" | "grass_paver" => Some("grass"),
        _ => None,
    }
}

/// Converts a `width` tag to metres: `5`, `5.5 m`, `5,5`, `18 ft` or `16'6"`.
fn parse_width(tag: &str) -> Option<f32> {
    let tag = tag.replace(',', ".");
    let (number, unit) =
        tag.split_at(tag.find(|it: char| !it.is_ascii_digit() && it != '.').unwrap_or(tag.len()));
    let number: f32 = number.parse().ok()?;
    match unit.trim() {
        "" | "m" | "metres" | "meters" => Some(number),
        "ft" | "feet" | "'" => Some(number * METRES_PER_FOOT),
        unit => {
            let inches: f32 = unit.strip_prefix('\'')?.strip_suffix('"')?.trim().parse().ok()?;
            Some((number + inches / 12.0) * METRES_PER_FOOT)
        }
    }
}

impl ParsedRoads {
    fn note(&mut self, note: String) {
        /// Enough to show what kinds of thing were skipped.
        const MAX_NOTES: usize = 12;
        if self.notes.len() < MAX_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Adds a way for each line, unless the tags describe an area or a highway that is not for cars.
    /// `tag` looks up a tag that all the lines share.
    pub fn add_tagged(&mut self, lines: Vec<Vec<GeoPoint>>, tag: impl Fn(&str) -> Option<String>) {
        let normalised_tag = |key: &str| tag(key).map(|value| value.trim().to_lowercase());
        let highway = normalised_tag("highway");
        let mut style = RoadStyle::default();
        if let Some(highway) = &highway {
            let Some(width) = class_width(highway) else {
                return self.note(format!("left out `highway={highway}`, which is not for cars"));
            };
            style =
                RoadStyle { width, surface: if highway == "track" { "gravel" } else { "asphalt" } };
        }
        if normalised_tag("area").as_deref() == Some("yes") {
            return;
        }
        if let Some(lanes) = normalised_tag("lanes").and_then(|it| it.parse::<u8>().ok()) {
            style.width =
                (f32::from(lanes) * LANE_WIDTH).clamp(MIN_WIDTH_FROM_LANES, MAX_WIDTH_FROM_LANES);
        }
        if let Some(value) = normalised_tag("width") {
            match parse_width(&value).filter(|width| VALID_WIDTHS.contains(width)) {
                Some(width) => style.width = width,
                None => self.note(format!(
                    "`width={value}` is not from 2 to 200 m, so the usual width is used"
                )),
            }
        }
        if let Some(value) = normalised_tag("surface") {
            match parse_surface(&value) {
                Some(surface) => style.surface = surface,
                None => self
                    .note(format!("`surface={value}` is not known, so {} is used", style.surface)),
            }
        }
        let name = tag("name").or_else(|| tag("ref"));
        let way = |points| Way {
            style,
            is_gps_track: highway.is_none(),
            ..Way::gps_track(name.clone(), points)
        };
        self.ways.extend(lines.into_iter().map(way));
    }

    pub fn note_missing_nodes(&mut self) {
        self.note("some ways name nodes that the file does not have, and are broken there".into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widths_are_read_in_the_units_that_mappers_use() {
        for (tag, width) in
            [("5", 5.0), ("5.5 m", 5.5), ("5,5", 5.5), ("20 ft", 6.096), ("16'6\"", 5.029)]
        {
            assert!((parse_width(tag).unwrap() - width).abs() < 1e-3, "{tag}");
        }
        assert_eq!([parse_width("narrow"), parse_width("3-4"), parse_width("")], [None; 3]);
    }
}
