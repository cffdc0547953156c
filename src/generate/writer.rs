//! Builds up the text of a generated level. It also holds the random stream, and the local
//! coordinate frame of the stretch that is being written.

use bevy::math::{Vec2, vec2};
use rand::RngExt;

use crate::units::{Place, Rng};

/// A point in the current stretch's frame: metres across, and metres north, from its start.
pub type LocalPoint = (f32, f32);

/// Metres from the map's centre to its east and west edges.
pub const HALF_WIDTH: f32 = 520.0;
/// Metres east or west of the map's centre past which the next stretch leads back towards it.
const MAX_DRIFT: f32 = 50.0;
/// Metres along a street from one house to the next.
const HOUSE_SPACING: f32 = 30.0;
/// The fraction of the map's width that a forest covers.
const FOREST_COVER: f32 = 0.7;
/// The mixes of trees that a forest may have, as TOML arrays.
const TREE_MIXES: [&str; 3] = [
    r#"["spruce", "spruce", "fir", "snag"]"#,
    r#"["pine", "pine", "birch", "spruce"]"#,
    r#"["birch", "fir", "spruce", "spruce", "snag"]"#,
];
/// A longer list of points is wrapped over several lines.
const POINTS_PER_LINE: usize = 6;

pub struct LevelWriter {
    /// The name of the town at the goal.
    pub town: &'static str,
    rng: Rng,
    /// The main road's points so far.
    main_road: Vec<Place>,
    /// The text of all the other tables so far.
    tables: String,
    /// Where the current stretch starts.
    origin: Place,
    /// Metres east for each metre across. It is negative if the stretch is mirrored.
    across_scale: f32,
}

/// Formats a vector as a TOML array of whole metres.
pub fn toml_pair(pair: Vec2) -> String {
    format!("[{}, {}]", pair.x.round() as i32, pair.y.round() as i32)
}

fn toml_points(places: &[Place]) -> String {
    let line = |line: &[Place]| line.iter().map(|at| toml_pair(*at)).collect::<Vec<_>>().join(", ");
    if places.len() <= POINTS_PER_LINE {
        return format!("[{}]", line(places));
    }
    let lines: Vec<_> = places.chunks(POINTS_PER_LINE).map(line).collect();
    format!("[\n  {},\n]", lines.join(",\n  "))
}

impl LevelWriter {
    pub fn new(rng: Rng) -> Self {
        Self {
            town: "",
            rng,
            main_road: Vec::new(),
            tables: String::new(),
            origin: Vec2::ZERO,
            across_scale: 1.0,
        }
    }

    /// A uniformly random number from `min` to `max`.
    pub fn between(&mut self, min: f32, max: f32) -> f32 {
        min + (max - min) * self.rng.random::<f32>()
    }

    /// A random index into a list of `count` items.
    pub fn random_index(&mut self, count: usize) -> usize {
        (self.between(0.0, count as f32) as usize).min(count - 1)
    }

    /// A random one of `items`.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.random_index(items.len())]
    }

    /// Sets the frame in which a [`LocalPoint`] is measured.
    pub fn set_frame(&mut self, origin: Place, across_scale: f32) {
        self.origin = origin;
        self.across_scale = across_scale;
    }

    /// Moves the frame to the end of the main road, with a random width. No stretch ends to the
    /// negative side of where it began, so mirroring one steers the road.
    pub fn begin_stretch(&mut self) {
        let origin = self.main_road.last().copied().unwrap_or(self.origin);
        let side =
            if origin.x.abs() > MAX_DRIFT { -origin.x.signum() } else { self.pick(&[-1.0, 1.0]) };
        let width = self.between(0.9, 1.25);
        self.set_frame(origin, side * width);
    }

    /// Chooses between two values by whether the current stretch is mirrored.
    pub fn if_mirrored<T>(&self, mirrored: T, otherwise: T) -> T {
        if self.across_scale < 0.0 { mirrored } else { otherwise }
    }

    pub fn to_world(&self, (across, north): LocalPoint) -> Place {
        self.origin + vec2(across * self.across_scale, north)
    }

    fn all_to_world(&self, points: &[LocalPoint]) -> Vec<Place> {
        points.iter().map(|point| self.to_world(*point)).collect()
    }

    /// The line `at = [east, north]` for a point.
    pub fn at_key(&self, point: LocalPoint) -> String {
        format!("at = {}", toml_pair(self.to_world(point)))
    }

    /// The line that gives `key` a list of points.
    pub fn points_key(&self, key: &str, points: &[LocalPoint]) -> String {
        format!("{key} = {}", toml_points(&self.all_to_world(points)))
    }

    /// Writes a comment above the next table.
    pub fn comment(&mut self, text: &str) {
        self.tables += &format!("\n# {text}");
    }

    /// Writes a `[[name]]` table, given its `key = value` lines.
    pub fn table(&mut self, name: &str, keys: impl IntoIterator<Item = String>) {
        self.tables += &format!("\n[[{name}]]\n");
        self.tables.extend(keys.into_iter().map(|key| key + "\n"));
    }

    /// Extends the main road through these points.
    pub fn main_road(&mut self, points: &[LocalPoint]) {
        self.main_road.extend(self.all_to_world(points));
    }

    /// The point of the main road so far that is this fraction of the way through its list.
    pub fn on_main_road(&self, fraction: f32) -> Place {
        self.main_road[(fraction * (self.main_road.len() - 1) as f32).round() as usize]
    }

    /// Writes a narrow side road.
    pub fn track(&mut self, points: &[LocalPoint], surface: &str) {
        let points = self.points_key("points", points);
        self.table("road", [points, "width = 5.5".into(), format!("surface = {surface:?}")]);
    }

    /// Writes one prop. `heading` is in degrees, and is mirrored with the stretch.
    pub fn prop(&mut self, kind: &str, point: LocalPoint, heading: f32, text: Option<&str>) {
        let mut keys = vec![
            format!("kind = {kind:?}"),
            self.at_key(point),
            format!("heading = {}", self.if_mirrored(360.0 - heading, heading) % 360.0),
        ];
        if let Some(text) = text {
            keys.push(format!("text = \"{text}\""));
        }
        self.table("prop", keys);
    }

    /// Writes a sign that faces the player.
    pub fn sign(&mut self, point: LocalPoint, text: &str) {
        self.prop("sign", point, 180.0, Some(text));
    }

    /// Writes houses and lamps along a road that runs straight north from `from_north`.
    pub fn street(&mut self, from_north: f32, houses: u8) {
        for house in 0..houses {
            let north = from_north + f32::from(house) * HOUSE_SPACING;
            let side = if house % 2 == 0 { 1.0 } else { -1.0 };
            let heading = if side > 0.0 { 270.0 } else { 90.0 };
            let setback = self.between(17.0, 23.0);
            self.prop("house", (side * setback, north), heading, None);
            // A lamp's arm reaches to its left, so it always stands east of the road.
            self.prop("lamp", (6.5 / self.across_scale, north + 12.0), 0.0, None);
        }
    }

    /// Writes a band of forest across the map.
    pub fn forest(&mut self, from_north: f32, to_north: f32) {
        let reach = HALF_WIDTH * FOREST_COVER;
        let corners =
            [(-reach, from_north), (reach, from_north), (reach, to_north), (-reach, to_north)]
                .map(|(east, north)| vec2(east + self.origin.x / 2.0, self.origin.y + north));
        let keys = [
            format!("area = {}", toml_points(&corners)),
            format!("density = {:.0}", self.between(70.0, 140.0)),
            format!("trees = {}", self.pick(&TREE_MIXES)),
        ];
        self.table("forest", keys);
    }

    /// Returns the text of all the tables, starting with the main road's.
    pub fn finish(&self) -> String {
        format!(
            "\n# The way to the goal. Every other road is a loop or a dead end.\n\
             [[road]]\nname = \"main\"\npoints = {}\n{}",
            toml_points(&self.main_road),
            self.tables
        )
    }
}
