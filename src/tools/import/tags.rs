//! What OpenStreetMap's tags say of a road. GeoJSON exports carry the same ones.

use super::survey::{Fix, Survey, Way};

const FOOT: f32 = 0.3048;
const LANE: f32 = 3.25;

/// What a road is made of, and how wide it is in metres.
#[derive(Clone, Copy, PartialEq)]
pub struct Make {
    pub width: f32,
    pub surface: &'static str,
}

impl Default for Make {
    fn default() -> Self {
        Self { width: 7.0, surface: "asphalt" }
    }
}

/// The usual width of a class of highway, unless it is not for cars.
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

fn surface(tag: &str) -> Option<&'static str> {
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

/// A width as mappers write it: `5`, `5.5 m`, `5,5`, `18 ft` or `16'6"`.
fn metres(tag: &str) -> Option<f32> {
    let tag = tag.replace(',', ".");
    let (number, unit) =
        tag.split_at(tag.find(|it: char| !it.is_ascii_digit() && it != '.').unwrap_or(tag.len()));
    let number: f32 = number.parse().ok()?;
    match unit.trim() {
        "" | "m" | "metres" | "meters" => Some(number),
        "ft" | "feet" | "'" => Some(number * FOOT),
        unit => {
            let inches: f32 = unit.strip_prefix('\'')?.strip_suffix('"')?.trim().parse().ok()?;
            Some((number + inches / 12.0) * FOOT)
        }
    }
}

impl Survey {
    fn note(&mut self, note: String) {
        /// Enough to see what kind of thing was passed over.
        const MOST: usize = 12;
        if self.notes.len() < MOST && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Adds lines that share these tags, unless they are a highway that is not for cars.
    pub fn add_tagged(&mut self, lines: Vec<Vec<Fix>>, tag: impl Fn(&str) -> Option<String>) {
        let word = |key: &str| tag(key).map(|value| value.trim().to_lowercase());
        let (highway, mut make) = (word("highway"), Make::default());
        if let Some(highway) = &highway {
            let Some(width) = class_width(highway) else {
                return self.note(format!("left out `highway={highway}`, which is not for cars"));
            };
            make = Make { width, surface: if highway == "track" { "gravel" } else { "asphalt" } };
        }
        if word("area").as_deref() == Some("yes") {
            return;
        }
        if let Some(lanes) = word("lanes").and_then(|it| it.parse::<u8>().ok()) {
            make.width = (f32::from(lanes) * LANE).clamp(4.0, 40.0);
        }
        match word("width").map(|it| (metres(&it).filter(|it| (2.0..=200.0).contains(it)), it)) {
            Some((Some(width), _)) => make.width = width,
            Some((None, tag)) => self
                .note(format!("`width={tag}` is not from 2 to 200 m, so the usual width is used")),
            None => {}
        }
        match word("surface").map(|it| (surface(&it), it)) {
            Some((Some(surface), _)) => make.surface = surface,
            Some((None, tag)) => {
                self.note(format!("`surface={tag}` is not known, so {} is used", make.surface))
            }
            None => {}
        }
        let name = tag("name").or_else(|| tag("ref"));
        let way =
            |points| Way { make, traced: highway.is_none(), ..Way::trace(name.clone(), points) };
        self.ways.extend(lines.into_iter().map(way));
    }

    pub fn note_gap(&mut self) {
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
            assert!((metres(tag).unwrap() - width).abs() < 1e-3, "{tag}");
        }
        assert_eq!([metres("narrow"), metres("3-4"), metres("")], [None; 3]);
    }
}
