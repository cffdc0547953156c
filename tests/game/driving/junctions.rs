//! The shape of the ground where roads meet on a slope.

use bevy::math::{Vec2, vec2};
use rearview::level::Level;

use super::parse;

const THROUGH: &str = "[[road]]\npoints = [[0, -300, 0], [0, 300, 48]]\n";
/// Each is straight, from the first place to the second: a T, a fork and a crossing.
const SIDE_ROADS: [[[i32; 2]; 2]; 3] =
    [[[0, 0], [250, 0]], [[0, 0], [120, 220]], [[-250, -40], [250, 40]]];

fn hillside(roads: &str) -> Level {
    let terrain = "terrain = { size = [900, 900], relief = 10, follow_roads = true }";
    parse(&format!(
        "format = 1\nname = 'x'\n{terrain}\nplayer.at = [0, -280]\ngoal.at = [0, 280]\n{roads}"
    ))
}

/// With the side road first in the file, so that its order does not decide.
fn junction(side: [[i32; 2]; 2]) -> Level {
    hillside(&format!("[[road]]\npoints = {side:?}\nwidth = 6\n{THROUGH}"))
}

/// The most g by which the road out of the junction lifts or drops a car, in any lane.
fn lift(level: &Level, way: Vec2, kmh: f32) -> f32 {
    const WHEELBASE: f32 = 2.6;
    let rate = kmh / 3.6 / WHEELBASE;
    let lift = |at: Vec2| {
        let [behind, here, ahead] =
            [-WHEELBASE, 0.0, WHEELBASE].map(|it| level.ground.height(at + way * it));
        (behind - 2.0 * here + ahead).abs() * rate * rate / 9.81
    };
    let lanes = |on: i32| [-1.5, 0.0, 1.5].map(|it| way * on as f32 + way.perp() * it);
    (0..80).flat_map(lanes).map(lift).fold(0.0, f32::max)
}

#[test]
fn a_side_road_leaves_the_through_road_as_it_was() {
    let alone = hillside(THROUGH);
    for side in SIDE_ROADS {
        let level = junction(side);
        let places = (-80..80).flat_map(|north| [-3.0, 0.0, 3.0].map(|it| vec2(it, north as f32)));
        let moved = places.map(|at| (level.ground.height(at) - alone.ground.height(at)).abs());
        let moved = moved.fold(0.0, f32::max);
        assert!(moved < 0.005, "{side:?} moves it by {moved} m");
    }
}

#[test]
fn a_side_road_has_no_step_where_it_meets_a_slope() {
    for side in SIDE_ROADS {
        let way = Vec2::from(side[1].map(|it| it as f32)).normalize();
        let lift = lift(&junction(side), way, 50.0);
        assert!(lift < 0.1, "{side:?} lifts a car by {lift} g");
    }
}

#[test]
fn two_roads_laid_end_to_end_have_no_hump_between_them() {
    let road = |points: &str| format!("[[road]]\npoints = {points}\n");
    let south = road("[[0, -300, 0], [0, 0, 24]]");
    for north in ["[[0, 0, 24], [0, 300, 48]]", "[[0, 300, 48], [0, 0, 24]]"] {
        for side in [String::new(), road("[[0, 0], [250, 0]]")] {
            let roads = format!("{side}{south}{}", road(north));
            let level = hillside(&roads);
            let lift = lift(&level, Vec2::Y, 100.0).max(lift(&level, Vec2::NEG_Y, 100.0));
            assert!(lift < 0.1, "{roads} lift a car by {lift} g");
        }
    }
}
