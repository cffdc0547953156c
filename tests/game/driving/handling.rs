//! The saloon's figures, measured through `rearview trace`.

use std::ops::RangeInclusive;

use rearview::{generate, units::Seed};
use serde::Deserialize;

use crate::cli_fixture::CliFixture;

const G: f32 = 9.81;

#[derive(Clone, Debug, Deserialize)]
pub struct Row {
    pub seconds: f32,
    pub east: f32,
    pub north: f32,
    pub height: f32,
    pub heading: f32,
    pub pitch: f32,
    pub roll: f32,
    pub speed_kmh: f32,
    pub outcome: String,
    pub gear: i8,
    pub damage: f32,
}

/// The trace of `level.toml` on the desk. `keys` are the scenario's, after its length.
pub fn trace(cli: &CliFixture, seconds: f32, keys: &str) -> Vec<Row> {
    let scenario = format!("format = 1\nlevel = \"level.toml\"\nseconds = {seconds}\n{keys}");
    cli.write("run.scenario.toml", scenario);
    let table = cli.ok(&["trace", "run.scenario.toml"]).out;
    csv::Reader::from_reader(table.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// A flat plain of one surface, on which the car starts at [0, -2400] facing north.
pub fn plain(surface: &str) -> String {
    format!(
        r#"format = 1
name = "Plain"
terrain = {{ size = [1000, 5000], surface = "{surface}" }}
goal = {{ at = [480, 2400] }}
road = [{{ points = [[0, -2450], [0, 2400], [480, 2400]], surface = "{surface}" }}]
[player]
at = [0, -2400]
heading = 0
"#
    )
}

fn drive(level: &str, seconds: f32, inputs: &str) -> Vec<Row> {
    let cli = CliFixture::new();
    cli.write("level.toml", level);
    trace(&cli, seconds, &format!("input = [{inputs}]"))
}

fn most(rows: &[Row], of: impl Fn(&Row) -> f32) -> f32 {
    rows.iter().map(of).fold(f32::MIN, f32::max)
}

fn turned(from: f32, to: f32) -> f32 {
    (to - from + 540.0) % 360.0 - 180.0
}

#[track_caller]
fn within(what: &str, value: f32, range: RangeInclusive<f32>) {
    println!("{what}: {value:.3}");
    assert!(range.contains(&value), "{what} is {value}, not in {range:?}");
}

/// Metres from 100 km/h to rest.
fn stopping_distance(level: &str) -> f32 {
    let rows = drive(level, 45.0, "{ at = 0, throttle = 1 }, { at = 30, throttle = 0, brake = 1 }");
    let braking = &rows[30 * 60..];
    assert!(braking[0].speed_kmh > 100.0);
    let at = |kmh: f32| braking.iter().find(|row| row.speed_kmh <= kmh).unwrap().north;
    at(1.0) - at(100.0)
}

/// The sideways pull, in g, once a turn at full lock has settled.
fn steady_turn(level: &str) -> f32 {
    let rows = drive(level, 30.0, "{ at = 0, throttle = 0.6 }, { at = 8, steer = 1 }");
    let settled = &rows[25 * 60..];
    let pull = |pair: &[Row]| {
        turned(pair[0].heading, pair[1].heading).to_radians() * 60.0 * pair[0].speed_kmh / 3.6 / G
    };
    let pulls: Vec<_> = settled.windows(2).map(pull).collect();
    let mean = pulls.iter().sum::<f32>() / pulls.len() as f32;
    assert!(pulls.iter().all(|pull| (pull - mean).abs() < 0.05), "the turn does not settle");
    mean
}

#[test]
fn flat_out_it_is_a_tired_saloon_that_runs_straight() {
    let rows = drive(&plain("asphalt"), 100.0, "{ at = 0, throttle = 1 }");
    let hundred = rows.iter().find(|row| row.speed_kmh >= 100.0).unwrap();
    within("0-100 km/h, s", hundred.seconds, 9.0..=15.0);
    within("top speed, km/h", most(&rows, |row| row.speed_kmh), 135.0..=180.0);
    within("drift, m", most(&rows, |row| row.east.abs()), 0.0..=0.5);
    assert_eq!(rows.last().unwrap().gear, 4);
}

#[test]
fn it_stops_from_100_in_an_old_cars_distance_and_takes_longer_in_rain() {
    let dry = stopping_distance(&plain("asphalt"));
    within("100-0 km/h, m", dry, 38.0..=58.0);
    let wet = stopping_distance(&(plain("asphalt") + "[weather]\nrain = 1"));
    within("in rain, as a share of that", wet / dry, 1.15..=1.6);
}

#[test]
fn it_corners_at_most_of_a_g_and_at_about_half_that_in_mud() {
    let dry = steady_turn(&plain("asphalt"));
    within("steady turn, g", dry, 0.7..=0.95);
    within("in mud, as a share of that", steady_turn(&plain("mud")) / dry, 0.4..=0.6);
}

#[test]
fn it_pulls_away_in_wet_mud_forwards_and_in_reverse() {
    let level = plain("mud") + "[weather]\nrain = 1";
    let gone = |pedal| drive(&level, 8.0, pedal).last().unwrap().north + 2400.0;
    within("forwards, m", gone("{ at = 0, throttle = 1 }"), 25.0..=100.0);
    within("in reverse, m", -gone("{ at = 0, brake = 1 }"), 20.0..=100.0);
}

#[test]
fn it_squats_dives_and_leans() {
    let inputs = "{ at = 0, throttle = 1 }, { at = 8, throttle = 0, brake = 1 }, \
                  { at = 9, brake = 0, steer = 1 }";
    let rows = drive(&plain("asphalt"), 11.0, inputs);
    within("squat, degrees", rows[90].pitch, 0.4..=3.0);
    within("dive, degrees", -rows[9 * 60].pitch, 1.0..=5.0);
    within("lean, degrees", -rows[11 * 60].roll, 2.0..=8.0);
}

#[test]
fn full_lock_and_a_flick_to_the_other_never_roll_or_spin_it() {
    for run_up in [2, 5, 10, 20, 60] {
        let inputs = format!(
            "{{ at = 0, throttle = 1 }}, {{ at = {run_up}, steer = 1 }}, {{ at = {}, steer = -1 }}",
            run_up + 2
        );
        let rows = drive(&plain("asphalt"), run_up as f32 + 6.0, &inputs);
        within("roll, degrees", most(&rows, |row| row.roll.abs()), 1.0..=10.0);
        within("slide, degrees", widest_slide(&rows[run_up * 60..]), 0.0..=25.0);
    }
}

/// The most degrees between the way that the car points and the way that it goes.
fn widest_slide(rows: &[Row]) -> f32 {
    let slide = |pair: &[Row]| {
        let going = (pair[1].east - pair[0].east).atan2(pair[1].north - pair[0].north);
        turned(going.to_degrees().rem_euclid(360.0), pair[1].heading).abs()
    };
    rows.windows(2).filter(|pair| pair[1].speed_kmh > 15.0).map(slide).fold(0.0, f32::max)
}

#[test]
fn the_handbrake_swings_the_tail() {
    let slide = |handbrake: bool| {
        let inputs = format!(
            "{{ at = 0, throttle = 1 }}, {{ at = 6, throttle = 0, steer = 1, handbrake = {handbrake} }}"
        );
        widest_slide(&drive(&plain("asphalt"), 8.0, &inputs)[6 * 60..])
    };
    within("slide without it, degrees", slide(false), 0.0..=12.0);
    within("slide with it, degrees", slide(true), 30.0..=180.0);
}

#[test]
fn parked_on_a_slope_it_stays_put_whichever_way_it_faces() {
    for heading in [0, 90, 180] {
        let level = format!(
            "format = 1\nname = \"Slope\"\nplayer = {{ at = [0, 0], heading = {heading} }}\n\
             goal = {{ at = [0, 190] }}\nroad = [{{ points = [[0, -200, -30], [0, 200, 30]] }}]"
        );
        let rows = drive(&level, 60.0, "{ at = 0, handbrake = true }");
        let tilt = rows[0].pitch.abs().max(rows[0].roll.abs()).to_radians().tan();
        within("slope", tilt, 0.145..=0.16);
        // The body first settles on its springs, which moves no wheel.
        let settled = &rows[2 * 60];
        let crept = |row: &Row| (row.east - settled.east).hypot(row.north - settled.north);
        within("creep, m", most(&rows[2 * 60..], crept), 0.0..=0.001);
        let end = rows.last().unwrap();
        within("from the start, m", end.east.hypot(end.north), 0.0..=0.01);
    }
}

#[test]
fn hills_junctions_and_grid_lines_give_no_jolt() {
    let cli = CliFixture::new();
    cli.write("level.toml", generate::level(Seed(3), 0));
    let rows = trace(&cli, 300.0, "driver = \"bot\"");
    assert_eq!(rows.last().unwrap().outcome, "escaped");
    // Over a twentieth of a second, since the trace is rounded to a tenth of a millimetre.
    let rows: Vec<_> = rows.iter().step_by(3).collect();
    let lift = |it: &[&Row]| (it[0].height - 2.0 * it[1].height + it[2].height) * 400.0 / G;
    let jolt = rows.windows(4).map(|it| (lift(&it[1..]) - lift(it)).abs()).reduce(f32::max);
    within("sharpest change of lift, g", jolt.unwrap(), 0.0..=0.1);
}
