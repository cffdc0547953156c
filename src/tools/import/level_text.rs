//! Writes imported roads as a level file, formatted and commented so that a person can edit it.

use bevy::math::Vec2;

use super::{
    projection::MARGIN,
    spawns::ChaseLayout,
    ways::{FlatPoint, MAX_NAME_CHARS, Way},
};
use crate::{level::spec::MAX_TERRAIN_SIZE, tools::toml_text::quoted, units::Place};

/// Trees per hectare.
const TREE_DENSITY: f32 = 110.0;
/// A large map gets a lower density, so that it has no more trees than this and loads quickly.
const MAX_TREES: f32 = 250_000.0;
const SQUARE_METRES_PER_HECTARE: f32 = 10_000.0;
/// A road's list of points is wrapped at about this many characters.
const LINE_WIDTH: usize = 96;

/// A TOML array of the numbers, rounded to one decimal place.
fn format_numbers(numbers: impl IntoIterator<Item = f32>) -> String {
    // Adding 0 turns -0 into 0.
    let tenths = numbers.into_iter().map(|it| ((it * 10.0).round() / 10.0 + 0.0).to_string());
    format!("[{}]", tenths.collect::<Vec<_>>().join(", "))
}

fn format_place(place: Place) -> String {
    format_numbers(place.to_array())
}

/// A TOML string of the name, truncated, with whitespace and control characters collapsed.
fn format_name(text: &str) -> String {
    let words =
        text.split(|it: char| it.is_whitespace() || it.is_control()).filter(|it| !it.is_empty());
    quoted(&words.collect::<Vec<_>>().join(" ").chars().take(MAX_NAME_CHARS).collect::<String>())
}

fn format_road(way: &Way<FlatPoint>) -> String {
    let mut lines = vec![String::from(" ")];
    for point in &way.points {
        let point = format_numbers(point.at.to_array().into_iter().chain(point.height));
        match lines.last_mut().filter(|line| line.len() + point.len() < LINE_WIDTH) {
            Some(line) => *line += &format!(" {point},"),
            None => lines.push(format!("  {point},")),
        }
    }
    format!(
        "\n[[road]]\n{}width = {}\nsurface = \"{}\"\npoints = [\n{}\n]\n",
        way.name.as_ref().map(|it| format!("name = {}\n", format_name(it))).unwrap_or_default(),
        (way.style.width * 100.0).round() / 100.0,
        way.style.surface,
        lines.join("\n")
    )
}

fn header(title: &str) -> String {
    format!("format = 1\nname = {}\n", format_name(title))
}

/// A minimal level with only the roads, which is loaded to get their graph.
pub fn roads_only(title: &str, ways: &[Way<FlatPoint>]) -> String {
    let roads: String = ways.iter().map(format_road).collect();
    let at = format_place(ways[0].points[0].at);
    format!("{}player.at = {at}\ngoal.at = {at}\n{roads}", header(title))
}

/// The finished level: terrain, cars, goal, forest and roads.
pub fn complete(title: &str, ways: &[Way<FlatPoint>], layout: &ChaseLayout) -> String {
    let roads: String = ways.iter().map(format_road).collect();
    let head = header(title);
    let points = || ways.iter().flat_map(|way| &way.points);
    let half_size =
        points().fold(Vec2::ZERO, |half_size, point| half_size.max(point.at.abs())) + MARGIN;
    let half_size = half_size.ceil().min(Vec2::splat(MAX_TERRAIN_SIZE / 2.0));
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    let area = corners.map(|corner| format_place(half_size * Vec2::from(corner))).join(", ");
    let density = TREE_DENSITY
        .min(MAX_TREES * SQUARE_METRES_PER_HECTARE / (half_size * 2.0).element_product())
        .floor();
    let terrain_keys = if points().any(|point| point.height.is_some()) {
        "follow_roads = true         # a road point's third number is its height above the lowest\nrelief = 6"
    } else {
        "relief = 8                  # the file gave no heights, so these hills are made up"
    };
    let pursuer = layout.pursuer.map(|at| format!("\n[[pursuer]]\nat = {}\n", format_place(at)));
    format!(
        "# Imported at true scale. A place is [east, north], in metres from the middle of the roads.\n\
         {head}seed = 1\n\n\
         [terrain]\nsize = {}\n{terrain_keys}\n\n\
         [player]\nat = {}\n\n\
         [goal]\nat = {}\n{}\n\
         [[forest]]\narea = [{area}]\ndensity = {density}\n{roads}",
        format_place(half_size * 2.0),
        format_place(layout.player),
        format_place(layout.goal),
        pursuer.unwrap_or_default(),
    )
}
