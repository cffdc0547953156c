//! The ground stays smooth where roads meet on a slope.

use bevy::math::{Vec2, vec2};
use rearview::level::Level;

use super::levels::parse_level;

/// A straight road that climbs northwards through [0, 0], where the other roads meet it.
const THROUGH_ROAD: &str = "[[road]]\npoints = [[0, -300, 0], [0, 300, 48]]\n";
/// The two ends of each of three straight roads, which make a T, a fork and a crossing.
const SIDE_ROADS: [[[i32; 2]; 2]; 3] =
    [[[0, 0], [250, 0]], [[0, 0], [120, 220]], [[-250, -40], [250, 40]]];

fn hillside_with(roads: &str) -> Level {
    let terrain = "terrain = { size = [900, 900], relief = 10, follow_roads = true }";
    parse_level(&format!(
        "format = 1\nname = 'x'\n{terrain}\nplayer.at = [0, -280]\ngoal.at = [0, 280]\n{roads}"
    ))
}

/// The side road comes first in the file, so that the through road cannot win merely by its order.
fn junction(side_road: [[i32; 2]; 2]) -> Level {
    hillside_with(&format!("[[road]]\npoints = {side_road:?}\nwidth = 6\n{THROUGH_ROAD}"))
}

/// The greatest vertical acceleration, in g, of a car that drives 80 m from the junction in `direction`,
/// in the middle of the road or to either side.
fn max_vertical_g(level: &Level, direction: Vec2, kmh: f32) -> f32 {
    /// Metres between the heights that are compared.
    const WHEELBASE: f32 = 2.6;
    let samples_per_second = kmh / 3.6 / WHEELBASE;
    let vertical_g = |at: Vec2| {
        let height = |offset: f32| level.ground.height(at + direction * offset);
        let second_difference = height(-WHEELBASE) - 2.0 * height(0.0) + height(WHEELBASE);
        second_difference.abs() * samples_per_second * samples_per_second / 9.81
    };
    let lanes = |metres: i32| {
        [-1.5, 0.0, 1.5].map(|aside| direction * metres as f32 + direction.perp() * aside)
    };
    (0..80).flat_map(lanes).map(vertical_g).fold(0.0, f32::max)
}

#[test]
fn a_side_road_does_not_change_the_height_of_the_through_road() {
    let alone = hillside_with(THROUGH_ROAD);
    for side_road in SIDE_ROADS {
        let level = junction(side_road);
        let places =
            (-80..80).flat_map(|north| [-3.0, 0.0, 3.0].map(|east| vec2(east, north as f32)));
        let changes = places.map(|at| (level.ground.height(at) - alone.ground.height(at)).abs());
        let largest = changes.fold(0.0, f32::max);
        assert!(largest < 0.005, "{side_road:?} moves it by {largest} m");
    }
}

#[test]
fn a_side_road_has_no_step_where_it_meets_a_slope() {
    for side_road in SIDE_ROADS {
        let [east, north] = side_road[1];
        let direction = vec2(east as f32, north as f32).normalize();
        let jolt = max_vertical_g(&junction(side_road), direction, 50.0);
        assert!(jolt < 0.1, "{side_road:?} lifts a car by {jolt} g");
    }
}

#[test]
fn two_roads_laid_end_to_end_have_no_hump_between_them() {
    let road = |points: &str| format!("[[road]]\npoints = {points}\n");
    let south_road = road("[[0, -300, 0], [0, 0, 24]]");
    // The north road runs each way in turn, with and without a side road at the join.
    for north_points in ["[[0, 0, 24], [0, 300, 48]]", "[[0, 300, 48], [0, 0, 24]]"] {
        for side_road in [String::new(), road("[[0, 0], [250, 0]]")] {
            let roads = format!("{side_road}{south_road}{}", road(north_points));
            let level = hillside_with(&roads);
            let northwards = max_vertical_g(&level, Vec2::Y, 100.0);
            let southwards = max_vertical_g(&level, Vec2::NEG_Y, 100.0);
            let jolt = northwards.max(southwards);
            assert!(jolt < 0.1, "{roads} lift a car by {jolt} g");
        }
    }
}
