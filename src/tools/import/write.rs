//! An imported level as a file that its maker can read and go on with.

use bevy::math::Vec2;

use super::{
    LONGEST_NAME,
    plan::Chase,
    survey::{MARGIN, Point, Way},
};
use crate::{level::spec::LARGEST_TERRAIN, tools::writing::quoted, units::Place};

/// Trees a hectare, thinned on a large map to keep to a number that loads quickly.
const DENSITY: f32 = 110.0;
const MOST_TREES: f32 = 250_000.0;
const LINE: usize = 96;

fn list(numbers: impl IntoIterator<Item = f32>) -> String {
    // Adding 0 turns -0 into 0.
    let tenths = numbers.into_iter().map(|it| ((it * 10.0).round() / 10.0 + 0.0).to_string());
    format!("[{}]", tenths.collect::<Vec<_>>().join(", "))
}

fn pair(place: Place) -> String {
    list(place.to_array())
}

fn name(text: &str) -> String {
    let words =
        text.split(|it: char| it.is_whitespace() || it.is_control()).filter(|it| !it.is_empty());
    quoted(&words.collect::<Vec<_>>().join(" ").chars().take(LONGEST_NAME).collect::<String>())
}

fn road(way: &Way<Point>) -> String {
    let mut lines = vec![String::from(" ")];
    for point in &way.points {
        let point = list(point.at.to_array().into_iter().chain(point.height));
        match lines.last_mut().filter(|line| line.len() + point.len() < LINE) {
            Some(line) => *line += &format!(" {point},"),
            None => lines.push(format!("  {point},")),
        }
    }
    format!(
        "\n[[road]]\n{}width = {}\nsurface = \"{}\"\npoints = [\n{}\n]\n",
        way.name.as_ref().map(|it| format!("name = {}\n", name(it))).unwrap_or_default(),
        (way.make.width * 100.0).round() / 100.0,
        way.make.surface,
        lines.join("\n")
    )
}

/// With no chase, it is the bare roads on flat ground, from which one can be planned.
pub fn level(title: &str, ways: &[Way<Point>], chase: Option<&Chase>) -> String {
    let roads: String = ways.iter().map(road).collect();
    let head = format!("format = 1\nname = {}\n", name(title));
    let Some(chase) = chase else {
        let at = pair(ways[0].points[0].at);
        return format!("{head}player.at = {at}\ngoal.at = {at}\n{roads}");
    };
    let points = || ways.iter().flat_map(|way| &way.points);
    let reach = points().fold(Vec2::ZERO, |reach, point| reach.max(point.at.abs())) + MARGIN;
    let reach = reach.ceil().min(Vec2::splat(LARGEST_TERRAIN / 2.0));
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    let area = corners.map(|corner| pair(reach * Vec2::from(corner))).join(", ");
    let density = DENSITY.min(MOST_TREES * 10_000.0 / (reach * 2.0).element_product()).floor();
    let land = match points().any(|point| point.height.is_some()) {
        true => {
            "follow_roads = true         # a road point's third number is its height above the lowest\nrelief = 6"
        }
        false => {
            "relief = 8                  # the file gave no heights, so these hills are made up"
        }
    };
    let pursuer = chase.pursuer.map(|at| format!("\n[[pursuer]]\nat = {}\n", pair(at)));
    format!(
        "# Imported at true scale. A place is [east, north], in metres from the middle of the roads.\n\
         {head}seed = 1\n\n\
         [terrain]\nsize = {}\n{land}\n\n\
         [player]\nat = {}\n\n\
         [goal]\nat = {}\n{}\n\
         [[forest]]\narea = [{area}]\ndensity = {density}\n{roads}",
        pair(reach * 2.0),
        pair(chase.player),
        pair(chase.goal),
        pursuer.unwrap_or_default(),
    )
}
