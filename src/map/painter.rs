//! Draws a level's contents on its map: roads, water, props, triggers, cars and their paths.
//! Widths and radii are in pixels unless they are said to be in metres.

use bevy::{
    color::{ColorToComponents, ColorToPacked, LinearRgba, Srgba},
    math::{Vec3, vec2},
};

use super::{
    drawing::{Drawing, Rgba, Style, circle, polyline},
    grid,
    labels::{self, Label, truncate},
    palette, terrain,
    viewport::Viewport,
};
use crate::{
    level::{Level, SpawnPoint, spec::Area},
    replay::Trail,
    units::{Place, right_of},
};

const MAX_LABEL_CHARS: usize = 32;
/// The most characters of a sign's text that its label quotes.
const MAX_SIGN_CHARS: usize = 24;
/// How much wider than a road its dark outline is.
const ROAD_OUTLINE: f32 = 2.0;
/// The least radius of the ring round a goal, a checkpoint or a trigger.
const MIN_RING_RADIUS: f32 = 5.0;
const PROP_DOT_RADIUS: f32 = 2.5;
/// A prop's obstacle is drawn only if its half-size is more than this.
const MIN_OBSTACLE_HALF_SIZE: f32 = 1.5;
const MIN_MIRROR_HALF_WIDTH: f32 = 4.0;
const PLAYER_TRAIL_WIDTH: f32 = 1.8;
/// This is wider than the player's, so that it still shows where the two overlap.
const PURSUER_TRAIL_WIDTH: f32 = 3.4;
/// The radius of the dot at the end of a trail.
const TRAIL_END_RADIUS: f32 = 3.5;
/// The corners of the arrow that marks a car, as [right, forward].
const ARROW: [[f32; 2]; 4] = [[0.0, 8.0], [5.5, -6.0], [0.0, -3.0], [-5.5, -6.0]];

/// Adds a level's contents to a [`Drawing`]. What is drawn later goes on top.
pub struct MapPainter<'a> {
    level: &'a Level,
    viewport: &'a Viewport,
    drawing: &'a mut Drawing,
    /// The labels of all that has been drawn so far, for [`Self::draw_labels`].
    labels: Vec<Label>,
}

/// Greys a road surface's linear colour, as moonlight would, to set it apart from the trails.
fn road_color(surface: Vec3) -> Rgba {
    let lit = surface.lerp(Vec3::splat(0.14), 0.6) * 2.0;
    let [red, green, blue] =
        Srgba::from(LinearRgba::from_vec3(lit.min(Vec3::ONE))).to_u8_array_no_alpha();
    Rgba::opaque(u32::from_be_bytes([0, red, green, blue]))
}

impl<'a> MapPainter<'a> {
    pub fn new(level: &'a Level, viewport: &'a Viewport, drawing: &'a mut Drawing) -> Self {
        Self { level, viewport, drawing, labels: Vec::new() }
    }

    /// Draws the terrain, the water and the roads.
    pub fn draw_landscape(&mut self) {
        self.drawing.image(self.viewport.frame.min, terrain::render(self.level, self.viewport));
        for pool in &self.level.pools {
            self.area(&pool.area, Style::Fill, palette::WATER.faded(0.7));
        }
        self.draw_roads();
    }

    fn draw_roads(&mut self) {
        let level = self.level;
        let viewport = self.viewport;
        // All of the outlines go first, so that none crosses another road at a junction.
        for is_outline in [true, false] {
            for (road, entry) in level.roads.roads.iter().zip(&level.file.road) {
                let nodes = &level.roads.nodes[road.nodes.clone()];
                let closed = nodes[0].previous.is_some();
                let path = polyline(nodes.iter().map(|node| viewport.to_pixel(node.at)), closed);
                // On a large map the roads are drawn wider than they are, to stay visible.
                let min_width = 1.2 + entry.width.min(8.0) / 5.0;
                let width = (entry.width * viewport.scale).max(min_width);
                if is_outline {
                    let style = Style::Solid(width + ROAD_OUTLINE);
                    self.drawing.shape(path, style, palette::BACKGROUND);
                } else {
                    let color = road_color(level.surface(road.surface).spec.color.0);
                    self.drawing.shape(path, Style::Solid(width), color);
                }
            }
        }
    }

    pub fn draw_grid(&mut self) {
        grid::draw(self.level, self.viewport, self.drawing);
    }

    /// Draws everything that the level file places individually, except the cars and the goal.
    pub fn draw_objects(&mut self) {
        self.draw_props();
        self.label_roads();
        self.draw_mirrors();
        self.draw_triggers();
        self.draw_checkpoints();
        self.draw_patrols();
    }

    /// Draws the props that have a position of their own. The rest are in the terrain's image.
    fn draw_props(&mut self) {
        let level = self.level;
        let viewport = self.viewport;
        for placed in &level.scenery {
            let Some(entry) = level.prop_entry(placed) else { continue };
            let Some(at) = entry.at else { continue };
            let kind = level.prop_kind(placed.kind);
            let color = palette::PROP.faded(if entry.hidden { 0.5 } else { 1.0 });
            self.drawing.shape(circle(viewport.to_pixel(at), PROP_DOT_RADIUS), Style::Fill, color);
            for obstacle in placed.obstacles(kind, None) {
                if obstacle.half_size.max_element() * viewport.scale > MIN_OBSTACLE_HALF_SIZE {
                    let ahead = obstacle.facing * obstacle.half_size.y;
                    let right = right_of(obstacle.facing) * obstacle.half_size.x;
                    let corners = [ahead + right, ahead - right, -ahead - right, right - ahead];
                    let footprint = Area(corners.map(|corner| obstacle.at + corner).into());
                    self.area(&footprint, Style::Fill, color);
                }
            }
            let quoted =
                entry.text.as_ref().map(|text| format!("“{}”", truncate(text, MAX_SIGN_CHARS)));
            let text = quoted.as_ref().or(entry.name.as_ref()).unwrap_or(&kind.name);
            self.label(at, text, palette::PROP);
        }
    }

    fn label_roads(&mut self) {
        let level = self.level;
        for (road, entry) in level.roads.roads.iter().zip(&level.file.road) {
            if let Some(name) = &entry.name {
                let halfway = level.roads.nodes[road.nodes.start + road.nodes.len() / 2].at;
                self.label(halfway, name, palette::TEXT);
            }
        }
    }

    fn draw_mirrors(&mut self) {
        let viewport = self.viewport;
        for mirror in &self.level.file.mirror {
            let half_width = (mirror.size.x / 2.0).max(MIN_MIRROR_HALF_WIDTH / viewport.scale);
            let to_edge = right_of(mirror.heading.direction()) * half_width;
            let ends = [mirror.at - to_edge, mirror.at + to_edge].map(|at| viewport.to_pixel(at));
            self.drawing.shape(polyline(ends, false), Style::Solid(2.5), palette::MIRROR);
            self.label(mirror.at, "mirror", palette::MIRROR);
        }
    }

    fn draw_triggers(&mut self) {
        let style = Style::Dashed(1.3);
        for (number, trigger) in (1..).zip(&self.level.file.trigger) {
            if let Some(at) = trigger.at {
                self.ring(at, trigger.radius, style, palette::TRIGGER);
            }
            if let Some(area) = &trigger.area {
                self.area(area, style, palette::TRIGGER);
            }
            if let Some(at) = trigger.at.or(trigger.area.as_ref().map(Area::middle)) {
                self.label(at, &format!("trigger {number}"), palette::TRIGGER);
            }
        }
    }

    fn draw_checkpoints(&mut self) {
        for (number, checkpoint) in (1..).zip(&self.level.file.checkpoint) {
            self.ring(checkpoint.at, checkpoint.radius, Style::Solid(1.5), palette::CHECKPOINT);
            self.label(checkpoint.at, &format!("checkpoint {number}"), palette::CHECKPOINT);
        }
    }

    fn draw_patrols(&mut self) {
        for pursuer in &self.level.pursuers {
            let route = Area(pursuer.patrol.clone());
            self.area(&route, Style::Dashed(1.0), palette::PURSUER.faded(0.7));
        }
    }

    /// Draws the path that each car took in each run.
    pub fn draw_trails(&mut self, trails: &[Trail]) {
        for (run, trail) in trails.iter().enumerate() {
            let [player_color, pursuer_color] = palette::trail_colors(run);
            // The player's path is the first, and goes on top.
            for (car, places) in trail.cars.iter().enumerate().rev() {
                let color = if car == 0 { player_color } else { pursuer_color };
                let width = if car == 0 { PLAYER_TRAIL_WIDTH } else { PURSUER_TRAIL_WIDTH };
                let path = polyline(places.iter().map(|at| self.viewport.to_pixel(*at)), false);
                self.drawing.shape(path, palette::trail_style(run, width), color);
                let Some(end) = places.last() else { continue };
                let dot = circle(self.viewport.to_pixel(*end), TRAIL_END_RADIUS);
                self.drawing.shape(dot.clone(), Style::Solid(2.0), palette::BACKGROUND);
                self.drawing.shape(dot, Style::Fill, color);
            }
        }
    }

    /// Draws where each car starts, and the goal.
    pub fn draw_spawns_and_goal(&mut self) {
        let level = self.level;
        let pursuers = level.pursuers.iter().zip(&level.file.pursuer);
        for (index, (pursuer, entry)) in pursuers.enumerate().rev() {
            self.arrow(&pursuer.spawn, palette::PURSUER);
            let text = match entry.name.as_ref().or(entry.kind.as_ref()) {
                Some(name) => format!("pursuer {}: {name}", index + 1),
                None => format!("pursuer {}", index + 1),
            };
            self.label(entry.at, &text, palette::PURSUER);
        }
        for (traffic, entry) in level.traffic.iter().zip(&level.file.traffic) {
            self.arrow(&traffic.spawn, palette::TRAFFIC);
            self.label(
                traffic.spawn.at,
                entry.name.as_deref().unwrap_or("traffic"),
                palette::TRAFFIC,
            );
        }
        let goal = level.file.goal;
        self.ring(goal.at, goal.radius, Style::Solid(2.0), palette::GOAL);
        self.label(goal.at, "goal", palette::GOAL);
        self.arrow(&level.player, palette::PLAYER);
        self.label(level.player.at, "start", palette::PLAYER);
    }

    /// Labels what has been drawn. Where there is not room for all, the last drawn have priority.
    pub fn draw_labels(self) {
        labels::draw(&self.labels, self.viewport.frame, self.drawing);
    }

    fn label(&mut self, at: Place, text: &str, color: Rgba) {
        let anchor = self.viewport.to_pixel(at);
        self.labels.push(Label { anchor, text: truncate(text, MAX_LABEL_CHARS), color });
    }

    fn area(&mut self, area: &Area, style: Style, color: Rgba) {
        let path = polyline(area.0.iter().map(|at| self.viewport.to_pixel(*at)), true);
        self.drawing.shape(path, style, color);
    }

    /// Draws a circle with a faint fill.
    fn ring(&mut self, at: Place, radius_metres: f32, style: Style, color: Rgba) {
        let radius = (radius_metres * self.viewport.scale).max(MIN_RING_RADIUS);
        let path = circle(self.viewport.to_pixel(at), radius);
        self.drawing.shape(path.clone(), Style::Fill, color.faded(0.2));
        self.drawing.shape(path, style, color);
    }

    fn arrow(&mut self, spawn: &SpawnPoint, color: Rgba) {
        let centre = self.viewport.to_pixel(spawn.at);
        let ahead = spawn.heading.direction();
        let corners = ARROW.map(|[right, forward]| {
            centre + (right_of(ahead) * right + ahead * forward) * vec2(1.0, -1.0)
        });
        let path = polyline(corners, true);
        self.drawing.shape(path.clone(), Style::Solid(3.0), palette::BACKGROUND);
        self.drawing.shape(path, Style::Fill, color);
    }
}
