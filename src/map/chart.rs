//! What a level puts on its map: roads, water, cars, props, triggers, and their labels.

use bevy::{
    color::{ColorToComponents, ColorToPacked, LinearRgba, Srgba},
    math::{Rect, Vec2, Vec3, vec2},
};

use super::{
    Window,
    drawing::{Drawing, Ink, Pen, circle, line, text_width},
    land, margin,
};
use crate::{
    level::{Level, SpawnPoint, spec::Area},
    replay::Trail,
    units::{Place, right_of},
};

pub const PAPER: Ink = Ink(0x07090d, 1.0);
pub const LETTERS: Ink = Ink(0xc9cfd8, 1.0);
pub const PLAYER: Ink = Ink(0xffe3a8, 1.0);
pub const PURSUER: Ink = Ink(0xff5a48, 1.0);
pub const GOAL: Ink = Ink(0x6fe8a0, 1.0);
pub const CHECKPOINT: Ink = Ink(0x6cc4ff, 1.0);
pub const TRIGGER: Ink = Ink(0xc99bff, 1.0);
pub const PROP: Ink = Ink(0xb3ab94, 1.0);
pub const WATER: Ink = Ink(0x3f6f9e, 1.0);
pub const MIRROR: Ink = Ink(0xbff4f4, 1.0);
/// The player's and the pursuers' inks for each trail in turn.
const TRAILS: [[u32; 2]; 3] = [[0xffc53d, 0xff5a48], [0x3de0ff, 0xff6ad5], [0xb4ff5a, 0xff9a3d]];

const LABEL_SIZE: f32 = 13.0;
/// More than fit on a sheet.
const MOST_LABELS: usize = 600;

pub fn trail_inks(index: usize) -> [Ink; 2] {
    TRAILS[index % TRAILS.len()].map(|color| Ink(color, 1.0))
}

/// One line of at most `most` letters.
pub fn brief(text: &str, most: usize) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    text.char_indices().nth(most).map_or(text.clone(), |(end, _)| format!("{}…", &text[..end]))
}

pub struct Chart<'a> {
    level: &'a Level,
    window: &'a Window,
    sheet: &'a mut Drawing,
    /// Those noted last matter most, and are the first to be given room.
    labels: Vec<(Vec2, String, Ink)>,
}

impl<'a> Chart<'a> {
    /// Draws the land, the water and the roads.
    pub fn country(level: &'a Level, window: &'a Window, sheet: &'a mut Drawing) -> Self {
        sheet.picture(window.frame.min, land::paint(level, window));
        let mut chart = Self { level, window, sheet, labels: Vec::new() };
        for pool in &level.pools {
            chart.area(&pool.area, Pen::Fill, WATER.faded(0.7));
        }
        for casing in [true, false] {
            for (road, entry) in level.roads.roads.iter().zip(&level.file.road) {
                let nodes = &level.roads.nodes[road.nodes.clone()];
                let closed = nodes[0].previous.is_some();
                let path = line(nodes.iter().map(|node| window.pixel(node.at)), closed);
                let width = (entry.width * window.scale).max(1.2 + entry.width.min(8.0) / 5.0);
                // Moonlight greys the roads, which keeps them apart from the trails.
                let lit =
                    level.surface(road.surface).spec.color.0.lerp(Vec3::splat(0.14), 0.6) * 2.0;
                let [red, green, blue] =
                    Srgba::from(LinearRgba::from_vec3(lit.min(Vec3::ONE))).to_u8_array_no_alpha();
                let ink = Ink(u32::from_be_bytes([0, red, green, blue]), 1.0);
                let (width, ink) = if casing { (width + 2.0, PAPER) } else { (width, ink) };
                chart.sheet.shape(path, Pen::Line(width), ink);
            }
        }
        chart
    }

    pub fn grid(&mut self) {
        margin::grid(self.level, self.window, self.sheet);
    }

    fn area(&mut self, area: &Area, pen: Pen, ink: Ink) {
        self.sheet.shape(line(area.0.iter().map(|at| self.window.pixel(*at)), true), pen, ink);
    }

    fn label(&mut self, at: Place, text: &str, ink: Ink) {
        self.labels.push((self.window.pixel(at), brief(text, 32), ink));
    }

    fn ring(&mut self, at: Place, metres: f32, pen: Pen, ink: Ink) {
        let ring = circle(self.window.pixel(at), (metres * self.window.scale).max(5.0));
        self.sheet.shape(ring.clone(), Pen::Fill, ink.faded(0.2));
        self.sheet.shape(ring, pen, ink);
    }

    fn arrow(&mut self, spawn: &SpawnPoint, ink: Ink) {
        let (at, ahead) = (self.window.pixel(spawn.at), spawn.heading.direction());
        let corner =
            |[right, on]: [f32; 2]| at + (right_of(ahead) * right + ahead * on) * vec2(1.0, -1.0);
        let arrow = line([[0.0, 8.0], [5.5, -6.0], [0.0, -3.0], [-5.5, -6.0]].map(corner), true);
        self.sheet.shape(arrow.clone(), Pen::Line(3.0), PAPER);
        self.sheet.shape(arrow, Pen::Fill, ink);
    }

    /// Draws what the file places one by one, but for the cars and the goal.
    pub fn things(&mut self) {
        let (level, window) = (self.level, self.window);
        for placed in &level.scenery {
            let Some((entry, Some(at))) = level.entry(placed).map(|it| (it, it.at)) else {
                continue;
            };
            let kind = level.kind(placed.kind);
            let ink = PROP.faded(if entry.hidden { 0.5 } else { 1.0 });
            self.sheet.shape(circle(window.pixel(at), 2.5), Pen::Fill, ink);
            for solid in
                placed.obstacles(kind, None).filter(|it| it.half.max_element() * window.scale > 1.5)
            {
                let (on, right) =
                    (solid.facing * solid.half.y, right_of(solid.facing) * solid.half.x);
                let corners = [on + right, on - right, -on - right, right - on];
                self.area(&Area(corners.map(|corner| solid.at + corner).into()), Pen::Fill, ink);
            }
            let text = entry.text.as_ref().map(|text| format!("“{}”", brief(text, 24)));
            self.label(at, text.as_ref().or(entry.name.as_ref()).unwrap_or(&kind.name), PROP);
        }
        for (road, entry) in level.roads.roads.iter().zip(&level.file.road) {
            if let Some(name) = &entry.name {
                self.label(
                    level.roads.nodes[road.nodes.start + road.nodes.len() / 2].at,
                    name,
                    LETTERS,
                );
            }
        }
        for mirror in &level.file.mirror {
            let half = right_of(mirror.heading.direction())
                * (mirror.size.x / 2.0).max(4.0 / window.scale);
            let ends = [mirror.at - half, mirror.at + half].map(|at| window.pixel(at));
            self.sheet.shape(line(ends, false), Pen::Line(2.5), MIRROR);
            self.label(mirror.at, "mirror", MIRROR);
        }
        for (number, trigger) in (1..).zip(&level.file.trigger) {
            trigger.at.inspect(|at| self.ring(*at, trigger.radius, Pen::Dashed(1.3), TRIGGER));
            trigger.area.iter().for_each(|area| self.area(area, Pen::Dashed(1.3), TRIGGER));
            if let Some(at) = trigger.at.or(trigger.area.as_ref().map(Area::middle)) {
                self.label(at, &format!("trigger {number}"), TRIGGER);
            }
        }
        for (number, checkpoint) in (1..).zip(&level.file.checkpoint) {
            self.ring(checkpoint.at, checkpoint.radius, Pen::Line(1.5), CHECKPOINT);
            self.label(checkpoint.at, &format!("checkpoint {number}"), CHECKPOINT);
        }
        for pursuer in &level.pursuers {
            self.area(&Area(pursuer.patrol.clone()), Pen::Dashed(1.0), PURSUER.faded(0.7));
        }
    }

    pub fn trails(&mut self, trails: &[Trail]) {
        for (index, trail) in trails.iter().enumerate() {
            // The player's goes on top, and is thinner, so that a pursuer's shows round it.
            for (car, places) in trail.cars.iter().enumerate().rev() {
                let ink = trail_inks(index)[car.min(1)];
                let width = if car == 0 { 1.8 } else { 3.4 };
                let pen = if index == 0 { Pen::Line(width) } else { Pen::Dashed(width) };
                let pixels = places.iter().map(|at| self.window.pixel(*at));
                self.sheet.shape(line(pixels, false), pen, ink);
                let end = places.last().and_then(|end| circle(self.window.pixel(*end), 3.5));
                self.sheet.shape(end.clone(), Pen::Line(2.0), PAPER);
                self.sheet.shape(end, Pen::Fill, ink);
            }
        }
    }

    /// Draws where each car starts, and the goal.
    pub fn cast(&mut self) {
        let (level, goal) = (self.level, self.level.file.goal);
        for (index, (pursuer, entry)) in
            level.pursuers.iter().zip(&level.file.pursuer).enumerate().rev()
        {
            self.arrow(&pursuer.spawn, PURSUER);
            let name = entry.name.as_ref().or(entry.kind.as_ref()).map(|it| format!(": {it}"));
            self.label(
                entry.at,
                &format!("pursuer {}{}", index + 1, name.unwrap_or_default()),
                PURSUER,
            );
        }
        self.ring(goal.at, goal.radius, Pen::Line(2.0), GOAL);
        self.label(goal.at, "goal", GOAL);
        self.arrow(&level.player, PLAYER);
        self.label(level.player.at, "start", PLAYER);
    }

    /// Writes each label beside its thing, where there is room.
    pub fn letter(self) {
        let (mut taken, frame) = (Vec::<Rect>::new(), self.window.frame);
        for (at, text, ink) in self.labels.iter().rev().take(MOST_LABELS) {
            let size = vec2(text_width(text, LABEL_SIZE), LABEL_SIZE + 2.0);
            let sides =
                [0.0, -1.0, 1.0].into_iter().flat_map(|down| [vec2(1.0, down), vec2(-1.0, down)]);
            let free = sides
                .map(|side| {
                    Rect::from_center_size(*at + side * vec2(size.x / 2.0 + 11.0, size.y), size)
                })
                .filter(|spot| frame.contains(spot.min) && frame.contains(spot.max))
                .find(|spot| taken.iter().all(|other| other.intersect(*spot).is_empty()));
            if let Some(spot) = free {
                self.sheet.text(text, vec2(spot.min.x, spot.max.y - 3.0), LABEL_SIZE, *ink);
                taken.push(spot);
            }
        }
    }
}
