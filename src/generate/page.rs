//! The level file as it is being written, and the frame of the stretch that is being laid.

use bevy::math::{Vec2, vec2};
use rand::RngExt;

use super::HALF_WIDTH;
use crate::units::{Place, Rng};

/// Metres [across, north] from the start of the present stretch.
pub type Spot = (f32, f32);

/// Metres from the map's middle past which the next stretch leads back towards it.
const WANDER: f32 = 50.0;
const WOODS: [&str; 3] = [
    r#"["spruce", "spruce", "fir", "snag"]"#,
    r#"["pine", "pine", "birch", "spruce"]"#,
    r#"["birch", "fir", "spruce", "spruce", "snag"]"#,
];

pub struct Page {
    pub town: &'static str,
    rng: Rng,
    main: Vec<Place>,
    tables: String,
    origin: Place,
    /// Metres east for each metre across: negative where the stretch is laid mirrored.
    across: f32,
}

pub fn pair(at: Vec2) -> String {
    format!("[{}, {}]", at.x.round() as i32, at.y.round() as i32)
}

fn list(places: &[Place]) -> String {
    let row = |row: &[Place]| row.iter().map(|at| pair(*at)).collect::<Vec<_>>().join(", ");
    match places.len() {
        ..=6 => format!("[{}]", row(places)),
        _ => format!("[\n  {},\n]", places.chunks(6).map(row).collect::<Vec<_>>().join(",\n  ")),
    }
}

impl Page {
    pub fn new(rng: Rng) -> Self {
        let (main, tables) = Default::default();
        Self { town: "", rng, main, tables, origin: Vec2::ZERO, across: 1.0 }
    }

    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * self.rng.random::<f32>()
    }

    pub fn index(&mut self, count: usize) -> usize {
        (self.between(0.0, count as f32) as usize).min(count - 1)
    }

    pub fn pick<T: Copy>(&mut self, among: &[T]) -> T {
        among[self.index(among.len())]
    }

    pub fn begin(&mut self, origin: Place, across: f32) {
        (self.origin, self.across) = (origin, across);
    }

    /// Begins a stretch where the main road has got to. Each stretch ends to the positive side of
    /// where it began, so mirroring it steers the road.
    pub fn carry_on(&mut self) {
        let origin = self.main.last().copied().unwrap_or(self.origin);
        let side =
            if origin.x.abs() > WANDER { -origin.x.signum() } else { self.pick(&[-1.0, 1.0]) };
        let width = self.between(0.9, 1.25);
        self.begin(origin, side * width);
    }

    /// Chooses the word for the positive side of the stretch.
    pub fn side<T>(&self, left: T, right: T) -> T {
        if self.across < 0.0 { left } else { right }
    }

    pub fn at(&self, across: f32, north: f32) -> Place {
        self.origin + vec2(across * self.across, north)
    }

    fn places(&self, spots: &[Spot]) -> Vec<Place> {
        spots.iter().map(|&(across, north)| self.at(across, north)).collect()
    }

    /// A key whose value is a list of places.
    pub fn outline(&self, key: &str, spots: &[Spot]) -> String {
        format!("{key} = {}", list(&self.places(spots)))
    }

    pub fn remark(&mut self, remark: &str) {
        self.tables += &format!("\n# {remark}");
    }

    pub fn table(&mut self, name: &str, keys: impl IntoIterator<Item = String>) {
        self.tables += &format!("\n[[{name}]]\n");
        self.tables.extend(keys.into_iter().map(|key| key + "\n"));
    }

    pub fn main_road(&mut self, spots: &[Spot]) {
        self.main.extend(self.places(spots));
    }

    pub fn track(&mut self, spots: &[Spot], surface: &str) {
        let points = self.outline("points", spots);
        self.table("road", [points, "width = 5.5".into(), format!("surface = {surface:?}")]);
    }

    pub fn prop(&mut self, kind: &str, (across, north): Spot, heading: f32, text: Option<&str>) {
        let keys = [
            format!("kind = {kind:?}"),
            format!("at = {}", pair(self.at(across, north))),
            format!("heading = {}", self.side(360.0 - heading, heading) % 360.0),
        ];
        self.table("prop", keys.into_iter().chain(text.map(|text| format!("text = \"{text}\""))));
    }

    /// A sign that faces the player.
    pub fn sign(&mut self, spot: Spot, text: &str) {
        self.prop("sign", spot, 180.0, Some(text));
    }

    /// Houses and lamps along a road that runs straight north.
    pub fn street(&mut self, from: f32, houses: u8) {
        for house in 0..houses {
            let north = from + f32::from(house) * 30.0;
            let (side, facing) = if house % 2 == 0 { (1.0, 270.0) } else { (-1.0, 90.0) };
            let setback = self.between(17.0, 23.0);
            self.prop("house", (side * setback, north), facing, None);
            // A lamp's arm reaches to its left, so it always stands east of the road.
            self.prop("lamp", (6.5 / self.across, north + 12.0), 0.0, None);
        }
    }

    /// Woods right across the map.
    pub fn forest(&mut self, from: f32, to: f32) {
        let reach = HALF_WIDTH * 0.7;
        let corners = [(-reach, from), (reach, from), (reach, to), (-reach, to)]
            .map(|(east, north)| vec2(east + self.origin.x / 2.0, self.origin.y + north));
        let keys = [
            format!("area = {}", list(&corners)),
            format!("density = {:.0}", self.between(70.0, 140.0)),
            format!("trees = {}", self.pick(&WOODS)),
        ];
        self.table("forest", keys);
    }

    pub fn finish(&self) -> String {
        format!(
            "\n# The way to the goal. Every other road is a loop or a dead end.\n\
             [[road]]\nname = \"main\"\npoints = {}\n{}",
            list(&self.main),
            self.tables
        )
    }
}
